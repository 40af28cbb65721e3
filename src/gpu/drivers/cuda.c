/* The driver for CUDA. It shares the device's primary context with other libraries, so that their
 * addresses are valid here, and makes it current only for the length of a call. Its stream waits
 * for the legacy default stream, on which DLPack hands tensors over. A recording is a CUDA graph.
 */
#include "base/farmhash.h"
#include "gpu/drivers/cuda_api.h"
#include "gpu/drivers/driver.h"
#include "gpu/drivers/nvrtc.h"
#include "gpu/sources.h"

enum { WARP = 32 };

typedef struct session {
  rp_cuda cu;
  rp_nvrtc nvrtc;
  int device;
  void *context, *stream;
} session;

/* A module does not give its image back, so that is kept until `binary` has been called. */
typedef struct module {
  void *handle;
  rp_string image;
} module;

static rp_status leave(const session *self, rp_status status) {
  void *popped;
  self->cu.CtxPopCurrent_v2(&popped);
  return status;
}

/* Evaluates `work` with the context current. */
#define IN_CONTEXT(self, work)                                                         \
  (RP_CU(&(self)->cu, CtxPushCurrent_v2, (self)->context) == RP_OK ? leave(self, work) \
                                                                   : RP_SYSTEM_ERROR)
#define CALL(self, name, ...) IN_CONTEXT(self, RP_CU(&(self)->cu, name, __VA_ARGS__))

/* For what cannot be helped if it fails, and must not replace an earlier message. */
static void release(const session *self, int (*function)(void *), void *object) {
  if (!object || self->cu.CtxPushCurrent_v2(self->context) != 0) return;
  function(object);
  leave(self, RP_OK);
}

static rp_status read_properties(session *self, rp_gpu_properties *to) {
  static const int attributes[] = {
      CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
      CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
      CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK};
  enum { MAJOR, MINOR, UNITS, THREADS, SHARED_BYTES, DRIVER, COUNT };
  const rp_cuda *cu = &self->cu;
  int facts[COUNT];
  size_t bytes;
  for (size_t i = 0; i < RP_LENGTH(attributes); i++)
    RP_TRY(RP_CU(cu, DeviceGetAttribute, &facts[i], attributes[i], self->device));
  RP_TRY(RP_CU(cu, DriverGetVersion, &facts[DRIVER]));
  RP_TRY(RP_CU(cu, DeviceGetName, to->name, sizeof to->name, self->device));
  RP_TRY(RP_CU(cu, DeviceTotalMem_v2, &bytes, self->device));
  RP_TRY(rp_nvrtc_load(facts[DRIVER], facts[MAJOR] * 10 + facts[MINOR], &self->nvrtc));
  const int architecture = self->nvrtc.architecture;
  to->kind = RP_DEVICE_CUDA;
  to->is_gpu = to->has_fast_local_memory = true;
  /* sm_61 has the instructions for half, but runs them at a 64th of the speed. */
  to->has_half_arithmetic = architecture >= 53 && architecture != 61;
  to->has_tensor_cores = architecture >= 80;
  to->compute_units = (size_t)facts[UNITS];
  /* On sm_53 a larger block would leave each thread 32 registers. */
  to->largest_group = RP_MIN((size_t)facts[THREADS], 512);
  to->local_bytes = (size_t)facts[SHARED_BYTES];
  to->largest_buffer = bytes;
  to->fingerprint = rp_extend_fingerprint(0, to->name, strlen(to->name));
  to->fingerprint = rp_extend_fingerprint(to->fingerprint, facts, sizeof facts);
  to->fingerprint =
      rp_extend_fingerprint(to->fingerprint, self->nvrtc.version, sizeof self->nvrtc.version);
  return RP_OK;
}

static rp_status open_session(bool takes_any_device, void **context,
                              rp_gpu_properties *properties) {
  (void)takes_any_device;
  session *self = *context = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  RP_TRY(rp_cuda_load(&self->cu));
  RP_TRY(RP_CU(&self->cu, Init, 0));
  RP_TRY(RP_CU(&self->cu, DeviceGet, &self->device, 0));
  RP_TRY(read_properties(self, properties));
  RP_TRY(RP_CU(&self->cu, DevicePrimaryCtxRetain, &self->context, self->device));
  return CALL(self, StreamCreate, &self->stream, CU_STREAM_DEFAULT);
}

static void close_session(void *context) {
  session *self = context;
  release(self, self->cu.StreamDestroy_v2, self->stream);
  if (self->context) self->cu.DevicePrimaryCtxRelease(self->device);
  rp_free(self);
}

/* ---- Kernels ---- */

static rp_status load_image(const rp_cuda *cu, const void *image, rp_gpu_kernel *kernel) {
  module *loaded = kernel->module;
  int threads;
  RP_TRY(RP_CU(cu, ModuleLoadData, &loaded->handle, image));
  RP_TRY(RP_CU(cu, ModuleGetFunction, &kernel->function, loaded->handle, "run"));
  RP_TRY(RP_CU(cu, FuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
               kernel->function));
  kernel->largest_group = (size_t)threads;
  kernel->group_multiple = WARP;
  return RP_OK;
}

