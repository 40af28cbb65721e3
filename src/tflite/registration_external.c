/* Older names, which bindings for other languages still call. */
#include "tflite/c/c_api.h"

TfLiteOperator *TfLiteRegistrationExternalCreate(TfLiteBuiltinOperator code,
                                                 const char *custom_name, int version) {
  return TfLiteOperatorCreate(code, custom_name, version, NULL);
}

void TfLiteRegistrationExternalDelete(TfLiteOperator *op) { TfLiteOperatorDelete(op); }

TfLiteBuiltinOperator TfLiteRegistrationExternalGetBuiltInCode(const TfLiteOperator *op) {
  return TfLiteOperatorGetBuiltInCode(op);
}

const char *TfLiteRegistrationExternalGetCustomName(const TfLiteOperator *op) {
  return TfLiteOperatorGetCustomName(op);
}

int TfLiteRegistrationExternalGetVersion(const TfLiteOperator *op) {
  return TfLiteOperatorGetVersion(op);
}

void TfLiteRegistrationExternalSetInit(TfLiteOperator *op,
                                       void *(*init)(TfLiteOpaqueContext *, const char *, size_t)) {
  TfLiteOperatorSetInit(op, init);
}

void TfLiteRegistrationExternalSetFree(TfLiteOperator *op,
                                       void (*release)(TfLiteOpaqueContext *, void *)) {
  TfLiteOperatorSetFree(op, release);
}

void TfLiteRegistrationExternalSetPrepare(TfLiteOperator *op,
                                          TfLiteStatus (*prepare)(TfLiteOpaqueContext *,
                                                                  TfLiteOpaqueNode *)) {
  TfLiteOperatorSetPrepare(op, prepare);
}

void TfLiteRegistrationExternalSetInvoke(TfLiteOperator *op,
                                         TfLiteStatus (*invoke)(TfLiteOpaqueContext *,
                                                                TfLiteOpaqueNode *)) {
  TfLiteOperatorSetInvoke(op, invoke);
}

void TfLiteRegistrationExternalSetAsyncKernel(
    TfLiteOperator *op,
    struct TfLiteAsyncKernel *(*find)(TfLiteOpaqueContext *, TfLiteOpaqueNode *)) {
  TfLiteOperatorSetAsyncKernel(op, find);
}

void TfLiteRegistrationExternalSetInplaceOperator(TfLiteOperator *op, uint64_t flags) {
  TfLiteOperatorSetInplaceOperator(op, flags);
}

void TfLiteInterpreterOptionsAddRegistrationExternal(TfLiteInterpreterOptions *options,
                                                     TfLiteOperator *op) {
  TfLiteInterpreterOptionsAddOperator(options, op);
}
