/* TensorFlow Lite's C++ interpreter, over its C API. InterpreterBuilder makes one. */
#ifndef REDPOLL_TFLITE_INTERPRETER_H
#define REDPOLL_TFLITE_INTERPRETER_H

/* Programs count on LiteRT's header to include these. */
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tflite/c/redpoll_extensions.h"
#include "tflite/signature_runner.h"
#include "tflite/type_to_tflitetype.h"

namespace tflite {

class Interpreter {
 public:
  using TfLiteDelegatePtr = std::unique_ptr<TfLiteDelegate, void (*)(TfLiteDelegate *)>;

  /* This one has no graph, and none can be built in it by hand. */
  explicit Interpreter(ErrorReporter *reporter = nullptr) {
    if (reporter) usage_.reporter = reporter;
  }
  Interpreter(const Interpreter &) = delete;
  Interpreter &operator=(const Interpreter &) = delete;
  ~Interpreter() {
    runners_.clear();
    TfLiteInterpreterDelete(handle_);
  }

  ErrorReporter *error_reporter() const { return usage_.reporter; }

  /* ---- Tensors. One that is neither an input nor an output has data from the next allocation on.
   * ---- */

  const std::vector<int> &inputs() const { return inputs_; }
  const std::vector<int> &outputs() const { return outputs_; }
  size_t tensors_size() const {
    return static_cast<size_t>(RedpollInterpreterGetTensorCount(handle_));
  }
  size_t nodes_size() const { return static_cast<size_t>(RedpollInterpreterGetNodeCount(handle_)); }
  const char *GetInputName(int index) const {
    return NameOf(At(inputs_, static_cast<size_t>(index)));
  }
  const char *GetOutputName(int index) const {
    return NameOf(At(outputs_, static_cast<size_t>(index)));
  }

  TfLiteTensor *tensor(int number) const {
    if (std::find(inputs_.begin(), inputs_.end(), number) == inputs_.end())
      usage_.pins_plans = true;
    return TfLiteInterpreterGetTensor(handle_, number);
  }
  TfLiteTensor *input_tensor(size_t index) const { return tensor(At(inputs_, index)); }
  TfLiteTensor *output_tensor(size_t index) const { return tensor(At(outputs_, index)); }

  /* These give null for a tensor of another type. */
  template <class T>
  T *typed_tensor(int number) const {
    const TfLiteTensor *found = tensor(number);
    using Plain = typename std::remove_const<T>::type;
    return found && found->type == typeToTfLiteType<Plain>() ? static_cast<T *>(found->data.data)
                                                             : nullptr;
  }
  template <class T>
  T *typed_input_tensor(int index) const {
    return typed_tensor<T>(At(inputs_, static_cast<size_t>(index)));
  }
  template <class T>
  T *typed_output_tensor(int index) const {
    return typed_tensor<T>(At(outputs_, static_cast<size_t>(index)));
  }

  TfLiteStatus ResizeInputTensor(int number, const std::vector<int> &dims) {
    const auto found = std::find(inputs_.begin(), inputs_.end(), number);
    if (found == inputs_.end())
      return Fail("tensor %d is not an input, so it cannot be resized", number);
    const int rank = static_cast<int>(dims.size());
    if (!TfLiteIntArrayEqualsArray(tensor(number)->dims, rank, dims.data())) is_allocated_ = false;
    return TfLiteInterpreterResizeInputTensor(
        handle_, static_cast<int32_t>(found - inputs_.begin()), dims.data(), rank);
  }

  TfLiteStatus ResizeInputTensorStrict(int number, const std::vector<int> &dims) {
    return redpoll::FitsSignature(tensor(number), dims, usage_.reporter)
               ? ResizeInputTensor(number, dims)
               : kTfLiteError;
  }

  TfLiteStatus SetCustomAllocationForTensor(int number, const TfLiteCustomAllocation &allocation,
                                            int64_t flags = kTfLiteCustomAllocationFlagsNone) {
    return TfLiteInterpreterSetCustomAllocationForTensor(handle_, number, &allocation, flags);
  }

  TfLiteStatus EnsureTensorDataIsReadable(int number) {
    return TfLiteInterpreterEnsureTensorDataIsReadable(handle_, number);
  }

  /* ---- Running ---- */

  TfLiteStatus AllocateTensors() {
    if (!is_allocated_ && runners_.empty()) TF_LITE_ENSURE_STATUS(ApplyThreads());
    const TfLiteStatus status = TfLiteInterpreterAllocateTensors(handle_);
    is_allocated_ = status == kTfLiteOk;
    return status;
  }

  TfLiteStatus Invoke() {
    usage_.pins_plans = true;
    return TfLiteInterpreterInvoke(handle_);
  }

  TfLiteStatus ResetVariableTensors() { return TfLiteInterpreterResetVariableTensors(handle_); }

  TfLiteStatus EnableCancellation() {
    usage_.can_cancel = true;
    return kTfLiteOk;
  }
  TfLiteStatus Cancel() {
    return usage_.can_cancel ? TfLiteInterpreterCancel(handle_) : kTfLiteError;
  }

  /* ---- Processors ---- */

  /* Other threads need another plan, which moves the results. So once the program may hold their
   * addresses, this waits for the allocation after the next resize. */
  TfLiteStatus SetNumThreads(int threads) {
    if (threads < -1) return Fail("the number of threads is %d", threads);
    wanted_threads_ = threads < 1 ? 1 : threads;
    if (wanted_threads_ == threads_ || (usage_.pins_plans && (is_allocated_ || !runners_.empty())))
      return kTfLiteOk;
    TF_LITE_ENSURE_STATUS(ApplyThreads());
    return AllocateAgain();
  }

