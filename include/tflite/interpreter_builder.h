/* Makes interpreters of a model. They share its packed weights. */
#ifndef REDPOLL_TFLITE_INTERPRETER_BUILDER_H
#define REDPOLL_TFLITE_INTERPRETER_BUILDER_H

#include <memory>
#include <vector>

#include "tflite/interpreter.h"
#include "tflite/model_builder.h"
#include "tflite/op_resolver.h"

namespace tflite {

/* The model and the resolver must outlive the builder, but not its interpreters. */
class InterpreterBuilder {
 public:
  InterpreterBuilder(const FlatBufferModel &model, const OpResolver &resolver)
      : model_(&model), resolver_(&resolver) {}

  /* -1 and 0 mean one. */
  TfLiteStatus SetNumThreads(int threads) {
    if (threads < -1) {
      model_->reporter_->Report("the number of threads is %d", threads);
      return kTfLiteError;
    }
    threads_ = threads < 1 ? 1 : threads;
    return kTfLiteOk;
  }

  void AddDelegate(TfLiteDelegate *delegate) { delegates_.push_back(delegate); }

  /* A failure leaves null. Missing operators are reported when tensors are allocated. */
  TfLiteStatus operator()(std::unique_ptr<Interpreter> *interpreter) {
    if (!interpreter) return kTfLiteError;
    interpreter->reset();
    TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
    if (!options) return kTfLiteError;
    TfLiteInterpreterOptionsSetNumThreads(options, threads_);
    TfLiteInterpreterOptionsSetErrorReporter(options, redpoll::Forward, model_->reporter_);
    TfLiteInterpreterOptionsEnableCancellation(options, true);
    TfLiteInterpreterOptionsSetOpResolver(options, nullptr, FindCustom, this);
    for (TfLiteDelegate *delegate : delegates_)
      TfLiteInterpreterOptionsAddDelegate(options, delegate);
    TfLiteInterpreter *handle = TfLiteInterpreterCreate(model_->handle_, options);
    TfLiteInterpreterOptionsDelete(options);
    if (!handle) return kTfLiteError;
    interpreter->reset(new Interpreter(handle, model_->reporter_, threads_));
    return kTfLiteOk;
  }

  TfLiteStatus operator()(std::unique_ptr<Interpreter> *interpreter, int threads) {
    if (SetNumThreads(threads) == kTfLiteOk) return (*this)(interpreter);
    if (interpreter) interpreter->reset();
    return kTfLiteError;
  }

 private:
  static const TfLiteRegistration *FindCustom(void *builder, const char *name, int version) {
    const OpResolver *resolver = static_cast<InterpreterBuilder *>(builder)->resolver_;
    return resolver->PrefersOwnKernel(name) ? nullptr : resolver->FindOp(name, version);
  }

  const FlatBufferModel *model_;
  const OpResolver *resolver_;
  std::vector<TfLiteDelegate *> delegates_;
  int threads_ = 1;
};

}  // namespace tflite

#endif
