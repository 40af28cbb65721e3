#include "runtime/expand.h"

#include "ops/control/callees.h"
#include "ops/formula/formula.h"
#include "ops/formula/pass_through.h"
#include "ops/support/builtin.h"
#include "runtime/declaration.h"

extern const rp_operator rp_op_cast;

typedef struct expander {
  rp_plan *plan;
  const rp_model_def *model;
  rp_expansion *result;
  int tensor_room, node_room;
} expander;

/* A copy of the list with room for more, or NULL and a message. */
static void *enlarge(expander *self, const void *items, int count, size_t size, int *room) {
  *room = (int)RP_MIN(2 * (int64_t)count + 16, INT32_MAX);
  void *larger =
      rp_arena_take(&self->result->memory, *room > count ? (size_t)*room : SIZE_MAX, size);
  return larger && count ? memcpy(larger, items, (size_t)count * size) : larger;
}

static rp_status add_tensor(expander *self, const rp_tensor_def *def, int32_t *number) {
  rp_expansion *to = self->result;
  if (to->tensor_count == self->tensor_room)
    to->tensors = enlarge(self, to->tensors, to->tensor_count, sizeof(void *), &self->tensor_room);
  RP_HAVE(to->tensors);
  *number = to->tensor_count++;
  to->tensors[*number] = def;
  return RP_OK;
}

static rp_status add_node(expander *self, const rp_expanded_node *node) {
  rp_expansion *to = self->result;
  if (to->node_count == self->node_room)
    to->nodes = enlarge(self, to->nodes, to->node_count, sizeof *node, &self->node_room);
  RP_HAVE(to->nodes);
  to->nodes[to->node_count++] = *node;
  return RP_OK;
}

static rp_status add_unary(expander *self, const rp_operator *op, rp_origin origin, int32_t input,
                           int32_t output) {
  int32_t *numbers = rp_arena_take(&self->result->memory, 2, sizeof *numbers);
  RP_HAVE(numbers);
  numbers[0] = input;
  numbers[1] = output;
  return add_node(self, &(rp_expanded_node){op, origin, {1, numbers}, {1, numbers + 1}});
}

/* A copy of the list in which tensor i has become map[i], or stays as it is if `map` is NULL. */
static int32_t *renumber(expander *self, rp_tensor_list list, const int32_t *map) {
  int32_t *numbers = rp_arena_take(&self->result->memory, (size_t)list.count, sizeof *numbers);
  for (int i = 0; numbers && i < list.count; i++) {
    const int32_t number = list.numbers[i];
    numbers[i] = map && number != RP_NO_TENSOR ? map[number] : number;
  }
  return numbers;
}

/* ---- Narrow types ---- */

static const rp_tensor_def *if_of_type(const expander *self, int32_t number, rp_type type) {
  const rp_tensor_def *def = number == RP_NO_TENSOR ? NULL : self->result->tensors[number];
  return def && def->view.type == type ? def : NULL;
}

/* The type in which a node computes whose main input has this one. */
static rp_type computing_type(const rp_expanded_node *node, rp_type type) {
  const rp_operator *op = node->op;
  if (!rp_is_translated(node->origin.def)) {
    const bool widens = rp_widens_float16(op) && !node->origin.def->opcode->custom_name;
    return widens && type == RP_FLOAT16 ? RP_FLOAT32 : type;
  }
  if (rp_type_in(type, op->types) || (op->flags & RP_OP_STATEFUL)) return type;
  const rp_type wide = rp_type_in(type, RP_HALF_TYPES)                      ? RP_FLOAT32
                       : rp_type_in(type, RP_INTEGER_TYPES & ~RP_T(UINT64)) ? RP_INT64
                                                                            : type;
  return rp_type_in(wide, op->types) ? wide : type;
}

static rp_status add_twin(expander *self, const rp_tensor_def *narrow, rp_type type,
                          int32_t *number) {
  rp_tensor_def *twin = rp_arena_take(&self->plan->lasting_memory, 1, sizeof *twin);
  RP_HAVE(twin);
  twin->view = (rp_tensor){.name = narrow->view.name,
                           .type = type,
                           .shape = narrow->view.shape,
                           .bytes = rp_type_bytes(type, rp_count(&narrow->view))};
  twin->shape_signature = narrow->shape_signature;
  return add_tensor(self, twin, number);
}

