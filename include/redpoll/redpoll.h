/* Redpoll runs TensorFlow Lite models.
 *
 *   model        a verified .tflite file and its packed weights; any thread may use it
 *   interpreter  threads, working memory and variables; one thread at a time, runners included
 *   runner       one signature of the model within an interpreter
 *
 * A call that would change an interpreter while another one does fails with RP_INVALID or, if it
 * returns nothing, does nothing.
 *
 * A function that fails returns a status other than RP_OK and leaves a message for
 * rp_error_message(). Its handles stay usable. Nothing aborts. Nothing is printed, but for one
 * line on standard error if a device's driver fails and the call goes on without it. */
#ifndef REDPOLL_REDPOLL_H
#define REDPOLL_REDPOLL_H

#include "redpoll/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#if !defined(RP_API) && defined(__GNUC__)
#define RP_API __attribute__((visibility("default")))
#elif !defined(RP_API)
#define RP_API
#endif

typedef struct rp_model rp_model;
typedef struct rp_interpreter rp_interpreter;
typedef struct rp_runner rp_runner;
typedef struct rp_device_buffer rp_device_buffer;
struct rp_op;

RP_API const char *rp_version(void);

/* Why this thread's last failed call failed. Valid until its next call into the library. */
RP_API const char *rp_error_message(void);

/* Replaces that message, for a library that is built on this one. */
RP_API void rp_set_error_message(const char *text);

/* "float32", "int8" and so on. */
RP_API const char *rp_type_name(rp_type type);

/* ---- Models ---- */

/* Reads a small file. A large one stays open, with its large weights and tables mapped. If that is
 * overwritten, a call that needs them fails with RP_INVALID; others go on with the old model. */
RP_API rp_status rp_model_open(const char *path, rp_model **model);

/* Borrows `bytes`, which must stay unchanged until the model and its interpreters are gone. */
RP_API rp_status rp_model_from_buffer(const void *bytes, size_t size, rp_model **model);

/* What a model may take. Start from {.size = sizeof(rp_limits)}. A number that is zero comes from
 * the environment variable REDPOLL_LIMITS, or else has its default. */
typedef struct rp_limits {
  size_t size;
  /* The heap of the model and all its interpreters together; beyond it a call fails with
   * RP_OUT_OF_MEMORY. By default three quarters of the memory that the process may use. */
  uint64_t memory_bytes;
  /* A prepare or an invoke that has taken this long ends with RP_CANCELLED. By default none does.
   */
  uint64_t milliseconds;
  /* Beyond these a model is RP_UNSUPPORTED. The first two count in the file and in each
   * interpreter, which has a copy of a subgraph for every node that runs it. */
  uint64_t tensors, nodes; /* 2^22 each */
  uint64_t rank;           /* RP_MAX_RANK, which is also the most */
  uint64_t nesting;        /* of subgraphs: 32, and at most 128 */
  /* The folder whose files the model may name, as it does for weights in external buffers. No name
   * or link leads out of it. By default a model reaches no file. */
  const char *folder;
} rp_limits;

/* The same as the two functions above, with limits. `limits` may be NULL. */
RP_API rp_status rp_model_open_within(const char *path, const rp_limits *limits, rp_model **model);
RP_API rp_status rp_model_from_buffer_within(const void *bytes, size_t size,
                                             const rp_limits *limits, rp_model **model);

/* Opens a model that is `size` bytes of a larger file, such as a bundle, from `offset` on. */
RP_API rp_status rp_model_open_part(const char *path, uint64_t offset, uint64_t size,
                                    const rp_limits *limits, rp_model **model);

/* Interpreters hold their own reference, so a model may be released before them. NULL is
 * allowed. */
RP_API void rp_model_release(rp_model *model);

/* The bytes of the file. */
RP_API rp_string rp_model_contents(const rp_model *model);

