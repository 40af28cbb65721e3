/* Makes a plan's values and nodes from the model's definition, and releases them. */
#include "format/binding.h"
#include "rewrite/rewrite.h"
#include "runtime/declaration.h"
#include "runtime/expand.h"
#include "runtime/unread_fields.h"

/* What the data of an empty constant points to. */
static const max_align_t nothing;

static rp_value **list_values(rp_plan *plan, rp_tensor_list list) {
  rp_value **values = rp_arena_take(&plan->lasting_memory, (size_t)list.count, sizeof(rp_value *));
  for (int i = 0; values && i < list.count; i++) {
    if (list.numbers[i] != RP_NO_TENSOR) values[i] = &plan->opened.values[list.numbers[i]];
  }
  return values;
}

static const rp_tensor **list_views(rp_plan *plan, rp_tensor_list list, int slots) {
  const rp_tensor **views =
      rp_arena_take(&plan->lasting_memory, (size_t)slots, sizeof(rp_tensor *));
  for (int i = 0; views && i < list.count; i++) {
    if (list.numbers[i] != RP_NO_TENSOR) views[i] = &plan->opened.values[list.numbers[i]].view;
  }
  return views;
}

rp_status rp_plan_initialize_value(rp_plan *plan, rp_value *value) {
  rp_block_pool *pool = &plan->runtime->environment.blocks;
  const rp_tensor *stored = &value->def->view;
  rp_tensor *view = &value->view;
  if (view->type == RP_STRING) return rp_value_write_strings(value, pool, NULL);
  /* A large input, such as a KV cache, is often bound to other memory without ever being used. */
  const bool is_new = !value->block;
  if (is_new) {
    rp_block *block = rp_block_take_zeroed(pool, view->bytes);
    RP_HAVE(block);
    rp_value_share(value, block, rp_block_data(block));
    rp_block_drop(block);
  }
  const int first = value->def->is_variable && view->type == RP_INT8 ? view->zero_point : 0;
  if (stored->data && stored->bytes == view->bytes) {
    memcpy(view->data, stored->data, view->bytes);
  } else if (first || !is_new) {
    memset(view->data, first, view->bytes);
  }
  return RP_OK;
}

void rp_plan_reset_variables(rp_plan *plan) {
  for (int i = 0; i < plan->opened.value_count; i++) {
    rp_value *value = &plan->opened.values[i];
    /* It has its block already, so this cannot fail. */
    if (value->def->is_variable && value->state == RP_VALUE_MUTABLE)
      rp_plan_initialize_value(plan, value);
  }
  for (rp_plan *child = plan->first_child; child; child = child->next_sibling)
    rp_plan_reset_variables(child);
}

static rp_status open_values(rp_plan *plan, const rp_graph_def *def,
                             const rp_expansion *expansion) {
  rp_graph *graph = &plan->opened;
  graph->values = rp_arena_take(graph->memory, (size_t)expansion->tensor_count, sizeof(rp_value));
  RP_HAVE(graph->values);
  graph->value_count = expansion->tensor_count;
  for (int i = 0; i < graph->value_count; i++) {
    const rp_tensor_def *tensor = expansion->tensors[i];
    graph->values[i] = (rp_value){.view = tensor->view, .def = tensor, .producer = -1};
  }
  graph->inputs = list_values(plan, def->inputs);
  graph->outputs = list_values(plan, def->outputs);
  RP_HAVE(graph->inputs && graph->outputs);
  graph->input_count = def->inputs.count;
  graph->output_count = def->outputs.count;
  for (int i = 0; i < graph->input_count; i++) {
    /* A second binding would break the promise made for the first. */
    RP_CHECK(!plan->parent || !graph->inputs[i]->is_input,
             "input %d of subgraph %d is the same tensor as an earlier one", i, graph->subgraph);
    graph->inputs[i]->is_input = true;
  }
  for (int i = 0; i < graph->output_count; i++)
    graph->outputs[i]->is_output = graph->outputs[i]->is_kept = true;
  for (int i = 0; !plan->parent && plan->runtime->keeps_tensors && i < def->tensor_count; i++)
    graph->values[i].is_kept = true;
  for (rp_value *value = graph->values; value < graph->values + graph->value_count; value++) {
    const bool is_mutable = value->is_input ? !plan->parent : value->def->is_variable;
    const bool is_stored = value->view.data && !value->is_input && !is_mutable;
    rp_value_set_constancy(value, is_stored ? RP_FIXED_FOR_MODEL : RP_VARIES);
    if (is_mutable) value->state = RP_VALUE_MUTABLE;
    if (!is_stored) rp_value_clear(value);
    RP_SUPPORT(!value->def->is_variable || rp_type_bits(value->view.type),
               "variable tensors of type %s are not supported", rp_type_name(value->view.type));
    if (is_mutable) RP_TRY(rp_plan_initialize_value(plan, value));
  }
  return RP_OK;
}

