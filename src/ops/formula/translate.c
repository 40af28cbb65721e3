/* Reads a formula by recursive descent, and builds its nodes on the way. */
#include "ops/formula/formula.h"

#include <math.h>

#include "base/system.h"
#include "format/binding.h"
#include "format/op_syntax.h"
#include "format/opcodes.h"
#include "graph/checks.h"
#include "ops/formula/builder.h"
#include "ops/formula/pass_through.h"
#include "ops/registry.h"

enum { MAX_NAMES = 32 };

typedef struct parser {
  rp_builder *builder;
  const rp_binding *binding;
  const char *at;
  int wanted; /* how many results the statement takes, until a call has begun */
  int name_count;
  struct name {
    rp_string text;
    rp_operand value;
    bool is_output;
  } names[MAX_NAMES];
} parser;

static const struct function {
  const char *name, *parameters, *body;
} functions[] = {
#define RP_FUNCTION(name, parameters, body) {#name, parameters, body},
#include "ops/formula/functions.def"
};

/* Of two signs that start alike, the longer comes first. */
enum { EITHER, BOTH, COMPARISON, SUM, PRODUCT, PREFIX };
static const struct infix {
  const char *sign, *op;
  int precedence;
} infixes[] = {
    {"|", "LOGICAL_OR", EITHER},
    {"&", "LOGICAL_AND", BOTH},
    {"==", "EQUAL", COMPARISON},
    {"!=", "NOT_EQUAL", COMPARISON},
    {"<=", "LESS_EQUAL", COMPARISON},
    {">=", "GREATER_EQUAL", COMPARISON},
    {"<", "LESS", COMPARISON},
    {">", "GREATER", COMPARISON},
    {"+", "ADD", SUM},
    {"-", "SUB", SUM},
    {"*", "MUL", PRODUCT},
    {"/", "DIV", PRODUCT},
    {"%", "FLOOR_MOD", PRODUCT},
};

static rp_status read_expression(parser *self, int precedence, rp_operand *value);
static rp_status read_statements(parser *self, rp_operand *value);

/* ---- Words and names ---- */

static bool is(rp_string word, const char *text) {
  return rp_string_equal(word, rp_string_of(text));
}

static bool accept(parser *self, const char *sign) { return rp_syntax_symbol(&self->at, sign); }

static bool accept_word(parser *self, const char *wanted) {
  const char *at = self->at;
  rp_string word;
  if (!rp_syntax_name(&at, &word) || !is(word, wanted)) return false;
  self->at = at;
  return true;
}

#define EXPECT(condition) RP_CHECK(condition, "its formula is malformed at \"%.40s\"", self->at)

static struct name *find_name(parser *self, rp_string text) {
  for (int i = 0; i < self->name_count; i++) {
    if (rp_string_equal(self->names[i].text, text)) return &self->names[i];
  }
  return NULL;
}

static rp_status define(parser *self, struct name name) {
  struct name *known = find_name(self, name.text);
  EXPECT(known || self->name_count < MAX_NAMES);
  *(known ? known : &self->names[self->name_count++]) = name;
  return RP_OK;
}

static const struct function *find_function(rp_string name) {
  for (size_t i = 0; i < RP_LENGTH(functions); i++) {
    if (is(name, functions[i].name)) return &functions[i];
  }
  return NULL;
}

static double attribute_number(rp_attr_kind kind, const void *items, size_t index) {
  switch (kind) {
    case RP_ATTR_BOOL: return ((const bool *)items)[index];
    case RP_ATTR_INT: return (double)((const int64_t *)items)[index];
    case RP_ATTR_FLOAT: return ((const float *)items)[index];
    default: return ((const rp_type *)items)[index];
  }
}

