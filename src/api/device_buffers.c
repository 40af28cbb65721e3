#include "api/handles.h"
#include "api/sized_struct.h"
#include "gpu/backend.h"
#include "gpu/device_buffer.h"

static rp_status create(rp_device *device, size_t bytes, rp_device_buffer **buffer) {
  RP_SUPPORT(device, "the interpreter runs on no device");
  rp_device_buffer *made = rp_allocate_zeroed(1, sizeof *made);
  RP_HAVE(made);
  atomic_init(&made->references, 1);
  atomic_fetch_add(&device->references, 1);
  made->device = device;
  made->bytes = bytes;
  made->memory.bytes = rp_padded_bytes(bytes);
  const rp_status status = rp_device_allocate(device, &made->memory);
  if (status != RP_OK) rp_device_buffer_release(made);
  if (status == RP_OK) *buffer = made;
  return status;
}

rp_status rp_device_buffer_create(rp_interpreter *interpreter, size_t bytes,
                                  rp_device_buffer **buffer) {
  RP_NEED(buffer);
  *buffer = NULL;
  RP_NEED(interpreter);
  RP_TRY(rp_enter(interpreter));
  return rp_leave(interpreter, create(rp_device_of(interpreter->runtime.backend), bytes, buffer));
}

void rp_device_buffer_release(rp_device_buffer *buffer) {
  if (!buffer || atomic_fetch_sub(&buffer->references, 1) > 1) return;
  rp_device_free(buffer->device, &buffer->memory);
  rp_device_release(buffer->device);
  rp_free(buffer);
}

rp_status rp_device_buffer_address(const rp_device_buffer *buffer, rp_address *address) {
  RP_NEED(buffer);
  RP_NEED(address);
  RP_CHECK(address->size >= sizeof *address, "address: size is %zu; set it to sizeof(rp_address)",
           address->size);
  *address = (rp_address){address->size, buffer->device->properties.kind, buffer->memory.handle, 0};
  return RP_OK;
}

static rp_status check_transfer(const rp_device_buffer *buffer, const void *other, size_t bytes) {
  RP_CHECK(buffer && (other || bytes == 0), "the %s is NULL", buffer ? "data" : "buffer");
  RP_CHECK(bytes <= buffer->bytes, "%zu bytes are more than the buffer's %zu", bytes,
           buffer->bytes);
  return RP_OK;
}

rp_status rp_device_buffer_write(rp_device_buffer *buffer, const rp_address *from, size_t bytes) {
  rp_address source;
  RP_NEED(from);
  RP_TRY(RP_READ_SIZED(rp_address, "address", from, &source));
  RP_TRY(check_transfer(buffer, source.data, bytes));
  rp_device *device = buffer->device;
  RP_CHECK(source.kind == RP_DEVICE_HOST || source.kind == device->properties.kind,
           "the data is on a device of kind %d, but the buffer is %s's", source.kind,
           device->driver->name);
  if (bytes == 0 || (source.data == buffer->memory.handle && source.offset == 0)) return RP_OK;
  const rp_gpu_place to = rp_start_of(buffer);
  const rp_gpu_memory other = {source.data, 0};
  return rp_device_finish(
      device, source.kind == RP_DEVICE_HOST
                  ? RP_DRIVE(device, upload, to, (const char *)source.data + source.offset, bytes)
                  : RP_DRIVE(device, copy, to, (rp_gpu_place){&other, source.offset}, bytes));
}

rp_status rp_device_buffer_read(const rp_device_buffer *buffer, void *to, size_t bytes) {
  RP_TRY(check_transfer(buffer, to, bytes));
  if (bytes == 0) return RP_OK;
  return rp_device_finish(buffer->device,
                          RP_DRIVE(buffer->device, download, to, rp_start_of(buffer), bytes));
}
