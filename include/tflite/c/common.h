/* The structures of TensorFlow Lite's C API, in LiteRT's binary layouts, and what a custom kernel
 * uses. */
#ifndef REDPOLL_TFLITE_C_COMMON_H
#define REDPOLL_TFLITE_C_COMMON_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "tflite/c/c_api_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfLiteContext TfLiteContext;
typedef struct TfLiteRegistration TfLiteRegistration;

/* ---- Arrays, which come from malloc ---- */

typedef struct TfLiteIntArray {
  int size;
  int data[];
} TfLiteIntArray;

typedef struct TfLiteFloatArray {
  int size;
  float data[];
} TfLiteFloatArray;

TFL_CAPI_EXPORT size_t TfLiteIntArrayGetSizeInBytes(int size);
TFL_CAPI_EXPORT TfLiteIntArray *TfLiteIntArrayCreate(int size);
TFL_CAPI_EXPORT TfLiteIntArray *TfLiteIntArrayCopy(const TfLiteIntArray *array);
TFL_CAPI_EXPORT void TfLiteIntArrayFree(TfLiteIntArray *array);
TFL_CAPI_EXPORT int TfLiteIntArrayEqual(const TfLiteIntArray *a, const TfLiteIntArray *b);
TFL_CAPI_EXPORT int TfLiteIntArrayEqualsArray(const TfLiteIntArray *array, int size,
                                              const int data[]);
TFL_CAPI_EXPORT int TfLiteFloatArrayGetSizeInBytes(int size);
TFL_CAPI_EXPORT TfLiteFloatArray *TfLiteFloatArrayCreate(int size);
TFL_CAPI_EXPORT TfLiteFloatArray *TfLiteFloatArrayCopy(const TfLiteFloatArray *array);
TFL_CAPI_EXPORT void TfLiteFloatArrayFree(TfLiteFloatArray *array);

/* ---- Tensors ---- */

typedef struct TfLiteComplex64 {
  float re, im;
} TfLiteComplex64;
typedef struct TfLiteComplex128 {
  double re, im;
} TfLiteComplex128;
typedef struct TfLiteFloat16 {
  uint16_t data;
} TfLiteFloat16;
typedef struct TfLiteBFloat16 {
  uint16_t data;
} TfLiteBFloat16;

typedef union TfLitePtrUnion {
  void *data;
  char *raw;
  const char *raw_const;
  bool *b;
  int8_t *int8;
  uint8_t *uint8;
  int16_t *i16;
  uint16_t *ui16;
  int32_t *i32;
  uint32_t *u32;
  int64_t *i64;
  uint64_t *u64;
  TfLiteFloat16 *f16;
  TfLiteBFloat16 *bf16;
  float *f;
  double *f64;
  TfLiteComplex64 *c64;
  TfLiteComplex128 *c128;
} TfLitePtrUnion;

typedef enum TfLiteQuantizationType {
  kTfLiteNoQuantization,
  kTfLiteAffineQuantization,
  kTfLiteBlockwiseQuantization,
  kTfLiteMultiAxisQuantization
} TfLiteQuantizationType;

typedef struct TfLiteQuantization {
  TfLiteQuantizationType type;
  void *params; /* the one of the next three that the type names */
} TfLiteQuantization;

typedef struct TfLiteAffineQuantization {
  TfLiteFloatArray *scale;
  TfLiteIntArray *zero_point;
  int32_t quantized_dimension;
} TfLiteAffineQuantization;

typedef struct TfLiteBlockwiseQuantization {
  int32_t scale, zero_point, blocksize, quantized_dimension;
} TfLiteBlockwiseQuantization;

typedef struct TfLiteMultiAxisQuantization {
  int32_t scales, zero_points, blocksize;
  TfLiteIntArray *quantized_dimensions;
} TfLiteMultiAxisQuantization;

typedef struct TfLiteDimensionMetadata {
  TfLiteDimensionType format;
  int dense_size;
  TfLiteIntArray *array_segments, *array_indices;
} TfLiteDimensionMetadata;

typedef struct TfLiteSparsity {
  TfLiteIntArray *traversal_order, *block_map;
  TfLiteDimensionMetadata *dim_metadata;
  int dim_metadata_size;
} TfLiteSparsity;