/* Those bytes, and the data of a constant, may be mapped. Fails if `data` points at such bytes and
 * the file has been overwritten, so call it after reading them. */
RP_API rp_status rp_model_check_file(const rp_model *model, const void *data);

/* Many models have no signature. The name is NULL for an index out of range. */
RP_API int rp_model_signature_count(const rp_model *model);
RP_API const char *rp_model_signature_name(const rp_model *model, int index);

/* The bytes of the metadata entry of that name, such as "TFLITE_METADATA"; NULL data if there is
 * none. The names are listed from index 0 until one is NULL. */
RP_API rp_string rp_model_metadata(const rp_model *model, const char *name);
RP_API const char *rp_model_metadata_name(const rp_model *model, int index);

/* ---- What the file holds ----
 *
 * The caller sets a struct's size, and the library fills in the rest. What that points to lasts as
 * long as the model. Subgraph 0 is the main graph. */

/* Numbers of tensors within a subgraph. An input that is absent is -1. */
typedef struct rp_tensor_list {
  int count;
  const int32_t *numbers;
} rp_tensor_list;

typedef struct rp_stored_graph {
  size_t size;
  const char *name;
  int tensor_count, node_count;
  rp_tensor_list inputs, outputs;
} rp_stored_graph;

typedef struct rp_stored_tensor {
  size_t size;
  const rp_tensor *view;    /* only a constant has data */
  rp_shape shape_signature; /* with RP_UNKNOWN where the shape is meant to vary */
  bool is_variable;
} rp_stored_tensor;

typedef struct rp_stored_node {
  size_t size;
  const char *op;
  int version;
  bool is_custom;
  bool is_built_in; /* Redpoll has this version of the operator, without any plug-in */
  rp_tensor_list inputs, outputs;
  rp_string custom_options; /* usually a FlexBuffer */
} rp_stored_node;

/* A signature's subgraph and tensor numbers are not checked until it gets a runner. */
typedef struct rp_stored_signature {
  size_t size;
  int subgraph;
  rp_tensor_list inputs, outputs;
  const char *const *input_names, *const *output_names;
} rp_stored_signature;

RP_API int rp_model_subgraph_count(const rp_model *model);
RP_API rp_status rp_model_subgraph(const rp_model *model, int subgraph, rp_stored_graph *stored);
RP_API rp_status rp_model_tensor(const rp_model *model, int subgraph, int number,
                                 rp_stored_tensor *stored);
RP_API rp_status rp_model_node(const rp_model *model, int subgraph, int number,
                               rp_stored_node *stored);
RP_API rp_status rp_model_signature(const rp_model *model, int index, rp_stored_signature *stored);

/* ---- Interpreters ---- */

typedef enum rp_backend_choice {
  RP_BACKEND_DEFAULT, /* what REDPOLL_BACKEND says, or else the CPU */
  RP_BACKEND_CPU,
  /* With a device, unsupported nodes run on the CPU, and all do if there is none. With _ONLY,
   * falling back to the CPU is an error. */
  RP_BACKEND_OPENCL,
  RP_BACKEND_OPENCL_ONLY,
  /* Needs no device. Everything runs on the CPU, and rp_runner_nodes tells which nodes a device
   * would leave to the CPU. */
  RP_BACKEND_OPENCL_PREVIEW,
  RP_BACKEND_GPU, /* CUDA's or else OpenCL's, if it passes a short check against the CPU */
  RP_BACKEND_GPU_ONLY,
  RP_BACKEND_CUDA,
  RP_BACKEND_CUDA_ONLY
} rp_backend_choice;

