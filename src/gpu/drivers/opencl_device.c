#include "gpu/drivers/opencl_device.h"

#include "base/farmhash.h"
#include "base/system.h"

enum { MAX_CHOICES = 16, MAX_DIMENSIONS = 8 };

#define INFO(what, value) RP_CL(cl, GetDeviceInfo, id, what, sizeof(value), &(value), NULL)

static bool has_extension(const rp_opencl *cl, void *id, const char *name) {
  size_t bytes = 0;
  cl->GetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes);
  char *list = rp_allocate_zeroed(bytes + 1, 1);
  const bool is_listed = list &&
                         cl->GetDeviceInfo(id, CL_DEVICE_EXTENSIONS, bytes, list, NULL) == 0 &&
                         strstr(list, name);
  rp_free(list);
  return is_listed;
}

/* The full profile promises all of this, and the embedded one none. */
static rp_status check_profile(const rp_opencl *cl, void *id) {
  char profile[64] = "";
  uint32_t has_compiler;
  uint64_t floats;
  size_t argument_bytes;
  RP_TRY(INFO(CL_DEVICE_PROFILE, profile));
  RP_TRY(INFO(CL_DEVICE_COMPILER_AVAILABLE, has_compiler));
  RP_TRY(INFO(CL_DEVICE_SINGLE_FP_CONFIG, floats));
  RP_TRY(INFO(CL_DEVICE_MAX_PARAMETER_SIZE, argument_bytes));
  RP_SUPPORT(has_compiler, "has no compiler");
  RP_SUPPORT(strcmp(profile, "FULL_PROFILE") == 0 || has_extension(cl, id, "cles_khr_int64"),
             "has the embedded profile without 64-bit integers");
  RP_SUPPORT(floats & CL_FP_INF_NAN, "has neither infinities nor NaN");
  RP_SUPPORT(floats & CL_FP_ROUND_TO_NEAREST, "does not round to nearest");
  RP_SUPPORT(argument_bytes >= RP_GPU_ARGUMENT_BYTES, "takes only %zu bytes of arguments",
             argument_bytes);
  return RP_OK;
}

/* After a failure, the message names the last device that was unsuitable, if there was one. */
static void *find_device(const rp_opencl *cl, uint64_t types, rp_gpu_properties *to) {
  void *platforms[MAX_CHOICES], *ids[MAX_CHOICES];
  uint32_t platform_count = 0, count;
  if (cl->GetPlatformIDs(MAX_CHOICES, platforms, &platform_count) != 0) return NULL;
  for (uint32_t p = 0; p < RP_MIN(platform_count, MAX_CHOICES); p++) {
    if (cl->GetDeviceIDs(platforms[p], types, MAX_CHOICES, ids, &count) != 0) continue;
    for (uint32_t i = 0; i < RP_MIN(count, MAX_CHOICES); i++) {
      void *id = ids[i];
      const char *wanted = rp_setting("REDPOLL_OPENCL_DEVICE");
      if (INFO(CL_DEVICE_NAME, to->name) != RP_OK || (wanted && !strstr(to->name, wanted)))
        continue;
      if (check_profile(cl, id) == RP_OK) return id;
      rp_error_prefix("%s ", to->name);
    }
  }
  return NULL;
}

static rp_status read_properties(const rp_opencl *cl, rp_opencl_device *device,
                                 rp_gpu_properties *to) {
  void *id = device->id;
  uint64_t type, floats, local_bytes;
  uint32_t units, local_type;
  size_t lengths[MAX_DIMENSIONS];
  char versions[2][512] = {{0}};
  RP_TRY(INFO(CL_DEVICE_TYPE, type));
  RP_TRY(INFO(CL_DEVICE_SINGLE_FP_CONFIG, floats));
  RP_TRY(INFO(CL_DEVICE_MAX_MEM_ALLOC_SIZE, to->largest_buffer));
  RP_TRY(INFO(CL_DEVICE_MAX_COMPUTE_UNITS, units));
  RP_TRY(INFO(CL_DEVICE_LOCAL_MEM_TYPE, local_type));
  RP_TRY(INFO(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes));
  RP_TRY(INFO(CL_DEVICE_MAX_WORK_GROUP_SIZE, to->largest_group));
  RP_TRY(INFO(CL_DEVICE_MAX_WORK_ITEM_SIZES, lengths));
  RP_TRY(INFO(CL_DEVICE_VERSION, versions[0]));
  RP_TRY(INFO(CL_DRIVER_VERSION, versions[1]));
  /* Some drivers offer larger work-groups only to kernels that need few registers. */
  enum { SAFE_GROUP = 256, MOST_LOCAL_BYTES = 64 * 1024 };
  to->kind = RP_DEVICE_OPENCL;
  to->is_gpu = type & CL_DEVICE_TYPE_GPU;
  to->has_fast_local_memory = local_type == CL_LOCAL;
  to->has_half_arithmetic = has_extension(cl, id, "cl_khr_fp16");
  to->compute_units = RP_MAX(units, 1);
  to->local_bytes = (size_t)RP_MIN(local_bytes, MOST_LOCAL_BYTES);
  to->largest_group = RP_MIN(RP_MIN(to->largest_group, lengths[0]), SAFE_GROUP);
  /* Without -w, some drivers print their warnings. Subnormals are not flushed, because one program
   * may both multiply and compare. A compiler may define extensions that its device lacks. */
  snprintf(
      device->build_options, sizeof device->build_options,
      "-w -cl-std=CL1.2%s -DHAS_ARM_DOT=%d -DHAS_KHR_DOT=%d",
      floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
      has_extension(cl, id, "cl_arm_integer_dot_product_int8"),
      has_extension(cl, id, "cl_khr_integer_dot_product"));
  const char *const identity[] = {to->name, versions[0], versions[1], device->build_options};
  for (size_t i = 0; i < RP_LENGTH(identity); i++)
    to->fingerprint = rp_extend_fingerprint(to->fingerprint, identity[i], strlen(identity[i]));
  return RP_OK;
}

rp_status rp_choose_opencl_device(const rp_opencl *cl, bool takes_any_device,
                                  rp_opencl_device *device, rp_gpu_properties *properties) {
  const bool is_named = rp_setting("REDPOLL_OPENCL_DEVICE");
  rp_error_set("no installed driver offers a %s",
               is_named           ? "device whose name contains REDPOLL_OPENCL_DEVICE"
               : takes_any_device ? "device"
                                  : "GPU");
  device->id = find_device(cl, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR, properties);
  if (!device->id && (takes_any_device || is_named))
    device->id = find_device(cl, CL_DEVICE_TYPE_ALL, properties);
  if (!device->id) return RP_UNSUPPORTED;
  RP_TRY(read_properties(cl, device, properties));
  const char *kernels = rp_setting("REDPOLL_OPENCL_KERNELS");
  properties->wants_plain_kernels = kernels && strcmp(kernels, "plain") == 0;
  if (kernels && strcmp(kernels, "gpu") == 0)
    properties->is_gpu = properties->has_fast_local_memory = true;
  return RP_OK;
}
