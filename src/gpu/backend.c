/* Chooses a device, and serves the runtime's calls. */
#include "gpu/backend.h"

#include "base/system.h"
#include "gpu/division.h"
#include "gpu/self_test.h"

#ifndef RP_HAS_GPU
#define RP_HAS_GPU 1
#endif

typedef struct gpu_backend {
  rp_backend calls;
  rp_division_rules rules;
  rp_division *divisions;
  rp_arena memory;
} gpu_backend;

const char *rp_backend_name(rp_backend_choice choice) {
  static const char *const names[] = {[RP_BACKEND_CPU] = "cpu",
                                      [RP_BACKEND_OPENCL] = "opencl",
                                      [RP_BACKEND_OPENCL_ONLY] = "opencl-only",
                                      [RP_BACKEND_GPU] = "gpu",
                                      [RP_BACKEND_GPU_ONLY] = "gpu-only",
                                      [RP_BACKEND_CUDA] = "cuda",
                                      [RP_BACKEND_CUDA_ONLY] = "cuda-only"};
  return (unsigned)choice < RP_LENGTH(names) ? names[choice] : NULL;
}

rp_device *rp_device_of(const rp_backend *backend) {
  return backend ? ((const gpu_backend *)backend)->rules.device : NULL;
}

static rp_status check_bound_value(const rp_graph *graph, const rp_value *value) {
  const rp_tensor *view = &value->view;
  const rp_device_buffer *buffer = value->device_buffer;
  if (!buffer) return RP_OK;
  RP_SUPPORT(value->state != RP_VALUE_DYNAMIC,
             "tensor %.80s is bound, but its size depends on data", view->name);
  RP_CHECK(view->bytes <= buffer->bytes, "tensor %.80s needs %zu bytes, but is bound to %zu",
           view->name, view->bytes, buffer->bytes);
  for (int i = 0; value->is_output && i < graph->output_count; i++) {
    RP_CHECK(graph->outputs[i] == value || graph->outputs[i]->device_buffer != buffer,
             "outputs %.80s and %.80s are bound to one buffer", view->name,
             graph->outputs[i]->view.name);
  }
  return RP_OK;
}

static rp_status claim(rp_backend *backend, rp_graph *graph) {
  gpu_backend *self = (gpu_backend *)backend;
  for (int i = 0; i < graph->value_count; i++) RP_TRY(check_bound_value(graph, &graph->values[i]));
  rp_division *division = rp_arena_take(graph->memory, 1, sizeof *division);
  RP_HAVE(division);
  *division = (rp_division){self->divisions, &self->rules, .graph = graph};
  self->divisions = division;
  return rp_divide(division);
}

static rp_division **find_division(rp_backend *backend, const rp_graph *graph) {
  rp_division **link = &((gpu_backend *)backend)->divisions;
  while (*link && (*link)->graph != graph) link = &(*link)->next;
  return link;
}

static void discard(rp_backend *backend, const rp_graph *graph) {
  rp_division **link = find_division(backend, graph);
  if (!*link) return;
  rp_division_release(*link);
  *link = (*link)->next;
}

static const rp_bound_value *find_bindings(rp_backend *backend, const rp_graph *graph) {
  const rp_division *division = *find_division(backend, graph);
  return division ? division->bound : NULL;
}

static rp_status start_call(rp_backend *backend, const rp_graph *graph) {
  const rp_bound_value *bound = find_bindings(backend, graph);
  for (int i = 0; bound && i < graph->input_count; i++) {
    const rp_value *input = graph->inputs[i];
    rp_device_buffer *buffer = input->device_buffer;
    if (!buffer || !input->view.bytes || !bound[input - graph->values].is_read_on_cpu) continue;
    RP_TRY(rp_device_finish(buffer->device, RP_DRIVE(buffer->device, download, input->view.data,
                                                     rp_start_of(buffer), input->view.bytes)));
  }
  return RP_OK;
}

