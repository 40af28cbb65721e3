/* The C++ API as programs use it. test_cpp.py builds this against an installed Redpoll, and writes
 * the models into the working folder. */
#include <string>

#include "tensorflow/lite/delegates/gpu/delegate.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"
#include "tensorflow/lite/kernels/internal/tensor.h"
#include "tensorflow/lite/kernels/kernel_util.h"
#include "tensorflow/lite/kernels/padding.h"
#include "tensorflow/lite/kernels/register.h"
#include "tensorflow/lite/model.h"
#include "tflite/core/interpreter_builder.h"
#include "tflite/optional_debug_tools.h"
#include "tflite/string_util.h"
#include "tflite/version.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define DONE(call) CHECK((call) == kTfLiteOk)

namespace {

using Floats = std::vector<float>;
using tflite::ops::builtin::BuiltinOpResolver;

void check(bool holds, const char *text, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d needs %s\n", line, text);
  std::exit(1);
}

struct Recorder : tflite::ErrorReporter {
  int Report(const char *format, va_list arguments) override {
    return std::vsnprintf(last, sizeof last, format, arguments);
  }
  bool said(const char *part) const { return std::strstr(last, part) != nullptr; }

 private:
  char last[400];
} recorder;

std::unique_ptr<tflite::Interpreter> open(
    const char *path, const tflite::OpResolver &resolver = BuiltinOpResolver()) {
  const auto model = tflite::FlatBufferModel::BuildFromFile(path, &recorder);
  CHECK(model != nullptr);
  std::unique_ptr<tflite::Interpreter> interpreter;
  DONE(tflite::InterpreterBuilder(*model, resolver)(&interpreter));
  return interpreter;
}

Floats values_of(const TfLiteTensor *tensor) {
  return Floats(tensor->data.f, tensor->data.f + tflite::NumElements(tensor));
}

void fill(float *data, const Floats &values) { std::copy(values.begin(), values.end(), data); }

void tensors_and_resizing() {
  const auto it = open("subtract.tflite");
  CHECK(it->inputs() == std::vector<int>({0, 1}) && it->outputs() == std::vector<int>({2}));
  CHECK(it->tensors_size() == 3 && it->nodes_size() == 1 &&
        !std::strcmp(it->GetOutputName(0), "t2"));
  CHECK(it->ResizeInputTensorStrict(0, {1, 3}) == kTfLiteError && recorder.said("strict"));
  CHECK(it->ResizeInputTensor(2, {1}) == kTfLiteError && recorder.said("not an input"));
  DONE(it->ResizeInputTensorStrict(0, {2, 2}));
  DONE(it->AllocateTensors());
  fill(it->typed_input_tensor<float>(0), {5, 6, 7, 8});
  fill(it->typed_tensor<float>(1), {1, 3});
  DONE(it->Invoke());
  CHECK(values_of(it->output_tensor(0)) == Floats({4, 3, 6, 5}));
  CHECK(!it->typed_output_tensor<int8_t>(0) && !it->typed_output_tensor<float>(1) &&
        !it->tensor(3));
  tflite::PrintInterpreterState(it.get());
}

void signatures() {
  const auto it = open("subtract.tflite");
  CHECK(*it->signature_keys().at(0) == "main" && !it->GetSignatureRunner("other"));
  CHECK(it->signature_inputs("main").at("x1") == 1 && it->signature_outputs("other").empty());
  tflite::SignatureRunner *runner = it->GetSignatureRunner("main");
  CHECK(runner == it->GetSignatureRunner(nullptr) && runner->input_size() == 2);
  DONE(runner->ResizeInputTensor("x1", {1}));
  DONE(runner->AllocateTensors());
  fill(runner->input_tensor("x0")->data.f, {5, 6});
  fill(it->input_tensor_by_signature("x1", "main")->data.f, {1});
  DONE(runner->Invoke());
  CHECK(values_of(runner->output_tensor(runner->output_names()[0])) == Floats({4, 5}));
}

/* Programs set these after they have allocated, and may have taken addresses by then. */
void threads_and_delegates_after_allocation() {
  const auto it = open("subtract.tflite");
  DONE(it->AllocateTensors());
  float *input = it->typed_input_tensor<float>(0);
  DONE(it->SetNumThreads(2));
  const TfLiteXNNPackDelegateOptions options = TfLiteXNNPackDelegateOptionsDefault();
  DONE(it->ModifyGraphWithDelegate(tflite::Interpreter::TfLiteDelegatePtr(
      TfLiteXNNPackDelegateCreate(&options), TfLiteXNNPackDelegateDelete)));
  const float *output = it->typed_output_tensor<float>(0);
  for (const int threads : {3, 1}) {
    DONE(it->SetNumThreads(threads));
    DONE(it->AllocateTensors());
    fill(input, {static_cast<float>(threads), 0});
    DONE(it->Invoke());
    CHECK(output == it->typed_output_tensor<float>(0) && *output == static_cast<float>(threads));
  }
  TfLiteDelegate foreign = TfLiteDelegateCreate();
  CHECK(it->ModifyGraphWithDelegate(&foreign) == kTfLiteDelegateError &&
        recorder.said("cannot host"));
  CHECK(it->SetNumThreads(-2) == kTfLiteError && it->Cancel() == kTfLiteError);
}

/* A kernel that sums windows of 1 by 3 at a stride of 2, with padding and a ReLU6. */
int threads_seen;

TfLiteStatus prepare_sums(TfLiteContext *context, TfLiteNode *node) {
  const TfLiteTensor *input;
  TF_LITE_ENSURE_OK(context, tflite::GetInputSafe(context, node, 0, &input));
  TF_LITE_ENSURE_EQ(context, tflite::NumDimensions(input), 4);
  TF_LITE_ENSURE(context, !tflite::GetOptionalInputTensor(context, node, 1));
  TfLiteIntArray *dims = TfLiteIntArrayCopy(input->dims);
  dims->data[2] =
      tflite::ComputeOutSize(kTfLitePaddingSame, tflite::SizeOfDimension(input, 2), 3, 2);
  threads_seen = context->recommended_num_threads;
  return context->ResizeTensor(context, tflite::GetOutput(context, node, 0), dims);
}

TfLiteStatus invoke_sums(TfLiteContext *context, TfLiteNode *node) {
  const TfLiteTensor *input = tflite::GetInput(context, node, 0);
  const tflite::RuntimeShape shape = tflite::GetTensorShape(input);
  int height, width;
  const TfLitePaddingValues padding = tflite::ComputePaddingHeightWidth(
      1, 2, 1, 1, 1, shape.Dims(2), 1, 3, kTfLitePaddingSame, &height, &width);
  float least, most;
  tflite::CalculateActivationRange(kTfLiteActRelu6, &least, &most);
  for (int x = 0; x < width; x++) {
    float sum = 0;
    for (int i = std::max(2 * x - padding.width, 0);
         i < std::min(2 * x - padding.width + 3, shape.Dims(2)); i++)
      sum += tflite::GetTensorData<float>(input)[tflite::Offset(shape, 0, 0, i, 0)];
    tflite::GetTensorData<float>(tflite::GetOutput(context, node, 0))[x] =
        tflite::ActivationFunctionWithMinMax(sum, least, most);
  }
  return kTfLiteOk;
}

void a_custom_kernel() {
  CHECK(open("sums.tflite")->AllocateTensors() == kTfLiteUnresolvedOps && recorder.said("Sums"));
  TfLiteRegistration kernel = {};
  kernel.prepare = prepare_sums;
  kernel.invoke = invoke_sums;
  BuiltinOpResolver resolver;
  resolver.AddCustom("Sums", &kernel);
  const auto it = open("sums.tflite", resolver);
  DONE(it->AllocateTensors());
  DONE(it->SetNumThreads(3));
  CHECK(threads_seen == 3);
  fill(it->typed_input_tensor<float>(0), {1, 2, 3, 4, -9});
  DONE(it->Invoke());
  CHECK(values_of(it->output_tensor(0)) == Floats({3, 6, 0}));
  DONE(it->SetNumThreads(2));
  DONE(it->ResizeInputTensor(0, {1, 1, 4, 1}));
  DONE(it->AllocateTensors());
  fill(it->typed_input_tensor<float>(0), {1, 1, 1, 4});
  DONE(it->Invoke());
  CHECK(threads_seen == 2 && values_of(it->output_tensor(0)) == Floats({3, 5}));
}

void strings() {
  const auto it = open("reverse.tflite");
  DONE(it->AllocateTensors());
  tflite::DynamicBuffer buffer;
  for (const std::string word : {"red", "", "poll"})
    DONE(buffer.AddString(word.data(), word.size()));
  buffer.WriteToTensorAsVector(it->input_tensor(0));
  DONE(it->Invoke());
  const tflite::StringRef first = tflite::GetString(it->output_tensor(0), 0);
  CHECK(tflite::GetStringCount(it->output_tensor(0)) == 3 &&
        std::string(first.str, first.len) == "poll");
}

void failures() {
  CHECK(!tflite::FlatBufferModel::BuildFromFile("absent", &recorder) && recorder.said("absent"));
  CHECK(!tflite::FlatBufferModel::VerifyAndBuildFromBuffer("no model", 8, nullptr, &recorder));
  CHECK(recorder.said("not a TensorFlow Lite model"));
  CHECK(!std::strcmp(TFLITE_VERSION_STRING, TfLiteVersion()));
}

void older_names_of_an_operator() {
  TfLiteRegistrationExternal *op =
      TfLiteRegistrationExternalCreate(kTfLiteBuiltinCustom, "Sums", 1);
  TfLiteRegistrationExternalSetInvoke(
      op, [](TfLiteOpaqueContext *, TfLiteOpaqueNode *) { return kTfLiteOk; });
  CHECK(!std::strcmp(TfLiteRegistrationExternalGetCustomName(op), "Sums"));
  TfLiteModel *model = TfLiteModelCreateFromFile("sums.tflite");
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsAddRegistrationExternal(options, op);
  TfLiteInterpreter *interpreter = TfLiteInterpreterCreate(model, options);
  DONE(TfLiteInterpreterAllocateTensors(interpreter));
  DONE(TfLiteInterpreterInvoke(interpreter));
  TfLiteInterpreterDelete(interpreter);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteModelDelete(model);
  TfLiteRegistrationExternalDelete(op);
}

}  // namespace

int main() {
  tensors_and_resizing();
  signatures();
  threads_and_delegates_after_allocation();
  a_custom_kernel();
  strings();
  failures();
  older_names_of_an_operator();
}
