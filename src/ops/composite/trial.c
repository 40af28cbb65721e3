/* Holds a fused kernel against a decomposition. */
#include "base/farmhash.h"
#include "ops/composite/fused.h"
#include "ops/control/child.h"
#include "ops/control/lifetime.h"

/* The second round has tiny values, which show an epsilon, and bools that are all false. */
enum { ROUNDS = 2, LARGEST_INTEGER = 15 };
#define TINY 0x1p-9F
/* Of the largest result. */
#define TOLERANCE 1e-4F

static uint64_t mix(uint64_t hash, const void *data, size_t bytes) {
  const uint64_t both[] = {hash, bytes ? rp_fingerprint64(data, bytes) : 0};
  return rp_fingerprint64(both, sizeof both);
}

static uint64_t mix_list(uint64_t hash, rp_tensor_list list) {
  return mix(hash, list.numbers, (size_t)list.count * sizeof *list.numbers);
}

static uint64_t mix_tensor(uint64_t hash, const rp_tensor *tensor) {
  const int32_t form[] = {(int32_t)tensor->type, tensor->zero_point};
  hash = mix(mix(hash, form, sizeof form), &tensor->scale, sizeof tensor->scale);
  return mix(hash, tensor->shape.dims, (size_t)tensor->shape.rank * sizeof *tensor->shape.dims);
}

static uint64_t mix_node(uint64_t hash, const rp_model_def *model, const rp_node_def *node) {
  bool is_damaged = false;
  const rp_fb_table options = {{model->bytes, model->size, &is_damaged}, node->options_position};
  const rp_string slots = rp_fb_slot_bytes(options), fields = rp_fb_field_bytes(options);
  const ptrdiff_t kind[] = {node->opcode - model->opcodes, node->options_tag};
  hash = mix(mix(mix(hash, kind, sizeof kind), slots.data, slots.size), fields.data, fields.size);
  hash = mix(hash, node->custom_options, node->custom_options_size);
  return mix_list(mix_list(hash, node->inputs), node->outputs);
}

/* Every layer of a model has its own copy of the same decomposition, and one trial serves all. */
static uint64_t fingerprint(const rp_op_context *context, const rp_fused_kernel *kernel,
                            const rp_fused *self, const rp_graph *decomposition) {
  const rp_model_def *model = rp_environment_of(context)->model;
  const rp_graph_def *def = &model->subgraphs[decomposition->subgraph];
  uint64_t hash = mix((uintptr_t)kernel, &self->attributes, sizeof self->attributes);
  for (int i = 0; i < context->input_count; i++) hash = mix_tensor(hash, context->inputs[i]);
  for (int i = 0; i < def->tensor_count; i++) {
    const rp_tensor *tensor = &def->tensors[i].view;
    hash = mix(mix_tensor(hash, tensor), tensor->data, tensor->data ? tensor->bytes : 0);
  }
  for (int i = 0; i < def->node_count; i++) hash = mix_node(hash, model, &def->nodes[i]);
  return mix_list(mix_list(hash, def->inputs), def->outputs);
}

static void make_up(const rp_tensor *tensor, int round, uint32_t *random) {
  for (size_t i = 0, count = rp_count(tensor); i < count; i++) {
    *random = *random * 1664525 + 1013904223;
    const int32_t number = (int32_t)(*random >> 16);
    if (tensor->type == RP_FLOAT32) {
      ((float *)tensor->data)[i] = (float)(number - 30000) / 16384 * (round ? TINY : 1);
    } else {
      const int32_t largest = tensor->type != RP_BOOL ? LARGEST_INTEGER : !round;
      rp_write_integer(tensor->data, tensor->type, i, (number >> 8) % (largest + 1));
    }
  }
}

