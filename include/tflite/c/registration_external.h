/* The names that TensorFlow Lite had for the functions of operator.h until its release 2.16. */
#ifndef REDPOLL_TFLITE_C_REGISTRATION_EXTERNAL_H
#define REDPOLL_TFLITE_C_REGISTRATION_EXTERNAL_H

#include "tflite/c/operator.h"

#ifdef __cplusplus
extern "C" {
#endif

TFL_CAPI_EXPORT TfLiteOperator *TfLiteRegistrationExternalCreate(TfLiteBuiltinOperator code,
                                                                 const char *custom_name,
                                                                 int version);
TFL_CAPI_EXPORT void TfLiteRegistrationExternalDelete(TfLiteOperator *op);
TFL_CAPI_EXPORT TfLiteBuiltinOperator
TfLiteRegistrationExternalGetBuiltInCode(const TfLiteOperator *op);
TFL_CAPI_EXPORT const char *TfLiteRegistrationExternalGetCustomName(const TfLiteOperator *op);
TFL_CAPI_EXPORT int TfLiteRegistrationExternalGetVersion(const TfLiteOperator *op);
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetInit(TfLiteOperator *op,
                                                       void *(*init)(TfLiteOpaqueContext *,
                                                                     const char *, size_t));
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetFree(TfLiteOperator *op,
                                                       void (*release)(TfLiteOpaqueContext *,
                                                                       void *));
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetPrepare(
    TfLiteOperator *op, TfLiteStatus (*prepare)(TfLiteOpaqueContext *, TfLiteOpaqueNode *));
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetInvoke(
    TfLiteOperator *op, TfLiteStatus (*invoke)(TfLiteOpaqueContext *, TfLiteOpaqueNode *));
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetAsyncKernel(
    TfLiteOperator *op,
    struct TfLiteAsyncKernel *(*find)(TfLiteOpaqueContext *, TfLiteOpaqueNode *));
TFL_CAPI_EXPORT void TfLiteRegistrationExternalSetInplaceOperator(TfLiteOperator *op,
                                                                  uint64_t flags);

#ifdef __cplusplus
}
#endif

#endif
