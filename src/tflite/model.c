/* A TfLiteModel is an rp_model. */
#include "tflite/c/c_api.h"
#include "tflite/reporter.h"
#include "tflite/version.h"

/* Programs compare this with the release whose C API they need. */
const char *TfLiteVersion(void) { return TFLITE_VERSION_STRING; }
const char *TfLiteExtensionApisVersion(void) { return TfLiteVersion(); }
int TfLiteSchemaVersion(void) { return TFLITE_SCHEMA_VERSION; }

TfLiteModel *TfLiteModelCreateWithErrorReporter(const void *data, size_t size,
                                                rp_tflite_report *report, void *user_data) {
  rp_model *model;
  rp_report(&(rp_reporter){report, user_data}, rp_model_from_buffer(data, size, &model));
  return (TfLiteModel *)model;
}

TfLiteModel *TfLiteModelCreateFromFileWithErrorReporter(const char *path, rp_tflite_report *report,
                                                        void *user_data) {
  rp_model *model;
  rp_report(&(rp_reporter){report, user_data}, rp_model_open(path, &model));
  return (TfLiteModel *)model;
}

TfLiteModel *TfLiteModelCreate(const void *data, size_t size) {
  return TfLiteModelCreateWithErrorReporter(data, size, NULL, NULL);
}

TfLiteModel *TfLiteModelCreateFromFile(const char *path) {
  return TfLiteModelCreateFromFileWithErrorReporter(path, NULL, NULL);
}

void TfLiteModelDelete(TfLiteModel *model) { rp_model_release((rp_model *)model); }