static rp_status read_attribute(parser *self, const rp_attr_declaration *attr, rp_operand *value) {
  char name[40];
  const void *items;
  size_t count = 1;
  snprintf(name, sizeof name, "%.*s", (int)attr->name.size, attr->name.data);
  RP_TRY(rp_binding_attr(self->binding, name, attr->kind, &items, attr->is_list ? &count : NULL));
  const rp_shape shape = {attr->is_list, {(int32_t)count}};
  const bool is_real = attr->kind == RP_ATTR_FLOAT;
  if (attr->kind == RP_ATTR_STRING)
    return rp_build_constant(self->builder, RP_STRING, shape, items, value);
  if (!attr->is_list) {
    *value = (rp_operand){.kind = is_real ? RP_REAL_LITERAL : RP_INTEGER_LITERAL,
                          .number = attribute_number(attr->kind, items, 0)};
    return RP_OK;
  }
  double *numbers = rp_arena_take(self->builder->memory, count, sizeof *numbers);
  RP_HAVE(numbers);
  for (size_t i = 0; i < count; i++) {
    numbers[i] = attribute_number(attr->kind, items, i);
    RP_CHECK(is_real || fabs(numbers[i]) <= INT32_MAX, "entry %zu of %s does not fit int32", i,
             name);
  }
  return rp_build_constant(self->builder, is_real ? RP_FLOAT32 : RP_INT32, shape, numbers, value);
}

/* `found` is false if the name is of no tensor, attribute or type. A type is its number. */
static rp_status look_up(parser *self, rp_string word, rp_operand *value, bool *found) {
  const struct name *known = find_name(self, word);
  const rp_declarations *declared = rp_binding_declarations(self->binding);
  const int attr = rp_find_attr(declared, word);
  *found = true;
  if (known) {
    *value = known->value;
    return RP_OK;
  }
  if (attr >= 0) return read_attribute(self, &declared->attrs[attr], value);
  const rp_types types = rp_syntax_types(word);
  *found = types || is(word, "inf");
  *value = types ? rp_integer_literal(__builtin_ctz(types))
                 : (rp_operand){.kind = RP_REAL_LITERAL, .number = INFINITY};
  return RP_OK;
}

static rp_status read_type(parser *self, rp_type *type) {
  const bool is_real = accept_word(self, "real"), is_complex = accept_word(self, "complex");
  rp_string word;
  rp_operand value;
  bool found;
  EXPECT(rp_syntax_name(&self->at, &word));
  RP_TRY(look_up(self, word, &value, &found));
  EXPECT(found);
  *type = rp_is_literal(value) ? (rp_type)value.number : rp_type_of(self->builder, value);
  if (is_real && rp_type_in(*type, RP_COMPLEX_TYPES))
    *type = *type == RP_COMPLEX64 ? RP_FLOAT32 : RP_FLOAT64;
  if (is_complex && !rp_type_in(*type, RP_COMPLEX_TYPES))
    *type = *type == RP_FLOAT64 ? RP_COMPLEX128 : RP_COMPLEX64;
  return RP_OK;
}

/* ---- Calls ---- */

static rp_status read_operands(parser *self, const char *closer, rp_operands *operands) {
  operands->count = 0;
  if (accept(self, closer)) return RP_OK;
  do {
    EXPECT(operands->count < RP_MAX_OPERANDS_OF_CALL);
    RP_TRY(read_expression(self, EITHER, &operands->items[operands->count++]));
  } while (accept(self, ","));
  EXPECT(accept(self, closer));
  return RP_OK;
}

static rp_status call_function(const parser *caller, const struct function *function,
                               const rp_operands *arguments, rp_operand *value) {
  parser inner = {.builder = caller->builder, .binding = caller->binding}, *self = &inner;
  self->at = function->parameters;
  for (int i = 0; i < arguments->count; i++) {
    struct name parameter = {.value = arguments->items[i]};
    EXPECT((i == 0 || accept(self, ",")) && rp_syntax_name(&self->at, &parameter.text));
    RP_TRY(define(self, parameter));
  }
  EXPECT(!*self->at);
  self->at = function->body;
  RP_TRY(read_statements(self, value));
  EXPECT(!*self->at);
  return RP_OK;
}

static rp_status call_for_each(parser *self, rp_operand *value) {
  rp_string name;
  rp_operands lists;
  EXPECT(rp_syntax_name(&self->at, &name) && accept(self, "("));
  RP_TRY(read_operands(self, ")", &lists));
  const struct function *function = find_function(name);
  EXPECT(function && lists.count > 0);
  const int count = lists.items[0].tensors.count;
  int32_t *results = rp_arena_take(self->builder->memory, (size_t)count, sizeof *results);
  RP_HAVE(results);
  for (int i = 0; i < count; i++) {
    rp_operands arguments = lists;
    for (int k = 0; k < lists.count; k++) {
      if (lists.items[k].kind == RP_TENSOR_LIST)
        arguments.items[k] = rp_tensor_at(lists.items[k], i);
    }
    RP_TRY(call_function(self, function, &arguments, value));
    EXPECT(!rp_is_literal(*value));
    results[i] = value->tensors.numbers[0];
  }
  *value = (rp_operand){RP_TENSOR_LIST, 0, {count, results}};
  return RP_OK;
}

