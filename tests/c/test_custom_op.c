/* A custom operator written against op.h alone. */
#include "opened.h"
#include "redpoll/op.h"
#include "tiny_model.h"

/* Keep gives the values that are above a threshold, so its output's size depends on the data. */
typedef struct keep {
  float above;
  int64_t limit;
  bool negate;
  rp_string label;
} keep;

static struct { int inits, infers, releases; } counts;

static rp_status keep_init(rp_op_context *context) {
  keep *self = context->state;
  counts.inits++;
  RP_TRY(rp_op_attr_float(context, "above", &self->above));
  RP_TRY(rp_op_attr_int(context, "limit", &self->limit));
  RP_TRY(rp_op_attr_string(context, "label", &self->label));
  return rp_op_attr_bool(context, "negate", &self->negate);
}

static rp_status keep_infer(rp_op_context *context) {
  counts.infers++;
  return rp_op_set_output(context, 0, RP_FLOAT32, &(rp_shape){1, {RP_UNKNOWN}});
}

static rp_status keep_invoke(rp_op_context *context) {
  const keep *self = context->state;
  const float *values = context->inputs[0]->data;
  const size_t count = rp_shape_count(&context->inputs[0]->shape);
  rp_shape shape = {.rank = 1};
  for (size_t i = 0; i < count; i++) shape.dims[0] += values[i] > self->above;
  RP_OP_CHECK(context, shape.dims[0] <= self->limit, "%.*s %d values", (int)self->label.size,
              self->label.data, shape.dims[0]);
  RP_TRY(rp_op_allocate_output(context, 0, &shape));
  float *kept = context->outputs[0]->data;
  for (size_t i = 0; i < count; i++) {
    if (values[i] > self->above) *kept++ = self->negate ? -values[i] : values[i];
  }
  return RP_OK;
}

static void keep_release(void *state) {
  (void)state;
  counts.releases++;
}

static const rp_op keep_op = {
    .size = sizeof(rp_op),
    .name = "Keep",
    .attrs = "above: float; limit: int; label: string; negate: bool = false",
    .inputs = "values: float",
    .outputs = "kept: float",
    .state_size = sizeof(keep),
    .init = keep_init,
    .infer = keep_infer,
    .invoke = keep_invoke,
    .release = keep_release};

/* FlexBuffers of {above: 0.5, label: "kept", limit: 3, negate: true}, of {above: 0.5, label: 7,
 * limit: 3} and of {above: 0.5}. */
static const uint8_t complete[] = {
    97,  98,  111, 118, 101, 0, 108, 97,  98,  101, 108, 0,   4, 107, 101, 112, 116, 0,
    108, 105, 109, 105, 116, 0, 110, 101, 103, 97,  116, 101, 0, 4,   32,  27,  16,  11,
    4,   0,   0,   0,   1,   0, 0,   0,   4,   0,   0,   0,   0, 0,   0,   63,  39,  0,
    0,   0,   3,   0,   0,   0, 1,   0,   0,   0,   14,  20,  6, 106, 20,  38,  1};
static const uint8_t numeric_label[] = {
    97, 98, 111, 118, 101, 0, 108, 97, 98, 101, 108, 0, 108, 105, 109, 105, 116, 0,
    3,  19, 14,  9,   0,   0, 5,   0,  0,  0,   1,   0, 0,   0,   3,   0,   0,   0,
    0,  0,  0,   63,  7,   0, 0,   0,  3,  0,   0,   0, 14,  6,   6,   15,  38,  1};
static const uint8_t no_limit[] = {97, 98, 111, 118, 101, 0, 1, 7, 1, 0,  0,  0, 1,  0,
                                   0,  0,  1,   0,   0,   0, 0, 0, 0, 63, 14, 5, 38, 1};

static const tiny_node keep_node = {
    .custom_name = "Keep",
    .attributes = complete,
    .attributes_size = sizeof complete,
    .tensor_count = 2,
    .tensors = {{"values", RP_FLOAT32, 4}, {"kept", RP_FLOAT32, 1}}};

static rp_status prepare_with(const rp_op *op, const tiny_node *node, opened *it) {
  memset(&counts, 0, sizeof counts);
  const rp_options options = {.size = sizeof options, .ops = &op, .op_count = 1};
  RP_TRY(try_to_open(tiny_model(node), &options, it));
  return rp_runner_prepare(it->runner);
}

