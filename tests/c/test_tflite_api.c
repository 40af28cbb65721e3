/* TensorFlow Lite's C API as a program built for the stock library calls it. */
#include "tflite_client.h"

TEST(types_have_the_stock_numbers) {
  static const struct {
    rp_type type;
    int number;
  } types[] = {{RP_FLOAT32, 1}, {RP_INT32, 2},       {RP_UINT8, 3},    {RP_INT64, 4},
               {RP_STRING, 5},  {RP_BOOL, 6},        {RP_INT16, 7},    {RP_COMPLEX64, 8},
               {RP_INT8, 9},    {RP_FLOAT16, 10},    {RP_FLOAT64, 11}, {RP_UINT32, 16},
               {RP_INT4, 18},   {RP_FLOAT8_E5M2, 23}};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
    client it;
    open_client(&it, gather_model(types[i].type), 1);
    assert_int_equal(TfLiteTensorType(input(&it, TABLE)), types[i].number);
    close_client(&it);
  }
}

TEST(a_file_describes_itself_and_runs) {
  TfLiteModel *model = TfLiteModelCreateFromFile(DEMO_MODEL);
  client it = {.interpreter = TfLiteInterpreterCreate(model, NULL)};
  TfLiteModelDelete(model);
  assert_int_equal(TfLiteInterpreterGetInputTensorCount(it.interpreter), 1);
  assert_int_equal(TfLiteInterpreterGetOutputTensorCount(it.interpreter), 1);
  const TfLiteTensor *picture = input(&it, 0);
  assert_contains(TfLiteTensorName(picture), "picture");
  assert_int_equal(TfLiteTensorNumDims(picture), 4);
  assert_int_equal(TfLiteTensorDim(picture, 2), 8);
  assert_int_equal(TfLiteTensorByteSize(picture), 64);
  assert_int_equal(TfLiteTensorQuantizationParams(picture).zero_point, -128);
  assert_true(TfLiteTensorQuantizationParams(output(&it)).scale == 1.0F / 256);
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  memset(TfLiteTensorData(picture), 0, 64);
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  int total = 0;
  for (int i = 0; i < 10; i++) total += ((const int8_t *)TfLiteTensorData(output(&it)))[i] + 128;
  assert_in_range(total, 256 - 10, 256 + 10);
  close_client(&it);
}

TEST(any_thread_count_works) {
  static const int counts[] = {-1, 0, 1, 3};
  for (int i = 0; i < 4; i++) {
    client it;
    open_client(&it, gather_model(RP_FLOAT32), counts[i]);
    assert_gathers(&it);
    close_client(&it);
  }
}

TEST(null_handles_give_errors_or_nothing) {
  char data[4] = "";
  assert_null(TfLiteModelCreate(NULL, 10));
  assert_null(TfLiteModelCreateFromFile(NULL));
  assert_null(TfLiteInterpreterCreate(NULL, NULL));
  assert_int_equal(TfLiteInterpreterGetInputTensorCount(NULL), 0);
  assert_null(TfLiteInterpreterGetOutputTensor(NULL, 0));
  assert_int_equal(TfLiteInterpreterResizeInputTensor(NULL, 0, NULL, 0), kTfLiteError);
  assert_int_equal(TfLiteInterpreterAllocateTensors(NULL), kTfLiteError);
  assert_int_equal(TfLiteInterpreterInvoke(NULL), kTfLiteError);
  assert_int_equal(TfLiteTensorCopyFromBuffer(NULL, data, 4), kTfLiteError);
  assert_int_equal(TfLiteTensorCopyToBuffer(NULL, data, 4), kTfLiteError);
  assert_int_equal(TfLiteTensorRealloc(4, NULL), kTfLiteError);
  assert_int_equal(TfLiteTensorNumDims(NULL), -1);
  assert_int_equal(TfLiteTensorByteSize(NULL), 0);
  assert_null(TfLiteTensorData(NULL));
  assert_null(TfLiteTensorName(NULL));
  TfLiteInterpreterOptionsSetNumThreads(NULL, 2);
  TfLiteInterpreterOptionsSetErrorReporter(NULL, keep_message, NULL);
  TfLiteInterpreterOptionsDelete(NULL);
  TfLiteInterpreterDelete(NULL);
  TfLiteModelDelete(NULL);
}

