/* The operator interface: one C source that runs in Redpoll, TensorFlow and LiteRT, its hosts.
 * docs/custom-operators.md is the tutorial.
 *
 * An operator is a constant rp_op. Its callbacks reach the host only through the context, so an
 * operator links to none of them. For each node of a model the host calls
 *
 *   init     once, to read attributes into the state;
 *   infer    before the first call and whenever an input's shape has changed;
 *   invoke   on every call;
 *   release  once, even if init failed.
 *
 * Calls that share a state never overlap. */
#ifndef REDPOLL_OP_H
#define REDPOLL_OP_H

#include <stdarg.h>
#include <stdio.h>

#include "redpoll/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Grows when an operator can ask more of its host. A host refuses a plug-in with a larger one. */
enum { RP_OP_INTERFACE = 1 };

typedef struct rp_op_host rp_op_host;

typedef struct rp_op_context {
  const rp_op_host *host;
  void *state; /* state_size bytes for this node, zeroed before init */
  /* Lists are flattened. Types are there from the start, and are the declared ones. Shapes are for
   * infer and invoke. Outside invoke, read an input's data only if it is_constant. */
  const rp_tensor *const *inputs;
  const rp_tensor *const *outputs; /* only the functions below change a view */
  int input_count;
  int output_count;
} rp_op_context;

typedef struct rp_op {
  size_t size; /* sizeof(rp_op) */
  const char *name;
  /* Declarations in TensorFlow's syntax, separated by ";". Each may be NULL.
   *
   *   attrs             "width: int >= 1; mode: {'a', 'b'} = 'a'; T: {int32, float} = DT_FLOAT"
   *   inputs, outputs   "text: string; x: T; parts: N * T"
   *
   * An attribute is a bool, int, float, string or type, a set of strings or types, or a list(...)
   * of one of them. The host refuses a node whose tensors do not fit in number or type. */
  const char *attrs;
  const char *inputs;
  const char *outputs;
  /* Its results depend on more than inputs and attributes, so no call is skipped or made ahead. */
  bool is_stateful;
  size_t state_size;
  rp_status (*init)(rp_op_context *context); /* may be NULL */
  /* Checks the inputs' shapes and calls rp_op_set_shape. An output that it leaves alone, or gives
   * an RP_UNKNOWN rank or dimension, is sized by invoke. May be NULL.
   *
   * Before invoke, infer has always seen the real shapes. TensorFlow also calls init and infer
   * while it builds a graph. Then a rank or a dimension may be RP_UNKNOWN, and reading an attribute
   * other than a type gives RP_NOT_YET; returning that keeps the shapes set so far. */
  rp_status (*infer)(rp_op_context *context);
  /* Fills every output. One that infer sized is already allocated, unless it holds strings. */
  rp_status (*invoke)(rp_op_context *context);
  void (*release)(void *state); /* may be NULL */
} rp_op;

typedef enum rp_attr_kind {
  RP_ATTR_BOOL,   /* bool */
  RP_ATTR_INT,    /* int64_t */
  RP_ATTR_FLOAT,  /* float */
  RP_ATTR_STRING, /* rp_string */
  RP_ATTR_TYPE    /* rp_type */
} rp_attr_kind;

/* What a host provides. Operators call the wrappers below instead. */
struct rp_op_host {
  size_t size; /* sizeof(rp_op_host) in the host */
  rp_status (*fail)(rp_op_context *context, rp_status status, const char *message);
  /* Without `count` the attribute must be a single item, and with it a list. */
  rp_status (*attr)(rp_op_context *context, const char *name, rp_attr_kind kind, const void **items,
                    size_t *count);
  rp_string (*raw_options)(rp_op_context *context);
  void *(*allocate)(rp_op_context *context, size_t count, size_t size);
  rp_status (*set_output)(rp_op_context *context, int index, rp_type type, const rp_shape *shape);
  rp_status (*allocate_output)(rp_op_context *context, int index, const rp_shape *shape);
  rp_status (*write_strings)(rp_op_context *context, int index, const rp_shape *shape,
                             const rp_string *items);
  bool (*must_stop)(const rp_op_context *context);
};