/* A dynamic or a persistent read-only tensor owns its data, which comes from malloc. */
typedef enum TfLiteAllocationType {
  kTfLiteMemNone,
  kTfLiteMmapRo,
  kTfLiteArenaRw,
  kTfLiteArenaRwPersistent,
  kTfLiteDynamic,
  kTfLitePersistentRo,
  kTfLiteCustom,
  kTfLiteVariantObject,
  kTfLiteNonCpu
} TfLiteAllocationType;

typedef int TfLiteBufferHandle;
enum { kTfLiteNullBufferHandle = -1 };

struct TfLiteTensor {
  TfLiteType type;
  TfLitePtrUnion data;
  TfLiteIntArray *dims;
  TfLiteQuantizationParams params;
  TfLiteAllocationType allocation_type;
  size_t bytes;
  const void *allocation; /* the library's own; NULL in a tensor that the caller makes */
  const char *name;
  TfLiteDelegate *delegate;
  TfLiteBufferHandle buffer_handle;
  bool data_is_stale;
  bool is_variable;
  TfLiteQuantization quantization; /* none or affine in the library's tensors */
  TfLiteSparsity *sparsity;        /* NULL in those, since sparse constants are made dense */
  const TfLiteIntArray *dims_signature;
};

typedef struct TfLiteEvalTensor {
  TfLitePtrUnion data;
  TfLiteIntArray *dims;
  TfLiteType type;
} TfLiteEvalTensor;

typedef struct TfLiteCustomAllocation {
  void *data;
  size_t bytes;
} TfLiteCustomAllocation;

typedef enum TfLiteCustomAllocationFlags {
  kTfLiteCustomAllocationFlagsNone,
  kTfLiteCustomAllocationFlagsSkipAlignCheck
} TfLiteCustomAllocationFlags;

/* In place of malloc. `reallocate` may be NULL. */
typedef struct TfLiteAllocator {
  void *data;
  void *(*allocate)(void *data, size_t bytes, size_t alignment);
  void *(*reallocate)(void *data, void *memory, size_t old_bytes, size_t bytes, size_t alignment);
  void (*deallocate)(void *data, void *memory, size_t bytes, size_t alignment);
} TfLiteAllocator;

TFL_CAPI_EXPORT const char *TfLiteTypeGetName(TfLiteType type);
TFL_CAPI_EXPORT const TfLiteIntArray *TfLiteTensorGetDimsSignature(const TfLiteTensor *tensor);

/* These leave data alone that the tensor does not own. */
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorRealloc(size_t bytes, TfLiteTensor *tensor);
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorReallocWithAllocator(size_t bytes, TfLiteTensor *tensor,
                                                              TfLiteAllocator *allocator);
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorResizeMaybeCopy(size_t bytes, TfLiteTensor *tensor,
                                                         bool keeps_data);
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorResizeMaybeCopyWithAllocator(size_t bytes,
                                                                      TfLiteTensor *tensor,
                                                                      bool keeps_data,
                                                                      TfLiteAllocator *allocator);
TFL_CAPI_EXPORT void TfLiteTensorDataFree(TfLiteTensor *tensor);
TFL_CAPI_EXPORT void TfLiteTensorDataFreeWithAllocator(TfLiteTensor *tensor,
                                                       TfLiteAllocator *allocator);

TFL_CAPI_EXPORT void TfLiteQuantizationFree(TfLiteQuantization *quantization);
TFL_CAPI_EXPORT void TfLiteSparsityFree(TfLiteSparsity *sparsity);
/* Frees all that the tensor owns, but not the structure. */
TFL_CAPI_EXPORT void TfLiteTensorFree(TfLiteTensor *tensor);
/* The same, and then takes ownership of `dims`. */
TFL_CAPI_EXPORT void TfLiteTensorReset(TfLiteType type, const char *name, TfLiteIntArray *dims,
                                       TfLiteQuantizationParams params, char *data, size_t bytes,
                                       TfLiteAllocationType allocation_type, const void *allocation,
                                       bool is_variable, TfLiteTensor *tensor);
/* Copies the type, the shape and the data to a tensor of as many bytes. */
TFL_CAPI_EXPORT TfLiteStatus TfLiteTensorCopy(const TfLiteTensor *from, TfLiteTensor *to);
/* Copies all that the tensor owns and shares the rest. The result is zeros if memory runs out. */
TFL_CAPI_EXPORT TfLiteTensor TfLiteTensorClone(TfLiteTensor tensor);

