/* Spells the epilogues of a launch's parts as the macro EPILOGUE of kernels/common.cl. */
#include "gpu/encoder.h"

static const char *const unary_names[RP_UNARY_COUNT] = {[RP_UNARY_ABS] = "fabs",
                                                        [RP_UNARY_NEG] = "negative",
                                                        [RP_UNARY_SIGN] = "signum",
                                                        [RP_UNARY_SQUARE] = "square",
                                                        [RP_UNARY_SQRT] = "sqrt",
                                                        [RP_UNARY_RSQRT] = "rsqrt",
                                                        [RP_UNARY_FLOOR] = "floor",
                                                        [RP_UNARY_CEIL] = "ceil",
                                                        [RP_UNARY_ROUND] = "rint",
                                                        [RP_UNARY_EXP] = "exp",
                                                        [RP_UNARY_LOG] = "log",
                                                        [RP_UNARY_SIN] = "sin",
                                                        [RP_UNARY_COS] = "cos",
                                                        [RP_UNARY_LOGISTIC] = "logistic",
                                                        [RP_UNARY_TANH] = "tanh",
                                                        [RP_UNARY_ELU] = "elu",
                                                        [RP_UNARY_ERF] = "erf",
                                                        [RP_UNARY_SOFTSIGN] = "softsign",
                                                        [RP_UNARY_GELU] = "gelu",
                                                        [RP_UNARY_GELU_TANH] = "gelu_tanh",
                                                        [RP_UNARY_HARD_SWISH] = "hard_swish"};

static const char *const binary_names[RP_BINARY_COUNT] = {
    [RP_BINARY_ADD] = "add",
    [RP_BINARY_SUB] = "subtract",
    [RP_BINARY_MUL] = "multiply",
    [RP_BINARY_DIV] = "divide",
    [RP_BINARY_MAX] = "larger",
    [RP_BINARY_MIN] = "smaller",
    [RP_BINARY_SQUARED_DIFFERENCE] = "squared_difference",
    [RP_BINARY_PRELU] = "prelu",
    [RP_BINARY_POW] = "pow",
    [RP_BINARY_ATAN2] = "atan2"};

static const uint8_t number_counts[RP_EPILOGUE_TABLE + 1] = {
    [RP_EPILOGUE_CENTRED] = 4, [RP_EPILOGUE_OVER_ROOT] = 1, [RP_EPILOGUE_CLAMP] = 2,
    [RP_EPILOGUE_LEAKY] = 1,   [RP_EPILOGUE_AFFINE] = 2,    [RP_EPILOGUE_ROUND] = 4};

rp_epilogue_needs rp_needs_of(const rp_action *action) {
  rp_epilogue_needs needs = {0};
  for (const rp_epilogue_step *step = action->epilogue;
       step < action->epilogue + action->step_count; step++) {
    needs.operands += step->operand || step->table;
    needs.numbers += number_counts[step->kind];
  }
  return needs;
}

bool rp_has_epilogue(const rp_action *action) {
  if (action->kind == RP_ACT_REDUCE) return rp_type_in(action->outputs[0]->type, RP_EPILOGUE_TYPES);
  return action->kind < RP_ACT_REDUCE;
}

static const char *function_name(const rp_epilogue_step *step) {
  if (step->kind == RP_EPILOGUE_UNARY)
    return step->function < RP_UNARY_COUNT ? unary_names[step->function] : NULL;
  return step->kind == RP_EPILOGUE_BINARY || step->kind == RP_EPILOGUE_CENTRED
             ? binary_names[step->function]
             : "";
}

rp_status rp_check_epilogue(const rp_action *action) {
  for (const rp_epilogue_step *step = action->epilogue;
       step < action->epilogue + action->step_count; step++) {
    rp_gpu_walk walk;
    int rank;
    RP_SUPPORT(function_name(step), "there is no kernel for this function");
    RP_SUPPORT(!step->operand || rp_plan_broadcast(&step->operand->shape,
                                                   &action->outputs[0]->shape, &walk, &rank),
               "an operand broadcasts along too many axes");
  }
  return RP_OK;
}