/* A conversion has no attributes, so it must not look like the custom node that it serves. */
static rp_status add_cast(expander *self, rp_origin origin, int32_t input, int32_t output) {
  static const rp_opcode_def opcode = {RP_OPCODE_CAST, 1, NULL};
  static const rp_node_def def = {.opcode = &opcode, .translated_options = {"", 0}};
  if (origin.def->opcode->custom_name) origin.def = &def;
  return add_unary(self, &rp_op_cast, origin, input, output);
}

static rp_status add_widened(expander *self, const rp_expanded_node *node, rp_type type,
                             rp_type wide) {
  int32_t *inputs = renumber(self, node->inputs, NULL),
          *outputs = renumber(self, node->outputs, NULL);
  RP_HAVE(inputs && outputs);
  for (int i = 0; i < node->inputs.count; i++) {
    const rp_tensor_def *narrow = if_of_type(self, inputs[i], type);
    if (!narrow ||
        (type == RP_FLOAT16 && narrow->view.is_constant && rp_input_in(i, node->op->half_inputs)))
      continue;
    RP_TRY(add_twin(self, narrow, wide, &inputs[i]));
    RP_TRY(add_cast(self, node->origin, node->inputs.numbers[i], inputs[i]));
  }
  for (int i = 0; i < node->outputs.count; i++) {
    const rp_tensor_def *narrow = if_of_type(self, outputs[i], type);
    if (narrow) RP_TRY(add_twin(self, narrow, wide, &outputs[i]));
  }
  rp_expanded_node widened = *node;
  widened.inputs.numbers = inputs;
  widened.outputs.numbers = outputs;
  RP_TRY(add_node(self, &widened));
  for (int i = 0; i < node->outputs.count; i++) {
    if (outputs[i] != node->outputs.numbers[i])
      RP_TRY(add_cast(self, node->origin, outputs[i], node->outputs.numbers[i]));
  }
  return RP_OK;
}

static rp_status add_computed(expander *self, const rp_expanded_node *node) {
  const int typed = node->op->typed_input;
  if (typed >= node->inputs.count || node->inputs.numbers[typed] == RP_NO_TENSOR)
    return add_node(self, node);
  const rp_type type = self->result->tensors[node->inputs.numbers[typed]]->view.type,
                wide = computing_type(node, type);
  return wide == type ? add_node(self, node) : add_widened(self, node, type, wide);
}

/* ---- Formulas ---- */

static rp_status count_more(const expander *self, int tensors, int nodes) {
  rp_runtime *runtime = self->plan->runtime;
  runtime->opened_tensors += (uint64_t)tensors;
  runtime->opened_nodes += (uint64_t)nodes;
  return rp_check_counts(runtime->opened_tensors, runtime->opened_nodes, &self->model->limits);
}

static int32_t operand_at(const rp_expanded_node *node, int index) {
  return index < node->inputs.count ? node->inputs.numbers[index]
                                    : node->outputs.numbers[index - node->inputs.count];
}

/* A slim build whose operators have no formulas leaves out the translator. */
#ifndef RP_HAS_FORMULAS
#define RP_HAS_FORMULAS 1
#endif

static rp_status add_translated(expander *self, const rp_expanded_node *node) {
  rp_arena *memory = &self->result->memory;
  const int own_count = node->inputs.count + node->outputs.count;
  const rp_tensor_def **own = rp_arena_take(memory, (size_t)own_count, sizeof(void *));
  RP_HAVE(own);
  for (int i = 0; i < own_count; i++) {
    if (operand_at(node, i) != RP_NO_TENSOR) own[i] = self->result->tensors[operand_at(node, i)];
  }
  rp_translation made;
  RP_TRY(rp_translate(
      &(rp_formula_node){node->op, node->origin.def, own, node->inputs.count, node->outputs.count},
      memory, &self->plan->lasting_memory, &made));
  RP_TRY(count_more(self, made.tensor_count - own_count, made.node_count));
  int32_t *map = rp_arena_take(memory, (size_t)made.tensor_count, sizeof *map);
  RP_HAVE(map);
  for (int i = 0; i < own_count; i++) map[i] = operand_at(node, i);
  for (int i = own_count; i < made.tensor_count; i++)
    RP_TRY(add_tensor(self, made.tensors[i], &map[i]));
  for (int i = 0; i < made.node_count; i++) {
    const rp_translated_node *each = &made.nodes[i];
    rp_expanded_node part = {each->op,
                             node->origin,
                             {each->inputs.count, renumber(self, each->inputs, map)},
                             {each->outputs.count, renumber(self, each->outputs, map)}};
    RP_HAVE(part.inputs.numbers && part.outputs.numbers);
    part.origin.def = each->def;
    RP_TRY((each->op->formula && !each->is_self ? add_translated : add_computed)(self, &part));
  }
  return RP_OK;
}

