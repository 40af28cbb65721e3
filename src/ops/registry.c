#include "ops/registry.h"

#include "base/arithmetic.h"
#include "format/binding.h"
#include "format/opcodes.h"
#include "ops/nn/mediapipe_layers.h"

/* A build may name a shorter list. */
#ifndef RP_OPERATORS
#define RP_OPERATORS "ops/operators.def"
#endif

#define RP_CUSTOM(descriptor, version) RP_BUILTIN(CUSTOM, descriptor, version)
#define RP_PORTABLE RP_CUSTOM

#define RP_BUILTIN(opcode, descriptor, version) extern const rp_operator descriptor;
#define RP_FORMULA(...)
#include RP_OPERATORS
#undef RP_BUILTIN
#undef RP_FORMULA

#define RP_BUILTIN(opcode, descriptor, version) {RP_OPCODE_##opcode, version, &(descriptor)},
#define RP_FORMULA(text, declared_attrs, declared_inputs, declared_outputs, statements) \
  {RP_OPCODE_CUSTOM, 1,                                                                 \
   &(const rp_operator){.op = {.name = #text,                                           \
                               .attrs = (declared_attrs),                               \
                               .inputs = (declared_inputs),                             \
                               .outputs = (declared_outputs)},                          \
                        .formula = (statements)}},
const rp_registration rp_registry[] = {
#include RP_OPERATORS
};

const size_t rp_registry_size = RP_LENGTH(rp_registry);

const rp_registration *rp_find_registration(const rp_opcode_def *opcode) {
  for (const rp_registration *entry = rp_registry; entry < rp_registry + rp_registry_size;
       entry++) {
    if (entry->code == opcode->code &&
        (!opcode->custom_name || rp_op_serves(&entry->op->op, opcode->custom_name)))
      return entry;
  }
  return NULL;
}

const rp_registration *rp_find_named_registration(rp_string name) {
  for (const rp_registration *entry = rp_registry; entry < rp_registry + rp_registry_size;
       entry++) {
    const char *own = entry->op->op.name;
    if (strncmp(own, RP_OWN_PREFIX, strlen(RP_OWN_PREFIX)) == 0) own += strlen(RP_OWN_PREFIX);
    if (strncmp(own, name.data, name.size) == 0 && !own[name.size]) return entry;
  }
  return NULL;
}

const rp_operator *rp_operator_of(const rp_registration *entry, rp_arena *memory) {
  if (entry->code != RP_OPCODE_CUSTOM) return entry->op;
  rp_operator *copy = rp_arena_take(memory, 1, sizeof *copy);
  if (!copy) return NULL;
  *copy = *entry->op;
  rp_extend_mediapipe_operator(entry->op, copy);
  return copy;
}
