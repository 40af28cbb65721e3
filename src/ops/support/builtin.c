#include "ops/support/builtin.h"

rp_fb_table rp_builtin_options(rp_op_context *context, rp_options_tag tag) {
  rp_node *node = rp_node_of(context);
  const rp_model_def *model = node->environment->model;
  const rp_node_def *def = node->origin.def;
  node->wanted_options = (int)tag;
  if (rp_is_translated(def)) {
    const rp_string table = def->translated_options;
    return (rp_fb_table){{(const uint8_t *)table.data, table.size, &node->has_damaged_options},
                         def->options_position};
  }
  return (rp_fb_table){{model->bytes, model->size, &node->has_damaged_options},
                       def->options_tag == (int)tag ? def->options_position : 0};
}

const rp_tensor *rp_intermediate(const rp_op_context *context, int index) {
  const rp_node *node = rp_node_of(context);
  const rp_tensor_list list = node->origin.def->intermediates;
  if (index >= list.count || list.numbers[index] == RP_NO_TENSOR) return NULL;
  return &node->environment->model->subgraphs[node->origin.subgraph]
              .tensors[list.numbers[index]]
              .view;
}

rp_status rp_forward(rp_op_context *context, int output, const rp_tensor *source) {
  rp_value *target = rp_value_of(context->outputs[output]);
  if (target->sized_by_invoke) rp_value_set_shape(target, &source->shape);
  RP_CHECK(target->view.type == source->type && rp_count(&target->view) == rp_count(source),
           "output %d is %s %s, but receives %s %s", output, rp_type_name(target->view.type),
           RP_SHAPE_TEXT(&target->view.shape), rp_type_name(source->type),
           RP_SHAPE_TEXT(&source->shape));
  return rp_value_take_data(target, &rp_environment_of(context)->blocks, rp_value_of(source));
}

rp_status rp_invoke_view(rp_op_context *context) {
  return rp_value_take_data(rp_value_of(context->outputs[0]), &rp_environment_of(context)->blocks,
                            rp_value_of(context->inputs[0]));
}

rp_status rp_infer_like_input(rp_op_context *context) {
  return rp_op_set_output(context, 0, context->inputs[0]->type, &context->inputs[0]->shape);
}

rp_status rp_read_scalar(const rp_tensor *tensor, const char *role, int64_t *value) {
  RP_TRY(rp_expect_types(tensor, role, RP_INTEGER_TYPES));
  RP_TRY(rp_expect_count(tensor, role, 1));
  *value = rp_integer_at(tensor, 0);
  return RP_OK;
}

rp_status rp_read_shape(const rp_tensor *tensor, const char *role, rp_shape *shape) {
  RP_TRY(rp_expect_types(tensor, role, RP_INTEGER_TYPES));
  RP_TRY(rp_expect_rank(tensor, role, 1));
  *shape = (rp_shape){0};
  for (size_t i = 0; i < rp_count(tensor); i++)
    RP_TRY(rp_shape_append(shape, rp_integer_at(tensor, i)));
  return rp_shape_check(shape);
}
