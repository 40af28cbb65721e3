/* Lets code outside an operator use the operators' lists and tokenizers. */
#ifndef RP_TEXT_CONTEXT_H
#define RP_TEXT_CONTEXT_H

#include "base/memory.h"
#include "ops/portable/portable.h"

/* `op` allocates from the arena, and reports through rp_error_message. It can do nothing else. */
typedef struct rp_text_context {
  rp_op_context op;
  rp_arena *arena;
} rp_text_context;

rp_text_context rp_text_context_in(rp_arena *arena);

#endif