static rp_status call_require(parser *self, rp_call *call, rp_operand *value) {
  const rp_operand *operands = call->inputs.items;
  EXPECT(call->inputs.count == 3);
  if (rp_is_literal(operands[1])) {
    const rp_string message = rp_tensor_string(rp_view_of(self->builder, operands[2]), 0);
    RP_CHECK(operands[1].number != 0, "%.*s", (int)message.size, message.data);
    *value = operands[0];
    return RP_OK;
  }
  const rp_type type = rp_type_of(self->builder, operands[1]);
  RP_CHECK(type == RP_BOOL, "the condition is %s, but must be bool", rp_type_name(type));
  call->op = &rp_op_require;
  call->output_count = 1;
  return rp_build_call(self->builder, call, value);
}

static rp_status read_result_types(parser *self, rp_call *call) {
  if (!accept(self, "->")) return RP_OK;
  const bool has_several = accept(self, "(");
  do {
    EXPECT(call->type_count < RP_MAX_OPERANDS_OF_CALL);
    RP_TRY(read_type(self, &call->types[call->type_count++]));
  } while (has_several && accept(self, ","));
  EXPECT(!has_several || accept(self, ")"));
  return RP_OK;
}

static rp_status read_call(parser *self, rp_string name, rp_operand *value) {
  const int wanted = self->wanted;
  const struct function *function = find_function(name);
  rp_call call = {0};
  self->wanted = 1;
  if (accept(self, "[")) RP_TRY(read_operands(self, "]", &call.options));
  EXPECT(accept(self, "("));
  RP_TRY(read_operands(self, ")", &call.inputs));
  RP_TRY(read_result_types(self, &call));
  if (function) return call_function(self, function, &call.inputs, value);
  if (is(name, "require")) return call_require(self, &call, value);
  if (is(name, "length")) {
    const rp_operand list = call.inputs.items[0];
    EXPECT(!rp_is_literal(list));
    const rp_tensor *tensor = list.kind == RP_ONE_TENSOR ? rp_view_of(self->builder, list) : NULL;
    RP_SUPPORT(!tensor || tensor->is_constant, "its parameters must be constants");
    *value = rp_integer_literal(tensor ? (double)rp_count(tensor) : list.tensors.count);
    return RP_OK;
  }
  if (is(name, "self")) {
    call.op = self->builder->source->op;
    call.code = RP_OPCODE_CUSTOM;
    call.output_count = rp_count_outputs(call.op, wanted);
  } else {
    RP_TRY(rp_start_call_of(name, wanted, &call));
  }
  return rp_build_call(self->builder, &call, value);
}

/* ---- Expressions ---- */

static rp_status read_vector(parser *self, rp_operand *value) {
  rp_operands items;
  RP_TRY(read_operands(self, "]", &items));
  double numbers[RP_MAX_OPERANDS_OF_CALL];
  rp_type type = RP_INT32;
  bool has_tensors = false;
  for (int i = 0; i < items.count; i++) {
    numbers[i] = items.items[i].number;
    if (!has_tensors && items.items[i].kind != RP_INTEGER_LITERAL)
      type = rp_type_of(self->builder, items.items[i]);
    has_tensors |= !rp_is_literal(items.items[i]);
  }
  if (!has_tensors)
    return rp_build_constant(self->builder, type, (rp_shape){1, {items.count}}, numbers, value);
  for (int i = 0; i < items.count; i++) RP_TRY(rp_build_cast(self->builder, type, &items.items[i]));
  rp_call call = {.options = {1, {rp_integer_literal(items.count)}}, .inputs = items};
  RP_TRY(rp_start_call_of(rp_string_of("PACK"), 1, &call));
  return rp_build_call(self->builder, &call, value);
}

