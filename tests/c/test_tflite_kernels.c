/* Custom kernels as they are written for TensorFlow Lite, in each way of bringing one. */
#include "tensorflow/lite/c/c_api_opaque.h"
#include "tflite_client.h"

enum { RELU_CODE = 19 };

static bytes model_of(const char *name, rp_type type) {
  static const uint8_t step = 10;
  return tiny_model(&(tiny_node){.builtin_code = RELU_CODE,
                                 .custom_name = name,
                                 .attributes = &step,
                                 .attributes_size = 1,
                                 .tensor_count = 2,
                                 .tensors = {{"x", type, 3}, {"y", type, 1}}});
}

/* ---- y = x + step * the number of calls, which a persistent temporary counts ---- */

typedef struct counter {
  int step, temporary;
} counter;

static int live_counters;

static void *init_counter(TfLiteContext *context, const char *options, size_t length) {
  counter *self = calloc(1, sizeof *self);
  REQUIRE(self, "out of memory");
  live_counters++;
  self->step = length ? options[0] : 0;
  /* More than fit without moving the others. */
  context->AddTensors(context, 100, &self->temporary);
  return self;
}

static void free_counter(TfLiteContext *context, void *self) {
  (void)context;
  free(self);
  live_counters--;
}

static TfLiteStatus prepare_counter(TfLiteContext *context, TfLiteNode *node) {
  const TfLiteTensor *x = &context->tensors[node->inputs->data[0]];
  TF_LITE_ENSURE_TYPES_EQ(context, x->type, kTfLiteFloat32);
  TfLiteIntArrayFree(node->temporaries);
  node->temporaries = TfLiteIntArrayCreate(1);
  node->temporaries->data[0] = ((const counter *)node->user_data)->temporary;
  TfLiteTensor *calls = &context->tensors[node->temporaries->data[0]];
  calls->type = kTfLiteInt32;
  calls->allocation_type = kTfLiteArenaRwPersistent;
  TF_LITE_ENSURE_OK(context, context->ResizeTensor(context, calls, TfLiteIntArrayCreate(0)));
  return context->ResizeTensor(context, &context->tensors[node->outputs->data[0]],
                               TfLiteIntArrayCopy(x->dims));
}

static TfLiteStatus invoke_counter(TfLiteContext *context, TfLiteNode *node) {
  const TfLiteTensor *x = &context->tensors[node->inputs->data[0]];
  TF_LITE_ENSURE_MSG(context, x->data.f[0] >= 0, "%g is negative", x->data.f[0]);
  const int calls = ++*context->tensors[node->temporaries->data[0]].data.i32;
  for (int i = 0; i < x->dims->data[0]; i++)
    context->tensors[node->outputs->data[0]].data.f[i] =
        x->data.f[i] + (float)(((const counter *)node->user_data)->step * calls);
  return kTfLiteOk;
}

static const TfLiteRegistration counting = {.init = init_counter,
                                            .free = free_counter,
                                            .prepare = prepare_counter,
                                            .invoke = invoke_counter};

static void assert_counts(client *it) {
  assert_done(TfLiteInterpreterAllocateTensors(it->interpreter));
  assert_int_equal(TfLiteTensorDim(output(it), 0), 3);
  assert_done(TfLiteTensorCopyFromBuffer(input(it, 0), (float[]){1, 2, 3}, 12));
  assert_done(TfLiteInterpreterInvoke(it->interpreter));
  assert_memory_equal(output(it)->data.f, ((float[]){11, 12, 13}), 12);
  assert_done(TfLiteInterpreterResizeInputTensor(it->interpreter, 0, (int[]){2}, 1));
  assert_done(TfLiteInterpreterAllocateTensors(it->interpreter));
  input(it, 0)->data.f[0] = -5;
  assert_reports(*it, TfLiteInterpreterInvoke(it->interpreter), "-5 is negative");
  input(it, 0)->data.f[0] = -1e-39F;
  assert_reports(*it, TfLiteInterpreterInvoke(it->interpreter), "-1e-39 is negative");
  input(it, 0)->data.f[0] = 5;
  assert_done(TfLiteInterpreterInvoke(it->interpreter));
  assert_int_equal(output(it)->bytes, 8);
  assert_memory_equal(output(it)->data.f, ((float[]){25, 20}), 8);
  close_client(it);
}

static void open_with_kernel(client *it, bytes file, const TfLiteRegistration *kernel,
                             int version) {
  char name[] = "Mine";
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddCustomOp(options, name, kernel, version, version + 1);
  name[0] = 0;
  open_client_with(it, file, options);
}

TEST(a_registration_runs_with_options_temporaries_and_resizes) {
  client it;
  open_with_kernel(&it, model_of("Mine", RP_FLOAT32), &counting, 1);
  assert_counts(&it);
}

TEST(a_kernel_can_replace_a_builtin) {
  client it;
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddBuiltinOp(options, kTfLiteBuiltinRelu, &counting, 1, 1);
  open_client_with(&it, model_of(NULL, RP_FLOAT32), options);
  assert_counts(&it);
}

