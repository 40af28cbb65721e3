/* STABLEHLO_COMPOSITE: a fused kernel where one stands in for it, and else its decomposition. */
#include <float.h>

#include "format/flexbuffer.h"
#include "ops/composite/fused.h"
#include "ops/control/child.h"

static const rp_fused_kernel *const kernels[] = {
    &rp_fused_rms_norm, &rp_fused_layer_norm, &rp_fused_attention, &rp_fused_transposed_attention,
    &rp_fused_cache_update};

typedef struct composite {
  rp_graph *decomposition;
  const rp_fused_kernel *named; /* may be NULL */
  rp_fused *fused;
  bool is_fused; /* for the present shapes */
} composite;

/* Attributes that cannot be read are absent, which the trial then judges. */
static rp_status read_attributes(rp_string stored, rp_composite_attributes *to) {
  const struct {
    const char *name;
    float *number;
  } known[] = {{"epsilon", &to->epsilon},
               {"scale", &to->scale},
               {"logit_cap", &to->cap},
               {"softcap", &to->cap},
               {"k_ts_idx", &to->key_time_axis},
               {"v_ts_idx", &to->value_time_axis},
               {"k_cache_ts_idx", &to->key_time_axis},
               {"v_cache_ts_idx", &to->value_time_axis},
               {"k_update_ts_idx", &to->key_update_time_axis},
               {"v_update_ts_idx", &to->value_update_time_axis},
               {"is_ring_buffer", &to->is_ring}};
  for (size_t i = 0; i < RP_LENGTH(known); i++) *known[i].number = NAN;
  for (size_t i = 0; i < RP_LENGTH(known); i++) {
    rp_arena memory = {0};
    rp_attr_value value;
    const rp_status status = rp_flex_find(stored, rp_string_of(known[i].name), &memory, &value);
    if (status == RP_OK && value.form == RP_VALUE_SINGLE) {
      const double number =
          value.items->kind == RP_ATTR_FLOAT ? value.items->real : (double)value.items->integer;
      if (fabs(number) <= FLT_MAX) *known[i].number = (float)number;
    }
    rp_arena_release(&memory);
    if (status == RP_OUT_OF_MEMORY) return status;
  }
  return RP_OK;
}

static const rp_fused_kernel *find_kernel(const rp_op_context *context, rp_string name) {
  for (size_t i = 0; i < RP_LENGTH(kernels); i++) {
    const rp_fused_kernel *kernel = kernels[i];
    if (rp_string_equal(name, rp_string_of(kernel->composite)) &&
        context->input_count >= kernel->least_inputs &&
        context->input_count <= kernel->most_inputs && context->output_count == kernel->outputs)
      return kernel;
  }
  return NULL;
}

static rp_status init(rp_op_context *context) {
  enum { NAME, DECOMPOSITION, ATTRIBUTES };
  composite *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_STABLEHLO_COMPOSITE);
  RP_TRY(rp_child_open(context, rp_fb_int32(options, DECOMPOSITION, 0), "the decomposition",
                       context->input_count, context->output_count, &self->decomposition));
  if (!rp_environment_of(context)->is_plain)
    self->named = find_kernel(context, rp_fb_string(options, NAME));
  if (!self->named) return RP_OK;
  self->fused = rp_node_memory(context, 1, sizeof *self->fused);
  RP_HAVE(self->fused);
  const rp_fb_vector stored = rp_fb_vector_of(options, ATTRIBUTES, 1);
  return read_attributes((rp_string){(const char *)stored.data, stored.count},
                         &self->fused->attributes);
}

/* A node whose shapes depend on data would need a trial in every call. */
static bool may_fuse(const rp_op_context *context) {
  const composite *self = context->state;
  if (!self->named || rp_node_of(context)->is_dynamic) return false;
  for (int i = 0; i < context->input_count; i++) {
    const rp_tensor *input = context->inputs[i];
    if (!input || rp_count(input) == 0 ||
        !rp_type_in(input->type, RP_T(FLOAT32) | RP_T(BOOL) | RP_INDEX_TYPES))
      return false;
  }
  for (int i = 0; i < context->output_count; i++) {
    if (context->outputs[i]->type != RP_FLOAT32) return false;
  }
  return self->named->fit(context, self->fused);
}

static rp_status infer(rp_op_context *context) {
  composite *self = context->state;
  self->is_fused = false;
  if (may_fuse(context))
    RP_TRY(rp_try_fused_kernel(context, self->named, self->fused, self->decomposition,
                               &self->is_fused));
  if (!self->is_fused) {
    RP_TRY(rp_child_plan_call(context, self->decomposition, 0));
    return rp_infer_from_children(context, &self->decomposition, 1);
  }
  for (int i = 0; i < context->output_count; i++)
    RP_TRY(rp_op_set_output(context, i, RP_FLOAT32, &self->fused->output_shapes[i]));
  return RP_OK;
}

static rp_status prepare(rp_op_context *context) {
  composite *self = context->state;
  return self->is_fused ? self->named->prepare(context, self->fused) : RP_OK;
}

static rp_status invoke(rp_op_context *context) {
  const composite *self = context->state;
  if (!self->is_fused) return rp_child_call(context, self->decomposition, 0);
  self->named->run(context, self->fused);
  return RP_OK;
}

static int find_updated_input(const rp_op_context *context, int output) {
  const composite *self = context->state;
  return self->is_fused && self->named->first_updated ? self->named->first_updated + output : -1;
}

const rp_operator rp_op_stablehlo_composite = {
    .op = {.name = "STABLEHLO_COMPOSITE",
           .inputs = "arguments?: N * T",
           .outputs = "results?: M * T",
           .state_size = sizeof(composite),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .find_updated_input = find_updated_input,
    .flags = RP_OP_STATEFUL,
    .notes =
        "It runs its decomposition, or a [fused kernel](pytorch.md#composites) that agrees with "
        "it.",
};
