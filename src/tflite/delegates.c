#define REDPOLL_DEFINES_XNNPACK
#include "tflite/delegates.h"

#include "base/system.h"
#include "base/thread_pool.h"
#include "tflite/delegates/external/external_delegate.h"
#include "tflite/delegates/gpu/delegate.h"
#include "tflite/delegates/xnnpack/xnnpack_delegate.h"

typedef struct delegate_choice {
  int threads;
  rp_backend_choice backend;
  bool allows_float16;
  const char *path; /* of a plug-in or else of a weight cache, or NULL */
  bool is_plugin;
} delegate_choice;

typedef struct own_delegate {
  TfLiteDelegate base;
  delegate_choice choice;
  TfLiteXNNPackDelegateOptions xnnpack;
  char path[];
} own_delegate;

/* Its address marks our delegates. Only another runtime would call it. */
static TfLiteStatus refuse_other_runtime(TfLiteContext *context, TfLiteDelegate *delegate) {
  (void)delegate;
  TF_LITE_KERNEL_LOG(context, "this delegate is Redpoll's, and works in no other runtime");
  return kTfLiteDelegateError;
}

static own_delegate *make_delegate(delegate_choice choice) {
  const size_t path_bytes = choice.path ? strlen(choice.path) + 1 : 0;
  own_delegate *made = rp_allocate_zeroed(1, sizeof *made + path_bytes);
  if (rp_report(NULL, made ? RP_OK : RP_OUT_OF_MEMORY) != kTfLiteOk || !made) return NULL;
  made->base = (TfLiteDelegate){.data_ = made, .Prepare = refuse_other_runtime};
  made->choice = choice;
  if (choice.path) made->choice.path = memcpy(made->path, choice.path, path_bytes);
  return made;
}

static const own_delegate *as_own(const TfLiteDelegate *delegate) {
  return delegate && delegate->Prepare == refuse_other_runtime ? delegate->data_ : NULL;
}

static rp_status add_plugin(rp_arena *memory, rp_options *chosen, const char *path) {
  const char **paths = rp_arena_take(memory, chosen->plugin_count + 1, sizeof *paths);
  RP_HAVE(paths);
  paths[0] = path;
  for (size_t i = 0; i < chosen->plugin_count; i++) paths[i + 1] = chosen->plugins[i];
  chosen->plugins = paths;
  chosen->plugin_count++;
  return RP_OK;
}

rp_status rp_take_delegate(const TfLiteDelegate *delegate, rp_arena *memory, rp_options *chosen) {
  const own_delegate *own = as_own(delegate);
  RP_SUPPORT(own,
             "Redpoll cannot host this delegate; it takes only its own XNNPACK and GPU delegates, "
             "and Redpoll plug-ins as external ones");
  chosen->threads = RP_MAX(chosen->threads, own->choice.threads);
  chosen->backend = RP_MAX(chosen->backend, own->choice.backend);
  chosen->allow_float16 |= own->choice.allows_float16;
  if (!own->choice.path) return RP_OK;
  const size_t bytes = strlen(own->choice.path) + 1;
  char *path = rp_arena_take(memory, bytes, 1);
  RP_HAVE(path);
  memcpy(path, own->choice.path, bytes);
  if (own->choice.is_plugin) return add_plugin(memory, chosen, path);
  chosen->weight_cache = path;
  return RP_OK;
}

/* ---- XNNPACK. Its default options are in xnnpack_defaults.c. ---- */

TfLiteDelegate *TfLiteXNNPackDelegateCreate(const TfLiteXNNPackDelegateOptions *options) {
  int32_t threads = 0;
  if (options) memcpy(&threads, options, sizeof threads);
  const bool is_known = options && options->runtime_flags == REDPOLL_XNNPACK_LAYOUT;
  const uint32_t float16 = is_known ? options->flags & TFLITE_XNNPACK_DELEGATE_FLAG_FORCE_FP16 : 0;
  const char *cache = is_known ? options->weight_cache_file_path : NULL;
  if (cache && strcmp(cache, TfLiteXNNPackDelegateInMemoryFilePath()) == 0) cache = NULL;
  own_delegate *made =
      make_delegate((delegate_choice){.threads = RP_CLAMP(threads, 0, RP_MAX_THREADS),
                                      .allows_float16 = float16 != 0,
                                      .path = cache});
  if (made)
    made->xnnpack = (TfLiteXNNPackDelegateOptions){
        .num_threads = threads,
        .flags = TFLITE_XNNPACK_DELEGATE_FLAG_QS8 | TFLITE_XNNPACK_DELEGATE_FLAG_QU8 | float16,
        .weight_cache_file_path = made->choice.path,
        .weight_cache_file_descriptor = -1};
  return (TfLiteDelegate *)made;
}

TfLiteDelegate *TfLiteXNNPackDelegateCreateWithThreadpool(
    const TfLiteXNNPackDelegateOptions *options, TfLiteContext *context) {
  (void)context;
  return TfLiteXNNPackDelegateCreate(options);
}

void TfLiteXNNPackDelegateDelete(TfLiteDelegate *delegate) { rp_free(delegate); }

const TfLiteXNNPackDelegateOptions *TfLiteXNNPackDelegateGetOptions(TfLiteDelegate *delegate) {
  return as_own(delegate) ? &as_own(delegate)->xnnpack : NULL;
}

int TfLiteXNNPackDelegateGetFlags(TfLiteDelegate *delegate) {
  return as_own(delegate) ? (int)as_own(delegate)->xnnpack.flags : 0;
}