TEST(mistakes_are_reported_and_the_interpreter_works_afterwards) {
  client it;
  open_client(&it, gather_model(RP_FLOAT32), 1);
  int32_t data[RP_MAX_RANK + 1] = {0, 5};
  assert_null(input(&it, -1));
  assert_null(input(&it, 2));
  assert_null(TfLiteInterpreterGetOutputTensor(it.interpreter, 1));
  assert_int_equal(TfLiteTensorDim(input(&it, TABLE), 1), -1);
  assert_reports(it, TfLiteTensorCopyToBuffer(output(&it), data, 8), "has no data yet");
  assert_reports(it, TfLiteInterpreterResizeInputTensor(it.interpreter, 2, data, 1), "no input 2");
  assert_reports(it, TfLiteInterpreterResizeInputTensor(it.interpreter, 0, NULL, 1), "are NULL");
  assert_reports(it, TfLiteInterpreterResizeInputTensor(it.interpreter, 0, data, 13), "13");
  assert_gathers(&it);
  assert_reports(it, TfLiteTensorCopyFromBuffer(input(&it, TABLE), data, 8),
                 "table has 12 bytes, but the buffer has 8");
  assert_reports(it, TfLiteTensorCopyFromBuffer(input(&it, TABLE), NULL, 12), "is NULL");
  assert_reports(it, TfLiteTensorCopyToBuffer(output(&it), data, 4), "picked has 8 bytes");
  assert_done(TfLiteTensorCopyFromBuffer(input(&it, INDICES), data, 8));
  assert_reports(it, TfLiteInterpreterInvoke(it.interpreter), "node 0 (GATHER): index 5");
  assert_gathers(&it);
  close_client(&it);
}

TEST(a_tensor_keeps_its_address_through_a_resize) {
  client it;
  open_client(&it, gather_model(RP_FLOAT32), 1);
  const TfLiteTensor *picked = output(&it);
  assert_done(TfLiteInterpreterResizeInputTensor(it.interpreter, INDICES, (int[]){4, 5}, 2));
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_ptr_equal(output(&it), picked);
  assert_int_equal(TfLiteTensorDim(picked, 1), 5);
  assert_int_equal(TfLiteTensorByteSize(picked), 80);
  close_client(&it);
}

TEST(strings_are_set_after_a_realloc_and_are_checked) {
  client it;
  open_client(&it, gather_model(RP_STRING), 1);
  struct {
    int32_t count, offsets[4];
    char text[4];
  } block = {3, {20, 22, 23, 99}, {'a', 'b', 'c', 'd'}};
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_done(TfLiteTensorRealloc(sizeof block, input(&it, TABLE)));
  assert_done(TfLiteTensorCopyFromBuffer(input(&it, TABLE), &block, sizeof block));
  assert_reports(it, TfLiteInterpreterInvoke(it.interpreter), "input 0 (table)");
  block.offsets[3] = sizeof block;
  assert_done(TfLiteTensorCopyFromBuffer(input(&it, TABLE), &block, sizeof block));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_int_equal(TfLiteTensorByteSize(output(&it)), 20);
  assert_memory_equal((const char *)TfLiteTensorData(output(&it)) + 16, "abab", 4);
  close_client(&it);
}

TEST(a_bad_model_reaches_the_reporter) {
  char message[MESSAGE_BYTES] = "";
  assert_null(TfLiteModelCreateWithErrorReporter("not a model", 11, keep_message, message));
  assert_contains(message, "not a TensorFlow Lite model");
  assert_null(TfLiteModelCreateFromFileWithErrorReporter("100%s absent", keep_message, message));
  assert_contains(message, "100%s absent: ");
}

TEST(a_model_with_an_unknown_operator_shows_its_inputs_but_does_not_run) {
  const tiny_node node = {.custom_name = "Mystery",
                          .tensor_count = 2,
                          .tensors = {{"x", RP_INT8, 1}, {"y", RP_INT8, 1}}};
  client it;
  open_client(&it, tiny_model(&node), 1);
  assert_string_equal(TfLiteTensorName(input(&it, 0)), "x");
  assert_int_equal(TfLiteInterpreterAllocateTensors(it.interpreter), kTfLiteUnresolvedOps);
  assert_contains(it.message, "Mystery");
  assert_reports(it, TfLiteInterpreterInvoke(it.interpreter), "Mystery");
  close_client(&it);
}

TEST(a_bad_redpoll_isa_reaches_the_reporter) {
  client it;
  set_variable("REDPOLL_ISA", "sse9");
  open_client(&it, gather_model(RP_FLOAT32), 1);
  set_variable("REDPOLL_ISA", NULL);
  assert_null(it.interpreter);
  assert_contains(it.message, "REDPOLL_ISA is \"sse9\"");
  close_client(&it);
}