static rp_status invoke_on(const opened *it, const float *values, int32_t count) {
  assert_ok(rp_runner_resize(it->runner, 0, &(rp_shape){1, {count}}));
  assert_ok(rp_runner_set_input(it->runner, 0, RP_FLOAT32, values, (size_t)count * sizeof(float)));
  return rp_runner_invoke(it->runner);
}

static void assert_refused(const rp_op *op, const tiny_node *node, rp_status status,
                           const char *message) {
  opened it;
  assert_fails(prepare_with(op, node, &it), status, message);
  close_model(&it);
  assert_int_equal(counts.releases, counts.inits);
}

TEST(it_reads_attributes_and_sizes_its_output_on_each_call) {
  opened it;
  assert_ok(prepare_with(&keep_op, &keep_node, &it));
  const rp_tensor *kept = rp_runner_output(it.runner, 0);
  assert_ok(invoke_on(&it, (float[]){2, 0.5F, 3, 1}, 4));
  assert_int_equal(kept->shape.dims[0], 3);
  assert_memory_equal(kept->data, ((float[]){-2, -3, -1}), 3 * sizeof(float));
  assert_fails(invoke_on(&it, (float[]){1, 1, 1, 1}, 4), RP_INVALID,
               "node 0 (Keep): kept 4 values");
  assert_ok(invoke_on(&it, (float[]){0, 0, 0, 0}, 4));
  assert_int_equal(kept->bytes, 0);
  assert_int_equal(counts.infers, 1);

  assert_ok(invoke_on(&it, (float[]){0, 7}, 2));
  assert_memory_equal(kept->data, &(float){-7}, sizeof(float));
  assert_int_equal(counts.infers, 2);
  close_model(&it);
  assert_int_equal(counts.inits, 1);
  assert_int_equal(counts.releases, 1);
}

TEST(wrong_attributes_are_named) {
  tiny_node node = keep_node;
  node.attributes_size--;
  assert_refused(&keep_op, &node, RP_INVALID, "node 0 (Keep): its options are");
  node.attributes = numeric_label;
  node.attributes_size = sizeof numeric_label;
  assert_refused(&keep_op, &node, RP_INVALID,
                 "attribute \"label\" has the int 7, which does not fit \"label: string\"");
  node.attributes = no_limit;
  node.attributes_size = sizeof no_limit;
  assert_refused(&keep_op, &node, RP_INVALID, "attribute \"limit\" is missing");
}

TEST(wrong_tensors_are_named) {
  tiny_node node = keep_node;
  node.tensors[1].type = RP_INT32;
  assert_refused(&keep_op, &node, RP_INVALID, "output 0 (kept) is int32, but must be float32");
  node.tensors[0].type = RP_INT32;
  assert_refused(&keep_op, &node, RP_INVALID,
                 "node 0 (Keep): input 0 (values) is int32, but must be float32");
  node.tensors[node.tensor_count++] = keep_node.tensors[1];
  assert_refused(&keep_op, &node, RP_INVALID, "it has 2 inputs, but needs 1");
}

TEST(it_takes_precedence_over_redpolls_own) {
  rp_op op = keep_op;
  tiny_node node = keep_node;
  op.name = node.custom_name = "RaggedRange";
  opened it;
  assert_ok(prepare_with(&op, &node, &it));
  assert_int_equal(counts.inits, 1);
  close_model(&it);
}

static rp_status forget_the_output(rp_op_context *context) {
  (void)context;
  return RP_OK;
}

TEST(a_wrong_operator_is_refused) {
  assert_refused(NULL, &keep_node, RP_INVALID, "custom operator 0: it is NULL");
  rp_op op = keep_op;
  op.name = "Other";
  assert_refused(&op, &keep_node, RP_UNSUPPORTED, "Keep (custom)");
  op.invoke = NULL;
  assert_refused(&op, &keep_node, RP_INVALID, "lacks a name or an invoke function");
  op.size++;
  assert_refused(&op, &keep_node, RP_UNSUPPORTED, "a newer Redpoll");

  op = keep_op;
  op.invoke = forget_the_output;
  opened it;
  assert_ok(prepare_with(&op, &keep_node, &it));
  assert_fails(rp_runner_invoke(it.runner), RP_INVALID, "node 0 (Keep)");
  close_model(&it);
}

int main(void) { return run_tests(); }
