/* Copies, casts, fills, gathers and updates, for kernels/move.cl. */
#include "base/half.h"
#include "gpu/encoder.h"
#include "gpu/sources.h"

enum { WIDEST_ELEMENT = 16 };

rp_status rp_check_move(const rp_action *action) {
  const rp_tensor *input = action->inputs[0], *output = action->outputs[0];
  RP_TRY(rp_expect_lowerable(output, RP_PLAIN_TYPES));
  if (action->kind == RP_ACT_GATHER && action->gather.runs.count) return RP_OK;
  RP_SUPPORT(!input || input->type == output->type ||
                 (rp_kernel_type(input->type) && rp_kernel_type(output->type)),
             "there is no kernel that casts %s to %s", rp_type_name(input->type),
             rp_type_name(output->type));
  const int rank = action->kind == RP_ACT_GATHER   ? 0
                   : action->kind == RP_ACT_UPDATE ? output->shape.rank
                                                   : action->copy.plan.rank + 1;
  RP_SUPPORT(rank <= RP_GPU_MAX_AXES, "it moves data along too many axes");
  return RP_OK;
}

static const char *type_of_size(size_t bytes) {
  static const char *const names[] = {"uchar", "ushort", "uint", "ulong", "sixteen_bytes"};
  return names[__builtin_ctzll(bytes)];
}

static const char *choose_cast(rp_type from, rp_type to) {
  if (from == RP_BOOL || to == RP_BOOL) return "TRUTH";
  return rp_type_in(from, RP_FLOAT_TYPES) && !rp_type_in(to, RP_FLOAT_TYPES) ? "SATURATED"
                                                                             : "UNCHANGED";
}

static void pass_as(rp_encoder *encoder, const char *name, const char *type,
                    const rp_tensor *tensor) {
  const int slot = rp_pass_tensor(encoder, NULL, tensor);
  rp_emit(encoder, "#define %s %s\n#define %s_SLOT %d\n", name, type, name, slot);
}

/* Passes the input and the output, and returns how many items make one element. Every offset and
 * length is a multiple of `common`. */
static ptrdiff_t pass_elements(rp_encoder *encoder, ptrdiff_t common, bool has_table) {
  const rp_tensor *input = encoder->action->inputs[0], *output = encoder->action->outputs[0];
  const rp_type from = rp_stored_type(encoder->partition, input),
                to = rp_stored_type(encoder->partition, output);
  if (from == to && !has_table) {
    const ptrdiff_t size = (ptrdiff_t)rp_type_bytes(to, 1),
                    items = RP_MIN(common & -common, WIDEST_ELEMENT / size);
    pass_as(encoder, "INPUT", type_of_size((size_t)(items * size)), input);
    pass_as(encoder, "OUTPUT", "INPUT", output);
    rp_define(encoder, "CAST", "UNCHANGED");
    return items;
  }
  pass_as(encoder, "INPUT", rp_kernel_type(from == RP_INT4 ? RP_INT8 : from), input);
  rp_pass_tensor(encoder, "OUTPUT", output);
  rp_define(encoder, "CAST", has_table ? "LOOKED_UP" : choose_cast(from, to));
  rp_define_number(encoder, "INPUT_IS_BOOL", from == RP_BOOL);
  rp_define_number(encoder, "INPUT_IS_HALF", from == RP_FLOAT16);
  rp_define_number(encoder, "OUTPUT_IS_HALF", to == RP_FLOAT16);
  return 1;
}

static rp_status encode_gather(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  rp_partition *partition = encoder->partition;
  const rp_scale_runs *runs = &action->gather.runs;
  const size_t items = (size_t)pass_elements(encoder, (ptrdiff_t)action->gather.inner, false);
  rp_define(encoder, "METHOD", "GATHER");
  rp_pass_tensor(encoder, "INDEX", action->inputs[1]);
  rp_pass(encoder, "FAILURE", "uint",
          (rp_gpu_place){&partition->working, partition->download_offset});
  if (runs->count) {
    rp_gpu_place scales;
    RP_TRY(rp_place_bytes(partition,
                          (rp_string){runs->scales, rp_type_bytes(runs->type, runs->count)}, true,
                          &scales));
    rp_pass(encoder, "SCALES", rp_kernel_type(runs->type), scales);
    rp_define_number(encoder, "INPUT_BITS", (size_t)rp_type_bits(action->inputs[0]->type));
  }
  encoder->items = rp_count(action->outputs[0]) / items;
  encoder->launch->own.gather =
      (rp_gpu_gather){.outer = (int)action->gather.outer,
                      .length = (int)action->gather.length,
                      .inner = (int)(action->gather.inner / items),
                      .picks = (int)action->gather.picks,
                      .run = (int)runs->length,
                      .node = (unsigned)rp_outermost_origin(action->node)->number};
  return RP_END_LAUNCH(encoder, gather, rp_source_move);
}

