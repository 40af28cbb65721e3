/* Rotary embeddings, for kernels/rope.cl. */
#include "gpu/encoder.h"
#include "gpu/sources.h"
#include "ops/nn/rope.h"

rp_status rp_check_rope(const rp_action *action) {
  RP_SUPPORT(action->rope->rank <= RP_GPU_ROPE_AXES, "it rotates rows along too many axes");
  return RP_OK;
}

static void spell_part(rp_encoder *encoder, const rp_action *part, int number) {
  rp_emit(encoder, " ROTATE(%d, %d, %d, %s", number, part->rope->rank,
          rp_pass_tensor(encoder, NULL, part->outputs[0]), rp_type_of(encoder, part->outputs[0]));
  int slots[RP_ROPE_INPUTS];
  for (int i = 0; i < RP_ROPE_INPUTS; i++) {
    int same = 0;
    while (part->inputs[same] != part->inputs[i]) same++;
    slots[i] = same < i ? slots[same] : rp_pass_tensor(encoder, NULL, part->inputs[i]);
    const char *sign = i % 2 ? "*" : part->rope->negates[i / 2] ? "-" : "+";
    rp_emit(encoder, "%s %s FACTOR(%d, %d, %s)", i % RP_HALF_FACTORS ? "" : ",", sign, i, slots[i],
            rp_type_of(encoder, part->inputs[i]));
  }
  rp_emit(encoder, ")");
}

rp_status rp_encode_rope(rp_encoder *encoder) {
  rp_gpu_rope *own = &encoder->launch->own.rope;
  int number = 0;
  rp_emit(encoder, "#define ROTATIONS");
  for (const rp_action *part = encoder->action; part; part = rp_next_part(part), number++) {
    const rp_rope *rope = part->rope;
    own->items[number] = (int)rp_count(part->outputs[0]) / 2;
    own->half_lengths[number] = rp_tensor_dim(part->outputs[0], -1) / 2;
    for (int axis = 0; axis < rope->rank; axis++) own->dims[number][axis] = (int)rope->dims[axis];
    for (int i = 0; i < RP_ROPE_INPUTS; i++) {
      own->first_columns[number][i] = (int)rope->first_columns[i];
      for (int axis = 0; axis < rope->rank; axis++)
        own->strides[number][axis][i] = (int)rope->strides[axis][i];
    }
    encoder->items += (size_t)own->items[number];
    spell_part(encoder, part, number);
  }
  rp_emit(encoder, "\n");
  return RP_END_LAUNCH(encoder, rope, rp_source_rope);
}