enum { TERM_BYTES = 64 };

/* Of a table there is only its slot to spell. */
static rp_status spell_operand(rp_encoder *encoder, const rp_action *part,
                               const rp_epilogue_step *step, int index, char *text) {
  if (step->table) {
    snprintf(text, TERM_BYTES, "%d", encoder->launch->tensor_count);
    return rp_pass_table(encoder, NULL, NULL, step->table, 256 * sizeof(float));
  }
  rp_gpu_walk *walk = &encoder->launch->common.operands[index];
  int rank;
  rp_plan_broadcast(&step->operand->shape, step->frame ? step->frame : &part->outputs[0]->shape,
                    walk, &rank);
  snprintf(text, TERM_BYTES, "%s(%d, %d, %s, %d)",
           rank > 0 && walk->strides[0] ? "MOVING" : "STAYING", index,
           rp_pass_tensor(encoder, NULL, step->operand), rp_type_of(encoder, step->operand), rank);
  return RP_OK;
}

static void spell_step(rp_encoder *encoder, const rp_epilogue_step *step, const char *operand,
                       rp_epilogue_needs at) {
  static const char *const macros[] = {[RP_EPILOGUE_CLAMP] = "CLAMP",
                                       [RP_EPILOGUE_LEAKY] = "LEAKY",
                                       [RP_EPILOGUE_AFFINE] = "CENTRED",
                                       [RP_EPILOGUE_ROUND] = "ROUND"};
  char terms[2][2 * TERM_BYTES] = {"x"};
  snprintf(terms[1], sizeof terms[1], "%s", operand);
  if (step->kind == RP_EPILOGUE_CENTRED) {
    snprintf(terms[0], sizeof terms[0], "CENTRED(x, %d)", at.numbers);
    snprintf(terms[1], sizeof terms[1], "CENTRED(%s, %d)", operand, at.numbers + 2);
  }
  rp_emit(encoder, " x %s ", step->is_gated ? "*=" : "=");
  switch (step->kind) {
    case RP_EPILOGUE_LOAD: rp_emit(encoder, "%s;", operand); break;
    case RP_EPILOGUE_UNARY: rp_emit(encoder, "%s(x);", function_name(step)); break;
    case RP_EPILOGUE_BINARY:
    case RP_EPILOGUE_CENTRED:
      rp_emit(encoder, "%s(%s, %s);", function_name(step), terms[step->is_reversed],
              terms[!step->is_reversed]);
      break;
    case RP_EPILOGUE_OVER_ROOT:
      rp_emit(encoder, "OVER_ROOT(x, %s, %d);", operand, at.numbers);
      break;
    case RP_EPILOGUE_TABLE: rp_emit(encoder, "TABLE(x, %s);", operand); break;
    default: rp_emit(encoder, "%s(x, %d);", macros[step->kind], at.numbers);
  }
}

rp_status rp_add_epilogues(rp_encoder *encoder) {
  rp_epilogue_needs at = {0};
  int number = 0;
  rp_emit(encoder, "#define EPILOGUE");
  for (const rp_action *part = encoder->action; part; part = rp_next_part(part)) {
    rp_emit(encoder, " if (part == %d) {", number++);
    for (const rp_epilogue_step *step = part->epilogue; step < part->epilogue + part->step_count;
         step++) {
      const bool has_operand = step->operand || step->table;
      char operand[TERM_BYTES] = "";
      if (has_operand) RP_TRY(spell_operand(encoder, part, step, at.operands, operand));
      spell_step(encoder, step, operand, at);
      memcpy(encoder->launch->common.numbers + at.numbers, step->numbers,
             number_counts[step->kind] * sizeof(float));
      at.operands += has_operand;
      at.numbers += number_counts[step->kind];
    }
    rp_emit(encoder, " WRITE_RESULTS(%d, %s) }", rp_pass_tensor(encoder, NULL, part->outputs[0]),
            rp_type_of(encoder, part->outputs[0]));
  }
  rp_emit(encoder, "\n");
  return RP_OK;
}