/* ---- Composites ---- */

/* In a map from a decomposition's tensors to the expansion's, until they have their numbers. */
enum { UNSEEN = -1, WRITTEN = -2 };

static rp_status add_nodes(expander *self, int subgraph, const int32_t *map,
                           const rp_origin *caller);

/* Each copy of a subgraph counts, so nesting cannot multiply a model's size beyond its limits. A
 * called subgraph counts as a node too, or empty ones would be free. */
static rp_status count_copy(const expander *self, const rp_graph_def *def, bool is_called) {
  return count_more(self, def->tensor_count, def->node_count + is_called);
}

/* The nodes of a decomposition go by its own tensors' scales, which may not be the composite's. */
static bool have_same_scale(const rp_tensor *a, const rp_tensor *b) {
  if (!a->quantization || !b->quantization) return a->quantization == b->quantization;
  return a->quantization->count == 1 && b->quantization->count == 1 &&
         !a->quantization->block_scales && !b->quantization->block_scales && a->scale == b->scale &&
         a->zero_point == b->zero_point;
}

static rp_status map_inputs(expander *self, const rp_expanded_node *call, int subgraph,
                            int32_t *map) {
  const rp_graph_def *callee = &self->model->subgraphs[subgraph];
  for (int i = 0; i < callee->inputs.count; i++) {
    const int32_t inner = callee->inputs.numbers[i], outer = call->inputs.numbers[i];
    const rp_tensor *parameter = &callee->tensors[inner].view,
                    *argument = &self->result->tensors[outer]->view;
    RP_CHECK(map[inner] < 0, "input %d of subgraph %d is the same tensor as an earlier one", i,
             subgraph);
    RP_CHECK(parameter->type == argument->type, "input %d of subgraph %d is %s, but receives %s", i,
             subgraph, rp_type_name(parameter->type), rp_type_name(argument->type));
    map[inner] = outer;
    if (have_same_scale(parameter, argument)) continue;
    RP_TRY(add_tensor(self, &callee->tensors[inner], &map[inner]));
    RP_TRY(add_unary(self, &rp_op_identity, call->origin, outer, map[inner]));
  }
  return RP_OK;
}

static rp_status map_outputs(const expander *self, const rp_expanded_node *call, int subgraph,
                             int32_t *map) {
  const rp_graph_def *callee = &self->model->subgraphs[subgraph];
  for (int i = 0; i < callee->outputs.count; i++) {
    const int32_t inner = callee->outputs.numbers[i], outer = call->outputs.numbers[i];
    const rp_tensor *result = &callee->tensors[inner].view,
                    *output = &self->result->tensors[outer]->view;
    RP_CHECK(result->type == output->type, "output %d is %s, but subgraph %d gives %s", i,
             rp_type_name(output->type), subgraph, rp_type_name(result->type));
    if (map[inner] == WRITTEN && have_same_scale(result, output)) map[inner] = outer;
  }
  return RP_OK;
}

static rp_status map_tensors(expander *self, const rp_expanded_node *call, int subgraph,
                             int32_t *map) {
  const rp_graph_def *callee = &self->model->subgraphs[subgraph];
  for (int i = 0; i < callee->tensor_count; i++) map[i] = UNSEEN;
  for (const rp_node_def *node = callee->nodes; node < callee->nodes + callee->node_count; node++) {
    for (int i = 0; i < node->outputs.count; i++) map[node->outputs.numbers[i]] = WRITTEN;
  }
  RP_TRY(map_inputs(self, call, subgraph, map));
  RP_TRY(map_outputs(self, call, subgraph, map));
  for (int i = 0; i < callee->tensor_count; i++) {
    if (map[i] < 0) RP_TRY(add_tensor(self, &callee->tensors[i], &map[i]));
  }
  return RP_OK;
}

