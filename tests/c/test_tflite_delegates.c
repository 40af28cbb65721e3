/* Delegates in TensorFlow Lite's C API: ours choose options, and others are refused. */
#include "tensorflow/lite/delegates/external/external_delegate.h"
#include "tensorflow/lite/delegates/gpu/delegate.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"
#include "tflite_client.h"

static void open_with_delegate(client *it, bytes file, TfLiteDelegate *delegate) {
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddDelegate(options, delegate);
  open_client_with(it, file, TfLiteInterpreterOptionsCopy(options));
  TfLiteInterpreterOptionsDelete(options);
}

TEST(the_xnnpack_delegate_chooses_the_threads_before_or_after_creation) {
  TfLiteXNNPackDelegateOptions options = TfLiteXNNPackDelegateOptionsDefault();
  assert_int_equal(options.num_threads, 0);
  options.num_threads = 3;
  TfLiteDelegate *delegate = TfLiteXNNPackDelegateCreate(&options);
  assert_int_equal(TfLiteXNNPackDelegateGetOptions(delegate)->num_threads, 3);
  const int before = count_threads();
  client early, late;
  open_with_delegate(&early, gather_model(RP_FLOAT32), delegate);
  assert_int_equal(count_threads(), before + 2);
  assert_gathers(&early);
  open_client(&late, gather_model(RP_FLOAT32), 1);
  assert_gathers(&late);
  assert_done(TfLiteInterpreterModifyGraphWithDelegate(late.interpreter, delegate));
  assert_int_equal(count_threads(), before + 4);
  assert_gathers(&late);
  close_client(&early);
  close_client(&late);
  TfLiteXNNPackDelegateDelete(delegate);
}

static void run_digits_with(TfLiteDelegate *delegate) {
  client it;
  open_with_delegate(&it, read_file(DEMO_MODEL), delegate);
  TfLiteXNNPackDelegateDelete(delegate);
  assert_done(TfLiteInterpreterAllocateTensors(it.interpreter));
  assert_done(TfLiteInterpreterInvoke(it.interpreter));
  close_client(&it);
}

TEST(the_xnnpack_delegate_names_a_weight_cache_only_through_our_header) {
  const char *path = "delegate.weights";
  remove(path);
  TfLiteXNNPackDelegateOptions options = TfLiteXNNPackDelegateOptionsDefault();
  options.weight_cache_file_path = path;
  /* The parentheses call the function as a program with another header does. */
  run_digits_with((TfLiteXNNPackDelegateCreate)(&options));
  assert_int_not_equal(remove(path), 0);
  run_digits_with(TfLiteXNNPackDelegateCreate(&options));
  assert_int_equal(remove(path), 0);
  remove("delegate.weights.digests");
}

TEST(a_caller_built_for_the_shortest_xnnpack_options_keeps_its_memory) {
  typedef struct shortest {
    uintptr_t words[3];
  } shortest;
  struct {
    shortest options;
    uintptr_t guards[5];
  } memory = {{{1, 1, 1}}, {7, 7, 7, 7, 7}};
  void (*volatile function)(void) = (void (*)(void))TfLiteXNNPackDelegateOptionsDefault;
  memory.options = ((shortest(*)(void))function)();
  assert_memory_equal(&memory, ((uintptr_t[]){0, 0, 0, 7, 7, 7, 7, 7}), sizeof memory);
}

TEST(the_gpu_delegate_without_a_device_leaves_all_to_the_cpu) {
  const TfLiteGpuDelegateOptionsV2 options = TfLiteGpuDelegateOptionsV2Default();
  TfLiteDelegate *delegate = TfLiteGpuDelegateV2Create(&options);
  client it;
  set_variable("REDPOLL_OPENCL_LIBRARY", "absent.so");
  open_with_delegate(&it, gather_model(RP_FLOAT32), delegate);
  assert_gathers(&it);
  close_client(&it);
  /* Only the OpenCL back end reads this. */
  set_variable("REDPOLL_OPENCL_KERNELS", "odd");
  open_with_delegate(&it, gather_model(RP_FLOAT32), delegate);
  assert_contains(it.message, "REDPOLL_OPENCL_KERNELS");
  set_variable("REDPOLL_OPENCL_KERNELS", NULL);
  close_client(&it);
  TfLiteGpuDelegateV2Delete(delegate);
}

TEST(a_plugin_is_an_external_delegate_before_or_after_creation) {
  const tiny_node node = {.custom_name = "SplitWords",
                          .tensor_count = 2,
                          .tensors = {{"texts", RP_STRING, 1}, {"words", RP_STRING, 1}}};
  const TfLiteExternalDelegateOptions options = TfLiteExternalDelegateOptionsDefault(PLUGIN),
                                      other = TfLiteExternalDelegateOptionsDefault(DEMO_MODEL);
  assert_null(TfLiteExternalDelegateCreate(&other));
  TfLiteDelegate *delegate = TfLiteExternalDelegateCreate(&options);
  client it;
  open_with_delegate(&it, tiny_model(&node), delegate);
  /* The operator has two outputs, so only the plug-in can say this. */
  assert_reports(it, TfLiteInterpreterAllocateTensors(it.interpreter),
                 "(SplitWords): it has 1 output");
  close_client(&it);
  open_client(&it, tiny_model(&node), 1);
  assert_int_equal(TfLiteInterpreterAllocateTensors(it.interpreter), kTfLiteUnresolvedOps);
  assert_done(TfLiteInterpreterModifyGraphWithDelegate(it.interpreter, delegate));
  assert_reports(it, TfLiteInterpreterAllocateTensors(it.interpreter),
                 "(SplitWords): it has 1 output");
  close_client(&it);
  TfLiteExternalDelegateDelete(delegate);
}

TEST(any_other_delegate_is_refused) {
  int data;
  TfLiteDelegate plain = TfLiteDelegateCreate();
  TfLiteDelegate *opaque =
      TfLiteOpaqueDelegateCreate(&(TfLiteOpaqueDelegateBuilder){.data = &data});
  assert_ptr_equal(TfLiteOpaqueDelegateGetData(opaque), &data);
  client it;
  open_with_delegate(&it, gather_model(RP_FLOAT32), &plain);
  assert_null(it.interpreter);
  assert_contains(it.message, "cannot host this delegate");
  close_client(&it);
  open_client(&it, gather_model(RP_FLOAT32), 1);
  assert_int_equal(TfLiteInterpreterModifyGraphWithDelegate(it.interpreter, opaque),
                   kTfLiteDelegateError);
  assert_reports(it, TfLiteInterpreterSetBufferHandle(it.interpreter, input(&it, 0), 1, opaque),
                 "no buffer handles");
  assert_gathers(&it);
  close_client(&it);
  TfLiteOpaqueDelegateDelete(opaque);
}

int main(void) { return run_tests(); }