static rp_status encode_update(rp_encoder *encoder) {
  rp_gpu_update *own = &encoder->launch->own.update;
  const int rank = encoder->action->outputs[0]->shape.rank;
  size_t number = 0;
  for (const rp_action *part = encoder->action; part; part = rp_next_part(part), number++) {
    if (number == 0) pass_elements(encoder, 1, false);
    if (number > 0) rp_pass_tensor(encoder, NULL, part->inputs[0]);
    if (number > 0) rp_pass_tensor(encoder, NULL, part->outputs[0]);
    rp_pass_tensor(encoder, number ? NULL : "STARTS", part->inputs[1]);
    const rp_shape *box = &part->inputs[0]->shape, *whole = &part->outputs[0]->shape;
    for (int axis = 0; axis < rank; axis++) {
      own->to[number].lengths[rank - 1 - axis] = box->dims[axis];
      own->to[number].strides[rank - 1 - axis] = (int)rp_shape_span(whole, axis + 1, rank);
      own->last_starts[number][rank - 1 - axis] = whole->dims[axis] - box->dims[axis];
    }
    own->items[number] = (int)rp_shape_count(box);
    encoder->items += rp_shape_count(box);
  }
  rp_define(encoder, "METHOD", "UPDATE");
  rp_define_number(encoder, "RANK", (size_t)rank);
  rp_define_number(encoder, "PARTS", number);
  rp_define_number(encoder, "PART_SLOTS", 3);
  return RP_END_LAUNCH(encoder, update, rp_source_move);
}

static rp_status encode_fill(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  const rp_tensor *output = action->outputs[0];
  const rp_type type = rp_stored_type(encoder->partition, output);
  unsigned *item = encoder->launch->own.copy.item;
  memcpy(item, &action->copy.item, sizeof action->copy.item);
  if (type != output->type) {
    float value;
    memcpy(&value, &action->copy.item, sizeof value);
    item[0] = rp_half_from_float(value);
  }
  pass_as(encoder, "OUTPUT", type_of_size(rp_type_bytes(type, 1)), output);
  rp_define(encoder, "METHOD", "FILL");
  encoder->items = rp_count(output);
  return RP_END_LAUNCH(encoder, copy, rp_source_move);
}

static rp_status encode_copy(rp_encoder *encoder) {
  const rp_strided_copy *plan = &encoder->action->copy.plan;
  const float *table = encoder->action->copy.table;
  rp_gpu_copy *own = &encoder->launch->own.copy;
  ptrdiff_t common = (plan->run | plan->from | plan->to) / plan->item;
  for (int i = 0; i < plan->rank; i++)
    common |= (plan->axes[i].from | plan->axes[i].to) / plan->item;
  const ptrdiff_t bytes = pass_elements(encoder, common, table) * plan->item;
  int from_rank = 0, to_rank = 0;
  encoder->items = 1;
  for (int i = -1; i < plan->rank; i++) {
    const rp_copy_axis axis =
        i < 0 ? (rp_copy_axis){plan->run / bytes, bytes, bytes} : plan->axes[i];
    rp_extend_walk(&own->from, &from_rank, (size_t)axis.length, axis.from / bytes);
    rp_extend_walk(&own->to, &to_rank, (size_t)axis.length, axis.to / bytes);
    encoder->items *= (size_t)axis.length;
  }
  own->input_first = (int)(plan->from / bytes);
  own->output_first = (int)(plan->to / bytes);
  rp_define(encoder, "METHOD", "COPY");
  rp_define_number(encoder, "FROM_RANK", (size_t)from_rank);
  rp_define_number(encoder, "TO_RANK", (size_t)to_rank);
  if (table) RP_TRY(rp_pass_table(encoder, "TABLE", "float", table, 256 * sizeof(float)));
  return RP_END_LAUNCH(encoder, copy, rp_source_move);
}

rp_status rp_encode_move(rp_encoder *encoder) {
  if (encoder->action->kind == RP_ACT_GATHER) return encode_gather(encoder);
  if (encoder->action->kind == RP_ACT_UPDATE) return encode_update(encoder);
  return encoder->action->inputs[0] ? encode_copy(encoder) : encode_fill(encoder);
}
