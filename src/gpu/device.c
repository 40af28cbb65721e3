#include "gpu/device.h"

#include "base/farmhash.h"
#include "gpu/disk_cache.h"

typedef struct rp_gpu_constant {
  struct rp_gpu_constant *next;
  rp_weight_key key;
  rp_gpu_memory memory;
} rp_gpu_constant;

rp_status rp_device_open(const rp_gpu_driver *driver, bool takes_any_device, rp_device **device) {
  rp_device *made = rp_allocate_zeroed(1, sizeof *made);
  RP_HAVE(made);
  atomic_init(&made->references, 1);
  made->driver = driver;
  const rp_status status = driver->open(takes_any_device, &made->context, &made->properties);
  if (status != RP_OK) rp_device_release(made);
  *device = status == RP_OK ? made : NULL;
  return status;
}

void rp_device_close(rp_device *device) {
  if (!device) return;
  rp_release_constants(device, &device->weights);
  for (rp_program *program = device->programs; program; program = program->next)
    RP_DRIVE(device, release_kernel, &program->kernel);
  rp_arena_release(&device->memory);
  rp_device_release(device);
}

void rp_device_release(rp_device *device) {
  if (atomic_fetch_sub(&device->references, 1) > 1) return;
  if (device->context) device->driver->close(device->context);
  rp_free(device);
}

rp_status rp_device_finish(rp_device *device, rp_status status) {
  const rp_status waited = device->driver->wait(device->context);
  return status == RP_OK ? waited : status;
}

/* ---- Memory ---- */

rp_status rp_device_allocate(rp_device *device, rp_gpu_memory *memory) {
  const uint64_t limit =
      RP_MIN(device->properties.largest_buffer, (uint64_t)UINT32_MAX * RP_GPU_UNIT);
  RP_SUPPORT(memory->bytes <= limit, "%zu bytes are above the device's limit of %llu for a buffer",
             memory->bytes, (unsigned long long)limit);
  return rp_device_finish(device, RP_DRIVE(device, allocate, memory));
}

void rp_device_free(rp_device *device, rp_gpu_memory *memory) {
  if (memory->handle) RP_DRIVE(device, free, memory->handle);
  memory->handle = NULL;
}

static rp_status fill(rp_device *device, rp_gpu_memory *memory, size_t bytes, rp_packer *pack,
                      const void *job) {
  RP_TRY(rp_device_allocate(device, memory));
  /* A phase of a transposed convolution may have no taps. */
  if (bytes == 0) return RP_OK;
  void *packed = pack ? rp_allocate_zeroed(bytes, 1) : NULL;
  RP_HAVE(packed || !pack);
  if (pack) pack(job, packed);
  const rp_status status = rp_device_finish(
      device, RP_DRIVE(device, upload, (rp_gpu_place){memory, 0}, pack ? packed : job, bytes));
  rp_free(packed);
  return status;
}

rp_status rp_device_constant(rp_device *device, rp_gpu_constants *list, const rp_weight_key *key,
                             size_t bytes, rp_packer *pack, const void *job, rp_gpu_place *place) {
  rp_gpu_constant *found = list->first;
  while (found && memcmp(&found->key, key, sizeof *key) != 0) found = found->next;
  if (!found) {
    RP_HAVE(found = rp_arena_take(&list->memory, 1, sizeof *found));
    *found = (rp_gpu_constant){list->first, *key, {.bytes = rp_padded_bytes(bytes)}};
    const rp_status status = fill(device, &found->memory, bytes, pack, job);
    if (status != RP_OK) rp_device_free(device, &found->memory);
    RP_TRY(status);
    list->first = found;
  }
  *place = (rp_gpu_place){&found->memory, 0};
  return RP_OK;
}

void rp_release_constants(rp_device *device, rp_gpu_constants *list) {
  for (; list->first; list->first = list->first->next) rp_device_free(device, &list->first->memory);
  rp_arena_release(&list->memory);
}

/* ---- Programs ---- */

static rp_status make_program(rp_device *device, const char *const *pieces, size_t count,
                              rp_program *program, rp_arena *memory) {
  const rp_string binary = rp_cache_read(program->key, RP_CACHED_PROGRAM, memory);
  program->is_on_disk = binary.size && RP_DRIVE(device, load, binary, &program->kernel) == RP_OK;
  if (program->is_on_disk) return RP_OK;
  RP_DRIVE(device, release_kernel, &program->kernel);
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length += strlen(pieces[i]);
  char *source = rp_arena_take(memory, length + 1, 1), *end = source;
  RP_HAVE(source);
  for (size_t i = 0; i < count; end += strlen(pieces[i++]))
    memcpy(end, pieces[i], strlen(pieces[i]));
  return RP_DRIVE(device, compile, source, &program->kernel);
}

static rp_status add_program(rp_device *device, const char *const *pieces, size_t count,
                             uint64_t key) {
  rp_program *made = rp_arena_take(&device->memory, 1, sizeof *made);
  RP_HAVE(made);
  made->key = key;
  rp_arena memory = {0};
  const rp_status status = make_program(device, pieces, count, made, &memory);
  rp_arena_release(&memory);
  if (status != RP_OK) {
    RP_DRIVE(device, release_kernel, &made->kernel);
    if (status != RP_SYSTEM_ERROR) return status;
    RP_HAVE(made->failure = rp_keep_message(&device->memory));
  }
  made->next = device->programs;
  device->programs = made;
  return RP_OK;
}

rp_status rp_device_program(rp_device *device, const char *const *pieces, size_t count,
                            rp_program **program) {
  uint64_t key = device->properties.fingerprint;
  for (size_t i = 0; i < count; i++) key = rp_extend_fingerprint(key, pieces[i], strlen(pieces[i]));
  rp_program *found = device->programs;
  while (found && found->key != key) found = found->next;
  if (!found) RP_TRY(add_program(device, pieces, count, key));
  *program = found ? found : device->programs;
  return (*program)->failure ? RP_FAIL(RP_SYSTEM_ERROR, "%s", (*program)->failure) : RP_OK;
}

void rp_device_save_programs(rp_device *device) {
  bool has_written = false;
  for (rp_program *program = device->programs; program; program = program->next) {
    if (program->is_on_disk || program->failure) continue;
    program->is_on_disk = has_written = true;
    rp_arena memory = {0};
    const rp_string binary = RP_DRIVE(device, binary, &program->kernel, &memory);
    if (binary.size) rp_cache_write(program->key, RP_CACHED_PROGRAM, binary);
    rp_arena_release(&memory);
  }
  if (has_written) rp_cache_trim();
}

const char *rp_keep_message(rp_arena *memory) {
  const size_t bytes = strlen(rp_error_message()) + 1;
  char *copy = rp_arena_take(memory, bytes, 1);
  return copy ? memcpy(copy, rp_error_message(), bytes) : NULL;
}