static rp_status read_block(parser *self, bool is_taken, rp_operand *value) {
  EXPECT(accept(self, "{"));
  if (is_taken) RP_TRY(read_statements(self, value));
  for (int depth = 0; !is_taken && *self->at && (depth > 0 || *self->at != '}'); self->at++)
    depth += (*self->at == '{') - (*self->at == '}');
  EXPECT(accept(self, "}"));
  return RP_OK;
}

static rp_status read_choice(parser *self, rp_operand *value) {
  const int wanted = self->wanted;
  bool is_decided = false;
  *value = rp_integer_literal(0);
  do {
    rp_operand condition = rp_integer_literal(false);
    if (is_decided) self->at += strcspn(self->at, "{");
    if (!is_decided) RP_TRY(read_expression(self, EITHER, &condition));
    EXPECT(rp_is_literal(condition));
    self->wanted = wanted;
    RP_TRY(read_block(self, condition.number != 0, value));
    is_decided |= condition.number != 0;
    if (!accept_word(self, "else")) return RP_OK;
  } while (accept_word(self, "if"));
  return read_block(self, !is_decided, value);
}

static rp_status read_primary(parser *self, rp_operand *value) {
  rp_string word;
  if (accept_word(self, "if")) return read_choice(self, value);
  if (accept_word(self, "each")) return call_for_each(self, value);
  if (accept(self, "[")) return read_vector(self, value);
  if (accept(self, "(")) {
    RP_TRY(read_expression(self, EITHER, value));
    EXPECT(accept(self, ")"));
    return RP_OK;
  }
  if (accept(self, "'")) {
    word = (rp_string){self->at, strcspn(self->at, "'")};
    self->at += word.size;
    EXPECT(accept(self, "'"));
    return rp_build_constant(self->builder, RP_STRING, (rp_shape){0}, &word, value);
  }
  if (rp_syntax_name(&self->at, &word)) {
    bool found = false;
    if (*self->at != '(') RP_TRY(look_up(self, word, value, &found));
    return found ? RP_OK : read_call(self, word, value);
  }
  const char *start = self->at;
  *value = rp_integer_literal(0);
  RP_TRY(rp_read_real(&self->at, &value->number));
  EXPECT(self->at != start);
  if (memchr(start, '.', (size_t)(self->at - start))) value->kind = RP_REAL_LITERAL;
  return RP_OK;
}

static rp_status read_item(parser *self, rp_operand *value) {
  rp_operand index;
  RP_TRY(read_expression(self, EITHER, &index));
  EXPECT(accept(self, "]") && index.kind == RP_INTEGER_LITERAL && !rp_is_literal(*value));
  const bool is_list = value->kind == RP_TENSOR_LIST;
  const rp_tensor *tensor = is_list ? NULL : rp_view_of(self->builder, *value);
  RP_SUPPORT(is_list || (tensor->is_constant && rp_type_in(tensor->type, RP_INDEX_TYPES)),
             "its parameters must be constant integers");
  const size_t count = is_list ? (size_t)value->tensors.count : rp_count(tensor);
  RP_CHECK(index.number >= 0 && index.number < (double)count, "a list of %zu has no entry %g",
           count, index.number);
  *value = is_list ? rp_tensor_at(*value, (int)index.number)
                   : rp_integer_literal((double)rp_integer_at(tensor, (size_t)index.number));
  return RP_OK;
}

static rp_status read_type_test(parser *self, rp_operand *value) {
  rp_string word;
  EXPECT(rp_syntax_name(&self->at, &word));
  const rp_types types = is(word, "float")     ? RP_FLOAT_TYPES
                         : is(word, "integer") ? RP_INTEGER_TYPES
                         : is(word, "complex") ? RP_COMPLEX_TYPES
                                               : rp_syntax_types(word);
  EXPECT(types);
  *value = rp_integer_literal(rp_type_in(rp_type_of(self->builder, *value), types));
  return RP_OK;
}