/* Start from {.size = sizeof(rp_options)}; zero is every field's default. */
typedef struct rp_options {
  size_t size;
  /* The calling thread included; 0 means 1; at most 256. No more are started than there are
   * processors in the caller's affinity and its control group's quota. */
  int threads;
  bool profile;      /* time every node, for rp_runner_profile */
  bool keep_tensors; /* keep every tensor for rp_runner_tensor, at a cost in speed and memory */
  /* Custom operators (op.h), which take precedence over Redpoll's own of the same name. The list is
   * copied; the operators must outlive the interpreter. */
  const struct rp_op *const *ops;
  size_t op_count;
  /* Paths of plug-ins (RP_PLUGIN), whose operators come after `ops` in precedence. A plug-in is
   * native code: it runs with all the rights of the process, and stays loaded. */
  const char *const *plugins;
  size_t plugin_count;
  rp_backend_choice backend;
  /* A device may store weights and inner results in float16, and it or a CPU multiply in it. */
  bool allow_float16;
  bool plain; /* a reference to check against: portable kernels, no fusion and no Winograd */
  /* Keeps packed weights in this file, or in a file of the model's own if it is an existing folder.
   * Later interpreters map them instead of packing, and share their memory. A file that does not
   * match is replaced. By default it is what REDPOLL_WEIGHT_CACHE says, or else there is none. */
  const char *weight_cache;
  /* Attention reads no keys that its mask closes at either end, also where it is written in plain
   * operators. A NaN among those then does not reach the result, and sums go in another order. */
  bool skips_masked_keys;
  /* The existing folder within which a model's Save and Restore operators work. By default it is
   * what REDPOLL_CHECKPOINT_FOLDER says, or else there is none and they fail. */
  const char *checkpoint_folder;
} rp_options;

/* How many processors the caller may use, which is the most threads that an interpreter starts. */
RP_API rp_status rp_count_processors(int *count);

/* `options` may be NULL. */
RP_API rp_status rp_interpreter_create(rp_model *model, const rp_options *options,
                                       rp_interpreter **interpreter);

/* Also destroys its runners. NULL is allowed. */
RP_API void rp_interpreter_destroy(rp_interpreter *interpreter);

/* The instruction set in use, by its name for REDPOLL_ISA, such as "portable", "avx2" or "neon". */
RP_API const char *rp_interpreter_isa(const rp_interpreter *interpreter);

/* The name of the device in use, or NULL. */
RP_API const char *rp_interpreter_device(const rp_interpreter *interpreter);

/* Puts variable tensors, resource variables and hash tables back as they were at the start. */
RP_API void rp_interpreter_reset(rp_interpreter *interpreter);

/* From any thread: the call that is running ends with RP_CANCELLED before its next node. Later
 * calls are not affected. */
RP_API void rp_interpreter_cancel(rp_interpreter *interpreter);

/* While a prepare or an invoke lasts, the thread that made it calls `poll` every 20 to 250 ms,
 * where it would notice a cancellation. True cancels the call. NULL ends the polling. */
RP_API void rp_interpreter_set_poll(rp_interpreter *interpreter, bool (*poll)(void *user),
                                    void *user);

/* The runner of a signature, or of the main graph if `signature` is NULL. It belongs to the
 * interpreter. Fails with RP_UNSUPPORTED, naming them all, if it needs operators that are missing;
 * other signatures still work. */
RP_API rp_status rp_interpreter_runner(rp_interpreter *interpreter, const char *signature,
                                       rp_runner **runner);

/* ---- Resource variables, which all signatures share ---- */

/* Counts the variables that have a value and a name. First it runs the initialisers of the main
 * graph and the signatures, unless they have run. The functions below go by its latest result. */
RP_API rp_status rp_interpreter_count_variables(rp_interpreter *interpreter, int *count);

/* A view, with the variable's name, that is valid until the next call that changes the interpreter.
 * An index out of range gives NULL. */
RP_API const rp_tensor *rp_interpreter_variable(const rp_interpreter *interpreter, int index);

/* Copies into a variable, whose type and size must match; strings are as for rp_runner_set_input.
 */
RP_API rp_status rp_interpreter_set_variable(rp_interpreter *interpreter, int index, rp_type type,
                                             const void *data, size_t bytes);