static const TfLiteRegistration_V1 *find_oldest(void *kernel, const char *name, int version) {
  return strcmp(name, "Mine") == 0 && version == 1 ? kernel : NULL;
}

TEST(a_resolver_can_give_the_oldest_form) {
  const bytes oldest = copy_bytes(&counting, sizeof(TfLiteRegistration_V1));
  client it;
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetOpResolverV1(options, NULL, find_oldest, oldest.data);
  open_client_with(&it, model_of("Mine", RP_FLOAT32), options);
  assert_counts(&it);
  free(oldest.data);
}

/* What follows an old registration in memory is not its own, and here would be a bad pointer. */
static TfLiteRegistration old_before_junk(void) {
  TfLiteRegistration old;
  memset(&old, 0xff, sizeof old);
  memcpy(&old, &counting, sizeof(TfLiteRegistration_V1));
  return old;
}

static const TfLiteRegistration *find_any(void *kernel, const char *name, int version) {
  return (const TfLiteRegistration *)find_oldest(kernel, name, version);
}

TEST(nothing_is_read_beyond_an_old_registration) {
  TfLiteRegistration old = old_before_junk();
  client it;
  open_with_kernel(&it, model_of("Mine", RP_FLOAT32), &old, 1);
  assert_counts(&it);
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddBuiltinOp(options, kTfLiteBuiltinRelu, &old, 1, 1);
  open_client_with(&it, model_of(NULL, RP_FLOAT32), options);
  assert_counts(&it);
  options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetOpResolver(options, NULL, find_any, &old);
  open_client_with(&it, model_of("Mine", RP_FLOAT32), options);
  assert_counts(&it);
}

static TfLiteStatus count_call(void *calls, TfLiteOpaqueContext *context, TfLiteOpaqueNode *node) {
  (void)context, (void)node;
  ++*(int *)calls;
  return kTfLiteOk;
}

TEST(a_registration_without_callbacks_leads_to_its_operator) {
  int calls = 0;
  TfLiteOperator *op = TfLiteOperatorCreate(kTfLiteBuiltinCustom, "Mine", 1, &calls);
  TfLiteOperatorSetInvokeWithData(op, count_call);
  client it;
  open_with_kernel(&it, model_of("Mine", RP_FLOAT32),
                   &(TfLiteRegistration){.registration_external = op}, 1);
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_int_equal(calls, 1);
  close_client(&it);
  TfLiteOperatorDelete(op);
}

static void *fail_to_start(TfLiteContext *context, const char *options, size_t length) {
  (void)context, (void)options, (void)length;
  return TfLiteKernelInitFailed();
}

static TfLiteStatus resize_too_late(TfLiteContext *context, TfLiteNode *node) {
  return context->ResizeTensor(context, &context->tensors[node->outputs->data[0]],
                               TfLiteIntArrayCreate(2));
}

TEST(a_kernels_failures_name_the_cause_and_the_node) {
  client it;
  open_with_kernel(&it, model_of("Mine", RP_FLOAT32), &counting, 2);
  assert_int_equal(TfLiteInterpreterAllocateTensors(it.interpreter), kTfLiteUnresolvedOps);
  close_client(&it);
  open_with_kernel(&it, model_of("Mine", RP_INT8), &counting, 1);
  assert_reports(it, TfLiteInterpreterAllocateTensors(it.interpreter), "is INT8");
  assert_contains(it.message, "node 0 (Mine): the kernel's prepare failed");
  close_client(&it);
  open_with_kernel(&it, model_of("Mine", RP_INT8),
                   &(TfLiteRegistration){.init = fail_to_start, .free = free_counter}, 1);
  assert_reports(it, TfLiteInterpreterAllocateTensors(it.interpreter), "init failed");
  close_client(&it);
  open_with_kernel(&it, model_of("Mine", RP_INT8), &(TfLiteRegistration){0}, 1);
  assert_reports(it, TfLiteInterpreterInvoke(it.interpreter), "no invoke function");
  close_client(&it);
  open_with_kernel(&it, model_of("Mine", RP_INT8), &(TfLiteRegistration){.invoke = resize_too_late},
                   1);
  assert_reports(it, TfLiteInterpreterInvoke(it.interpreter), "prepare must make it dynamic");
  close_client(&it);
}

/* ---- Opaque kernels: the elements above a limit, and the first letter of each string ---- */

