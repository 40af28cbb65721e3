#include "gpu/drivers/nvrtc.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/system.h"

/* Each function gives 0 or an error code. */
#define FUNCTION(nvrtc, name, ...) \
  ((int (*)(__VA_ARGS__))rp_library_function((nvrtc)->library, name))

static rp_status choose_architecture(rp_nvrtc *nvrtc, int own) {
  enum { MOST = 128 };
  int (*count_all)(int *) = FUNCTION(nvrtc, "nvrtcGetNumSupportedArchs", int *);
  int count = 0, all[MOST];
  nvrtc->architecture = count_all ? 0 : own;
  nvrtc->makes_cubins = false;
  if (!count_all) return RP_OK;
  RP_SUPPORT(count_all(&count) == 0 && count <= MOST &&
                 FUNCTION(nvrtc, "nvrtcGetSupportedArchs", int *)(all) == 0,
             "NVRTC does not list its architectures");
  for (int i = 0; i < count; i++) {
    if (all[i] <= own) nvrtc->architecture = RP_MAX(nvrtc->architecture, all[i]);
  }
  RP_SUPPORT(nvrtc->architecture, "NVRTC %d.%d is too new for sm_%d", nvrtc->version[0],
             nvrtc->version[1], own);
  nvrtc->makes_cubins = nvrtc->architecture == own;
  return RP_OK;
}

static rp_status check_library(rp_nvrtc *nvrtc, int driver_version, int architecture) {
  int (*find_version)(int *, int *) = FUNCTION(nvrtc, "nvrtcVersion", int *, int *);
  RP_SUPPORT(find_version && find_version(&nvrtc->version[0], &nvrtc->version[1]) == 0,
             "the library that should be NVRTC is not");
  RP_SUPPORT(nvrtc->version[0] <= driver_version / 1000,
             "NVRTC %d is too new for a driver of CUDA %d", nvrtc->version[0],
             driver_version / 1000);
  return choose_architecture(nvrtc, architecture);
}

rp_status rp_nvrtc_load(int driver_version, int architecture, rp_nvrtc *nvrtc) {
  static const char *const names[] = {RP_NVRTC_LIBRARIES};
  const char *chosen = rp_setting("REDPOLL_NVRTC_LIBRARY");
  if (chosen) {
    RP_TRY(rp_library_open(chosen, &nvrtc->library));
    return check_library(nvrtc, driver_version, architecture);
  }
  rp_library *unsuitable = NULL;
  for (size_t i = 0; i < RP_LENGTH(names); i++) {
    if (rp_library_open(names[i], &nvrtc->library) != RP_OK) continue;
    if (check_library(nvrtc, driver_version, architecture) == RP_OK) return RP_OK;
    unsuitable = nvrtc->library;
  }
  RP_SUPPORT(unsuitable,
             "there is a device, but no NVRTC such as %s; install it, or name it in "
             "REDPOLL_NVRTC_LIBRARY",
             names[1]);
  nvrtc->library = unsuitable;
  return check_library(nvrtc, driver_version, architecture);
}

/* `what` completes the names of the two functions that give a result's size and its bytes. */
static rp_status fetch(const rp_nvrtc *nvrtc, void *program, const char *what, rp_string *result) {
  char name[32];
  snprintf(name, sizeof name, "nvrtcGet%sSize", what);
  if (FUNCTION(nvrtc, name, void *, size_t *)(program, &result->size) == 0) {
    char *bytes = rp_allocate_zeroed(result->size + 1, 1);
    RP_HAVE(result->data = bytes);
    snprintf(name, sizeof name, "nvrtcGet%s", what);
    if (FUNCTION(nvrtc, name, void *, char *)(program, bytes) == 0) return RP_OK;
  }
  return RP_FAIL(RP_SYSTEM_ERROR, "%s failed", name);
}

static rp_status compile(const rp_nvrtc *nvrtc, void *program, rp_string *image) {
  char target[48];
  snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
           nvrtc->makes_cubins ? "sm" : "compute", nvrtc->architecture);
  /* Products and sums are fused only where the source says so, as on the CPU. */
  const char *const options[] = {target, "--fmad=false", "--std=c++14", "-w"};
  const int code = FUNCTION(nvrtc, "nvrtcCompileProgram", void *, int, const char *const *)(
      program, (int)RP_LENGTH(options), options);
  if (code == 0) return fetch(nvrtc, program, nvrtc->makes_cubins ? "CUBIN" : "PTX", image);
  RP_TRY(fetch(nvrtc, program, "ProgramLog", image));
  return RP_FAIL(RP_SYSTEM_ERROR, "NVRTC cannot compile a kernel (error %d): %.1000s", code,
                 image->data);
}

rp_status rp_nvrtc_compile(const rp_nvrtc *nvrtc, const char *source, rp_string *image) {
  void *program;
  const int code = FUNCTION(nvrtc, "nvrtcCreateProgram", void **, const char *, const char *, int,
                            const char *const *,
                            const char *const *)(&program, source, "kernel.cu", 0, NULL, NULL);
  if (code != 0) return RP_FAIL(RP_SYSTEM_ERROR, "nvrtcCreateProgram failed with error %d", code);
  const rp_status status = compile(nvrtc, program, image);
  FUNCTION(nvrtc, "nvrtcDestroyProgram", void **)(&program);
  return status;
}