static rp_status end_call(rp_backend *backend, const rp_graph *graph) {
  const rp_bound_value *all = find_bindings(backend, graph);
  for (int i = 0; all && i < graph->output_count; i++) {
    const rp_value *output = graph->outputs[i];
    const rp_bound_value *bound = &all[output - graph->values];
    const size_t bytes = output->view.bytes;
    if (!output->device_buffer || !bytes || output->is_input || bound->is_written_at_once) continue;
    rp_device *device = output->device_buffer->device;
    const rp_gpu_place to = rp_start_of(output->device_buffer);
    RP_TRY(rp_device_finish(device, bound->source.memory
                                        ? RP_DRIVE(device, copy, to, bound->source, bytes)
                                        : RP_DRIVE(device, upload, to, output->view.data, bytes)));
  }
  return RP_OK;
}

static void destroy(rp_backend *backend) {
  gpu_backend *self = (gpu_backend *)backend;
  rp_device_close(self->rules.device);
  rp_arena_release(&self->memory);
  rp_free(self);
}

static rp_status open_driver(gpu_backend *self, const rp_gpu_driver *driver,
                             bool takes_any_device) {
  const rp_status status = rp_device_open(driver, takes_any_device, &self->rules.device);
  if (status != RP_OK) rp_error_prefix("%s is not available: ", driver->name);
  return status;
}

/* A device that nobody has asked for by name is taken once it has computed right answers. */
static rp_status open_checked(gpu_backend *self, const rp_gpu_driver *driver) {
  RP_TRY(open_driver(self, driver, false));
  const rp_status status = rp_test_device(self->rules.device, self->rules.allows_float16);
  if (status == RP_OK) return RP_OK;
  rp_error_prefix("%s has failed its check on %s: ", driver->name,
                  self->rules.device->properties.name);
  rp_report_device_failure(&self->rules, "another device or the CPU is used");
  rp_device_close(self->rules.device);
  self->rules.device = NULL;
  return status;
}

static rp_status open_best_device(gpu_backend *self) {
  if (rp_setting("REDPOLL_OPENCL_DEVICE")) return open_driver(self, &rp_opencl_driver, false);
  if (open_checked(self, &rp_cuda_driver) == RP_OK) return RP_OK;
  const char *first = rp_keep_message(&self->memory);
  RP_HAVE(first);
  const rp_status status = open_checked(self, &rp_opencl_driver);
  if (status != RP_OK) rp_error_prefix("%s; ", first);
  return status;
}

rp_status rp_open_gpu_backend(rp_backend_choice choice, bool allows_float16, rp_backend **backend) {
  const bool is_strict = choice == RP_BACKEND_OPENCL_ONLY || choice == RP_BACKEND_GPU_ONLY ||
                         choice == RP_BACKEND_CUDA_ONLY;
  RP_SUPPORT(RP_HAS_GPU || !is_strict, "this build of Redpoll has no code for devices");
  if (!RP_HAS_GPU) return RP_OK;
  const char *kernels = rp_setting("REDPOLL_OPENCL_KERNELS");
  RP_CHECK(!kernels || strcmp(kernels, "plain") == 0 || strcmp(kernels, "gpu") == 0,
           "REDPOLL_OPENCL_KERNELS is \"%.40s\", but can only be plain or gpu", kernels);
  gpu_backend *self = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  self->calls = (rp_backend){claim, discard, start_call, end_call, destroy, NULL};
  self->rules = (rp_division_rules){.strict_name = is_strict ? rp_backend_name(choice) : NULL,
                                    .is_preview = choice == RP_BACKEND_OPENCL_PREVIEW,
                                    .allows_float16 = allows_float16};
  *backend = &self->calls;
  if (self->rules.is_preview) return RP_OK;
  const rp_status status = choice >= RP_BACKEND_CUDA  ? open_driver(self, &rp_cuda_driver, true)
                           : choice >= RP_BACKEND_GPU ? open_best_device(self)
                                                      : open_driver(self, &rp_opencl_driver, true);
  if (status == RP_OK) {
    self->calls.device_name = self->rules.device->properties.name;
    return RP_OK;
  }
  if (is_strict) return RP_UNSUPPORTED;
  RP_HAVE(self->rules.absence = rp_keep_message(&self->memory));
  return RP_OK;
}
