/* Attention, for kernels/attention.cl. */
#include "gpu/encoder.h"
#include "gpu/sources.h"
#include "ops/nn/attention_problem.h"

static bool plan_heads(const rp_head_view *view, rp_gpu_heads *to, int *rank) {
  *to = (rp_gpu_heads){.row = (int)view->row_stride, .column = (int)view->column_stride};
  *rank = 0;
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    if (!rp_extend_walk(&to->heads, rank, view->dims[axis], (ptrdiff_t)view->strides[axis]))
      return false;
  }
  return true;
}

rp_status rp_check_attention(const rp_action *action) {
  for (int i = 0; i < RP_ATTENTION_VIEWS; i++) {
    rp_gpu_heads heads;
    int rank;
    RP_SUPPORT(plan_heads(&action->attention->views[i], &heads, &rank),
               "its heads lie along too many axes");
  }
  return RP_OK;
}

static bool has_aligned_keys(const rp_attention *of) {
  const rp_head_view *keys = &of->views[RP_KEYS];
  size_t common = of->depth | keys->row_stride;
  for (int axis = 0; axis < keys->rank; axis++) common |= keys->strides[axis];
  return keys->column_stride == 1 && common % 4 == 0;
}

static size_t local_bytes(const rp_attention *of, size_t group, size_t queries) {
  enum { ALIGNMENT_LOSS = 5 * 16 };
  return (queries * (of->depth + group + 1) + 2 * group) * sizeof(float) + ALIGNMENT_LOSS;
}

/* More queries to a work-group read the keys less often, and fewer fill more of the device. */
static rp_status choose_tile(rp_encoder *encoder, const rp_attention *of) {
  enum { MOST_QUERIES = 16, FEW_QUERIES = 4, MOST_SUMS = 32 };
  const rp_gpu_properties *device = encoder->device;
  const size_t wanted = !device->is_gpu ? MOST_QUERIES : of->queries >= FEW_QUERIES ? 128 : 256;
  const size_t group = rp_power_of_two_within(RP_MIN(wanted, device->largest_group)),
               width = RP_MIN(rp_power_of_two_above(of->value_depth), group);
  size_t queries = RP_MIN(rp_power_of_two_above(RP_MIN(of->queries, MOST_QUERIES)), group);
  while (queries > FEW_QUERIES &&
         of->heads * rp_divide_up(of->queries, queries) < 2 * device->compute_units)
    queries /= 2;
  while (queries > 1 && (local_bytes(of, group, queries) > device->local_bytes ||
                         queries * rp_divide_up(of->value_depth, width) > MOST_SUMS))
    queries /= 2;
  RP_SUPPORT(local_bytes(of, group, queries) <= device->local_bytes,
             "a query does not fit into the device's local memory");
  const size_t blocks = rp_divide_up(of->queries, queries);
  encoder->launch->own.attention.blocks = (int)blocks;
  encoder->group = group;
  encoder->items = of->heads * blocks * group;
  rp_define_number(encoder, "QUERIES", queries);
  rp_define_number(encoder, "TEAM", group / queries);
  rp_define_number(encoder, "WIDTH", width);
  return RP_OK;
}

static void spell_score_steps(rp_encoder *encoder, const rp_attention *of) {
  rp_emit(encoder, "#define SCORE_STEPS");
  for (size_t i = 0; i < of->step_count; i++) {
    encoder->launch->own.attention.numbers[i] = of->steps[i].number;
    if (of->steps[i].function == RP_SCORES_TANH) {
      rp_emit(encoder, " score = tanh(score);");
    } else {
      rp_emit(encoder, " score %c= a.numbers[%zu];",
              of->steps[i].function == RP_SCORES_TIMES ? '*' : '/', i);
    }
  }
  rp_emit(encoder, "\n");
}

rp_status rp_encode_attention(rp_encoder *encoder) {
  static const char *const names[] = {"QUERY", "KEY", "VALUE", "MASK", "OUTPUT"};
  const rp_action *action = encoder->action;
  const rp_attention *of = action->attention;
  rp_gpu_attention *own = &encoder->launch->own.attention;
  *own = (rp_gpu_attention){.queries = (int)of->queries,
                            .keys = (int)of->keys,
                            .scale = of->query_scale * of->key_scale,
                            .fill = of->mask.fill,
                            .closed_score = of->mask.is_bool ? of->mask.fill : RP_CLOSED_MASK / 2};
  rp_gpu_heads *const views[] = {&own->query, &own->key, &own->value, &own->mask, &own->output};
  for (int i = 0; i < RP_ATTENTION_VIEWS; i++) {
    if (i == RP_MASK && !of->has_mask) continue;
    int rank;
    plan_heads(&of->views[i], views[i], &rank);
    rp_pass_tensor(encoder, names[i], i == RP_ATTENDED ? action->outputs[0] : action->inputs[i]);
    rp_emit(encoder, "#define %s_RANK %d\n", names[i], rank);
  }
  rp_define_number(encoder, "IS_GPU", encoder->device->is_gpu);
  rp_define_number(encoder, "DEPTH", of->depth);
  rp_define_number(encoder, "VALUE_DEPTH", of->value_depth);
  rp_define_number(encoder, "KEY_LANES", has_aligned_keys(of) ? 4 : 1);
  rp_define_number(encoder, "MASK_IS_BOOL", of->mask.is_bool);
  rp_define_number(encoder, "CLOSES_IF_TRUE", of->mask.closes_if_true);
  rp_define_number(encoder, "SKIPS_CLOSED_KEYS", of->has_mask && !of->is_exact);
  spell_score_steps(encoder, of);
  RP_TRY(choose_tile(encoder, of));
  return RP_END_LAUNCH(encoder, attention, rp_source_team, rp_source_attention);
}
