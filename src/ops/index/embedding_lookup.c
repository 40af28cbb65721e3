/* EMBEDDING_LOOKUP: the rows of a table that ids name. A float output dequantises only those rows,
 * so the table is never expanded. */
#include "base/half.h"
#include "kernels/table_row.h"
#include "ops/index/slices.h"

enum { IDS, TABLE };

typedef struct lookup {
  rp_slices sizes;
  size_t block_length; /* of the runs within a row that share a scale */
  bool is_signed;
} lookup;

/* Old converters labelled symmetric int8 tables as uint8 with zero points of 0. */
static bool holds_signed_values(const rp_tensor *table) {
  if (table->type != RP_UINT8) return table->type != RP_UINT4;
  for (int32_t i = 0; table->quantization && i < table->quantization->count; i++) {
    if (rp_zero_point_at(table->quantization, (size_t)i) != 0) return false;
  }
  return true;
}

static rp_status init(rp_op_context *context) {
  lookup *self = context->state;
  self->is_signed = holds_signed_values(context->inputs[TABLE]);
  return rp_expect_types(context->inputs[IDS], "the ids", RP_POSITION_TYPES);
}

static rp_status plan_dequantization(lookup *self, const rp_tensor *table, rp_type output) {
  RP_SUPPORT(rp_type_in(table->type, RP_8_BIT_TYPES | RP_PACKED_TYPES) &&
                 (output == RP_FLOAT32 || output == RP_FLOAT16),
             "a table of %s with an output of %s is not supported", rp_type_name(table->type),
             rp_type_name(output));
  if (rp_count(table) == 0) return RP_OK;
  const rp_quantization *quantization = table->quantization;
  RP_CHECK(quantization, "the table is %s, but has no scales", rp_type_name(table->type));
  RP_SUPPORT(quantization->block_size > 0 || quantization->axis == 0,
             "scales along axis %d of the table are not supported", quantization->axis);
  self->block_length =
      quantization->block_size ? (size_t)quantization->block_size : self->sizes.inner;
  const bool has_one_scale = quantization->count == 1 && quantization->block_size == 0;
  RP_CHECK(has_one_scale || (self->sizes.inner % self->block_length == 0 &&
                             rp_count(table) / self->block_length == (size_t)quantization->count),
           "the table's %d scales do not fit its shape %s", quantization->count,
           RP_SHAPE_TEXT(&table->shape));
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  lookup *self = context->state;
  const rp_tensor *ids = context->inputs[IDS], *table = context->inputs[TABLE];
  const rp_type type = context->outputs[0]->type;
  RP_TRY(rp_expect_rank(ids, "the ids", 1));
  RP_CHECK(table->shape.rank >= 2, "the table has shape %s, but needs at least rank 2",
           RP_SHAPE_TEXT(&table->shape));
  self->sizes = (rp_slices){.batches = 1,
                            .outer = 1,
                            .length = (size_t)table->shape.dims[0],
                            .inner = rp_shape_span(&table->shape, 1, table->shape.rank),
                            .picks = rp_count(ids)};
  if (table->type == type) {
    RP_SUPPORT(!table->quantization || table->quantization->count == 1,
               "a table with several scales needs a float output, not %s", rp_type_name(type));
  } else if (table->type != RP_FLOAT16 || type != RP_FLOAT32) {
    RP_TRY(plan_dequantization(self, table, type));
  }
  rp_shape shape = table->shape;
  shape.dims[0] = ids->shape.dims[0];
  return rp_op_set_output(context, 0, type, &shape);
}

typedef struct job {
  const lookup *self;
  const rp_table_row_kernels *kernels;
  const rp_tensor *table, *output;
  const uint32_t *rows;
} job;

static void widen_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  const size_t width = work->self->sizes.inner;
  for (size_t i = first; i < end; i++) {
    work->kernels->widen((float *)work->output->data + i * width,
                         (const uint16_t *)work->table->data + work->rows[i] * width, width);
  }
}

static void dequantize_to_halves(const job *work, uint16_t *to, const rp_packed_table *table,
                                 size_t first, float scale, float zero) {
  float chunk[256];
  for (size_t done = 0; done < work->self->block_length; done += RP_LENGTH(chunk)) {
    const size_t count = RP_MIN(RP_LENGTH(chunk), work->self->block_length - done);
    work->kernels->dequantize(chunk, table, first + done, count, scale, zero);
    for (size_t i = 0; i < count; i++) to[done + i] = rp_half_from_float(chunk[i]);
  }
}

static void dequantize_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  const rp_quantization *quantization = work->table->quantization;
  const rp_packed_table table = {work->table->data, rp_type_bits(work->table->type),
                                 work->self->is_signed};
  const size_t length = work->self->block_length, blocks = work->self->sizes.inner / length;
  for (size_t i = first; i < end; i++) {
    for (size_t block = 0; block < blocks; block++) {
      const size_t source = work->rows[i] * blocks + block, target = (i * blocks + block) * length;
      const size_t entry = quantization->count == 1 ? 0 : source;
      const float scale = rp_scale_at(quantization, entry),
                  zero = (float)rp_zero_point_at(quantization, entry);
      if (work->output->type == RP_FLOAT32) {
        work->kernels->dequantize((float *)work->output->data + target, &table, source * length,
                                  length, scale, zero);
      } else {
        dequantize_to_halves(work, (uint16_t *)work->output->data + target, &table, source * length,
                             scale, zero);
      }
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const lookup *self = context->state;
  const rp_tensor *table = context->inputs[TABLE], *output = context->outputs[0];
  uint32_t *rows = rp_scratch(context);
  RP_TRY(rp_read_positions(context->inputs[IDS], self->sizes.picks, table->shape.dims, 1, rows));
  if (table->type == output->type) return rp_copy_slices(context, &self->sizes, table);
  if (self->sizes.inner == 0) return RP_OK;
  rp_run_ranges(context, self->sizes.picks, 20 + (double)self->sizes.inner / 4,
                table->type == RP_FLOAT16 ? widen_rows : dequantize_rows,
                &(job){self, RP_KERNELS(context, table_row), table, output, rows});
  return RP_OK;
}

const rp_operator rp_op_embedding_lookup = {
    .op = {.name = "EMBEDDING_LOOKUP",
           .inputs = "ids; table",
           .outputs = "output",
           .state_size = sizeof(lookup),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = rp_prepare_slices,
    .types = RP_DATA_TYPES,
    .typed_input = TABLE,
    .flags = RP_OP_CHECKS_EMPTY | RP_OP_FUSES_DEQUANTIZATION,
    .half_inputs = RP_INPUT(TABLE),
    .notes =
        "A table of 2, 4 or 8 bits, with scales for the whole, each row or each block, may have "
        "a float32 or float16 output. As in LiteRT, uint8 with zero points of 0 is then int8.",
};