/* ---- Runners ---- */

/* A view keeps its address as long as the interpreter lives. Its data moves only when an input is
 * resized, or when its size depends on the data. An index out of range gives NULL. The names are
 * the signature's, or the tensors' own for the main graph. */
RP_API int rp_runner_input_count(const rp_runner *runner);
RP_API const rp_tensor *rp_runner_input(const rp_runner *runner, int index);
RP_API const char *rp_runner_input_name(const rp_runner *runner, int index);
RP_API int rp_runner_output_count(const rp_runner *runner);
RP_API const rp_tensor *rp_runner_output(const rp_runner *runner, int index);
RP_API const char *rp_runner_output_name(const rp_runner *runner, int index);

/* Gives an input a new shape, which clears it. Other inputs keep their contents. */
RP_API rp_status rp_runner_resize(rp_runner *runner, int index, const rp_shape *shape);

/* Checks the model against the inputs' shapes, packs weights and allocates, so that inputs can be
 * written in place and outputs show their shapes. rp_runner_invoke does this when needed. */
RP_API rp_status rp_runner_prepare(rp_runner *runner);

/* Copies into an input, whose type and size must match. Inputs start as zeros or empty strings and
 * keep their contents across calls. Strings come as items, or laid out as rp_tensor_string says. */
RP_API rp_status rp_runner_set_input(rp_runner *runner, int index, rp_type type, const void *data,
                                     size_t bytes);
RP_API rp_status rp_runner_set_strings(rp_runner *runner, int index, const rp_string *items,
                                       size_t count);

/* Puts a tensor, by its number in the file, into the caller's memory, by the next prepare; NULL
 * data undoes that. It is an input or the result of a node, of a type with a fixed size, and a
 * shape that does not depend on data. The memory is aligned for the type. Preparing checks its
 * size. An input then has that memory's contents. Changing one such memory for another needs no new
 * plan, unless it comes to overlap an input.
 *
 * Results must not overlap each other, but may overlap inputs: a call then acts as if it read all
 * inputs before it wrote any result. An updated cache that is bound to its own input's memory is
 * not copied. After a call that failed, such memory may be partly updated. */
RP_API rp_status rp_runner_bind(rp_runner *runner, int number, void *data, size_t bytes);

/* For a sequence of which no position depends on a later one: says that only the first `length`
 * positions of this input count, along its first axis that is longer than 1. Later calls may then
 * leave out the work for the rest, whose results mean nothing. 0 makes them all count again. */
RP_API rp_status rp_runner_set_length(rp_runner *runner, int index, size_t length);

/* From now on nothing is computed only for this output, and it must not be read. */
RP_API rp_status rp_runner_drop_output(rp_runner *runner, int index);

/* Whether a call can depend on earlier ones, or has effects: through variables, hash tables, random
 * numbers or a stateful custom operator. If not, any interpreter of the model gives its results. */
RP_API bool rp_runner_has_state(const rp_runner *runner);

/* Gives the variable tensors of the runner's graph their first values. Resource variables and hash
 * tables keep theirs. */
RP_API void rp_runner_reset_variables(rp_runner *runner);

RP_API rp_status rp_runner_invoke(rp_runner *runner);

/* A tensor by its number in the file. Inputs, outputs, constants, variables and the inputs of the
 * last node, but for dequantised constants, can always be read; the rest need keep_tensors. */
RP_API rp_status rp_runner_tensor(const rp_runner *runner, int number, const rp_tensor **tensor);

/* The shape that any tensor, readable or not, has had since the last prepare or call. */
RP_API rp_status rp_runner_shape(const rp_runner *runner, int number, rp_shape *shape);