TEST(a_string_inputs_data_and_dimensions_can_be_replaced) {
  client it;
  open_client(&it, gather_model(RP_STRING), 1);
  const struct {
    int32_t count, offsets[2];
    char text[4];
  } block = {1, {12, 16}, {'w', 'x', 'y', 'z'}};
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  TfLiteTensor *table = input(&it, TABLE);
  free(table->dims);
  free(table->data.raw);
  table->dims = (TfLiteIntArray *)copy_bytes((int[]){1, 1}, 2 * sizeof(int)).data;
  table->data.data = copy_bytes(&block, sizeof block).data;
  table->bytes = sizeof block;
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_memory_equal(output(&it)->data.raw + 16, "wxyzwxyz", 8);

  /* go-tflite lends its own memory, and marks it so that nothing frees it. */
  int32_t lent[] = {1, 12, 16, 0};
  memcpy(&lent[3], "abcd", sizeof lent[3]);
  free(table->data.raw);
  table->data.data = lent;
  table->allocation_type = kTfLiteMmapRo;
  for (int call = 0; call < 2; call++) {
    assert_done(TfLiteInterpreterInvoke(it.interpreter));
    assert_memory_equal(output(&it)->data.raw + 16, "abcdabcd", 8);
    assert_ptr_equal(table->data.data, lent);
  }
  close_client(&it);
}

TEST(inputs_and_outputs_can_lie_in_the_callers_memory) {
  _Alignas(64) float table[32] = {1, 2, 3}, picked[32] = {0};
  client it;
  open_client(&it, gather_model(RP_FLOAT32), 1);
#define place(number, data, bytes, flags)                               \
  TfLiteInterpreterSetCustomAllocationForTensor(it.interpreter, number, \
                                                &(TfLiteCustomAllocation){data, bytes}, flags)
  assert_reports(it, place(0, table + 1, 12, 0), "not aligned to 64");
  assert_reports(it, place(3, table, 12, 0), "no tensor 3");
  assert_done(place(0, table, 12, 0));
  assert_done(place(2, picked, 4, 0));
  assert_reports(it, TfLiteInterpreterAllocateTensors(it.interpreter),
                 "needs 8 bytes, but is bound to 4");
  assert_done(place(2, picked, 8, 0));
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  input(&it, INDICES)->data.i32[0] = 2;
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_done(place(0, table + 1, 12, kTfLiteCustomAllocationFlagsSkipAlignCheck));
  assert_done(place(2, picked + 2, 8, kTfLiteCustomAllocationFlagsSkipAlignCheck));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  assert_memory_equal(picked, ((float[]){3, 1, 0, 2}), 16);
  assert_ptr_equal(output(&it)->data.f, picked + 2);
  assert_int_equal(output(&it)->allocation_type, kTfLiteCustom);
  close_client(&it);
}

TEST(a_clone_owns_its_parts) {
  TfLiteModel *model = TfLiteModelCreateFromFile(DEMO_MODEL);
  client it = {.interpreter = TfLiteInterpreterCreate(model, NULL)};
  TfLiteModelDelete(model);
  TfLiteTensor clone = TfLiteTensorClone(*output(&it));
  close_client(&it);
  const TfLiteAffineQuantization *affine = clone.quantization.params;
  REQUIRE(affine && clone.quantization.type == kTfLiteAffineQuantization, "it is not quantised");
  assert_true(affine->scale->data[0] == 1.0F / 256 && affine->zero_point->data[0] == -128);
  assert_true(TfLiteIntArrayEqualsArray(clone.dims, 2, (int[]){1, 10}));
  TfLiteTensorReset(kTfLiteInt8, "own", TfLiteIntArrayCreate(0), clone.params, NULL, 0,
                    kTfLiteDynamic, NULL, false, &clone);
  assert_done(TfLiteTensorRealloc(2, &clone));
  assert_done(TfLiteTensorCopyFromBuffer(&clone, "a", 2));
  assert_done(TfLiteTensorRealloc(5000, &clone));
  TfLiteTensor second = TfLiteTensorClone(clone);
  assert_string_equal(second.data.raw, "a");
  second.data.raw[0] = 'b';
  assert_string_equal(clone.data.raw, "a");
  assert_done(TfLiteTensorCopy(&second, &clone));
  assert_string_equal(clone.data.raw, "b");
  assert_int_equal(TfLiteTensorGetAllocationStrategy(&clone), kTfLiteAllocationStrategyMalloc);
  TfLiteTensorFree(&clone);
  TfLiteTensorFree(&second);
}

int main(void) { return run_tests(); }
