#include "ops/formula/builder.h"

#include "graph/string_block.h"
#include "ops/formula/options.h"
#include "ops/formula/pass_through.h"
#include "ops/math/numbers.h"
#include "ops/registry.h"

/* The list with room for one more, or NULL and a message. */
static void *with_room(rp_builder *self, void *items, int count, size_t size, int *room) {
  if (count < *room) return items;
  *room = (int)RP_MIN(2 * (int64_t)count + 16, INT32_MAX);
  void *larger = rp_arena_take(self->memory, *room > count ? (size_t)*room : SIZE_MAX, size);
  return larger && count ? memcpy(larger, items, (size_t)count * size) : larger;
}

static rp_status add_tensor(rp_builder *self, const rp_tensor_def *def, int32_t *number) {
  rp_translation *to = &self->made;
  to->tensors = with_room(self, to->tensors, to->tensor_count, sizeof(void *), &self->tensor_room);
  RP_HAVE(to->tensors);
  *number = to->tensor_count++;
  to->tensors[*number] = def;
  return RP_OK;
}

static rp_status add_new(rp_builder *self, rp_tensor view, int32_t *number) {
  rp_tensor_def *def = rp_arena_take(self->lasting_memory, 1, sizeof *def);
  RP_HAVE(def);
  view.name = "";
  *def = (rp_tensor_def){.view = view, .shape_signature = view.shape};
  return add_tensor(self, def, number);
}

static int32_t *make_list(rp_builder *self, int count, rp_operand *list) {
  int32_t *numbers = rp_arena_take(self->memory, (size_t)count, sizeof *numbers);
  *list = (rp_operand){count == 1 ? RP_ONE_TENSOR : RP_TENSOR_LIST, 0, {count, numbers}};
  return numbers;
}

rp_status rp_start_building(rp_builder *self, rp_operand *tensors) {
  const int count = self->source->input_count + self->source->output_count;
  int32_t *numbers = make_list(self, count, tensors);
  RP_HAVE(numbers);
  for (int i = 0; i < count; i++) RP_TRY(add_tensor(self, self->source->tensors[i], &numbers[i]));
  return RP_OK;
}

rp_status rp_build_constant(rp_builder *self, rp_type type, rp_shape shape, const void *items,
                            rp_operand *constant) {
  const size_t count = rp_shape_count(&shape);
  rp_tensor view = {
      .type = type, .shape = shape, .bytes = rp_type_bytes(type, count), .is_constant = true};
  if (type == RP_STRING) RP_TRY(rp_string_block_size(items, count, &view.bytes));
  view.data = rp_arena_take(self->lasting_memory, 1, view.bytes);
  int32_t *number = make_list(self, 1, constant);
  RP_HAVE(view.data && number);
  if (type == RP_STRING) {
    rp_string_block_write(view.data, items, count);
  } else if (count > 0) {
    rp_cast_array(&(rp_cast){RP_FLOAT64, type, NULL}, items, view.data, count);
  }
  return add_new(self, view, number);
}

static rp_status build_literal(rp_builder *self, rp_type type, rp_operand *literal) {
  const double number = literal->number;
  RP_SUPPORT(rp_type_in(type, RP_PLAIN_TYPES), "%s is not supported", rp_type_name(type));
  RP_CHECK(type != RP_INT32 || isinf(number) || fabs(number) <= INT32_MAX,
           "%.17g does not fit int32", number);
  return rp_build_constant(self, type, (rp_shape){0}, &number, literal);
}

rp_status rp_build_cast(rp_builder *self, rp_type type, rp_operand *operand) {
  if (rp_is_literal(*operand)) return build_literal(self, type, operand);
  if (rp_type_of(self, *operand) == type) return RP_OK;
  rp_call call = {.inputs = {1, {*operand}}, .type_count = 1, .types = {type}};
  RP_TRY(rp_start_call_of(rp_string_of("CAST"), 1, &call));
  return rp_build_call(self, &call, operand);
}

int rp_count_outputs(const rp_operator *op, int wanted) {
  const char *declared = op->op.outputs;
  if (!declared || !*declared) return 0;
  if (strchr(declared, '*')) return wanted;
  int count = 1;
  for (; *declared; declared++) count += *declared == ';';
  return count;
}

rp_status rp_start_call_of(rp_string name, int wanted, rp_call *call) {
  const rp_registration *entry = rp_find_named_registration(name);
  RP_SUPPORT(entry, "it needs %.*s, which this build lacks", (int)name.size, name.data);
  call->op = entry->op;
  call->code = entry->code;
  call->output_count = rp_count_outputs(entry->op, wanted);
  return RP_OK;
}

/* The type of the main input or, if that is a literal, of the first tensor that holds numbers. */
static rp_type main_type(const rp_builder *self, const rp_call *call) {
  const rp_operands *inputs = &call->inputs;
  const int typed = call->op->typed_input;
  if (typed < inputs->count && inputs->items[typed].kind != RP_REAL_LITERAL)
    return rp_type_of(self, inputs->items[typed]);
  for (int i = typed; i < inputs->count; i++) {
    if (!rp_is_literal(inputs->items[i])) return rp_type_of(self, inputs->items[i]);
  }
  return call->type_count ? call->types[0] : RP_FLOAT32;
}