rp_status rp_check_callee(const rp_plan *plan, const rp_origin *inlined, int64_t subgraph) {
  const rp_model_def *model = plan->runtime->environment.model;
  RP_CHECK(subgraph >= 0 && subgraph < model->subgraph_count, "it runs subgraph %lld of %d",
           (long long)subgraph, model->subgraph_count);
  bool recurs = false;
  int depth = 0;
  for (; inlined && inlined->caller; inlined = inlined->caller, depth++)
    recurs |= inlined->subgraph == subgraph;
  for (; plan; plan = plan->parent, depth++) recurs |= plan->graph.subgraph == subgraph;
  RP_SUPPORT(!recurs, "subgraph %lld calls itself, which is not supported", (long long)subgraph);
  RP_SUPPORT(depth <= (int)model->limits.nesting, "subgraphs are nested above the limit of %d",
             (int)model->limits.nesting);
  return RP_OK;
}

static void note_callee(void *subgraph, int64_t number) { *(int64_t *)subgraph = number; }

static rp_status check_call(const expander *self, const rp_expanded_node *call, int64_t subgraph) {
  RP_TRY(rp_check_callee(self->plan, &call->origin, subgraph));
  const rp_graph_def *callee = &self->model->subgraphs[subgraph];
  int slots;
  RP_TRY(rp_match_declaration(call->op->op.inputs, call->inputs, "input", &slots));
  RP_CHECK(
      callee->inputs.count == call->inputs.count && callee->outputs.count == call->outputs.count,
      "the decomposition, subgraph %lld, has %d inputs and %d outputs, but needs %d and %d",
      (long long)subgraph, callee->inputs.count, callee->outputs.count, call->inputs.count,
      call->outputs.count);
  return count_copy(self, callee, true);
}

static rp_status add_inlined(expander *self, const rp_expanded_node *call) {
  int64_t subgraph = 0;
  const bool is_intact = rp_visit_callees(self->model, call->origin.def, note_callee, &subgraph);
  RP_CHECK(is_intact, "its options are damaged");
  RP_TRY(check_call(self, call, subgraph));
  const rp_graph_def *callee = &self->model->subgraphs[subgraph];
  int32_t *map = rp_arena_take(&self->result->memory, (size_t)callee->tensor_count, sizeof *map);
  rp_origin *caller = rp_arena_take(&self->plan->lasting_memory, 1, sizeof *caller);
  RP_HAVE(map && caller);
  *caller = call->origin;
  RP_TRY(map_tensors(self, call, (int)subgraph, map));
  RP_TRY(add_nodes(self, (int)subgraph, map, caller));
  for (int i = 0; i < callee->outputs.count; i++) {
    const int32_t result = map[callee->outputs.numbers[i]];
    if (result != call->outputs.numbers[i])
      RP_TRY(add_unary(self, &rp_op_identity, call->origin, result, call->outputs.numbers[i]));
  }
  return RP_OK;
}

/* `map` and `caller` are NULL for the plan's own subgraph. */
static rp_status add_nodes(expander *self, int subgraph, const int32_t *map,
                           const rp_origin *caller) {
  const rp_graph_def *graph = &self->model->subgraphs[subgraph];
  for (int i = 0; i < graph->node_count; i++) {
    const rp_node_def *def = &graph->nodes[i];
    rp_expanded_node node = {self->plan->runtime->operators[def->opcode - self->model->opcodes],
                             {def, NULL, caller, subgraph, i},
                             def->inputs,
                             def->outputs};
    /* Missing operators were reported earlier, unless a node without options has led here. */
    RP_SUPPORT(node.op, "node %d of subgraph %d has an unsupported operator", i, subgraph);
    node.origin.op = node.op->op.name;
    if (map) {
      node.inputs.numbers = renumber(self, def->inputs, map);
      node.outputs.numbers = renumber(self, def->outputs, map);
      RP_HAVE(node.inputs.numbers && node.outputs.numbers);
    }
    const rp_status status = node.op->flags & RP_OP_INLINED        ? add_inlined(self, &node)
                             : RP_HAS_FORMULAS && node.op->formula ? add_translated(self, &node)
                                                                   : add_computed(self, &node);
    if (status != RP_OK) rp_prefix_origin(&node.origin);
    RP_TRY(status);
  }
  return RP_OK;
}

rp_status rp_expand(rp_plan *plan, rp_expansion *expansion) {
  *expansion = (rp_expansion){0};
  expander self = {plan, plan->runtime->environment.model, expansion, 0, 0};
  const rp_graph_def *def = &self.model->subgraphs[plan->graph.subgraph];
  RP_TRY(count_copy(&self, def, plan->parent != NULL));
  for (int32_t i = 0, number; i < def->tensor_count; i++)
    RP_TRY(add_tensor(&self, &def->tensors[i], &number));
  return add_nodes(&self, plan->graph.subgraph, NULL, NULL);
}
