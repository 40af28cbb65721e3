/* Integer arithmetic, logic, comparisons and selection, for kernels/typed_map.cl. */
#include "gpu/encoder.h"
#include "gpu/sources.h"

enum { MOST_INPUTS = 3, TERM_BYTES = 40 };

rp_status rp_check_typed_map(const rp_action *action) {
  for (int i = 0; action->inputs[i]; i++) {
    rp_gpu_walk walk;
    int rank;
    RP_SUPPORT(
        rp_plan_broadcast(&action->inputs[i]->shape, &action->outputs[0]->shape, &walk, &rank),
        "an operand broadcasts along too many axes");
  }
  return RP_OK;
}

static void spell_result(rp_encoder *encoder, const char *x, const char *y, const char *z) {
  static const char *const signs[] = {[RP_COMPARE_EQUAL] = "==",  [RP_COMPARE_NOT_EQUAL] = "!=",
                                      [RP_COMPARE_LESS] = "<",    [RP_COMPARE_LESS_EQUAL] = "<=",
                                      [RP_COMPARE_GREATER] = ">", [RP_COMPARE_GREATER_EQUAL] = ">=",
                                      [RP_TYPED_ADD] = "+",       [RP_TYPED_SUB] = "-",
                                      [RP_TYPED_MUL] = "*",       [RP_TYPED_MAX] = ">",
                                      [RP_TYPED_MIN] = "<"};
  const rp_typed_function function = encoder->action->function;
  switch (function) {
    case RP_TYPED_ADD:
    case RP_TYPED_SUB:
    case RP_TYPED_MUL: rp_emit(encoder, "(ulong)%s %s (ulong)%s", x, signs[function], y); break;
    case RP_TYPED_MAX:
    case RP_TYPED_MIN: rp_emit(encoder, "%s %s %s ? %s : %s", x, signs[function], y, x, y); break;
    case RP_TYPED_NOT: rp_emit(encoder, "!%s", x); break;
    case RP_TYPED_SELECT: rp_emit(encoder, "%s ? %s : %s", x, y, z); break;
    default: rp_emit(encoder, "%s %s %s", x, signs[function], y);
  }
}

rp_status rp_encode_typed_map(rp_encoder *encoder) {
  const rp_tensor *const *inputs = encoder->action->inputs, *output = encoder->action->outputs[0];
  char terms[MOST_INPUTS][TERM_BYTES] = {""};
  for (int i = 0; i < MOST_INPUTS && inputs[i]; i++) {
    int rank;
    rp_plan_broadcast(&inputs[i]->shape, &output->shape, &encoder->launch->own.typed_map.inputs[i],
                      &rank);
    const rp_type type = inputs[i]->type;
    snprintf(terms[i], TERM_BYTES, "%s(%d, %s, %d)",
             type == RP_FLOAT32 ? "REAL"
             : type == RP_BOOL  ? "TRUTH"
                                : "INTEGER",
             rp_pass_tensor(encoder, NULL, inputs[i]), rp_type_of(encoder, inputs[i]), rank);
  }
  rp_pass_tensor(encoder, "OUTPUT", output);
  rp_define_number(encoder, "GIVES_REALS", output->type == RP_FLOAT32);
  rp_emit(encoder, "#define RESULT (");
  spell_result(encoder, terms[0], terms[1], terms[2]);
  rp_emit(encoder, ")\n");
  encoder->items = rp_count(output);
  return RP_END_LAUNCH(encoder, typed_map, rp_source_typed_map);
}