/* What follows from a tensor's allocation type. */
typedef enum TfLiteAllocationStrategy {
  kTfLiteAllocationStrategyUnknown,
  kTfLiteAllocationStrategyNone,
  kTfLiteAllocationStrategyMMap,
  kTfLiteAllocationStrategyArena,
  kTfLiteAllocationStrategyMalloc,
  kTfLiteAllocationStrategyNew
} TfLiteAllocationStrategy;
typedef enum TfLiteRunStability {
  kTfLiteRunStabilityUnknown,
  kTfLiteRunStabilityUnstable,
  kTfLiteRunStabilitySingleRun,
  kTfLiteRunStabilityAcrossRuns
} TfLiteRunStability;
typedef enum TfLiteRunStep {
  kTfLiteRunStepUnknown,
  kTfLiteRunStepInit,
  kTfLiteRunStepPrepare,
  kTfLiteRunStepEval
} TfLiteRunStep;

TFL_CAPI_EXPORT TfLiteAllocationStrategy
TfLiteTensorGetAllocationStrategy(const TfLiteTensor *tensor);
TFL_CAPI_EXPORT TfLiteRunStability
TfLiteTensorGetBufferAddressStability(const TfLiteTensor *tensor);
TFL_CAPI_EXPORT TfLiteRunStability TfLiteTensorGetDataStability(const TfLiteTensor *tensor);
TFL_CAPI_EXPORT TfLiteRunStep TfLiteTensorGetDataKnownStep(const TfLiteTensor *tensor);
TFL_CAPI_EXPORT TfLiteRunStep TfLiteTensorGetShapeKnownStep(const TfLiteTensor *tensor);

/* ---- Kernels ---- */

/* The number of an input that is absent. */
#define kTfLiteOptionalTensor (-1)

typedef struct TfLiteNode {
  TfLiteIntArray *inputs, *outputs, *intermediates, *temporaries; /* numbers in the context */
  void *user_data;                                                /* what init returned */
  void *builtin_data;                                             /* always NULL */
  const void *custom_initial_data;
  int custom_initial_data_size;
  TfLiteDelegate *delegate;
  bool might_have_side_effect;
} TfLiteNode;

typedef enum TfLiteExternalContextType {
  kTfLiteEigenContext,
  kTfLiteGemmLowpContext,
  kTfLiteEdgeTpuContext,
  kTfLiteCpuBackendContext,
  kTfLiteLiteRtBufferContext,
  kTfLiteMaxExternalContexts
} TfLiteExternalContextType;

typedef struct TfLiteExternalContext {
  TfLiteExternalContextType type;
  TfLiteStatus (*Refresh)(TfLiteContext *context);
} TfLiteExternalContext;

typedef struct TfLiteDelegateParams {
  TfLiteDelegate *delegate;
  TfLiteIntArray *nodes_to_replace, *input_tensors, *output_tensors;
} TfLiteDelegateParams;

/* The fields that every version of a registration starts with. */
#define TF_LITE_REGISTRATION_FIELDS                                                      \
  void *(*init)(TfLiteContext * context, const char *options, size_t length);            \
  void (*free)(TfLiteContext * context, void *user_data);                                \
  TfLiteStatus (*prepare)(TfLiteContext * context, TfLiteNode * node);                   \
  TfLiteStatus (*invoke)(TfLiteContext * context, TfLiteNode * node);                    \
  const char *(*profiling_string)(const TfLiteContext *context, const TfLiteNode *node); \
  int32_t builtin_code;                                                                  \
  const char *custom_name;                                                               \
  int version;

/* init runs once for each node, prepare whenever shapes change, and free at the end. Only invoke is
 * needed. If there is an external operator, its callbacks are used. */
struct TfLiteRegistration {
  TF_LITE_REGISTRATION_FIELDS
  TfLiteOperator *registration_external;
  struct TfLiteAsyncKernel *(*async_kernel)(TfLiteContext *context, TfLiteNode *node);
  uint64_t inplace_operator;
};

typedef struct TfLiteRegistration_V1 {
  TF_LITE_REGISTRATION_FIELDS
} TfLiteRegistration_V1;

typedef struct TfLiteRegistration_V2 {
  TF_LITE_REGISTRATION_FIELDS
  TfLiteOperator *registration_external;
} TfLiteRegistration_V2;

