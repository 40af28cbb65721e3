/* The driver for OpenCL 1.2. That has no graphs, so a recording is a kernel object for each launch,
 * whose arguments are set once. */
#include "gpu/drivers/opencl_device.h"
#include "gpu/sources.h"

typedef struct session {
  rp_opencl cl;
  rp_opencl_device device;
  void *context, *queue;
  size_t largest_group;
} session;

typedef struct recording {
  size_t count;
  struct recorded_launch {
    void *kernel;
    size_t items, group;
  } launches[];
} recording;

static rp_status open_session(bool takes_any_device, void **context,
                              rp_gpu_properties *properties) {
  session *self = *context = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  RP_TRY(rp_opencl_load(&self->cl));
  RP_TRY(rp_choose_opencl_device(&self->cl, takes_any_device, &self->device, properties));
  self->largest_group = properties->largest_group;
  int32_t code;
  self->context = self->cl.CreateContext(NULL, 1, &self->device.id, NULL, NULL, &code);
  RP_TRY(rp_opencl_status(code, "clCreateContext"));
  self->queue = self->cl.CreateCommandQueue(self->context, self->device.id, 0, &code);
  return rp_opencl_status(code, "clCreateCommandQueue");
}

static void close_session(void *context) {
  session *self = context;
  if (self->queue) self->cl.ReleaseCommandQueue(self->queue);
  if (self->context) self->cl.ReleaseContext(self->context);
  rp_free(self);
}

/* ---- Kernels ---- */

static rp_status report_build_log(const session *self, void *program) {
  size_t size = 0;
  self->cl.GetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = rp_allocate_zeroed(size + 1, 1);
  RP_HAVE(log);
  self->cl.GetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  rp_error_set("the OpenCL driver cannot compile a kernel: %.1000s", log);
  rp_free(log);
  return RP_SYSTEM_ERROR;
}

static rp_status build(const session *self, rp_gpu_kernel *kernel) {
  const rp_opencl *cl = &self->cl;
  void *id = self->device.id;
  if (cl->BuildProgram(kernel->module, 1, &id, self->device.build_options, NULL, NULL) != 0)
    return report_build_log(self, kernel->module);
  int32_t code;
  kernel->function = cl->CreateKernel(kernel->module, "run", &code);
  RP_TRY(rp_opencl_status(code, "clCreateKernel"));
  RP_TRY(RP_CL(cl, GetKernelWorkGroupInfo, kernel->function, id, CL_KERNEL_WORK_GROUP_SIZE,
               sizeof(size_t), &kernel->largest_group, NULL));
  kernel->largest_group = RP_MIN(kernel->largest_group, self->largest_group);
  return RP_CL(cl, GetKernelWorkGroupInfo, kernel->function, id,
               CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t),
               &kernel->group_multiple, NULL);
}

static rp_status compile(void *context, const char *source, rp_gpu_kernel *kernel) {
  const session *self = context;
  int32_t code;
  kernel->module = self->cl.CreateProgramWithSource(self->context, 1, &source, NULL, &code);
  RP_TRY(rp_opencl_status(code, "clCreateProgramWithSource"));
  return build(self, kernel);
}

static rp_status load(void *context, rp_string binary, rp_gpu_kernel *kernel) {
  const session *self = context;
  int32_t code;
  kernel->module = self->cl.CreateProgramWithBinary(self->context, 1, &self->device.id,
                                                    &binary.size, &binary.data, NULL, &code);
  RP_TRY(rp_opencl_status(code, "clCreateProgramWithBinary"));
  return build(self, kernel);
}

