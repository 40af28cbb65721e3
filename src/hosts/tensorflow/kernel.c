#include "hosts/tensorflow/kernel.h"

#include "base/threads.h"
#include "format/node_def.h"
#include "graph/string_block.h"
#include "hosts/hosted_node.h"

typedef struct kernel {
  rp_hosted_node hosted; /* made by the first call, since only a call shows the tensors */
  const rp_op *op;
  TF_Buffer *node_def;
  /* TensorFlow may run one kernel on several threads at once. */
  rp_lock lock;
  /* Of the current call. */
  TF_OpKernelContext *context;
  TF_Status *status;
  TF_Tensor **inputs, **outputs;
  rp_arena call_memory;
} kernel;

/* A temporary rather than the output itself, which could be allocated only once. */
static rp_status provide_output(rp_hosted_node *node, int index) {
  kernel *self = (kernel *)node;
  rp_tensor *view = &node->outputs[index];
  int64_t dims[RP_MAX_RANK] = {0};
  for (int axis = 0; axis < view->shape.rank; axis++) dims[axis] = view->shape.dims[axis];
  TF_AllocatorAttributes attributes = {offsetof(TF_AllocatorAttributes, on_host) + 1, true};
  if (self->outputs[index]) rp_tf.DeleteTensor(self->outputs[index]);
  self->outputs[index] = rp_tf.AllocateTemp(self->context, rp_type_to_tensorflow(view->type), dims,
                                            view->shape.rank, &attributes, self->status);
  RP_TRY(rp_tf_check(self->status));
  view->data = view->type == RP_STRING ? rp_arena_take(&self->call_memory, view->bytes, 1)
                                       : rp_tf.TensorData(self->outputs[index]);
  RP_HAVE(view->data || view->bytes == 0);
  return RP_OK;
}

static const rp_adapter adapter = {.provide_output = provide_output};

static rp_status read_strings(const TF_TString *strings, rp_arena *memory, rp_tensor *view) {
  const size_t count = rp_shape_count(&view->shape);
  rp_string *items = rp_arena_take(memory, count, sizeof *items);
  RP_HAVE(items);
  for (size_t i = 0; i < count; i++)
    items[i] =
        (rp_string){rp_tf.StringGetDataPointer(&strings[i]), rp_tf.StringGetSize(&strings[i])};
  RP_TRY(rp_string_block_size(items, count, &view->bytes));
  view->data = rp_arena_take(memory, view->bytes, 1);
  RP_HAVE(view->data);
  rp_string_block_write(view->data, items, count);
  return RP_OK;
}

static rp_status read_input(kernel *self, int index) {
  rp_tf.GetInput(self->context, index, &self->inputs[index], self->status);
  RP_TRY(rp_tf_check(self->status));
  const TF_Tensor *tensor = self->inputs[index];
  rp_tensor *view = &self->hosted.inputs[index];
  RP_TRY(rp_tf_read_type(rp_tf.TensorType(tensor), &view->type));
  rp_shape shape = {.rank = rp_tf.NumDims(tensor)};
  for (int axis = 0; axis < RP_MIN(shape.rank, RP_MAX_RANK); axis++) {
    const int64_t dim = rp_tf.Dim(tensor, axis);
    RP_SUPPORT(dim <= INT32_MAX, "input %d has a dimension of %lld, above the limit of %d", index,
               (long long)dim, INT32_MAX);
    shape.dims[axis] = (int32_t)dim;
  }
  RP_TRY(rp_hosted_set_input_shape(&self->hosted, index, &shape));
  if (view->type == RP_STRING)
    return read_strings(rp_tf.TensorData(tensor), &self->call_memory, view);
  rp_hosted_set_data(view, rp_tf.TensorData(tensor));
  return RP_OK;
}

static rp_status hand_over_output(kernel *self, int index) {
  const rp_tensor *view = &self->hosted.outputs[index];
  if (view->type == RP_STRING) {
    TF_TString *strings = rp_tf.TensorData(self->outputs[index]);
    const size_t count = rp_shape_count(&view->shape);
    for (size_t i = 0; i < count; i++) {
      const rp_string item = rp_tensor_string(view, i);
      rp_tf.StringCopy(&strings[i], item.data, item.size);
    }
  }
  rp_tf.SetOutput(self->context, index, self->outputs[index], self->status);
  return rp_tf_check(self->status);
}

static rp_status run(kernel *self, int input_count, int output_count) {
  rp_hosted_node *node = &self->hosted;
  if (!node->context.host) {
    rp_hosted_close(node);
    RP_TRY(rp_hosted_create(node, self->op, &adapter, input_count, output_count));
  }
  for (int i = 0; i < input_count; i++) RP_TRY(read_input(self, i));
  for (int i = 0; !node->is_open && i < output_count; i++)
    RP_TRY(rp_tf_read_type(rp_tf.ExpectedOutputDataType(self->context, i), &node->outputs[i].type));
  const rp_node_options options = {RP_NODE_DEF, {self->node_def->data, self->node_def->length}};
  RP_TRY(rp_hosted_open(node, &options));
  RP_TRY(rp_hosted_invoke(node));
  for (int i = 0; i < output_count; i++) RP_TRY(hand_over_output(self, i));
  return RP_OK;
}

static rp_status run_and_release(kernel *self) {
  const int input_count = rp_tf.NumInputs(self->context);
  const int output_count = rp_tf.NumOutputs(self->context);
  const size_t count = (size_t)input_count + (size_t)output_count;
  TF_Tensor **tensors = (TF_Tensor **)rp_arena_take(&self->call_memory, count, sizeof(TF_Tensor *));
  RP_HAVE(tensors);
  self->inputs = tensors;
  self->outputs = tensors + input_count;
  const rp_status status = run(self, input_count, output_count);
  for (size_t i = 0; i < count; i++) {
    if (tensors[i]) rp_tf.DeleteTensor(tensors[i]);
  }
  rp_arena_release(&self->call_memory);
  return status;
}

void rp_tf_compute(void *opaque, TF_OpKernelContext *context) {
  kernel *self = opaque;
  rp_lock_enter(&self->lock);
  self->context = context;
  self->status = rp_tf.NewStatus();
  const rp_status result = run_and_release(self);
  if (result != RP_OK) {
    rp_tf_report(self->op, result, self->status);
    rp_tf.OpKernelContext_Failure(context, self->status);
  }
  rp_tf.DeleteStatus(self->status);
  rp_lock_leave(&self->lock);
}

void *rp_tf_create_kernel(const rp_op *op, TF_OpKernelConstruction *construction) {
  TF_Status *status = rp_tf.NewStatus();
  kernel *self = rp_allocate_zeroed(1, sizeof *self);
  if (self) {
    self->op = op;
    self->node_def = rp_tf.OpKernelConstruction_GetNodeDef(construction, status);
    rp_lock_init(&self->lock);
  } else {
    rp_tf_report(op, RP_OUT_OF_MEMORY, status);
  }
  if (rp_tf.GetCode(status) != TF_OK) rp_tf.OpKernelConstruction_Failure(construction, status);
  rp_tf.DeleteStatus(status);
  return self;
}

void rp_tf_delete_kernel(void *opaque) {
  kernel *self = opaque;
  if (!self) return;
  rp_hosted_close(&self->hosted);
  if (self->node_def) rp_tf.DeleteBuffer(self->node_def);
  rp_lock_destroy(&self->lock);
  rp_free(self);
}
