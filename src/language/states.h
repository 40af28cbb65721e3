/* A model's KV caches and recurrent states. Each is one piece of memory, which every signature
 * reads and updates in place. With a device, the KV caches stay there. */
#ifndef RP_LANGUAGE_STATES_H
#define RP_LANGUAGE_STATES_H

#include "language/signature.h"

typedef struct rp_llm_state {
  const char *name; /* of decode's input */
  rp_tensor view;
  rp_device_buffer
      *buffer;    /* if this holds it, the view's data only serves to fill it, or is NULL */
  bool is_global; /* earlier positions stay as they are when later ones are written */
  void *saved;    /* a copy of one that is not, once there is a checkpoint */
} rp_llm_state;

/* It starts zeroed. */
typedef struct rp_llm_states {
  rp_llm_state *all;
  size_t count;
  int64_t fill;
  bool can_rewind; /* all are global */
} rp_llm_states;

/* Makes a state for each input of decode that is no port. */
rp_status rp_create_states(rp_arena *arena, rp_interpreter *interpreter,
                           const rp_llm_metadata *metadata, const rp_llm_signature *decode,
                           rp_llm_states *states);

rp_status rp_bind_states(const rp_llm_states *states, const rp_llm_metadata *metadata,
                         const rp_llm_signature *signature, bool is_prefill);

/* These concern the states that are not global. The others need nothing, since masks hide their
 * ends. */
rp_status rp_clear_states(const rp_llm_states *states);
rp_status rp_save_states(const rp_llm_states *states);
rp_status rp_restore_states(const rp_llm_states *states);

void rp_free_states(rp_llm_states *states);

#endif