static bool has_source(const rp_value *value) {
  return value->producer >= 0 || value->is_input || value->state >= RP_VALUE_MUTABLE;
}

/* Its number in the subgraph that it comes from, which may be an inlined one. */
static int stored_number(const rp_plan *plan, const rp_value *value) {
  const rp_model_def *model = plan->runtime->environment.model;
  for (int i = 0; i < model->subgraph_count; i++) {
    const rp_graph_def *graph = &model->subgraphs[i];
    const size_t number = ((uintptr_t)value->def - (uintptr_t)graph->tensors) / sizeof *value->def;
    if (number < (size_t)graph->tensor_count) return (int)number;
  }
  return RP_NO_TENSOR;
}

static rp_status check_readable(const rp_plan *plan, rp_value *value) {
  if (has_source(value)) return RP_OK;
  /* A file cannot tell an empty constant from a tensor without data. */
  RP_CHECK(rp_shape_count(&value->view.shape) == 0,
           "tensor %d (%.80s) has no data and no earlier node writes it",
           stored_number(plan, value), value->view.name);
  value->view.data = (void *)&nothing;
  rp_value_set_constancy(value, RP_FIXED_FOR_MODEL);
  return RP_OK;
}

/* Operators trust the contents of a variant, so it must come from one of them. */
static rp_status check_list_source(const rp_plan *plan, const rp_value *input, int index) {
  RP_SUPPORT(
      input->view.type != RP_VARIANT || input->producer >= 0 || (input->is_input && plan->parent),
      "input %d is a variant from the %s, but only tensor lists that operators make are supported",
      index, input->is_input ? "caller" : "file");
  return RP_OK;
}

static rp_status connect_node(rp_plan *plan, rp_node *node, const rp_expanded_node *def) {
  rp_op_context *context = &node->context;
  int input_slots = def->inputs.count, output_slots;
  const bool is_declared = !(node->op->flags & RP_OP_UNDECLARED),
             is_custom = def->origin.def->opcode->custom_name;
  if (is_declared && !is_custom) {
    RP_TRY(rp_match_declaration(node->op->op.inputs, def->inputs, "input", &input_slots));
    RP_TRY(rp_match_declaration(node->op->op.outputs, def->outputs, "output", &output_slots));
  }
  context->inputs = list_views(plan, def->inputs, input_slots);
  context->outputs = list_views(plan, def->outputs, def->outputs.count);
  RP_HAVE(context->inputs && context->outputs);
  context->input_count = input_slots;
  context->output_count = def->outputs.count;
  if (is_declared && is_custom) {
    RP_TRY(rp_bind_stored(&node->op->op, context, def->origin.def, &plan->lasting_memory,
                          &node->binding));
  }
  for (int i = 0; i < context->input_count; i++) {
    rp_value *input = rp_node_input(node, i);
    if (!input) continue;
    RP_TRY(check_list_source(plan, input, i));
    RP_TRY(check_readable(plan, input));
    input->type_is_fixed = true;
  }
  for (int i = 0; i < context->output_count; i++) {
    rp_value *output = rp_node_output(node, i);
    RP_CHECK(!has_source(output), "output %d is tensor %d, which already has a value", i,
             stored_number(plan, output));
    output->producer = (int)(node - plan->opened.nodes);
    output->type_is_fixed = plan->parent || def->origin.caller || rp_is_translated(def->origin.def);
  }
  return RP_OK;
}

