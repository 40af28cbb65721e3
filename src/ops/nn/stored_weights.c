/* Keeps integer weights of a float product as narrow as they are stored. */
#include "base/farmhash.h"
#include "ops/nn/product_plan.h"
#include "ops/support/quantization.h"

static size_t block_length(const rp_tensor *weights) {
  const int32_t block = weights->quantization->block_size;
  return (size_t)(block ? block : weights->shape.dims[1]);
}

bool rp_can_stay_narrow(const rp_tensor *weights) {
  const rp_quantization *q = weights->quantization;
  if (!rp_type_in(weights->type, RP_T(INT8) | RP_T(INT4)) || !weights->is_constant || !q ||
      weights->shape.rank != 2 || weights->shape.dims[0] <= RP_GEMM_MAX_LANES ||
      weights->shape.dims[1] == 0)
    return false;
  const size_t length = block_length(weights);
  if ((size_t)weights->shape.dims[1] % length || (weights->type == RP_INT4 && length % 2))
    return false;
  const bool has_all_scales = (size_t)q->count == rp_count(weights) / length;
  return q->block_size ? has_all_scales : q->axis == 0 && (has_all_scales || q->count == 1);
}

void rp_consider_stored_weights(const rp_op_context *context, rp_product *product) {
  const rp_weights_view *view = &product->spec.weights;
  const rp_tensor *weights = view->tensor;
  if (product->arithmetic != RP_IN_FLOATS || !rp_can_stay_narrow(weights) ||
      view->columns != (size_t)weights->shape.dims[0] || view->channel_stride != 1 ||
      view->channels != (size_t)weights->shape.dims[1] || view->column_axis != 0)
    return;
  const size_t length = block_length(weights);
  const bool has_nibbles = weights->type == RP_INT4;
  product->weight_only = RP_KERNELS(context, gemm_weight_only);
  product->stored = (rp_stored_panels){view->channels / length, has_nibbles ? length / 2 : length,
                                       .has_nibbles = has_nibbles};
  for (size_t i = 0; i < (size_t)weights->quantization->count && !product->stored.has_zeros; i++)
    product->stored.has_zeros = rp_zero_point_at(weights->quantization, i) != 0;
}

/* Signatures share the weights and any blocks' lists, but each has its own lists for columns. */
rp_weight_key rp_describe_stored_packing(const rp_product *product) {
  const rp_tensor *weights = product->spec.weights.tensor;
  const rp_quantization *q = weights->quantization;
  rp_weight_key key = {.layout = product->weight_only,
                       .numbers = {weights->type, product->spec.weights.columns,
                                   product->spec.weights.channels, (size_t)q->block_size}};
  size_t *more = key.numbers + 4;
  if (!q->block_size) {
    const size_t bytes = (size_t)q->count * sizeof(float);
    const uint64_t prints[] = {rp_fingerprint64((const char *)q->scales, bytes),
                               rp_fingerprint64((const char *)q->zero_points, bytes)};
    memcpy(more, prints, sizeof prints);
    return key;
  }
  key.detail = q->block_scales->data;
  key.detail_bytes = q->block_scales->bytes;
  more[0] = q->block_scales->type;
  more[1] = q->block_zero_points ? (uintptr_t)q->block_zero_points->data : 0;
  more[2] = q->block_zero_points ? q->block_zero_points->type : 0;
  return key;
}

/* Lanes beyond the last column repeat it. */
void rp_pack_stored_panel(const rp_product *product, size_t panel, char *to) {
  const rp_tensor *weights = product->spec.weights.tensor;
  const rp_stored_panels layout = product->stored;
  const size_t lanes = product->shape.lanes;
  for (size_t block = 0; block < layout.blocks; block++) {
    float *scales = (float *)to, *zeros = scales + lanes;
    uint8_t *steps = (uint8_t *)(layout.has_zeros ? zeros + lanes : zeros);
    for (size_t lane = 0; lane < lanes; lane++) {
      const size_t column = RP_MIN(panel * lanes + lane, product->spec.weights.columns - 1),
                   number = column * layout.blocks + block,
                   entry = weights->quantization->count == 1 ? 0 : number;
      const uint8_t *from = (const uint8_t *)weights->data + number * layout.block_steps;
      scales[lane] = rp_scale_at(weights->quantization, entry);
      if (layout.has_zeros) zeros[lane] = (float)rp_zero_point_at(weights->quantization, entry);
      for (size_t step = 0; step < layout.block_steps; step++)
        steps[step * lanes + lane] = from[step];
    }
    to = (char *)steps + layout.block_steps * lanes;
  }
}

void rp_multiply_stored(const rp_product *product, const rp_gemm *gemm, float *room) {
  rp_gemm job = *gemm;
  if (job.rows == 1) {
    job.panel_bytes = rp_packed_panel_bytes(product);
    product->weight_only->multiply_row(&job, product->stored);
    return;
  }
  product->weight_only->widen(room, job.weights, rp_divide_up(job.columns, product->shape.lanes),
                              product->stored);
  job.weights = room;
  job.fetches_ahead = false;
  product->floats->multiply(&job);
}
