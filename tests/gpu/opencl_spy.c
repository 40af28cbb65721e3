/* Stands before the OpenCL loader, counts some calls, and puts SPY_PREFIX before each source. With
 * SPY_EMBEDDED it says that the device has the embedded profile, and those extensions. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl*): for RTLD_NEXT */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

int compilations, uploads, uploaded_bytes, downloads, launches, unflushed_launches, most_unflushed;

int32_t clGetDeviceInfo(void *device, uint32_t what, size_t room, void *value, size_t *size) {
  enum { CL_DEVICE_PROFILE = 0x102E, CL_DEVICE_EXTENSIONS = 0x1030 };
  const char *extensions = getenv("SPY_EMBEDDED");
  if (!extensions || (what != CL_DEVICE_PROFILE && what != CL_DEVICE_EXTENSIONS))
    return NEXT(clGetDeviceInfo)(device, what, room, value, size);
  const char *text = what == CL_DEVICE_PROFILE ? "EMBEDDED_PROFILE" : extensions;
  if (size) *size = strlen(text) + 1;
  if (value) snprintf(value, room, "%s", text);
  return 0;
}

int32_t clFlush(void *queue) {
  unflushed_launches = 0;
  return NEXT(clFlush)(queue);
}

void *clCreateProgramWithSource(void *context, uint32_t count, const char *const *pieces,
                                const size_t *lengths, int32_t *code) {
  const char *prefix = getenv("SPY_PREFIX"), *all[16] = {prefix ? prefix : "\n"};
  for (uint32_t i = 0; i < count; i++) all[i + 1] = pieces[i];
  compilations++;
  return NEXT(clCreateProgramWithSource)(context, count + 1, all, lengths, code);
}

int32_t clEnqueueWriteBuffer(void *queue, void *buffer, uint32_t blocks, size_t offset, size_t size,
                             const void *bytes, uint32_t waits, void *events, void *event) {
  uploads++;
  uploaded_bytes += (int)size;
  return NEXT(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, bytes, waits, events,
                                    event);
}

int32_t clEnqueueReadBuffer(void *queue, void *buffer, uint32_t blocks, size_t offset, size_t size,
                            void *bytes, uint32_t waits, void *events, void *event) {
  downloads++;
  return NEXT(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, bytes, waits, events,
                                   event);
}

int32_t clEnqueueNDRangeKernel(void *queue, void *kernel, uint32_t rank, const size_t *offset,
                               const size_t *items, const size_t *group, uint32_t waits,
                               void *events, void *event) {
  launches++;
  if (++unflushed_launches > most_unflushed) most_unflushed = unflushed_launches;
  return NEXT(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, items, group, waits, events,
                                      event);
}