static rp_status check_type(const rp_node *node) {
  const rp_op_context *context = &node->context;
  const int index = node->op->typed_input;
  const bool is_input = index < context->input_count && context->inputs[index];
  if (!node->op->types || (!is_input && context->output_count == 0)) return RP_OK;
  const rp_type type = is_input ? context->inputs[index]->type : context->outputs[0]->type;
  RP_SUPPORT(rp_type_in(type, node->op->types), "%s %d is %s, which is not supported",
             is_input ? "input" : "output", is_input ? index : 0, rp_type_name(type));
  return RP_OK;
}

static rp_status refuse_variants(const rp_tensor *const *tensors, int count, const char *role) {
  for (int i = 0; i < count; i++) {
    RP_SUPPORT(!tensors[i] || tensors[i]->type != RP_VARIANT,
               "%s %d is variant, which is not supported", role, i);
  }
  return RP_OK;
}

static rp_status open_node(rp_plan *plan, rp_node *node, const rp_expanded_node *def) {
  const rp_plan *earlier_child = plan->first_child;
  RP_TRY(connect_node(plan, node, def));
  RP_TRY(check_type(node));
  const rp_op *op = &node->op->op;
  node->context.state = rp_arena_take(&plan->lasting_memory, 1, op->state_size);
  RP_HAVE(node->context.state);
  const rp_status status = op->init ? op->init(&node->context) : RP_OK;
  node->is_open = true;
  RP_CHECK(!node->has_damaged_options, "its options are damaged");
  RP_TRY(rp_refuse_foreign_options(node));
  /* A node that has opened subgraphs only passes its tensors on to them. */
  if (status != RP_OK || plan->first_child != earlier_child) return status;
  RP_TRY(rp_refuse_block_shapes(node));
  /* A custom operator's variants have been matched with its declaration. */
  if (node->binding || rp_type_in(RP_VARIANT, node->op->types)) return RP_OK;
  RP_TRY(refuse_variants(node->context.inputs, node->context.input_count, "input"));
  return refuse_variants(node->context.outputs, node->context.output_count, "output");
}

static bool is_dequantized_constant(const rp_graph *graph, const rp_value *value) {
  if (value->producer < 0) return false;
  const rp_node *node = &graph->nodes[value->producer];
  const rp_meaning_kind kind = rp_node_describe(node).kind;
  return (kind == RP_MEANS_WIDENING || kind == RP_MEANS_DEQUANTIZATION) &&
         node->context.inputs[0]->is_constant;
}

/* Programs read a classifier's embedding from the input of its last node. Its weights are often a
 * model's largest, and are not widened just for that. */
static void keep_last_inputs(const rp_graph *graph, const rp_graph_def *def) {
  const rp_tensor_list last = def->nodes[def->node_count - 1].inputs;
  for (int i = 0; i < last.count; i++) {
    rp_value *input = last.numbers[i] == RP_NO_TENSOR ? NULL : &graph->values[last.numbers[i]];
    if (input && !is_dequantized_constant(graph, input)) input->is_kept = true;
  }
}