static rp_status read_term(parser *self, rp_operand *value) {
  const bool is_negated = accept(self, "-"), is_inverted = !is_negated && accept(self, "!");
  if (is_negated || is_inverted) {
    RP_TRY(read_term(self, value));
    value->number = is_negated ? -value->number : value->number == 0;
    if (rp_is_literal(*value)) return RP_OK;
    rp_call call = {.inputs = {1, {*value}}};
    RP_TRY(rp_start_call_of(rp_string_of(is_negated ? "NEG" : "LOGICAL_NOT"), 1, &call));
    return rp_build_call(self->builder, &call, value);
  }
  RP_TRY(read_primary(self, value));
  for (rp_type type;;) {
    if (accept(self, "[")) {
      RP_TRY(read_item(self, value));
    } else if (accept_word(self, "is")) {
      RP_TRY(read_type_test(self, value));
    } else if (accept_word(self, "as")) {
      RP_TRY(read_type(self, &type));
      RP_TRY(rp_build_cast(self->builder, type, value));
    } else {
      return RP_OK;
    }
  }
}

static double fold(const char *sign, double a, double b) {
  switch (sign[0]) {
    case '|': return a != 0 || b != 0;
    case '&': return a != 0 && b != 0;
    case '=': return a == b;
    case '!': return a != b;
    case '<': return a < b || (sign[1] && a == b);
    case '>': return a > b || (sign[1] && a == b);
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return a - b * floor(a / b);
  }
}

/* One of the formula's own strings, or an attribute's. */
static const rp_tensor *own_string(const parser *self, rp_operand operand) {
  const rp_formula_node *source = self->builder->source;
  if (operand.kind != RP_ONE_TENSOR || operand.tensors.numbers[0] < source->input_count)
    return NULL;
  const rp_tensor *tensor = rp_view_of(self->builder, operand);
  return tensor->type == RP_STRING && tensor->is_constant && !tensor->shape.rank ? tensor : NULL;
}

static rp_status combine(parser *self, const struct infix *infix, rp_operand *left,
                         rp_operand right) {
  const rp_tensor *a = own_string(self, *left), *b = own_string(self, right);
  if (a && b) {
    *left = rp_integer_literal(rp_string_equal(rp_tensor_string(a, 0), rp_tensor_string(b, 0)));
    right = rp_integer_literal(true);
  }
  if (rp_is_literal(*left) && rp_is_literal(right)) {
    left->kind =
        infix->precedence <= COMPARISON ? RP_INTEGER_LITERAL : RP_MAX(left->kind, right.kind);
    left->number = fold(infix->sign, left->number, right.number);
    return RP_OK;
  }
  rp_call call = {.inputs = {2, {*left, right}},
                  .type_count = infix->precedence == COMPARISON,
                  .types = {RP_BOOL}};
  for (int i = 0; i < 2; i++) {
    if (rp_is_literal(call.inputs.items[i])) call.inputs.items[i].kind = RP_REAL_LITERAL;
  }
  RP_TRY(rp_start_call_of(rp_string_of(infix->op), 1, &call));
  return rp_build_call(self->builder, &call, left);
}

static rp_status read_expression(parser *self, int precedence, rp_operand *value) {
  if (precedence == PREFIX) return read_term(self, value);
  RP_TRY(read_expression(self, precedence + 1, value));
  for (const struct infix *infix = infixes; infix < infixes + RP_LENGTH(infixes);) {
    if (infix->precedence != precedence || !accept(self, infix->sign)) {
      infix++;
      continue;
    }
    rp_operand right;
    RP_TRY(read_expression(self, precedence + 1, &right));
    RP_TRY(combine(self, infix, value, right));
    infix = infixes;
  }
  return RP_OK;
}

/* ---- Statements ---- */

/* Gives the number of names before an equals sign, which is 0 if the statement assigns nothing. */
static int read_targets(parser *self, rp_string *targets) {
  const char *start = self->at;
  int count = 0;
  while (count < RP_MAX_OPERANDS_OF_CALL && rp_syntax_name(&self->at, &targets[count])) {
    count++;
    if (accept(self, "= ")) return count;
    if (!accept(self, ",")) break;
  }
  self->at = start;
  return 0;
}

static int width_of(parser *self, rp_string target) {
  const struct name *known = find_name(self, target);
  return known && known->is_output ? known->value.tensors.count : 1;
}

