/* Where the messages of the C++ API go. */
#ifndef REDPOLL_TFLITE_ERROR_REPORTER_H
#define REDPOLL_TFLITE_ERROR_REPORTER_H

#include <cstdarg>
#include <cstdio>

namespace tflite {

class ErrorReporter {
 public:
  virtual ~ErrorReporter() = default;
  virtual int Report(const char *format, va_list arguments) = 0;

  int Report(const char *format, ...) { /* NOLINT(cert-dcl50-cpp): it is LiteRT's. */
    va_list arguments;
    va_start(arguments, format);
    const int result = Report(format, arguments);
    va_end(arguments);
    return result;
  }
};

struct StderrReporter : ErrorReporter {
  using ErrorReporter::Report;
  int Report(const char *format, va_list arguments) override {
    std::fputs("ERROR: ", stderr);
    const int result = std::vfprintf(stderr, format, arguments);
    std::fputc('\n', stderr);
    return result;
  }
};

inline ErrorReporter *DefaultErrorReporter() {
  static StderrReporter reporter;
  return &reporter;
}

namespace redpoll {

/* The C API's callback, whose user data is an ErrorReporter. */
inline void Forward(void *reporter, const char *format, va_list arguments) {
  static_cast<ErrorReporter *>(reporter)->Report(format, arguments);
}

}  // namespace redpoll

#define TF_LITE_REPORT_ERROR(reporter, ...) \
  static_cast<::tflite::ErrorReporter *>(reporter)->Report(__VA_ARGS__)

}  // namespace tflite

#endif
