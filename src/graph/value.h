/* A tensor within one interpreter: the view that operators see, and who owns its data. */
#ifndef RP_GRAPH_VALUE_H
#define RP_GRAPH_VALUE_H

#include "base/block_pool.h"
#include "graph/definition.h"

/* How long a value's data is known in advance. Later entries last longer. */
typedef enum rp_constancy {
  RP_VARIES,
  RP_FIXED_FOR_PLAN,        /* follows from the inputs' shapes */
  RP_FIXED_FOR_INTERPRETER, /* folded from constants */
  RP_FIXED_FOR_MODEL        /* stored in the model */
} rp_constancy;

/* Where the current plan keeps a value's data. */
typedef enum rp_value_state {
  /* The data is allocated or borrowed during each call, and released after its last reader. */
  RP_VALUE_TRANSIENT, /* the plan knows the shape */
  RP_VALUE_DYNAMIC,   /* the shape is known only at run time */
  /* The data has a fixed address, which the producer must write to. */
  RP_VALUE_IN_ARENA,
  RP_VALUE_BOUND, /* a result in the caller's memory; see runtime/bound_memory.h */
  /* The data outlasts a call. */
  RP_VALUE_MUTABLE, /* a caller's input or a variable: written in place, so nothing may share it */
  RP_VALUE_CONSTANT /* `constancy` says for how long */
} rp_value_state;

typedef struct rp_value {
  rp_tensor view; /* first, so that rp_value_of can cast a view to its value */
  const rp_tensor_def *def;
  rp_block *block; /* holds the data unless that is the model's, the plan's or borrowed */
  /* Grows whenever the shape changes, so a sum over a node's inputs tells whether any did. */
  uint64_t shape_version;
  struct rp_bound_memory {
    void *data; /* the memory that the caller has bound, or NULL */
    size_t bytes;
    bool is_copied_late; /* see runtime/bound_memory.h */
  } bound;
  /* Where the caller keeps an input or an output, or NULL. Only the back end looks into it. */
  struct rp_device_buffer *device_buffer;
  rp_value_state state;
  rp_constancy constancy;
  bool is_input, is_output;
  bool is_kept;         /* readable after a call, so neither fused away nor overwritten */
  bool type_is_fixed;   /* a node has accepted it as the type that the file declares */
  bool sized_by_invoke; /* its producer's latest infer left the shape for invoke to set */
  /* Filled by rp_graph_index. */
  int producer;    /* a node's position, or -1 */
  int last_reader; /* a node's position, or -1 */
  int read_count;
} rp_value;

/* Valid only for a tensor that the runtime passed to an operator or a caller. */
static inline rp_value *rp_value_of(const rp_tensor *view) { return (rp_value *)view; }

/* Whether each call allocates or borrows the data anew, so that it may be released after use. */
static inline bool rp_value_is_passing(const rp_value *value) {
  return (value->producer >= 0 || value->is_input) && value->state <= RP_VALUE_DYNAMIC;
}

static inline bool rp_value_has_fixed_address(const rp_value *value) {
  return value->state == RP_VALUE_IN_ARENA || value->state == RP_VALUE_BOUND;
}

/* Whether a caller may read the data between calls. */
static inline bool rp_value_is_readable(const rp_value *value) {
  return value->is_kept || value->state >= RP_VALUE_MUTABLE;
}

/* Also sets the state: RP_VALUE_CONSTANT, or RP_VALUE_TRANSIENT for RP_VARIES. */
void rp_value_set_constancy(rp_value *value, rp_constancy constancy);

/* Sets a checked shape and the size that follows from it. The data is left as it is. */
void rp_value_set_shape(rp_value *value, const rp_shape *shape);

/* Replaces the data by an uninitialised block of the value's own. */
rp_status rp_value_allocate(rp_value *value, rp_block_pool *pool, size_t bytes);

/* Replaces the data by one string per element; NULL items give empty strings. The items may point
 * into the old data. */
rp_status rp_value_write_strings(rp_value *value, rp_block_pool *pool, const rp_string *items);

/* Gives `value` the bytes of `source`, which must have as many elements of the same type: by
 * sharing its block where that is safe, by copying otherwise. */
rp_status rp_value_take_data(rp_value *value, rp_block_pool *pool, const rp_value *source);

/* Makes the data of a sized value those bytes of `block` that start at `data`. */
void rp_value_share(rp_value *value, rp_block *block, void *data);

/* Points `value` at the shape and data of `source` without owning them. */
void rp_value_borrow(rp_value *value, const rp_value *source);

/* Releases the value's reference to its data. */
void rp_value_clear(rp_value *value);

#endif