static rp_status compile(void *context, const char *source, rp_gpu_kernel *kernel) {
  const session *self = context;
  module *made = kernel->module = rp_allocate_zeroed(1, sizeof *made);
  RP_HAVE(made);
  RP_TRY(rp_nvrtc_compile(&self->nvrtc, source, &made->image));
  return IN_CONTEXT(self, load_image(&self->cu, made->image.data, kernel));
}

static rp_status load(void *context, rp_string binary, rp_gpu_kernel *kernel) {
  const session *self = context;
  RP_HAVE(kernel->module = rp_allocate_zeroed(1, sizeof(module)));
  return IN_CONTEXT(self, load_image(&self->cu, binary.data, kernel));
}

static rp_string binary(void *context, const rp_gpu_kernel *kernel, rp_arena *memory) {
  (void)context;
  module *made = kernel->module;
  const rp_string image = made->image;
  char *copy = rp_arena_take(memory, image.size, 1);
  if (copy) memcpy(copy, image.data, image.size);
  rp_free((void *)image.data);
  made->image = (rp_string){0};
  return (rp_string){copy, copy ? image.size : 0};
}

static void release_kernel(void *context, rp_gpu_kernel *kernel) {
  const session *self = context;
  module *made = kernel->module;
  if (!made) return;
  release(self, self->cu.ModuleUnload, made->handle);
  rp_free((void *)made->image.data);
  rp_free(made);
  *kernel = (rp_gpu_kernel){0};
}

/* ---- Memory ---- */

static void *address_of(rp_gpu_place place) { return (char *)place.memory->handle + place.offset; }

static rp_status allocate(void *context, rp_gpu_memory *memory) {
  const session *self = context;
  RP_TRY(CALL(self, MemAlloc_v2, &memory->handle, memory->bytes));
  return CALL(self, MemsetD8Async, memory->handle, 0, memory->bytes, self->stream);
}

static void free_memory(void *context, void *handle) {
  const session *self = context;
  release(self, self->cu.MemFree_v2, handle);
}

static rp_status upload(void *context, rp_gpu_place to, const void *data, size_t bytes) {
  const session *self = context;
  return CALL(self, MemcpyHtoDAsync_v2, address_of(to), data, bytes, self->stream);
}

static rp_status download(void *context, void *data, rp_gpu_place from, size_t bytes) {
  const session *self = context;
  return CALL(self, MemcpyDtoHAsync_v2, data, address_of(from), bytes, self->stream);
}

static rp_status copy(void *context, rp_gpu_place to, rp_gpu_place from, size_t bytes) {
  const session *self = context;
  return CALL(self, MemcpyDtoDAsync_v2, address_of(to), address_of(from), bytes, self->stream);
}

/* ---- Launches ---- */

/* Tensors share memory by their lifetimes, so each node waits for the one before. */
static rp_status instantiate(const rp_cuda *cu, void *graph, const rp_gpu_launch *launches,
                             size_t count, void **recording) {
  void *last = NULL;
  for (const rp_gpu_launch *launch = launches; launch < launches + count; launch++) {
    const void *parameters[RP_GPU_MAX_TENSORS + 2];
    for (int i = 0; i < launch->tensor_count; i++) parameters[i] = &launch->memories[i]->handle;
    parameters[launch->tensor_count] = &launch->common;
    parameters[launch->tensor_count + 1] = &launch->own;
    const rp_cuda_kernel_node node = {
        launch->kernel->function,
        {(unsigned)rp_divide_up((size_t)launch->common.items, launch->group), 1, 1},
        {(unsigned)launch->group, 1, 1},
        .parameters = parameters};
    void *before = last;
    RP_TRY(RP_CU(cu, GraphAddKernelNode, &last, graph, before ? &before : NULL, before != NULL,
                 &node));
  }
  return RP_CU(cu, GraphInstantiate, recording, graph, NULL, NULL, 0);
}

static rp_status record(void *context, const rp_gpu_launch *launches, size_t count,
                        void **recording) {
  const session *self = context;
  void *graph;
  RP_TRY(CALL(self, GraphCreate, &graph, 0));
  const rp_status status =
      IN_CONTEXT(self, instantiate(&self->cu, graph, launches, count, recording));
  release(self, self->cu.GraphDestroy, graph);
  return status;
}

static void forget(void *context, void *recording) {
  const session *self = context;
  release(self, self->cu.GraphExecDestroy, recording);
}

static rp_status replay(void *context, void *recording) {
  const session *self = context;
  return CALL(self, GraphLaunch, recording, self->stream);
}

static rp_status wait_for_stream(void *context) {
  const session *self = context;
  return CALL(self, StreamSynchronize, self->stream);
}

const rp_gpu_driver rp_cuda_driver = {.name = "CUDA",
                                      .prelude = rp_source_prelude_cuda,
                                      .open = open_session,
                                      .close = close_session,
                                      .compile = compile,
                                      .load = load,
                                      .binary = binary,
                                      .release_kernel = release_kernel,
                                      .allocate = allocate,
                                      .free = free_memory,
                                      .upload = upload,
                                      .download = download,
                                      .copy = copy,
                                      .replay = replay,
                                      .wait = wait_for_stream,
                                      .record = record,
                                      .forget = forget};