static rp_string binary(void *context, const rp_gpu_kernel *kernel, rp_arena *memory) {
  const rp_opencl *cl = &((session *)context)->cl;
  size_t size = 0;
  cl->GetProgramInfo(kernel->module, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  char *bytes = size ? rp_arena_take(memory, size, 1) : NULL;
  const bool is_there = bytes && cl->GetProgramInfo(kernel->module, CL_PROGRAM_BINARIES,
                                                    sizeof bytes, &bytes, NULL) == 0;
  return (rp_string){bytes, is_there ? size : 0};
}

static void release_kernel(void *context, rp_gpu_kernel *kernel) {
  const session *self = context;
  if (kernel->function) self->cl.ReleaseKernel(kernel->function);
  if (kernel->module) self->cl.ReleaseProgram(kernel->module);
  *kernel = (rp_gpu_kernel){0};
}

/* ---- Memory ---- */

static rp_status allocate(void *context, rp_gpu_memory *memory) {
  static const uint32_t zero = 0;
  const session *self = context;
  int32_t code;
  memory->handle =
      self->cl.CreateBuffer(self->context, CL_MEM_READ_WRITE, memory->bytes, NULL, &code);
  RP_TRY(rp_opencl_status(code, "clCreateBuffer"));
  return RP_CL(&self->cl, EnqueueFillBuffer, self->queue, memory->handle, &zero, sizeof zero, 0,
               memory->bytes, 0, NULL, NULL);
}

static void free_memory(void *context, void *handle) {
  ((session *)context)->cl.ReleaseMemObject(handle);
}

static rp_status upload(void *context, rp_gpu_place to, const void *data, size_t bytes) {
  const session *self = context;
  RP_TRY(RP_CL(&self->cl, EnqueueWriteBuffer, self->queue, to.memory->handle, false, to.offset,
               bytes, data, 0, NULL, NULL));
  return RP_CL(&self->cl, Flush, self->queue);
}

static rp_status download(void *context, void *data, rp_gpu_place from, size_t bytes) {
  const session *self = context;
  return RP_CL(&self->cl, EnqueueReadBuffer, self->queue, from.memory->handle, false, from.offset,
               bytes, data, 0, NULL, NULL);
}

static rp_status copy(void *context, rp_gpu_place to, rp_gpu_place from, size_t bytes) {
  const session *self = context;
  return RP_CL(&self->cl, EnqueueCopyBuffer, self->queue, from.memory->handle, to.memory->handle,
               from.offset, to.offset, bytes, 0, NULL, NULL);
}

/* ---- Launches ---- */

static rp_status set_arguments(const rp_opencl *cl, void *kernel, const rp_gpu_launch *launch) {
  const uint32_t count = (uint32_t)launch->tensor_count;
  for (uint32_t i = 0; i < count; i++)
    RP_TRY(RP_CL(cl, SetKernelArg, kernel, i, sizeof(void *), &launch->memories[i]->handle));
  RP_TRY(RP_CL(cl, SetKernelArg, kernel, count, sizeof launch->common, &launch->common));
  return RP_CL(cl, SetKernelArg, kernel, count + 1, launch->own_bytes, &launch->own);
}

static rp_status record(void *context, const rp_gpu_launch *launches, size_t count, void **made) {
  const rp_opencl *cl = &((session *)context)->cl;
  recording *list = *made = rp_allocate_zeroed(1, sizeof *list + count * sizeof *list->launches);
  RP_HAVE(list);
  for (const rp_gpu_launch *launch = launches; launch < launches + count; launch++) {
    int32_t code;
    void *kernel = cl->CreateKernel(launch->kernel->module, "run", &code);
    RP_TRY(rp_opencl_status(code, "clCreateKernel"));
    list->launches[list->count++] = (struct recorded_launch){
        kernel, rp_round_up((size_t)launch->common.items, launch->group), launch->group};
    RP_TRY(set_arguments(cl, kernel, launch));
  }
  return RP_OK;
}

static void forget(void *context, void *made) {
  recording *list = made;
  for (size_t i = 0; i < list->count; i++)
    ((session *)context)->cl.ReleaseKernel(list->launches[i].kernel);
  rp_free(list);
}

/* A driver may hold work back until the queue is flushed. Flushing now and then lets the device run
 * while the host adds the rest. */
static rp_status replay(void *context, void *made) {
  enum { LAUNCHES_PER_FLUSH = 16 };
  const session *self = context;
  const recording *list = made;
  for (size_t i = 0; i < list->count; i++) {
    const struct recorded_launch *launch = &list->launches[i];
    RP_TRY(RP_CL(&self->cl, EnqueueNDRangeKernel, self->queue, launch->kernel, 1, NULL,
                 &launch->items, &launch->group, 0, NULL, NULL));
    if ((i + 1) % LAUNCHES_PER_FLUSH == 0 || i + 1 == list->count)
      RP_TRY(RP_CL(&self->cl, Flush, self->queue));
  }
  return RP_OK;
}

static rp_status wait_for_queue(void *context) {
  const session *self = context;
  return RP_CL(&self->cl, Finish, self->queue);
}

const rp_gpu_driver rp_opencl_driver = {.name = "OpenCL",
                                        .prelude = rp_source_prelude_opencl,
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
                                        .wait = wait_for_queue,
                                        .record = record,
                                        .forget = forget};