/* The library owns it and may add fields at the end. */
typedef struct rp_node_info {
  int node; /* its number in the file */
  const char *op;
  bool is_on_device;
  const char *cpu_reason; /* why the device does not run it, or NULL */
  int output_count;
  const int32_t *outputs; /* the numbers of its results, for rp_runner_tensor */
  bool runs;              /* false if it was evaluated while planning, or fused into another */
  rp_tensor_list reads, writes; /* after fusion */
  int chain;                    /* a node of the group it runs with tile by tile, or -1 */
} rp_node_info;

/* Prepares the runner, and calls `visit` for each node of its graph in order. A node that was
 * evaluated while planning, or fused into another, is not on the device and has no reason. */
RP_API rp_status rp_runner_nodes(rp_runner *runner,
                                 void (*visit)(const rp_node_info *node, void *user), void *user);

/* From now on calls `after` whenever a node of the runner's own graph has run; NULL ends that. With
 * keep_tensors it may read the node's results, and change their values for the nodes that follow.
 */
RP_API void rp_runner_observe(rp_runner *runner, void (*after)(int node, void *user), void *user);

/* The memory that the plan holds for results between nodes and for scratch, in the subgraphs that
 * have run too. Tensors whose size depends on data come on top. */
RP_API size_t rp_runner_working_bytes(const rp_runner *runner);

/* The library owns it and may add fields at the end. */
typedef struct rp_node_time {
  int subgraph;
  int node; /* its number in the file; it covers nodes fused into it; a composite may have several
             */
  const char *op;
  uint64_t calls;
  uint64_t nanoseconds; /* over all calls, and including the subgraphs that it runs */
  /* For convolutions, matrix multiplications and fused nodes; otherwise NULL and 0. The count is
   * that of the direct algorithm, for one call with the latest shapes. */
  const char *kernel;
  uint64_t multiply_adds;
} rp_node_time;

/* Calls `visit` for each node that has run since the inputs were last resized. Needs `profile`. */
RP_API rp_status rp_runner_profile(const rp_runner *runner,
                                   void (*visit)(const rp_node_time *time, void *user), void *user);

/* ---- Tensors that stay on a device ----
 *
 * A buffer serves the interpreter that made it, and may outlive it. Each call has finished its work
 * on the device when it returns. */

/* Zeroed memory on the interpreter's device. Fails with RP_UNSUPPORTED if it has none. */
RP_API rp_status rp_device_buffer_create(rp_interpreter *interpreter, size_t bytes,
                                         rp_device_buffer **buffer);

/* A tensor that is bound to it holds a reference of its own. NULL is allowed. */
RP_API void rp_device_buffer_release(rp_device_buffer *buffer);

/* The numbers are DLPack's. */
typedef enum rp_device_kind {
  RP_DEVICE_HOST = 1,
  RP_DEVICE_CUDA = 2,
  RP_DEVICE_OPENCL = 4
} rp_device_kind;

/* `data` is a pointer, an address on CUDA's device 0, or a cl_mem of the buffer's context. */
typedef struct rp_address {
  size_t size;
  rp_device_kind kind;
  void *data;
  size_t offset; /* in bytes */
} rp_address;

/* For other libraries. Redpoll's own work waits for CUDA's legacy default stream, and no other. */
RP_API rp_status rp_device_buffer_address(const rp_device_buffer *buffer, rp_address *address);

/* Copy the buffer's first bytes from the host or its own device, and to the host. */
RP_API rp_status rp_device_buffer_write(rp_device_buffer *buffer, const rp_address *from,
                                        size_t bytes);
RP_API rp_status rp_device_buffer_read(const rp_device_buffer *buffer, void *to, size_t bytes);

/* As rp_runner_bind, for an input or an output. It then crosses the bus only if a node on the CPU
 * needs it, and its view's data means nothing. NULL undoes that. Any change needs a new plan, for
 * which the weights stay on the device. Once an output is bound, the inputs of the last node need
 * keep_tensors to be read. */
RP_API rp_status rp_runner_bind_device(rp_runner *runner, int number, rp_device_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
