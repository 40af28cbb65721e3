#include "gpu/encoder.h"

#include "gpu/sources.h"

void rp_start_launch(rp_partition *partition, const rp_action *action, rp_encoder *encoder) {
  *encoder = (rp_encoder){partition,  &partition->device->properties,
                          action,     &partition->launches[partition->launch_count],
                          .lanes = 1, .is_aligned = true};
  memset(encoder->launch, 0, sizeof *encoder->launch);
}

static void define_parameters(rp_encoder *encoder) {
  rp_emit(encoder, "#define POINTERS");
  for (int i = 0; i < encoder->launch->tensor_count; i++)
    rp_emit(encoder, "%s GLOBAL uchar *pointer%d", i ? "," : "", i);
  rp_emit(encoder, "\n#define TENSORS");
  for (int i = 0; i < encoder->launch->tensor_count; i++) rp_emit(encoder, " TENSOR(%d),", i);
  rp_emit(encoder, "\n");
}

rp_status rp_end_launch(rp_encoder *encoder, const char *family, size_t bytes,
                        const char *const *sources) {
  enum { MOST_PIECES = 10 };
  rp_gpu_launch *launch = encoder->launch;
  rp_device *device = encoder->partition->device;
  define_parameters(encoder);
  rp_define(encoder, "FAMILY", family);
  rp_define_number(encoder, "LANES", (size_t)encoder->lanes);
  rp_define_number(encoder, "IS_ALIGNED", encoder->is_aligned);
  if (encoder->group) rp_define_number(encoder, "GROUP", encoder->group);
  const size_t argument_bytes =
      (size_t)launch->tensor_count * sizeof(uint64_t) + sizeof launch->common + bytes;
  RP_SUPPORT(encoder->length < sizeof encoder->definitions && encoder->items <= INT32_MAX &&
                 argument_bytes <= RP_GPU_ARGUMENT_BYTES,
             "it is too large for one kernel");
  const char *pieces[MOST_PIECES] = {encoder->definitions, device->driver->prelude,
                                     rp_source_arguments, rp_source_common};
  size_t count = 4;
  while (*sources) pieces[count++] = *sources++;
  rp_program *program;
  RP_TRY(rp_device_program(device, pieces, count, &program));
  rp_gpu_kernel *kernel = launch->kernel = &program->kernel;
  RP_SUPPORT(encoder->group <= kernel->largest_group,
             "the device cannot run %zu work-items together", encoder->group);
  const size_t usual = (encoder->device->is_gpu ? 4 : 2) * kernel->group_multiple;
  launch->common.items = (int)encoder->items;
  launch->own_bytes = bytes;
  launch->has_fixed_group = encoder->group > 0;
  launch->group = encoder->group ? encoder->group : RP_CLAMP(usual, 1, kernel->largest_group);
  encoder->partition->launch_count++;
  return RP_OK;
}

/* A text that fills the buffer is refused at the end. */
void rp_emit(rp_encoder *encoder, const char *format, ...) {
  const size_t room = sizeof encoder->definitions - encoder->length;
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(encoder->definitions + encoder->length, room, format, arguments);
  va_end(arguments);
  encoder->length += RP_MIN((size_t)length, room);
}

void rp_define(rp_encoder *encoder, const char *name, const char *text) {
  rp_emit(encoder, "#define %s %s\n", name, text);
}

void rp_define_number(rp_encoder *encoder, const char *name, size_t number) {
  rp_emit(encoder, "#define %s %zu\n", name, number);
}

/* No kernel has more than RP_GPU_MAX_TENSORS; the GEMV of three parts comes to just that many. */
int rp_pass(rp_encoder *encoder, const char *name, const char *type, rp_gpu_place place) {
  rp_gpu_launch *launch = encoder->launch;
  const int slot = launch->tensor_count++;
  launch->memories[slot] = place.memory;
  launch->common.offsets[slot] = (unsigned)(place.offset / RP_GPU_UNIT);
  if (name) rp_emit(encoder, "#define %s %s\n#define %s_SLOT %d\n", name, type, name, slot);
  return slot;
}

int rp_pass_tensor(rp_encoder *encoder, const char *name, const rp_tensor *tensor) {
  const rp_value *value = rp_value_of(tensor);
  encoder->launch->has_effects |= value->device_buffer && !value->is_input;
  return rp_pass(encoder, name, rp_type_of(encoder, tensor),
                 rp_gpu_tensor_of(encoder->partition, tensor)->place);
}

rp_status rp_pass_table(rp_encoder *encoder, const char *name, const char *type, const void *data,
                        size_t bytes) {
  rp_gpu_place place;
  RP_TRY(rp_place_bytes(encoder->partition, (rp_string){data, bytes}, false, &place));
  rp_pass(encoder, name, type, place);
  return RP_OK;
}

const char *rp_kernel_type(rp_type type) {
  static const char *const names[RP_TYPE_COUNT] = {
      [RP_FLOAT32] = "float", [RP_FLOAT16] = "half", [RP_BOOL] = "uchar",    [RP_INT8] = "INT8",
      [RP_UINT8] = "uchar",   [RP_INT16] = "short",  [RP_UINT16] = "ushort", [RP_INT32] = "int",
      [RP_UINT32] = "uint",   [RP_INT64] = "INT64",  [RP_UINT64] = "ulong"};
  return names[type];
}

/* A GPU runs work-items side by side, and a CPU only the lanes of one. */
int rp_choose_lanes(const rp_gpu_properties *device, size_t width) {
  return width <= 4 || device->is_gpu ? 4 : 8;
}

/* A CPU reads any vector as fast, and is spared the further programs. */
void rp_use_lanes(rp_encoder *encoder, int lanes, size_t width) {
  encoder->lanes = lanes;
  encoder->is_aligned = encoder->device->is_gpu && width % (size_t)lanes == 0;
}

bool rp_extend_walk(rp_gpu_walk *walk, int *rank, size_t length, ptrdiff_t stride) {
  if (length == 1) return true;
  const int last = *rank - 1;
  if (last >= 0 && (int64_t)walk->strides[last] * walk->lengths[last] == stride) {
    walk->lengths[last] *= (int)length;
    return true;
  }
  if (*rank == RP_GPU_MAX_AXES) return false;
  walk->lengths[*rank] = (int)length;
  walk->strides[(*rank)++] = (int)stride;
  return true;
}

bool rp_plan_broadcast(const rp_shape *operand, const rp_shape *output, rp_gpu_walk *walk,
                       int *rank) {
  ptrdiff_t stride = 1;
  *rank = 0;
  for (int back = 1; back <= output->rank; back++) {
    const int32_t length = back <= operand->rank ? operand->dims[operand->rank - back] : 1;
    if (!rp_extend_walk(walk, rank, (size_t)output->dims[output->rank - back],
                        length == 1 ? 0 : stride))
      return false;
    stride *= length;
  }
  return true;
}
