/* One signature of an interpreter, whose inputs and outputs go by name. */
#ifndef REDPOLL_TFLITE_SIGNATURE_RUNNER_H
#define REDPOLL_TFLITE_SIGNATURE_RUNNER_H

#include <string>
#include <vector>

#include "tflite/c/c_api_experimental.h"
#include "tflite/error_reporter.h"

namespace tflite {

namespace redpoll {

/* What an interpreter and its runners know of how the program has used them. */
struct Usage {
  ErrorReporter *reporter = DefaultErrorReporter();
  /* The program may hold the address of a result, or count on the value of a variable. */
  bool pins_plans = false;
  bool can_cancel = false;
};

/* Reports it unless the dimensions differ from the tensor's only where the file leaves them free.
 */
inline bool FitsSignature(const TfLiteTensor *tensor, const std::vector<int> &dims,
                          ErrorReporter *reporter) {
  if (!tensor) return false;
  const TfLiteIntArray *declared = tensor->dims_signature;
  bool fits = dims.size() == static_cast<size_t>(tensor->dims->size);
  for (int axis = 0; fits && axis < tensor->dims->size; axis++)
    fits = dims[static_cast<size_t>(axis)] == tensor->dims->data[axis] ||
           (axis < declared->size && declared->data[axis] == -1);
  if (!fits)
    reporter->Report("a strict resize of %s may change only the dimensions that are -1",
                     tensor->name);
  return fits;
}

}  // namespace redpoll

/* It belongs to its interpreter. */
class SignatureRunner {
 public:
  SignatureRunner(const SignatureRunner &) = delete;
  SignatureRunner &operator=(const SignatureRunner &) = delete;
  ~SignatureRunner() { TfLiteSignatureRunnerDelete(handle_); }

  const std::string &signature_key() const { return key_; }
  size_t input_size() const { return input_names_.size(); }
  size_t output_size() const { return output_names_.size(); }
  const std::vector<const char *> &input_names() const { return input_names_; }
  const std::vector<const char *> &output_names() const { return output_names_; }

  TfLiteTensor *input_tensor(const char *name) {
    return TfLiteSignatureRunnerGetInputTensor(handle_, name);
  }

  const TfLiteTensor *output_tensor(const char *name) const {
    usage_->pins_plans = true;
    return TfLiteSignatureRunnerGetOutputTensor(handle_, name);
  }

  TfLiteStatus ResizeInputTensor(const char *name, const std::vector<int> &dims) {
    is_allocated_ = false;
    return TfLiteSignatureRunnerResizeInputTensor(handle_, name, dims.data(),
                                                  static_cast<int32_t>(dims.size()));
  }

  TfLiteStatus ResizeInputTensorStrict(const char *name, const std::vector<int> &dims) {
    return redpoll::FitsSignature(input_tensor(name), dims, usage_->reporter)
               ? ResizeInputTensor(name, dims)
               : kTfLiteError;
  }

  TfLiteStatus AllocateTensors() {
    const TfLiteStatus status = TfLiteSignatureRunnerAllocateTensors(handle_);
    is_allocated_ = status == kTfLiteOk;
    return status;
  }

  TfLiteStatus Invoke() {
    usage_->pins_plans = true;
    return TfLiteSignatureRunnerInvoke(handle_);
  }

  TfLiteStatus Cancel() {
    return usage_->can_cancel ? TfLiteSignatureRunnerCancel(handle_) : kTfLiteError;
  }

 private:
  friend class Interpreter;
  SignatureRunner(TfLiteSignatureRunner *handle, const char *key, redpoll::Usage *usage)
      : handle_(handle), key_(key), usage_(usage) {
    for (int i = 0; const char *name = TfLiteSignatureRunnerGetInputName(handle, i); i++)
      input_names_.push_back(name);
    for (int i = 0; const char *name = TfLiteSignatureRunnerGetOutputName(handle, i); i++)
      output_names_.push_back(name);
  }

  TfLiteSignatureRunner *handle_;
  std::string key_;
  redpoll::Usage *usage_;
  std::vector<const char *> input_names_, output_names_;
  bool is_allocated_ = false;
};

}  // namespace tflite

#endif
