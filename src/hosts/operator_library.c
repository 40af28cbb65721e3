/* Makes the portable operators a plug-in, libredpoll_ops.so. Not part of libredpoll_plugin.a. */
#include "graph/operator.h"
#include "hosts/plugin.h"
#include "hosts/tensorflow/registration.h"

#define RP_BUILTIN(opcode, descriptor, version)
#define RP_CUSTOM(descriptor, version)
#define RP_FORMULA(...)

#define RP_PORTABLE(descriptor, version) extern const rp_operator descriptor;
#include "ops/operators.def"
#undef RP_PORTABLE

#define RP_PORTABLE(descriptor, version) &(descriptor).op,
static const rp_op *const all_ops[] = {
#include "ops/operators.def"
};

const rp_plugin rp_this_plugin = {RP_OP_INTERFACE, all_ops, RP_LENGTH(all_ops),
                                  &rp_plugin_adapters};

bool rp_belongs_to_tensorflow_text(const rp_op *op) {
  static const rp_op *const text_ops[] = {
#include "ops/text/operators.def"
#include "ops/tokenizers/operators.def"
      NULL};
  for (const rp_op *const *next = text_ops; *next; next++) {
    if (*next == op) return true;
  }
  return false;
}