  /* As on LiteRT's CPU, it changes nothing. The XNNPACK delegate has a flag for float16. */
  void SetAllowFp16PrecisionForFp32(bool allows) { allows_float16_ = allows; }
  bool GetAllowFp16PrecisionForFp32() const { return allows_float16_; }

  /* It takes the delegates of tflite/delegates/. As in LiteRT, tensors may move. */
  TfLiteStatus ModifyGraphWithDelegate(TfLiteDelegate *delegate) {
    TF_LITE_ENSURE_STATUS(TfLiteInterpreterModifyGraphWithDelegate(handle_, delegate));
    return AllocateAgain();
  }

  template <class Delegate, class Deleter>
  TfLiteStatus ModifyGraphWithDelegate(std::unique_ptr<Delegate, Deleter> delegate) {
    delegates_.emplace_back(std::move(delegate));
    return ModifyGraphWithDelegate(delegates_.back().get());
  }

  /* ---- Signatures ---- */

  std::vector<const std::string *> signature_keys() const {
    std::vector<const std::string *> keys;
    keys.reserve(keys_.size());
    for (const std::string &key : keys_) keys.push_back(&key);
    return keys;
  }

  /* Null if there is none. A null key means the first signature, or else the main graph. */
  SignatureRunner *GetSignatureRunner(const char *key) const {
    if (key && std::find(keys_.begin(), keys_.end(), key) == keys_.end()) return nullptr;
    const char *name = key ? key : keys_.empty() ? "" : keys_[0].c_str();
    if (!runners_.count(name)) {
      TfLiteSignatureRunner *made = TfLiteInterpreterGetSignatureRunner(handle_, key);
      if (!made) return nullptr;
      runners_[name].reset(new SignatureRunner(made, name, &usage_));
    }
    return runners_[name].get();
  }

  const std::map<std::string, uint32_t> &signature_inputs(const char *key) const {
    return Numbers(key, true);
  }
  const std::map<std::string, uint32_t> &signature_outputs(const char *key) const {
    return Numbers(key, false);
  }

  TfLiteTensor *input_tensor_by_signature(const char *name, const char *key) {
    SignatureRunner *runner = GetSignatureRunner(key);
    return runner ? runner->input_tensor(name) : nullptr;
  }
  const TfLiteTensor *output_tensor_by_signature(const char *name, const char *key) const {
    const SignatureRunner *runner = GetSignatureRunner(key);
    return runner ? runner->output_tensor(name) : nullptr;
  }

 private:
  friend class InterpreterBuilder;
  friend void PrintInterpreterState(const Interpreter *interpreter);

  Interpreter(TfLiteInterpreter *handle, ErrorReporter *reporter, int threads)
      : handle_(handle), threads_(threads), wanted_threads_(threads) {
    usage_.reporter = reporter;
    for (int i = 0; i < TfLiteInterpreterGetInputTensorCount(handle); i++)
      inputs_.push_back(TfLiteInterpreterGetInputTensorIndex(handle, i));
    for (int i = 0; i < TfLiteInterpreterGetOutputTensorCount(handle); i++)
      outputs_.push_back(TfLiteInterpreterGetOutputTensorIndex(handle, i));
    for (int i = 0; i < TfLiteInterpreterGetSignatureCount(handle); i++)
      keys_.emplace_back(TfLiteInterpreterGetSignatureKey(handle, i));
  }

  static int At(const std::vector<int> &numbers, size_t index) {
    return index < numbers.size() ? numbers[index] : -1;
  }

  const char *NameOf(int number) const {
    return TfLiteTensorName(TfLiteInterpreterGetTensor(handle_, number));
  }

  TfLiteStatus Fail(const char *format, int number) const {
    usage_.reporter->Report(format, number);
    return kTfLiteError;
  }

  TfLiteStatus ApplyThreads() {
    if (wanted_threads_ != threads_)
      TF_LITE_ENSURE_STATUS(RedpollInterpreterSetNumThreads(handle_, wanted_threads_));
    threads_ = wanted_threads_;
    return kTfLiteOk;
  }

  TfLiteStatus AllocateAgain() {
    if (is_allocated_) TF_LITE_ENSURE_STATUS(AllocateTensors());
    for (const auto &each : runners_) {
      if (each.second->is_allocated_) TF_LITE_ENSURE_STATUS(each.second->AllocateTensors());
    }
    return kTfLiteOk;
  }

  const std::map<std::string, uint32_t> &Numbers(const char *key, bool of_inputs) const {
    const SignatureRunner *runner = GetSignatureRunner(key);
    std::map<std::string, uint32_t> &numbers = numbers_[std::make_pair(runner, of_inputs)];
    if (!runner) return numbers;
    for (const char *name : of_inputs ? runner->input_names() : runner->output_names())
      numbers[name] = static_cast<uint32_t>(
          RedpollSignatureRunnerGetTensorIndex(runner->handle_, of_inputs, name));
    return numbers;
  }

  TfLiteInterpreter *handle_ = nullptr;
  mutable redpoll::Usage usage_;
  std::vector<int> inputs_, outputs_;
  std::vector<std::string> keys_;
  mutable std::map<std::string, std::unique_ptr<SignatureRunner>> runners_;
  mutable std::map<std::pair<const SignatureRunner *, bool>, std::map<std::string, uint32_t>>
      numbers_;
  std::vector<std::shared_ptr<TfLiteDelegate>> delegates_;
  int threads_ = 1, wanted_threads_ = 1;
  bool is_allocated_ = false, allows_float16_ = false;
};

}  // namespace tflite

#endif