static bool are_close(const rp_tensor *got, const rp_tensor *wanted) {
  if (wanted->type != RP_FLOAT32 || !rp_shape_equal(&got->shape, &wanted->shape)) return false;
  const float *a = got->data, *b = wanted->data;
  float largest = 0, worst = 0;
  for (size_t i = 0, count = rp_count(got); i < count; i++) {
    const float error = fabsf(a[i] - b[i]);
    if (!isfinite(error)) return false;
    largest = RP_MAX(largest, fabsf(b[i]));
    worst = RP_MAX(worst, error);
  }
  return worst <= TOLERANCE * largest;
}

/* A copy of the node, with tensors of its own. */
typedef struct trial {
  rp_node node;
  rp_value values[RP_MOST_FUSED_INPUTS + RP_MOST_FUSED_OUTPUTS];
  const rp_tensor *views[RP_MOST_FUSED_INPUTS + RP_MOST_FUSED_OUTPUTS];
  rp_arena memory;
} trial;

static rp_status set_up(trial *it, const rp_fused *self, rp_graph *decomposition) {
  rp_op_context *context = &it->node.context;
  const int inputs = context->input_count;
  for (int i = 0; i < inputs + context->output_count; i++) {
    rp_value *value = &it->values[i];
    value->view = *(i < inputs ? context->inputs[i] : context->outputs[i - inputs]);
    value->view.is_constant = false;
    rp_value_set_shape(value,
                       i < inputs ? &context->inputs[i]->shape : &self->output_shapes[i - inputs]);
    value->view.data = rp_arena_take(&it->memory, value->view.bytes, 1);
    RP_HAVE(value->view.data);
    it->views[i] = &value->view;
    if (i < inputs) RP_TRY(rp_child_declare(decomposition, i, it->views[i], RP_PROMISE_SHAPE));
  }
  context->inputs = it->views;
  context->outputs = it->views + inputs;
  return rp_child_plan(context, decomposition);
}

static bool has_effects(const rp_graph *graph) {
  for (int i = 0; i < graph->node_count; i++) {
    if (graph->nodes[i].op->flags & RP_OP_STATEFUL) return true;
  }
  return false;
}

static rp_status compare(trial *it, const rp_fused_kernel *kernel, rp_fused *self,
                         rp_graph *decomposition, bool *agrees) {
  rp_op_context *context = &it->node.context;
  RP_TRY(set_up(it, self, decomposition));
  RP_TRY(kernel->prepare(context, self));
  *agrees = !has_effects(decomposition);
  uint32_t random = 0;
  for (int round = 0; round < ROUNDS && *agrees; round++) {
    for (int i = 0; i < context->input_count; i++) {
      make_up(context->inputs[i], round, &random);
      rp_child_bind(decomposition, i, context->inputs[i]);
    }
    kernel->run(context, self);
    RP_TRY(rp_child_run(context, decomposition));
    for (int i = 0; i < context->output_count; i++)
      *agrees &= are_close(context->outputs[i], &decomposition->outputs[i]->view);
  }
  return RP_OK;
}

rp_status rp_try_fused_kernel(rp_op_context *context, const rp_fused_kernel *kernel, rp_fused *self,
                              rp_graph *decomposition, bool *agrees) {
  rp_environment *environment = rp_environment_of(context);
  const uint64_t key = fingerprint(context, kernel, self, decomposition);
  const size_t room = RP_LENGTH(environment->passed_trials);
  *agrees = false;
  for (size_t i = 0; i < RP_MIN(environment->passed_trial_count, room); i++)
    *agrees |= environment->passed_trials[i] == key;
  rp_status status = RP_OK;
  if (!*agrees) {
    trial it = {.node = *rp_node_of(context)};
    status = compare(&it, kernel, self, decomposition, agrees);
    for (int i = 0; i < decomposition->input_count; i++) rp_value_clear(decomposition->inputs[i]);
    rp_arena_release(&it.memory);
    *agrees &= status == RP_OK;
    if (*agrees) environment->passed_trials[environment->passed_trial_count++ % room] = key;
  }
  environment->subgraphs->discard(decomposition);
  /* The real inputs may be valid where the made-up ones are not. */
  return status == RP_OUT_OF_MEMORY || status == RP_CANCELLED ? status : RP_OK;
}