/* The target takes as many of the values as it holds, from `first` on. */
static rp_status assign(parser *self, rp_string target, rp_operand values, int first) {
  const struct name *known = find_name(self, target);
  const int width = width_of(self, target);
  const bool is_literal = rp_is_literal(values);
  RP_CHECK(is_literal || first + width <= values.tensors.count,
           "it has more outputs than its inputs give");
  if (!known || !known->is_output)
    return define(self,
                  (struct name){target, is_literal ? values : rp_tensor_at(values, first), false});
  for (int i = 0; i < width; i++) {
    RP_TRY(rp_build_output(self->builder, known->value.tensors.numbers[i],
                           is_literal ? values : rp_tensor_at(values, first + i)));
  }
  return RP_OK;
}

static rp_status read_statements(parser *self, rp_operand *value) {
  do {
    rp_string targets[RP_MAX_OPERANDS_OF_CALL];
    const int count = read_targets(self, targets);
    if (count > 0) self->wanted = 0;
    for (int i = 0; i < count; i++) self->wanted += width_of(self, targets[i]);
    RP_TRY(read_expression(self, EITHER, value));
    for (int i = 0, first = 0; i < count; first += width_of(self, targets[i++]))
      RP_TRY(assign(self, targets[i], *value, first));
    self->wanted = 1;
  } while (accept(self, ";"));
  return RP_OK;
}

static rp_status name_tensors(parser *self, rp_tensor_declarations declared, bool are_outputs,
                              const int32_t *numbers) {
  for (const rp_tensor_declaration *each = declared.items; each < declared.items + declared.count;
       each++) {
    const int length = rp_binding_list_length(self->binding, each);
    const rp_operand value = {
        length < 0 ? RP_ONE_TENSOR : RP_TENSOR_LIST, 0, {length < 0 ? 1 : length, numbers}};
    RP_TRY(define(self, (struct name){each->name, value, are_outputs}));
    numbers += value.tensors.count;
  }
  return RP_OK;
}

static rp_status bind(const rp_formula_node *node, rp_arena *memory, const rp_binding **binding) {
  const int count = node->input_count + node->output_count;
  const rp_tensor **views = rp_arena_take(memory, (size_t)count, sizeof(rp_tensor *));
  RP_HAVE(views);
  for (int i = 0; i < count; i++) views[i] = node->tensors[i] ? &node->tensors[i]->view : NULL;
  const rp_op_context context = {.inputs = views,
                                 .outputs = views + node->input_count,
                                 .input_count = node->input_count,
                                 .output_count = node->output_count};
  return rp_bind_stored(&node->op->op, &context, node->def, memory, binding);
}

rp_status rp_translate(const rp_formula_node *node, rp_arena *memory, rp_arena *lasting_memory,
                       rp_translation *translation) {
  rp_builder builder = {.source = node, .memory = memory, .lasting_memory = lasting_memory};
  parser whole = {.builder = &builder, .at = node->op->formula, .wanted = 1}, *self = &whole;
  rp_operand all, last;
  RP_TRY(bind(node, memory, &self->binding));
  RP_TRY(rp_start_building(&builder, &all));
  const rp_declarations *declared = rp_binding_declarations(self->binding);
  RP_TRY(name_tensors(self, declared->inputs, false, all.tensors.numbers));
  RP_TRY(name_tensors(self, declared->outputs, true, all.tensors.numbers + node->input_count));
  RP_TRY(read_statements(self, &last));
  EXPECT(!*self->at);
  *translation = builder.made;
  return RP_OK;
}

void rp_visit_formula(const char *formula, void (*visit)(const rp_operator *op, void *user),
                      void *user) {
  static const char *const implied[] = {"CAST", "PACK", "NEG", "LOGICAL_NOT"};
  for (size_t i = 0; i < RP_LENGTH(implied) + RP_LENGTH(infixes); i++) {
    const struct infix *infix = i < RP_LENGTH(infixes) ? &infixes[i] : NULL;
    const char *name = infix ? infix->op : implied[i - RP_LENGTH(infixes)];
    if (!infix || strstr(formula, infix->sign))
      visit(rp_find_named_registration(rp_string_of(name))->op, user);
  }
  for (rp_string word; *formula;) {
    if (!rp_syntax_name(&formula, &word)) {
      formula += *formula != '\0';
      continue;
    }
    const struct function *function = *formula == '(' ? find_function(word) : NULL;
    const rp_registration *entry = rp_find_named_registration(word);
    if (function) rp_visit_formula(function->body, visit, user);
    if (entry) visit(entry->op, user);
  }
}