typedef struct TfLiteRegistration_V3 {
  TF_LITE_REGISTRATION_FIELDS
  TfLiteOperator *registration_external;
  struct TfLiteAsyncKernel *(*async_kernel)(TfLiteContext *context, TfLiteNode *node);
} TfLiteRegistration_V3;

typedef enum TfLiteInPlaceOp {
  kTfLiteInplaceOpNone = 0,
  kTfLiteInplaceOpDataUnmodified = 1,
  kTfLiteInplaceInputCanBeSharedWithCorrespondingOutput = 2,
  kTfLiteInplaceOpInput0Shared = 4,
  kTfLiteInplaceOpInput1Shared = 8,
  kTfLiteInplaceOpInput2Shared = 16
} TfLiteInPlaceOp;

/* What init returns if it fails. */
TFL_CAPI_EXPORT void *TfLiteKernelInitFailed(void);

/* The functions for delegates report an error. Those for microcontrollers are NULL, as in LiteRT.
 */
struct TfLiteContext {
  size_t tensors_size;
  TfLiteStatus (*GetExecutionPlan)(TfLiteContext *context, TfLiteIntArray **plan);
  TfLiteTensor *tensors;
  void *impl_;
  /* Takes ownership of `dims`. */
  TfLiteStatus (*ResizeTensor)(TfLiteContext *context, TfLiteTensor *tensor, TfLiteIntArray *dims);
  void (*ReportError)(TfLiteContext *context, const char *format, ...);
  /* More than 16 in one callback can move `tensors`. */
  TfLiteStatus (*AddTensors)(TfLiteContext *context, int count, int *first);
  TfLiteStatus (*GetNodeAndRegistration)(TfLiteContext *context, int index, TfLiteNode **node,
                                         TfLiteRegistration **registration);
  TfLiteStatus (*ReplaceNodeSubsetsWithDelegateKernels)(TfLiteContext *context,
                                                        TfLiteRegistration registration,
                                                        const TfLiteIntArray *nodes,
                                                        TfLiteDelegate *delegate);
  int recommended_num_threads;
  TfLiteExternalContext *(*GetExternalContext)(TfLiteContext *context,
                                               TfLiteExternalContextType type);
  void (*SetExternalContext)(TfLiteContext *context, TfLiteExternalContextType type,
                             TfLiteExternalContext *external);
  bool allow_fp32_relax_to_fp16;
  void *profiler;
  void *(*AllocatePersistentBuffer)(TfLiteContext *context, size_t bytes);
  TfLiteStatus (*AllocateBufferForEval)(TfLiteContext *context, size_t bytes, void **buffer);
  TfLiteStatus (*RequestScratchBufferInArena)(TfLiteContext *context, size_t bytes, int *index);
  void *(*GetScratchBuffer)(TfLiteContext *context, int index);
  TfLiteStatus (*ResizeTensorExplicit)(TfLiteContext *context, TfLiteTensor *tensor, int rank,
                                       const int *dims);
  TfLiteStatus (*PreviewDelegatePartitioning)(TfLiteContext *context, const TfLiteIntArray *nodes,
                                              TfLiteDelegateParams **parts, int *count);
  TfLiteTensor *(*GetTensor)(const TfLiteContext *context, int number);
  TfLiteEvalTensor *(*GetEvalTensor)(const TfLiteContext *context, int number);
  TfLiteStatus (*GetModelMetadata)(const TfLiteContext *context, const char *name,
                                   const char **data, size_t *bytes);
  TfLiteStatus (*AcquireSubgraphContext)(TfLiteContext *context, int subgraph,
                                         TfLiteContext **acquired);
  TfLiteStatus (*ReleaseSubgraphContext)(TfLiteContext *context, int subgraph);
};

/* Checks for a kernel's callbacks. Each returns from the function that it stands in. */
#define TF_LITE_KERNEL_LOG(context, ...) (context)->ReportError(context, __VA_ARGS__)
#define TF_LITE_MAYBE_KERNEL_LOG(context, ...) \
  ((context) ? TF_LITE_KERNEL_LOG(context, __VA_ARGS__) : (void)0)
#define TF_LITE_ENSURE_MSG(context, condition, ...)           \
  do {                                                        \
    if (!(condition)) {                                       \
      TF_LITE_KERNEL_LOG(context, __FILE__ ": " __VA_ARGS__); \
      return kTfLiteError;                                    \
    }                                                         \
  } while (0)
