/* Every operator that Redpoll has. Each folder lists its own in operators.def, a line each:
 *
 *   RP_BUILTIN(OPCODE, descriptor, newest version)
 *   RP_CUSTOM(descriptor, newest version)   found by name, with or without the prefix "Flex"
 *   RP_PORTABLE(descriptor, newest version) likewise, and also built into libredpoll_ops.so
 *   RP_FORMULA(Name, attrs, inputs, outputs, formula)   likewise; see formula/formula.h
 */
#ifndef RP_OPS_REGISTRY_H
#define RP_OPS_REGISTRY_H

#include "base/memory.h"
#include "graph/definition.h"
#include "graph/operator.h"

typedef struct rp_registration {
  int32_t code;
  int32_t newest_version;
  const rp_operator *op;
} rp_registration;

extern const rp_registration rp_registry[];
extern const size_t rp_registry_size;

/* Finds an operator regardless of its version. Returns NULL if there is none. */
const rp_registration *rp_find_registration(const rp_opcode_def *opcode);

/* The same by its name, in which this prefix is left out. */
#define RP_OWN_PREFIX "Redpoll>"
const rp_registration *rp_find_named_registration(rp_string name);

/* The operator as Redpoll runs it, which for a portable one may be a copy with faster callbacks;
 * or NULL and a message. */
const rp_operator *rp_operator_of(const rp_registration *entry, rp_arena *memory);

#endif
