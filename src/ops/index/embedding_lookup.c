/* EMBEDDING_LOOKUP: the rows of a table that ids name. A float output dequantises only those rows,
 * so the table is never expanded. */
#include "base/half.h"
#include "graph/dequantization.h"
#include "ops/index/slices.h"
#include "ops/support/lowering.h"

enum { IDS, TABLE };

typedef struct lookup {
  rp_slices sizes;
  bool is_mislabelled;
} lookup;

/* Old converters labelled symmetric int8 tables as uint8 with zero points of 0. This does not apply
 * to a table whose DEQUANTIZE is fused, because that table is still float32 during init. */
static rp_status init(rp_op_context *context) {
  lookup *self = context->state;
  const rp_quantization *q = context->inputs[TABLE]->quantization;
  self->is_mislabelled =
      context->inputs[TABLE]->type == RP_UINT8 && q && !q->block_shape && !rp_has_zero_points(q);
  return rp_expect_types(context->inputs[IDS], "the ids", RP_POSITION_TYPES);
}

static rp_status check_dequantization(const rp_tensor *table, rp_type output) {
  RP_SUPPORT(
      rp_type_in(table->type, RP_BLOCKWISE_TYPES) && (output == RP_FLOAT32 || output == RP_FLOAT16),
      "a table of %s with an output of %s is not supported", rp_type_name(table->type),
      rp_type_name(output));
  if (rp_count(table) == 0) return RP_OK;
  RP_CHECK(table->quantization, "the table is %s, but has no scales", rp_type_name(table->type));
  return rp_expect_scales(table, "the table");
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
    RP_SUPPORT(!table->quantization ||
                   (table->quantization->count == 1 && !table->quantization->block_shape),
               "a table with several scales or a block_shape needs a float output, not %s",
               rp_type_name(type));
  } else if (table->type != RP_FLOAT16 || type != RP_FLOAT32) {
    RP_TRY(check_dequantization(table, type));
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

static void dequantize_to_halves(const job *work, size_t first, size_t count, uint16_t *to) {
  float chunk[256];
  for (size_t done = 0; done < count; done += RP_LENGTH(chunk)) {
    const size_t length = RP_MIN(RP_LENGTH(chunk), count - done);
    rp_dequantize_range(work->kernels, work->table, first + done, length, chunk);
    for (size_t i = 0; i < length; i++) to[done + i] = rp_half_from_float(chunk[i]);
  }
}

static void dequantize_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  const size_t width = work->self->sizes.inner;
  const size_t row_bytes = rp_type_bytes(work->output->type, width);
  for (size_t i = first; i < end; i++) {
    const size_t from = work->rows[i] * width;
    void *to = (char *)work->output->data + i * row_bytes;
    if (work->table->type == RP_FLOAT16) {
      work->kernels->widen(to, (const uint16_t *)work->table->data + from, width);
    } else if (work->output->type == RP_FLOAT32) {
      rp_dequantize_range(work->kernels, work->table, from, width, to);
    } else {
      dequantize_to_halves(work, from, width, to);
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
  rp_tensor stored = *table;
  if (self->is_mislabelled) stored.type = RP_INT8;
  rp_run_ranges(context, self->sizes.picks, 20 + (double)self->sizes.inner / 4, dequantize_rows,
                &(job){self, RP_KERNELS(context, table_row), &stored, output, rows});
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_slices *sizes = &((const lookup *)context->state)->sizes;
  const rp_tensor *table = context->inputs[TABLE];
  rp_action *action = rp_add_action(context, into, RP_ACT_GATHER);
  RP_HAVE(action);
  action->inputs[0] = table;
  action->inputs[1] = context->inputs[IDS];
  action->gather.outer = 1;
  action->gather.length = sizes->length;
  action->gather.inner = sizes->inner;
  action->gather.picks = sizes->picks;
  if (table->type == context->outputs[0]->type || table->type == RP_FLOAT16) return RP_OK;
  RP_SUPPORT(table->is_constant && rp_find_scale_runs(table, &action->gather.runs),
             "there is no kernel for a table that is quantised in this way");
  return RP_OK;
}

static rp_meaning describe(const rp_op_context *context) {
  (void)context;
  return (rp_meaning){RP_MEANS_LOOKUP, RP_UNBOUNDED, .indices = IDS};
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
    .lower = lower,
    .describe = describe,
    .types = RP_DATA_TYPES,
    .typed_input = TABLE,
    .flags = RP_OP_CHECKS_EMPTY | RP_OP_FUSES_DEQUANTIZATION,
    .half_inputs = RP_INPUT(TABLE),
    .block_shape_inputs = RP_INPUT(TABLE),
    .notes =
        "A table of 2 to 16 bits, with scales for the whole, each channel or each block, may have "
        "a float32 or float16 output. As in LiteRT, uint8 with zero points of 0 and no block_shape "
        "is then int8.",
};