/* ---- Errors ---- */

/* Returns from the calling function unless `call` gives RP_OK. */
#define RP_TRY(call)                          \
  do {                                        \
    const rp_status rp_tried_ = (call);       \
    if (rp_tried_ != RP_OK) return rp_tried_; \
  } while (0)

/* Returns RP_OUT_OF_MEMORY if an allocator, which has left the message, gave NULL. */
#define RP_HAVE(pointer)                     \
  do {                                       \
    if (!(pointer)) return RP_OUT_OF_MEMORY; \
  } while (0)

/* Whether the call is cancelled or past its deadline. An invoke that can take long asks now and
 * then, and may return RP_OK with its outputs unfinished: the call fails anyway. */
static inline bool rp_op_must_stop(const rp_op_context *context) {
  return context->host->must_stop(context);
}

/* Records a message and returns `status`. The host adds the node and the operator's name. */
#if defined(__GNUC__)
__attribute__((format(printf, 3, 4)))
#endif
static inline rp_status
rp_op_fail(rp_op_context *context, rp_status status, const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  /* In parentheses, because test frameworks define a macro fail(). */
  return (context->host->fail)(context, status, message);
}

/* Fails with RP_INVALID and a printf-style message unless `condition` holds. */
#define RP_OP_CHECK(context, condition, ...)        \
  do {                                              \
    if (!(condition)) {                             \
      rp_op_fail(context, RP_INVALID, __VA_ARGS__); \
      return RP_INVALID;                            \
    }                                               \
  } while (0)

/* ---- Attributes ---- */

/* For KIND in bool, int, float, string and type, in any callback:
 *
 *   rp_op_attr_KIND(context, name, &value)
 *   rp_op_attr_KIND_list(context, name, &items, &count)
 *
 * Reading fails if the attribute is not declared as that, if the model lacks it and there is no
 * default, or if its value breaks the declaration. Strings and lists last as long as the node. */
#define RP_DEFINE_ATTR_READERS_(kind, constant, item)                                        \
  static inline rp_status rp_op_attr_##kind(rp_op_context *context, const char *name,        \
                                            item value[1]) {                                 \
    const void *found;                                                                       \
    RP_TRY(context->host->attr(context, name, constant, &found, NULL));                      \
    memcpy(value, found, sizeof(item));                                                      \
    return RP_OK;                                                                            \
  }                                                                                          \
  static inline rp_status rp_op_attr_##kind##_list(rp_op_context *context, const char *name, \
                                                   const item **items, size_t *count) {      \
    const void *found;                                                                       \
    RP_TRY(context->host->attr(context, name, constant, &found, count));                     \
    *items = (const item *)found;                                                            \
    return RP_OK;                                                                            \
  }
RP_DEFINE_ATTR_READERS_(bool, RP_ATTR_BOOL, bool)
RP_DEFINE_ATTR_READERS_(int, RP_ATTR_INT, int64_t)
RP_DEFINE_ATTR_READERS_(float, RP_ATTR_FLOAT, float)
RP_DEFINE_ATTR_READERS_(string, RP_ATTR_STRING, rp_string)
RP_DEFINE_ATTR_READERS_(type, RP_ATTR_TYPE, rp_type)
#undef RP_DEFINE_ATTR_READERS_

/* The node's custom options as the .tflite file has them, maybe unaligned, for an operator that
 * stores something other than attributes there. Empty in TensorFlow and for a Flex node. */
static inline rp_string rp_op_raw_options(rp_op_context *context) {
  return context->host->raw_options(context);
}

/* ---- Memory ---- */

/* Zeroed memory that the host frees, or NULL and a message. What init takes lasts as long as the
 * node; what infer or invoke takes lasts until it returns. */