static TfLiteStatus prepare_filter(TfLiteOpaqueContext *context, TfLiteOpaqueNode *node) {
  TF_LITE_OPAQUE_ENSURE_EQ(context, TfLiteOpaqueNodeNumberOfInputs(node), 1);
  TF_LITE_OPAQUE_ENSURE(context, !TfLiteOpaqueNodeGetInput(context, node, 1));
  TfLiteOpaqueTensorSetAllocationTypeToDynamic(TfLiteOpaqueNodeGetOutput(context, node, 0));
  TfLiteOpaqueTensorBuilder *builder = TfLiteOpaqueTensorBuilderCreate();
  TfLiteOpaqueTensorBuilderSetAllocationType(
      TfLiteOpaqueTensorBuilderSetType(builder, kTfLiteFloat32), kTfLiteArenaRw);
  int spare;
  const TfLiteStatus status = TfLiteOpaqueContextAddTensor(context, builder, &spare);
  TfLiteOpaqueTensorBuilderDelete(builder);
  TF_LITE_ENSURE_STATUS(status);
  TF_LITE_ENSURE_STATUS(TfLiteOpaqueNodeSetTemporaries(node, &spare, 1));
  TfLiteIntArray *dims = TfLiteIntArrayCreate(1);
  dims->data[0] = TfLiteOpaqueTensorDim(TfLiteOpaqueNodeGetInput(context, node, 0), 0);
  return TfLiteOpaqueContextResizeTensor(context,
                                         TfLiteOpaqueContextGetOpaqueTensor(context, spare), dims);
}

static TfLiteStatus invoke_filter(void *limit, TfLiteOpaqueContext *context,
                                  TfLiteOpaqueNode *node) {
  const TfLiteOpaqueTensor *x = TfLiteOpaqueNodeGetInput(context, node, 0);
  const int *temporaries;
  int count;
  TfLiteOpaqueNodeTemporaries(node, &temporaries, &count);
  const float *values = TfLiteOpaqueTensorData(x);
  float *kept = TfLiteOpaqueTensorData(TfLiteOpaqueContextGetOpaqueTensor(context, temporaries[0]));
  count = 0;
  for (int i = 0; i < TfLiteOpaqueTensorDim(x, 0); i++) {
    if (values[i] > *(const float *)limit) kept[count++] = values[i];
  }
  TfLiteIntArray *dims = TfLiteIntArrayCreate(1);
  dims->data[0] = count;
  TfLiteOpaqueTensor *y = TfLiteOpaqueNodeGetOutput(context, node, 0);
  TF_LITE_ENSURE_STATUS(TfLiteOpaqueContextResizeTensor(context, y, dims));
  return TfLiteOpaqueTensorCopyFromBuffer(y, kept, (size_t)count * sizeof(float));
}

TEST(an_operator_sizes_its_output_as_it_runs) {
  float limit = 1.5F;
  TfLiteOperator *op = TfLiteOperatorCreate(kTfLiteBuiltinCustom, "Mine", 1, &limit);
  TfLiteOperatorSetPrepare(op, prepare_filter);
  assert_done(TfLiteOperatorSetInvokeWithData(op, invoke_filter));
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddOperator(options, op);
  client it;
  open_client_with(&it, model_of("Mine", RP_FLOAT32), options);
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_done(TfLiteTensorCopyFromBuffer(input(&it, 0), (float[]){3, 1, 2}, 12));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_int_equal(TfLiteTensorDim(output(&it), 0), 2);
  assert_memory_equal(output(&it)->data.f, ((float[]){3, 2}), 8);
  limit = 5;
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_int_equal(TfLiteTensorDim(output(&it), 0), 0);
  close_client(&it);
  TfLiteOperatorDelete(op);
}

static TfLiteStatus invoke_initials(TfLiteOpaqueContext *context, TfLiteOpaqueNode *node) {
  const TfLiteOpaqueTensor *x = TfLiteOpaqueNodeGetInput(context, node, 0);
  const char *texts[2];
  int length;
  TF_LITE_OPAQUE_ENSURE_EQ(context, TfLiteOpaqueTensorGetStringCount(x), 2);
  for (int i = 0; i < 2; i++)
    TF_LITE_ENSURE_STATUS(TfLiteOpaqueTensorGetString(x, i, &texts[i], &length));
  return TfLiteOpaqueTensorWriteStrings(TfLiteOpaqueNodeGetOutput(context, node, 0), texts, 2,
                                        (int[]){1, 1});
}

static const TfLiteOperator *find_operator(void *op, const char *name, int version) {
  return strcmp(name, TfLiteOperatorGetCustomName(op)) == 0 && version == 1 ? op : NULL;
}

TEST(an_operator_from_a_resolver_reads_and_writes_strings) {
  TfLiteOperator *op = TfLiteOperatorCreate(kTfLiteBuiltinCustom, "Mine", 1, NULL);
  TfLiteOperatorSetInvoke(op, invoke_initials);
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetOpResolverExternal(options, NULL, find_operator, op);
  client it;
  open_client_with(&it, model_of("Mine", RP_STRING), options);
  assert_done(TfLiteOpaqueTensorWriteStrings((TfLiteOpaqueTensor *)input(&it, 0),
                                             (const char *[]){"red", "poll"}, 2, (int[]){3, 4}));
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_int_equal(output(&it)->bytes, 18);
  assert_memory_equal(output(&it)->data.raw + 16, "rp", 2);
  close_client(&it);
  TfLiteOperatorDelete(op);
}

int main(void) {
  const int code = run_tests();
  assert_int_equal(live_counters, 0);
  return code;
}