#define TF_LITE_ENSURE(context, condition) \
  TF_LITE_ENSURE_MSG(context, condition, "line %d needs %s", __LINE__, #condition)
#define TF_LITE_ENSURE_EQ(context, a, b) \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "%s is %d, but %s is %d", #a, (int)(a), #b, (int)(b))
#define TF_LITE_ENSURE_TYPES_EQ(context, a, b)                                                    \
  TF_LITE_ENSURE_MSG(context, (a) == (b), "%s is %s, but %s is %s", #a, TfLiteTypeGetName(a), #b, \
                     TfLiteTypeGetName(b))
#define TF_LITE_ENSURE_NEAR(context, a, b, limit)                            \
  TF_LITE_ENSURE_MSG(context, !((a) - (b) > (limit) || (b) - (a) > (limit)), \
                     "%s is %g, but %s is %g", #a, (double)(a), #b, (double)(b))
#define TF_LITE_ENSURE_STATUS(call)                         \
  do {                                                      \
    const TfLiteStatus tflite_status_ = (call);             \
    if (tflite_status_ != kTfLiteOk) return tflite_status_; \
  } while (0)
#define TF_LITE_ENSURE_OK(context, call) TF_LITE_ENSURE_STATUS(call)

/* ---- Delegates. These can be made, but an interpreter takes only those of tflite/delegates/. ----
 */

typedef enum TfLiteDelegateFlags {
  kTfLiteDelegateFlagsNone = 0,
  kTfLiteDelegateFlagsAllowDynamicTensors = 1,
  kTfLiteDelegateFlagsRequirePropagatedShapes = 2,
  kTfLiteDelegateFlagsPerOperatorProfiling = 4,
  kTfLiteDelegateFlagsHintFullyDelegatedToSingleDelegate = 8
} TfLiteDelegateFlags;

typedef struct TfLiteOpaqueDelegateBuilder {
  void *data;
  TfLiteStatus (*Prepare)(TfLiteOpaqueContext *, TfLiteOpaqueDelegate *, void *data);
  TfLiteStatus (*CopyFromBufferHandle)(TfLiteOpaqueContext *, TfLiteOpaqueDelegate *, void *data,
                                       TfLiteBufferHandle, TfLiteOpaqueTensor *);
  TfLiteStatus (*CopyToBufferHandle)(TfLiteOpaqueContext *, TfLiteOpaqueDelegate *, void *data,
                                     TfLiteBufferHandle, TfLiteOpaqueTensor *);
  void (*FreeBufferHandle)(TfLiteOpaqueContext *, TfLiteOpaqueDelegate *, void *data,
                           TfLiteBufferHandle *);
  int64_t flags;
} TfLiteOpaqueDelegateBuilder;

struct TfLiteDelegate {
  void *data_;
  TfLiteStatus (*Prepare)(TfLiteContext *, TfLiteDelegate *);
  TfLiteStatus (*CopyFromBufferHandle)(TfLiteContext *, TfLiteDelegate *, TfLiteBufferHandle,
                                       TfLiteTensor *);
  TfLiteStatus (*CopyToBufferHandle)(TfLiteContext *, TfLiteDelegate *, TfLiteBufferHandle,
                                     TfLiteTensor *);
  void (*FreeBufferHandle)(TfLiteContext *, TfLiteDelegate *, TfLiteBufferHandle *);
  int64_t flags;
  TfLiteOpaqueDelegateBuilder *opaque_delegate_builder;
};

typedef struct TfLiteOpaqueDelegateParams {
  TfLiteOpaqueDelegate *delegate;
  void *delegate_data;
  TfLiteIntArray *nodes_to_replace, *input_tensors, *output_tensors;
} TfLiteOpaqueDelegateParams;

TFL_CAPI_EXPORT TfLiteDelegate TfLiteDelegateCreate(void);
TFL_CAPI_EXPORT TfLiteOpaqueDelegate *TfLiteOpaqueDelegateCreate(
    const TfLiteOpaqueDelegateBuilder *builder);
TFL_CAPI_EXPORT void TfLiteOpaqueDelegateDelete(TfLiteOpaqueDelegate *delegate);
TFL_CAPI_EXPORT void *TfLiteOpaqueDelegateGetData(const TfLiteOpaqueDelegate *delegate);

#ifdef __cplusplus
}
#endif

#endif