static rp_status list_inputs(rp_builder *self, rp_call *call, rp_type type, rp_tensor_list *list) {
  int count = 0;
  for (rp_operand *each = call->inputs.items; each < call->inputs.items + call->inputs.count;
       each++) {
    if (rp_is_literal(*each))
      RP_TRY(build_literal(self, each->kind == RP_REAL_LITERAL ? type : RP_INT32, each));
    count += each->tensors.count;
  }
  int32_t *numbers = rp_arena_take(self->memory, (size_t)count, sizeof *numbers);
  RP_HAVE(numbers);
  *list = (rp_tensor_list){count, numbers};
  for (int i = 0; i < call->inputs.count; i++) {
    const rp_tensor_list part = call->inputs.items[i].tensors;
    for (int k = 0; k < part.count; k++) *numbers++ = part.numbers[k];
  }
  return RP_OK;
}

/* A custom operator finds its attributes under the source's name, which says how they are stored.
 */
static rp_status define_node(rp_builder *self, const rp_call *call, const rp_node_def **defined) {
  const rp_node_def *source = self->source->def;
  rp_node_def *def = rp_arena_take(self->lasting_memory, 1, sizeof *def);
  rp_opcode_def *opcode = rp_arena_take(self->lasting_memory, 1, sizeof *opcode);
  RP_HAVE(def && opcode);
  const bool is_custom = call->code == RP_OPCODE_CUSTOM;
  *opcode = (rp_opcode_def){call->code, 1, is_custom ? source->opcode->custom_name : NULL};
  *def = (rp_node_def){.opcode = opcode,
                       .custom_options = source->custom_options,
                       .custom_options_size = source->custom_options_size};
  *defined = def;
  return rp_build_options(self, &call->options, def);
}

rp_status rp_build_call(rp_builder *self, rp_call *call, rp_operand *results) {
  const rp_type type = main_type(self, call);
  rp_translated_node node = {.op = call->op, .is_self = call->op == self->source->op};
  RP_TRY(list_inputs(self, call, type, &node.inputs));
  RP_TRY(define_node(self, call, &node.def));
  int32_t *numbers = make_list(self, call->output_count, results);
  RP_HAVE(numbers);
  node.outputs = results->tensors;
  for (int i = 0; i < call->output_count; i++) {
    const rp_type own = call->type_count ? call->types[RP_MIN(i, call->type_count - 1)] : type;
    RP_TRY(add_new(self, (rp_tensor){.type = own, .bytes = rp_type_bytes(own, 1)}, &numbers[i]));
  }
  rp_translation *to = &self->made;
  to->nodes = with_room(self, to->nodes, to->node_count, sizeof node, &self->node_room);
  RP_HAVE(to->nodes);
  to->nodes[to->node_count++] = node;
  return RP_OK;
}

static void rename_inputs(rp_translated_node *first, const rp_translated_node *end, int32_t from,
                          int32_t to) {
  for (; first < end; first++) {
    for (int i = 0; i < first->inputs.count; i++) {
      if (first->inputs.numbers[i] == from) ((int32_t *)first->inputs.numbers)[i] = to;
    }
  }
}

/* The node that makes the value writes the output instead, if there is one and it is free to. Since
 * an operand points into that node's list, the names that stand for the value follow. */
static bool redirect(rp_builder *self, int32_t output, rp_operand value) {
  const rp_formula_node *source = self->source;
  const int32_t number = value.tensors.numbers[0], index = output - source->input_count;
  if (number < source->input_count + source->output_count) return false;
  for (int i = self->made.node_count - 1; i >= 0; i--) {
    rp_translated_node *node = &self->made.nodes[i];
    const int32_t *first = node->outputs.numbers;
    const uintptr_t position =
        ((uintptr_t)value.tensors.numbers - (uintptr_t)first) / sizeof *first;
    if (position >= (uintptr_t)node->outputs.count) continue;
    ((int32_t *)first)[position] = output;
    if (position == 0 && index < source->def->outputs.count)
      ((rp_node_def *)node->def)->outputs =
          (rp_tensor_list){1, source->def->outputs.numbers + index};
    rename_inputs(node + 1, self->made.nodes + self->made.node_count, number, output);
    return true;
  }
  return false;
}

rp_status rp_build_output(rp_builder *self, int32_t output, rp_operand value) {
  const rp_type type = self->made.tensors[output]->view.type;
  if (rp_is_literal(value)) RP_TRY(build_literal(self, type, &value));
  RP_CHECK(rp_type_of(self, value) == type, "output %d is %s, but must be %s",
           output - self->source->input_count, rp_type_name(type),
           rp_type_name(rp_type_of(self, value)));
  if (redirect(self, output, value)) return RP_OK;
  rp_call copy = {&rp_op_identity, RP_OPCODE_RESHAPE, .inputs = {1, {value}}, .output_count = 1};
  RP_TRY(rp_build_call(self, &copy, &value));
  redirect(self, output, value);
  return RP_OK;
}