static inline void *rp_op_allocate(rp_op_context *context, size_t count, size_t size) {
  return context->host->allocate(context, count, size);
}

/* ---- Shapes, for infer ---- */

/* Dimension `axis`, counted from the end if negative; RP_UNKNOWN if the tensor has no such axis or
 * its rank is unknown. */
static inline int32_t rp_tensor_dim(const rp_tensor *tensor, int axis) {
  const int at = axis < 0 ? axis + tensor->shape.rank : axis;
  return at >= 0 && at < tensor->shape.rank ? tensor->shape.dims[at] : (int32_t)RP_UNKNOWN;
}

/* Fails unless input `index` has this rank or an unknown one. */
static inline rp_status rp_op_expect_rank(rp_op_context *context, int index, int rank) {
  const int found = context->inputs[index]->shape.rank;
  RP_OP_CHECK(context, found == rank || found == RP_UNKNOWN,
              "input %d has rank %d, but must have rank %d", index, found, rank);
  return RP_OK;
}

/* States an output's shape. Fails if that is too large. */
static inline rp_status rp_op_set_shape(rp_op_context *context, int index, const rp_shape *shape) {
  RP_OP_CHECK(context, index >= 0 && index < context->output_count, "there is no output %d", index);
  return context->host->set_output(context, index, context->outputs[index]->type, shape);
}

/* The same, and fails unless the output has this type. */
static inline rp_status rp_op_set_output(rp_op_context *context, int index, rp_type type,
                                         const rp_shape *shape) {
  return context->host->set_output(context, index, type, shape);
}

/* ---- Outputs, for invoke ---- */

/* Sizes an output and gives it uninitialised data. If infer sized it, the shapes must agree. */
static inline rp_status rp_op_allocate_output(rp_op_context *context, int index,
                                              const rp_shape *shape) {
  return context->host->allocate_output(context, index, shape);
}

/* Sizes a string output and copies one item per element into it. */
static inline rp_status rp_op_write_strings(rp_op_context *context, int index,
                                            const rp_shape *shape, const rp_string *items) {
  return context->host->write_strings(context, index, shape, items);
}

/* Makes an output a vector of `count` items, which have its type: rp_string for strings. */
static inline rp_status rp_op_fill_vector(rp_op_context *context, int index, const void *items,
                                          size_t count) {
  RP_OP_CHECK(context, count <= INT32_MAX, "%zu items are too many for output %d", count, index);
  const rp_shape shape = {1, {(int32_t)count}};
  if (index >= 0 && index < context->output_count && context->outputs[index]->type == RP_STRING)
    return rp_op_write_strings(context, index, &shape, (const rp_string *)items);
  RP_TRY(rp_op_allocate_output(context, index, &shape));
  if (count) memcpy(context->outputs[index]->data, items, context->outputs[index]->bytes);
  return RP_OK;
}

/* ---- Plug-ins ---- */

/* What a plug-in's function `const rp_plugin *redpoll_plugin(void)` returns. */
typedef struct rp_plugin {
  int32_t interface_version; /* RP_OP_INTERFACE; the fields below may depend on it */
  const rp_op *const *ops;
  size_t op_count;
  const void *adapters;
} rp_plugin;

/* In libredpoll_plugin.a. Naming it makes the linker take each host's entry points from there. */
extern const char rp_plugin_adapters;

/* RP_PLUGIN(&first_op, &second_op); once in a shared object makes it a plug-in for every host. */
#define RP_PLUGIN(...)                                                         \
  static const rp_op *const rp_plugin_ops_[] = {__VA_ARGS__};                  \
  extern __attribute__((visibility("hidden"))) const rp_plugin rp_this_plugin; \
  const rp_plugin rp_this_plugin = {RP_OP_INTERFACE, rp_plugin_ops_,           \
                                    sizeof rp_plugin_ops_ / sizeof(rp_op *), &rp_plugin_adapters}

#ifdef __cplusplus
}
#endif

#endif
