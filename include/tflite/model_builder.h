/* A model for the C++ API. Each is verified as it is built. */
#ifndef REDPOLL_TFLITE_MODEL_BUILDER_H
#define REDPOLL_TFLITE_MODEL_BUILDER_H

#include <cstddef>
#include <memory>

#include "tflite/c/c_api.h"
#include "tflite/error_reporter.h"

namespace tflite {

class FlatBufferModel {
 public:
  /* These give null after a failure, which they report. A buffer must outlive the interpreters. */
  static std::unique_ptr<FlatBufferModel> BuildFromFile(const char *path,
                                                        ErrorReporter *reporter = nullptr) {
    reporter = reporter ? reporter : DefaultErrorReporter();
    return Adopt(TfLiteModelCreateFromFileWithErrorReporter(path, redpoll::Forward, reporter),
                 reporter);
  }

  static std::unique_ptr<FlatBufferModel> BuildFromBuffer(const char *data, size_t size,
                                                          ErrorReporter *reporter = nullptr) {
    reporter = reporter ? reporter : DefaultErrorReporter();
    return Adopt(TfLiteModelCreateWithErrorReporter(data, size, redpoll::Forward, reporter),
                 reporter);
  }

  /* They take no verifier of the caller's own. */
  static std::unique_ptr<FlatBufferModel> VerifyAndBuildFromFile(
      const char *path, std::nullptr_t = nullptr, ErrorReporter *reporter = nullptr) {
    return BuildFromFile(path, reporter);
  }

  static std::unique_ptr<FlatBufferModel> VerifyAndBuildFromBuffer(
      const char *data, size_t size, std::nullptr_t = nullptr, ErrorReporter *reporter = nullptr) {
    return BuildFromBuffer(data, size, reporter);
  }

  FlatBufferModel(const FlatBufferModel &) = delete;
  FlatBufferModel &operator=(const FlatBufferModel &) = delete;
  ~FlatBufferModel() { TfLiteModelDelete(handle_); }

  bool initialized() const { return handle_ != nullptr; }
  ErrorReporter *error_reporter() const { return reporter_; }

 private:
  friend class InterpreterBuilder;
  FlatBufferModel(TfLiteModel *handle, ErrorReporter *reporter)
      : handle_(handle), reporter_(reporter) {}

  static std::unique_ptr<FlatBufferModel> Adopt(TfLiteModel *handle, ErrorReporter *reporter) {
    return std::unique_ptr<FlatBufferModel>(handle ? new FlatBufferModel(handle, reporter)
                                                   : nullptr);
  }

  TfLiteModel *handle_;
  ErrorReporter *reporter_;
};

}  // namespace tflite

#endif
