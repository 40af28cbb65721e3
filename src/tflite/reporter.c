#include "tflite/reporter.h"

void rp_report_text(const rp_reporter *reporter, const char *format, va_list arguments) {
  if (reporter && reporter->report) {
    reporter->report(reporter->user_data, format, arguments);
    return;
  }
  /* One call keeps the lines of several threads apart. */
  char text[RP_MESSAGE_BYTES];
  vsnprintf(text, sizeof text, format, arguments);
  fprintf(stderr, "ERROR: %s\n", text);
}

__attribute__((format(printf, 2, 3))) static void report_formatted(const rp_reporter *reporter,
                                                                   const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  rp_report_text(reporter, format, arguments);
  va_end(arguments);
}

TfLiteStatus rp_report(const rp_reporter *reporter, rp_status status) {
  if (status == RP_OK) return kTfLiteOk;
  report_formatted(reporter, "%s", rp_error_message());
  return status == RP_CANCELLED ? kTfLiteCancelled : kTfLiteError;
}
