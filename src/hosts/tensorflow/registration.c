#include "hosts/tensorflow/registration.h"

#include <stdio.h>

#include "base/files.h"
#include "hosts/plugin.h"
#include "hosts/tensorflow/kernel.h"
#include "hosts/tensorflow/shapes.h"

/* TensorFlow passes no pointer of ours to these two callbacks, so each operator takes a slot that
 * has functions of its own. */
enum { SLOT_COUNT = 64 };
static const rp_op *slot_ops[SLOT_COUNT];

// clang-format off
#define EIGHT_SLOTS(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define ALL_SLOTS(F) /* in octal */ \
  EIGHT_SLOTS(F, 00) EIGHT_SLOTS(F, 01) EIGHT_SLOTS(F, 02) EIGHT_SLOTS(F, 03) \
  EIGHT_SLOTS(F, 04) EIGHT_SLOTS(F, 05) EIGHT_SLOTS(F, 06) EIGHT_SLOTS(F, 07)
// clang-format on

#define DEFINE_SLOT(n)                                                           \
  static void *create_##n(TF_OpKernelConstruction *construction) {               \
    return rp_tf_create_kernel(slot_ops[n], construction);                       \
  }                                                                              \
  static void shapes_##n(TF_ShapeInferenceContext *context, TF_Status *status) { \
    rp_tf_infer_shapes(slot_ops[n], context, status);                            \
  }
ALL_SLOTS(DEFINE_SLOT)

#define LIST_SLOT(n) {create_##n, shapes_##n},
static const struct {
  void *(*create)(TF_OpKernelConstruction *construction);
  rp_tf_shape_function *shapes;
} slots[] = {ALL_SLOTS(LIST_SLOT)};
_Static_assert(RP_LENGTH(slots) == SLOT_COUNT, "every slot needs its functions");

__attribute__((weak)) bool rp_belongs_to_tensorflow_text(const rp_op *op) {
  (void)op;
  return false;
}

static bool has_tensorflow_text_beside(const char *library_path) {
  const char *slash = strrchr(library_path, '/');
  char path[RP_PATH_BYTES];
  snprintf(path, sizeof path, "%.*s/../tensorflow_text", slash ? (int)(slash - library_path) : 0,
           library_path);
  return rp_is_folder(path);
}

/* Words of letters, digits and "_" that start with a capital, joined by ">". */
static bool is_allowed_name(const char *name) {
  do {
    if (*name < 'A' || *name > 'Z') return false;
    name += strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
  } while (*name++ == '>');
  return name[-1] == '\0';
}

/* Asking for definitions instead would end the deferral that turns faults into exceptions. */
static bool has_kernel(const char *name, TF_Status *status) {
  TF_Buffer *kernels = rp_tf.GetRegisteredKernelsForOp(name, status);
  if (!kernels) return false;
  const bool found = kernels->length > 0;
  rp_tf.DeleteBuffer(kernels);
  return found;
}

static rp_status add(void (*adder)(TF_OpDefinitionBuilder *, const char *),
                     TF_OpDefinitionBuilder *builder, rp_string declaration, rp_arena *memory) {
  char *text = rp_arena_take(memory, declaration.size + 1, 1);
  RP_HAVE(text);
  adder(builder, memcpy(text, declaration.data, declaration.size));
  return RP_OK;
}

static rp_status declare(const rp_op *op, TF_OpDefinitionBuilder *builder, rp_arena *memory) {
  rp_declarations all;
  RP_TRY(rp_read_declarations(op, memory, &all));
  for (int i = 0; i < all.attr_count; i++)
    RP_TRY(add(rp_tf.OpDefinitionBuilderAddAttr, builder, all.attrs[i].text, memory));
  for (int i = 0; i < all.inputs.count; i++)
    RP_TRY(add(rp_tf.OpDefinitionBuilderAddInput, builder, all.inputs.items[i].text, memory));
  for (int i = 0; i < all.outputs.count; i++)
    RP_TRY(add(rp_tf.OpDefinitionBuilderAddOutput, builder, all.outputs.items[i].text, memory));
  return RP_OK;
}

static rp_status register_op(const rp_op *op, size_t slot, TF_Status *status) {
  RP_SUPPORT(slot < SLOT_COUNT, "one plug-in can give TensorFlow at most %d operators", SLOT_COUNT);
  slot_ops[slot] = op;
  TF_OpDefinitionBuilder *builder = rp_tf.NewOpDefinitionBuilder(op->name);
  rp_arena memory = {0};
  const rp_status declared = declare(op, builder, &memory);
  rp_arena_release(&memory);
  if (declared != RP_OK) {
    rp_tf.DeleteOpDefinitionBuilder(builder);
    return declared;
  }
  /* The setter ignores its argument. */
  if (op->is_stateful) rp_tf.OpDefinitionBuilderSetIsStateful(builder, true);
  rp_tf.OpDefinitionBuilderSetShapeInferenceFunction(builder, slots[slot].shapes);
  rp_tf.RegisterOpDefinition(builder, status);
  RP_TRY(rp_tf_check(status));
  TF_KernelBuilder *kernel = rp_tf.NewKernelBuilder(op->name, "CPU", slots[slot].create,
                                                    rp_tf_compute, rp_tf_delete_kernel);
  /* An ordinary kernel that comes later then wins, instead of being a duplicate. */
  rp_tf.KernelBuilder_Priority(kernel, -1);
  rp_tf.RegisterKernelBuilder(op->name, kernel, status);
  return rp_tf_check(status);
}

static rp_status register_ops(const char *library_path, TF_Status *status) {
  RP_TRY(rp_check_plugin(&rp_this_plugin));
  size_t used = 0;
  for (size_t i = 0; i < rp_this_plugin.op_count; i++) {
    const rp_op *op = rp_this_plugin.ops[i];
    if (!is_allowed_name(op->name) || has_kernel(op->name, status) ||
        (rp_belongs_to_tensorflow_text(op) && has_tensorflow_text_beside(library_path)))
      continue;
    const rp_status result = register_op(op, used++, status);
    if (result == RP_OK) continue;
    rp_error_prefix("%s: ", op->name);
    return result;
  }
  return RP_OK;
}

/* A constructor cannot fail, but the loader does on a malformed definition, and quotes it. */
static void fail_the_loader(TF_Status *status) {
  rp_error_prefix("(" RP_PLUGIN_PREFIX);
  rp_error_append(")");
  TF_OpDefinitionBuilder *builder = rp_tf.NewOpDefinitionBuilder("RedpollPluginError");
  rp_tf.OpDefinitionBuilderAddAttr(builder, rp_error_message());
  rp_tf.RegisterOpDefinition(builder, status);
}

void rp_tensorflow_register(void) {
  const char *library_path = rp_tf_find_loader();
  if (!library_path) return;
  if (rp_tf_connect(library_path) != RP_OK) {
    fprintf(stderr, RP_PLUGIN_PREFIX "%s\n", rp_error_message());
    return;
  }
  TF_Status *status = rp_tf.NewStatus();
  if (register_ops(library_path, status) != RP_OK) fail_the_loader(status);
  rp_tf.DeleteStatus(status);
}
