/* Products of a few rows, for kernels/gemv.cl. */
#include "gpu/gemm_kernels.h"
#include "gpu/sources.h"

enum { MOST_ROWS = 4, CHUNK_BYTES = 16 };

static size_t chunk_count(const rp_gemm_layout *how) {
  return rp_type_bytes(how->type, how->column_length) / CHUNK_BYTES;
}

static size_t group_for(const rp_gpu_properties *device) {
  return device->largest_group >= 256 ? 256 : 128;
}

/* Rounded up, so that products of like depth share a program, unless that takes too much room. */
static size_t capacity_for(const rp_gpu_properties *device, const rp_gemm_layout *how) {
  const size_t chunks = chunk_count(how), rounded = rp_power_of_two_above(chunks);
  const size_t chunk_bytes = how->column_length / chunks * (how->is_integer ? 1 : sizeof(float)),
               room = device->local_bytes - 2 * group_for(device) * sizeof(float);
  return rounded * chunk_bytes <= room / 2 ? rounded : chunks * chunk_bytes <= room ? chunks : 0;
}

bool rp_is_gemv(const rp_partition *partition, const rp_action *action) {
  if (action->kind != RP_ACT_GEMM) return false;
  const rp_gemm_problem *problem = &action->gemm.problem;
  const rp_weights_view *view = &problem->weights;
  const size_t rows = rp_position_count(problem);
  if (rows > MOST_ROWS || !view->tensor->is_constant || view->matrices > 1 ||
      !rp_is_pointwise(&problem->windows[RP_HEIGHT_AXIS]) ||
      !rp_is_pointwise(&problem->windows[RP_WIDTH_AXIS]) || action->gemm.channel_stride != 1 ||
      rp_count(problem->input) != rows * view->channels ||
      rp_count(problem->output) != rows * view->columns ||
      (action->gemm.is_dynamic_range && rp_quantized_length(problem) != view->channels))
    return false;
  const rp_gemm_layout how = rp_lay_out_gemm(partition, action);
  return how.is_by_columns && capacity_for(&partition->device->properties, &how);
}

bool rp_can_share_gemv(const rp_partition *partition, const rp_action *first,
                       const rp_action *other) {
  if (rp_root_of(partition, first->inputs[0]) != rp_root_of(partition, other->inputs[0]) ||
      first->gemm.norm != other->gemm.norm)
    return false;
  const rp_gemm_layout a = rp_lay_out_gemm(partition, first), b = rp_lay_out_gemm(partition, other);
  return a.problem->weights.channels == b.problem->weights.channels && a.type == b.type &&
         a.problem->input->zero_point == b.problem->input->zero_point &&
         a.is_dynamic_range == b.is_dynamic_range && !a.weight_zero == !b.weight_zero &&
         a.problem->quantizes_symmetrically == b.problem->quantizes_symmetrically &&
         a.runs.length == b.runs.length && a.runs.type == b.runs.type;
}

/* A member should have two chunks or more. With few columns, the depth is split further. */
static size_t choose_team(const rp_encoder *encoder, size_t chunks, size_t results) {
  size_t team = RP_CLAMP(rp_power_of_two_within(chunks) / 2, 4, 32);
  while (team < encoder->group && 2 * team <= chunks &&
         results * team < encoder->device->compute_units * encoder->group)
    team *= 2;
  return team;
}

rp_status rp_encode_gemv(rp_encoder *encoder, const rp_gemm_layout *first) {
  enum { GROUPS_PER_UNIT = 8, MOST_TURNS = 16 };
  const rp_action *action = encoder->action;
  rp_gpu_gemv *own = &encoder->launch->own.gemv;
  size_t parts = 0, widest = 0;
  rp_pass_tensor(encoder, "INPUT", action->inputs[0]);
  if (action->gemm.norm) rp_add_norm(encoder, action->gemm.norm, &own->norm);
  for (const rp_action *part = action; part; part = rp_next_part(part), parts++) {
    const rp_gemm_layout how = rp_lay_out_gemm(encoder->partition, part);
    RP_TRY(rp_pass_weights(encoder, &how, parts == 0));
    own->widths[parts] = (int)how.columns;
    own->weight_zeros[parts] = how.weight_zero;
    widest = RP_MAX(widest, how.columns);
  }
  RP_TRY(rp_add_epilogues(encoder));
  own->input_zero = rp_define_words(encoder, first, first->is_integer ? 4 : 1);
  own->depth = (int)first->problem->weights.channels;
  own->chunks = (int)chunk_count(first);
  encoder->group = group_for(encoder->device);
  const size_t rows = rp_position_count(first->problem),
               team = choose_team(encoder, chunk_count(first), rows * widest),
               rounds = rp_divide_up(widest, encoder->group / team);
  /* Each work-group repeats the prologue, so a wide product gives each several turns. */
  const size_t turns =
      RP_CLAMP(rounds / (GROUPS_PER_UNIT * encoder->device->compute_units), 1, MOST_TURNS);
  own->turns = (int)turns;
  own->blocks = (int)rp_divide_up(rounds, turns);
  encoder->items = rows * (size_t)own->blocks * encoder->group;
  rp_define_number(encoder, "PARTS", parts);
  rp_define_number(encoder, "TEAM", team);
  rp_define_number(encoder, "CAPACITY", capacity_for(encoder->device, first));
  rp_define_number(encoder, "IS_SYMMETRIC", first->problem->quantizes_symmetrically);
  return RP_END_LAUNCH(encoder, gemv, rp_source_team, rp_source_row, rp_source_gemm_terms,
                       rp_source_gemm_words, rp_source_gemv);
}