static rp_status open_nodes(rp_plan *plan, const rp_graph_def *def, const rp_expansion *expansion) {
  rp_runtime *runtime = plan->runtime;
  rp_graph *graph = &plan->opened;
  graph->nodes = rp_arena_take(graph->memory, (size_t)expansion->node_count, sizeof(rp_node));
  RP_HAVE(graph->nodes);
  for (int i = 0; i < expansion->node_count; i++) {
    const rp_expanded_node *expanded = &expansion->nodes[i];
    rp_node *node = &graph->nodes[graph->node_count++];
    *node = (rp_node){.context.host = &rp_runtime_op_host,
                      .op = expanded->op,
                      .origin = expanded->origin,
                      .graph = &plan->graph,
                      .environment = &runtime->environment,
                      .fusion = {.range = RP_UNBOUNDED, .sum_range = RP_UNBOUNDED}};
    RP_TRY(rp_node_blame(node, open_node(plan, node, expanded)));
  }
  for (int i = 0; i < graph->output_count; i++) RP_TRY(check_readable(plan, graph->outputs[i]));
  if (!plan->parent && def->node_count > 0) keep_last_inputs(graph, def);
  return rp_rewrite(graph, RP_BEFORE_SHAPES, runtime->skipped_rewrites);
}

static rp_status open_plan(rp_runtime *runtime, int subgraph, rp_plan *parent, rp_plan **opened) {
  const rp_graph_def *def = &runtime->environment.model->subgraphs[subgraph];
  rp_plan *plan = rp_allocate_zeroed(1, sizeof *plan);
  RP_HAVE(plan);
  plan->runtime = runtime;
  plan->parent = parent;
  plan->graph.subgraph = subgraph;
  plan->opened = (rp_graph){.subgraph = subgraph, .memory = &plan->lasting_memory};
  rp_expansion expansion;
  rp_status status = rp_expand(plan, &expansion);
  if (status == RP_OK) status = open_values(plan, def, &expansion);
  if (status == RP_OK) status = open_nodes(plan, def, &expansion);
  rp_arena_release(&expansion.memory);
  if (status != RP_OK) {
    rp_plan_close(plan);
    return status;
  }
  rp_plan_discard(plan);
  *opened = plan;
  return RP_OK;
}

rp_status rp_plan_open(rp_runtime *runtime, int subgraph, rp_plan **plan) {
  const uint64_t tensors = runtime->opened_tensors, nodes = runtime->opened_nodes;
  const rp_status status = open_plan(runtime, subgraph, NULL, plan);
  if (status == RP_OK) return RP_OK;
  runtime->opened_tensors = tensors;
  runtime->opened_nodes = nodes;
  return status;
}

void rp_plan_close(rp_plan *plan) {
  if (!plan) return;
  rp_plan_discard(plan);
  for (int i = 0; i < plan->opened.node_count; i++) {
    rp_node *node = &plan->opened.nodes[i];
    if (node->context.state && node->op->op.release) node->op->op.release(node->context.state);
    rp_arena_release(&node->memory);
  }
  while (plan->first_child) {
    rp_plan *child = plan->first_child;
    plan->first_child = child->next_sibling;
    rp_plan_close(child);
  }
  for (int i = 0; i < plan->opened.value_count; i++) rp_value_clear(&plan->opened.values[i]);
  rp_arena_release(&plan->lasting_memory);
  rp_free(plan);
}

static rp_status open_child(rp_graph *parent_graph, int64_t subgraph, rp_graph **child_graph) {
  rp_plan *parent = (rp_plan *)parent_graph;
  RP_TRY(rp_check_callee(parent, NULL, subgraph));
  rp_plan *child;
  RP_TRY(open_plan(parent->runtime, (int)subgraph, parent, &child));
  child->next_sibling = parent->first_child;
  parent->first_child = child;
  *child_graph = &child->graph;
  return RP_OK;
}

static rp_status build_child(rp_graph *child) { return rp_plan_build((rp_plan *)child); }

static rp_status run_child(rp_graph *child) { return rp_plan_run((rp_plan *)child); }

static void discard_child(rp_graph *child) { rp_plan_discard((rp_plan *)child); }

const rp_subgraph_calls rp_plan_subgraph_calls = {open_child, build_child, run_child,
                                                  discard_child};