void *TfLiteXNNPackDelegateGetThreadPool(TfLiteDelegate *delegate) {
  (void)delegate;
  return NULL;
}

struct TfLiteXNNPackDelegateWeightsCache *TfLiteXNNPackDelegateWeightsCacheCreate(void) {
  return rp_allocate(1);
}

struct TfLiteXNNPackDelegateWeightsCache *TfLiteXNNPackDelegateWeightsCacheCreateWithSize(
    size_t bytes) {
  (void)bytes;
  return TfLiteXNNPackDelegateWeightsCacheCreate();
}

bool TfLiteXNNPackDelegateWeightsCacheFinalizeSoft(
    struct TfLiteXNNPackDelegateWeightsCache *cache) {
  return cache != NULL;
}
bool TfLiteXNNPackDelegateWeightsCacheFinalizeHard(
    struct TfLiteXNNPackDelegateWeightsCache *cache) {
  return cache != NULL;
}
void TfLiteXNNPackDelegateWeightsCacheDelete(struct TfLiteXNNPackDelegateWeightsCache *cache) {
  rp_free(cache);
}
bool TfLiteXNNPackDelegateCanUseInMemoryWeightCacheProvider(void) { return true; }
const char *TfLiteXNNPackDelegateInMemoryFilePath(void) { return ":memory"; }

/* ---- The GPU ---- */

TfLiteGpuDelegateOptionsV2 TfLiteGpuDelegateOptionsV2Default(void) {
  return (TfLiteGpuDelegateOptionsV2){
      .is_precision_loss_allowed = -1,
      .inference_priority1 = TFLITE_GPU_INFERENCE_PRIORITY_MAX_PRECISION,
      .experimental_flags = TFLITE_GPU_EXPERIMENTAL_FLAGS_ENABLE_QUANT,
      .max_delegated_partitions = 1};
}

TfLiteDelegate *TfLiteGpuDelegateV2Create(const TfLiteGpuDelegateOptionsV2 *options) {
  const bool allows_float16 =
      options && (options->is_precision_loss_allowed == -1
                      ? options->inference_priority1 > TFLITE_GPU_INFERENCE_PRIORITY_MAX_PRECISION
                      : options->is_precision_loss_allowed > 0);
  return (TfLiteDelegate *)make_delegate(
      (delegate_choice){.backend = RP_BACKEND_GPU, .allows_float16 = allows_float16});
}

TfLiteDelegate *TfLiteGpuDelegateV2CreateAsync(const TfLiteGpuDelegateOptionsV2 *options) {
  return TfLiteGpuDelegateV2Create(options);
}

void TfLiteGpuDelegateV2Delete(TfLiteDelegate *delegate) { rp_free(delegate); }

/* ---- Shared objects ---- */

TfLiteStatus TfLiteExternalDelegateOptionsInsert(TfLiteExternalDelegateOptions *options,
                                                 const char *key, const char *value) {
  if (!options || options->count < 0 || options->count >= kExternalDelegateMaxOptions)
    return kTfLiteError;
  options->keys[options->count] = key;
  options->values[options->count++] = value;
  return kTfLiteOk;
}

TfLiteExternalDelegateOptions TfLiteExternalDelegateOptionsDefault(const char *path) {
  return (TfLiteExternalDelegateOptions){.lib_path = path,
                                         .insert = TfLiteExternalDelegateOptionsInsert};
}

static rp_status check_plugin(const char *path) {
  RP_CHECK(path, "the path of the external delegate is NULL");
  rp_library *library;
  rp_status status = rp_library_open_file(path, &library);
  if (status == RP_OK && !rp_library_function(library, "redpoll_plugin"))
    status = RP_FAIL(RP_UNSUPPORTED, "this is none");
  if (status != RP_OK)
    rp_error_prefix("%.400s: Redpoll hosts no delegate but the file of one of its plug-ins: ",
                    path);
  return status;
}

TfLiteDelegate *TfLiteExternalDelegateCreate(const TfLiteExternalDelegateOptions *options) {
  const char *path = options ? options->lib_path : NULL;
  if (rp_report(NULL, check_plugin(path)) != kTfLiteOk) return NULL;
  return (TfLiteDelegate *)make_delegate((delegate_choice){.path = path, .is_plugin = true});
}

void TfLiteExternalDelegateDelete(TfLiteDelegate *delegate) { rp_free(delegate); }

/* ---- The caller's own, which an interpreter refuses ---- */

TfLiteDelegate TfLiteDelegateCreate(void) { return (TfLiteDelegate){0}; }

TfLiteOpaqueDelegate *TfLiteOpaqueDelegateCreate(const TfLiteOpaqueDelegateBuilder *builder) {
  struct {
    TfLiteDelegate base;
    TfLiteOpaqueDelegateBuilder builder;
  } *made = builder ? rp_allocate_zeroed(1, sizeof *made) : NULL;
  if (!made) return NULL;
  made->builder = *builder;
  made->base.opaque_delegate_builder = &made->builder;
  return &made->base;
}

void TfLiteOpaqueDelegateDelete(TfLiteOpaqueDelegate *delegate) { rp_free(delegate); }

void *TfLiteOpaqueDelegateGetData(const TfLiteOpaqueDelegate *delegate) {
  if (!delegate) return NULL;
  return delegate->opaque_delegate_builder ? delegate->opaque_delegate_builder->data
                                           : delegate->data_;
}
