#include "format/binding.h"

#include "format/flexbuffer.h"
#include "format/node_def.h"

/* For "%.*s". */
#define SPELL(string) (int)RP_MIN((string).size, 80), (string).data

typedef struct attribute {
  rp_attr_value value;
  bool is_from_tensors;
  /* Set last: the value as the operator reads it, or why it cannot. */
  const void *items;
  const char *fault;
} attribute;

struct rp_binding {
  rp_declarations declared;
  rp_node_options options;
  attribute *attrs;
};

static const char *const kind_names[] = {"bool", "int", "float", "string", "type"};

bool rp_op_serves(const rp_op *op, const char *custom_name) {
  const size_t prefix = strlen(RP_FLEX_PREFIX);
  return strcmp(op->name, custom_name) == 0 || (strncmp(custom_name, RP_FLEX_PREFIX, prefix) == 0 &&
                                                strcmp(op->name, custom_name + prefix) == 0);
}

rp_status rp_find_node_options(const rp_op *op, const char *custom_name, rp_string custom_options,
                               rp_node_options *options) {
  const bool is_flex = strncmp(custom_name, RP_FLEX_PREFIX, strlen(RP_FLEX_PREFIX)) == 0 &&
                       strcmp(op->name, custom_name) != 0;
  *options = (rp_node_options){is_flex ? RP_NODE_DEF : RP_FLEXBUFFER_MAP, custom_options};
  return is_flex ? rp_flex_string_at(custom_options, 1, &options->bytes) : RP_OK;
}

/* Keeps the current message for when the attribute is read. */
static rp_status defer_fault(rp_status status, rp_arena *memory, attribute *attr) {
  if (status != RP_INVALID) return status;
  const size_t bytes = strlen(rp_error_message()) + 1;
  char *copy = rp_arena_take(memory, bytes, 1);
  RP_HAVE(copy);
  attr->fault = memcpy(copy, rp_error_message(), bytes);
  attr->value = (rp_attr_value){.form = RP_VALUE_ABSENT};
  return RP_OK;
}

/* ---- Tensors ---- */

/* What the tensors imply overrides the stored value, which some converters number wrongly. */
static rp_status take_from_tensors(attribute *attr, const rp_attr_declaration *declared,
                                   size_t count, rp_arena *memory) {
  *attr = (attribute){.value = {declared->is_list ? RP_VALUE_LIST : RP_VALUE_SINGLE, count,
                                rp_arena_take(memory, count, sizeof(rp_attr_item))},
                      .is_from_tensors = true};
  RP_HAVE(attr->value.items);
  for (size_t i = 0; i < count; i++)
    attr->value.items[i] = (rp_attr_item){.kind = declared->kind, .integer = -1};
  return RP_OK;
}

/* The attribute that gives the number of tensors in a list, or -1 for a single tensor. */
static int length_attr(const rp_binding *binding, const rp_tensor_declaration *tensor) {
  const int type = tensor->type_attr;
  return type >= 0 && binding->declared.attrs[type].is_list ? type : tensor->length_attr;
}

/* Negative if it is not known. */
static int64_t length_of(const rp_binding *binding, int attr) {
  if (attr < 0) return 1;
  const rp_attr_value *value = &binding->attrs[attr].value;
  if (binding->declared.attrs[attr].is_list)
    return value->form == RP_VALUE_LIST ? (int64_t)value->count : -1;
  const bool is_int = value->form == RP_VALUE_SINGLE && value->items[0].kind == RP_ATTR_INT;
  return is_int ? RP_MIN(value->items[0].integer, INT32_MAX) : -1;
}

typedef struct side {
  const char *role, *text;
  rp_tensor_declarations declared;
  const rp_tensor *const *tensors;
  int count;
} side;

/* One length that the options leave out follows from the number of tensors. */
static rp_status settle_lengths(rp_binding *binding, const side *of, rp_arena *memory) {
  int unknown = -1, uses = 0;
  int64_t known = 0;
  for (int i = 0; i < of->declared.count; i++) {
    const int attr = length_attr(binding, &of->declared.items[i]);
    const int64_t length = length_of(binding, attr);
    known += RP_MAX(length, 0);
    if (attr < 0) continue;
    const rp_attr_declaration *declared = &binding->declared.attrs[attr];
    RP_CHECK(length >= declared->minimum || length < 0, "%.*s is %lld, but must be at least %lld",
             SPELL(declared->name), (long long)length, (long long)declared->minimum);
    if (length >= 0) continue;
    RP_CHECK(unknown < 0 || unknown == attr, "attribute \"%.*s\" is missing",
             SPELL(declared->name));
    unknown = attr;
    uses++;
  }
  if (unknown < 0) {
    RP_CHECK(of->count == known, "it has %d %ss, but needs %lld (%s)", of->count, of->role,
             (long long)known, of->text ? of->text : "");
    return RP_OK;
  }
  const rp_attr_declaration *declared = &binding->declared.attrs[unknown];
  const int64_t length = (of->count - known) / uses;
  RP_CHECK(length >= RP_MAX(declared->minimum, 0) && known + length * uses == of->count,
           "it has %d %ss, which do not fit (%s)", of->count, of->role, of->text);
  attribute *attr = &binding->attrs[unknown];
  RP_TRY(take_from_tensors(attr, declared, declared->is_list ? (size_t)length : 1, memory));
  if (!declared->is_list) attr->value.items[0].integer = length;
  return RP_OK;
}

static rp_status refuse_type(const side *of, int index, const rp_tensor_declaration *declared,
                             rp_types allowed) {
  rp_error_set("%s %d (%.*s) is %s, but must be ", of->role, index, SPELL(declared->name),
               rp_type_name(of->tensors[index]->type));
  for (rp_types rest = allowed; rest; rest &= rest - 1) {
    rp_error_append("%s%s",
                    rest == allowed            ? ""
                    : rp_is_power_of_two(rest) ? " or "
                                               : ", ",
                    rp_type_name((rp_type)__builtin_ctz(rest)));
  }
  return rp_is_power_of_two(allowed) ? RP_INVALID : RP_UNSUPPORTED;
}

/* The first tensor that has a type attribute decides it. */
static rp_status check_type(rp_binding *binding, const side *of, int index,
                            const rp_tensor_declaration *declared, size_t position,
                            rp_arena *memory) {
  const rp_tensor *tensor = of->tensors[index];
  RP_CHECK(tensor, "%s %d (%.*s) is missing", of->role, index, SPELL(declared->name));
  rp_types allowed = declared->types;
  if (declared->type_attr >= 0) {
    const rp_attr_declaration *type = &binding->declared.attrs[declared->type_attr];
    attribute *attr = &binding->attrs[declared->type_attr];
    if (!attr->is_from_tensors)
      RP_TRY(take_from_tensors(attr, type, type->is_list ? attr->value.count : 1, memory));
    rp_attr_item *item = &attr->value.items[type->is_list ? position : 0];
    allowed = item->integer < 0 ? type->types : (rp_types)1 << item->integer;
    item->integer = tensor->type;
  }
  return rp_type_in(tensor->type, allowed) ? RP_OK : refuse_type(of, index, declared, allowed);
}

static rp_status bind_tensors(rp_binding *binding, const side *of, rp_arena *memory) {
  RP_TRY(settle_lengths(binding, of, memory));
  int index = 0;
  for (int i = 0; i < of->declared.count; i++) {
    const rp_tensor_declaration *declared = &of->declared.items[i];
    const int64_t length = length_of(binding, length_attr(binding, declared));
    for (int64_t position = 0; position < length; position++)
      RP_TRY(check_type(binding, of, index++, declared, (size_t)position, memory));
  }
  return RP_OK;
}

/* ---- Values ---- */

/* TensorFlow's converter writes every attribute into a FlexBuffer, defaults included, except an
 * empty list and any list of bools or types. */
static rp_status supply_absent(const rp_attr_declaration *declared, rp_node_options options,
                               rp_attr_value *value) {
  const bool is_converted = options.encoding == RP_FLEXBUFFER_MAP && options.bytes.size > 0;
  const bool has_default = declared->fallback.form != RP_VALUE_ABSENT;
  if (declared->is_list && (is_converted || !has_default)) {
    RP_CHECK(declared->kind != RP_ATTR_BOOL && declared->kind != RP_ATTR_TYPE,
             "attribute \"%.*s\" is missing: the converter drops a list(%s), so use a list(int)",
             SPELL(declared->name), kind_names[declared->kind]);
    *value = (rp_attr_value){.form = RP_VALUE_LIST};
    return RP_OK;
  }
  RP_CHECK(has_default, "attribute \"%.*s\" is missing", SPELL(declared->name));
  *value = declared->fallback;
  return RP_OK;
}

static bool is_a_choice(const rp_attr_value *choices, rp_string text) {
  for (size_t i = 0; i < choices->count; i++) {
    if (rp_string_equal(choices->items[i].text, text)) return true;
  }
  return choices->form == RP_VALUE_ABSENT;
}

static rp_status refuse_value(const rp_attr_declaration *declared, const rp_attr_item *item) {
  rp_error_set("attribute \"%.*s\" ", SPELL(declared->name));
  if (!item) {
    rp_error_append("does not fit");
  } else if (item->kind == RP_ATTR_STRING) {
    rp_error_append("has the string \"%.*s\", which does not fit", SPELL(item->text));
  } else if (item->kind == RP_ATTR_TYPE) {
    rp_error_append("has the type %s, which does not fit", rp_type_name((rp_type)item->integer));
  } else {
    rp_error_append("has the %s %.17g, which does not fit", kind_names[item->kind],
                    item->kind == RP_ATTR_FLOAT ? item->real : (double)item->integer);
  }
  rp_error_append(" \"%.*s\"", (int)declared->text.size, declared->text.data);
  return RP_INVALID;
}

/* Writers in untyped languages store 10.0 as 10 and false as 0, and a FlexBuffer has no types, so
 * an int may stand for those kinds. */
static bool store_item(const rp_attr_declaration *declared, const rp_attr_item *item, void *items,
                       size_t index) {
  const bool is_int = item->kind == RP_ATTR_INT;
  if (item->kind != declared->kind && (!is_int || declared->kind == RP_ATTR_STRING)) return false;
  switch (declared->kind) {
    case RP_ATTR_BOOL:
      ((bool *)items)[index] = item->integer != 0;
      return !is_int || (uint64_t)item->integer <= 1;
    case RP_ATTR_INT:
      ((int64_t *)items)[index] = item->integer;
      return declared->is_list || item->integer >= declared->minimum;
    case RP_ATTR_FLOAT:
      ((float *)items)[index] = is_int ? (float)item->integer : (float)item->real;
      return true;
    case RP_ATTR_STRING:
      ((rp_string *)items)[index] = item->text;
      return is_a_choice(&declared->choices, item->text);
    default:
      ((rp_type *)items)[index] = (rp_type)item->integer;
      return (uint64_t)item->integer < RP_TYPE_COUNT &&
             rp_type_in((rp_type)item->integer, declared->types);
  }
}

static rp_status settle_value(const rp_attr_declaration *declared, rp_node_options options,
                              rp_arena *memory, attribute *attr) {
  rp_attr_value *value = &attr->value;
  if (value->form == RP_VALUE_ABSENT) RP_TRY(supply_absent(declared, options, value));
  if (value->form != (declared->is_list ? RP_VALUE_LIST : RP_VALUE_SINGLE) ||
      (declared->is_list && (int64_t)value->count < declared->minimum))
    return refuse_value(declared, NULL);
  void *items = rp_arena_take(memory, value->count, sizeof(rp_string)); /* the largest kind */
  RP_HAVE(items);
  for (size_t i = 0; i < value->count; i++) {
    if (!store_item(declared, &value->items[i], items, i))
      return refuse_value(declared, &value->items[i]);
  }
  attr->items = items;
  return RP_OK;
}

rp_status rp_bind(const rp_op *op, const rp_op_context *context, rp_node_options options,
                  rp_arena *memory, const rp_binding **binding) {
  rp_binding *made = rp_arena_take(memory, 1, sizeof *made);
  RP_HAVE(made);
  RP_TRY(rp_read_declarations(op, memory, &made->declared));
  const rp_declarations *declared = &made->declared;
  made->options = options;
  made->attrs = rp_arena_take(memory, (size_t)declared->attr_count, sizeof(attribute));
  RP_HAVE(made->attrs);
  for (int i = 0; i < declared->attr_count; i++) {
    const rp_status status = (options.encoding == RP_NODE_DEF ? rp_node_def_find : rp_flex_find)(
        options.bytes, declared->attrs[i].name, memory, &made->attrs[i].value);
    RP_TRY(defer_fault(status, memory, &made->attrs[i]));
  }
  const side sides[] = {
      {"input", op->inputs, declared->inputs, context->inputs, context->input_count},
      {"output", op->outputs, declared->outputs, context->outputs, context->output_count}};
  for (size_t i = 0; i < RP_LENGTH(sides); i++) RP_TRY(bind_tensors(made, &sides[i], memory));
  for (int i = 0; i < declared->attr_count; i++) {
    attribute *attr = &made->attrs[i];
    if (attr->fault) continue;
    RP_TRY(defer_fault(settle_value(&declared->attrs[i], options, memory, attr), memory, attr));
  }
  *binding = made;
  return RP_OK;
}

rp_status rp_bind_stored(const rp_op *op, const rp_op_context *context, const rp_node_def *def,
                         rp_arena *memory, const rp_binding **binding) {
  const rp_string stored = {(const char *)def->custom_options, def->custom_options_size};
  rp_node_options options;
  RP_TRY(rp_find_node_options(op, def->opcode->custom_name, stored, &options));
  return rp_bind(op, context, options, memory, binding);
}

const rp_declarations *rp_binding_declarations(const rp_binding *binding) {
  return &binding->declared;
}

int rp_binding_list_length(const rp_binding *binding, const rp_tensor_declaration *tensor) {
  const int attr = length_attr(binding, tensor);
  return attr < 0 ? -1 : (int)length_of(binding, attr);
}

rp_status rp_binding_attr(const rp_binding *binding, const char *name, rp_attr_kind kind,
                          const void **items, size_t *count) {
  const int index = rp_find_attr(&binding->declared, rp_string_of(name));
  RP_CHECK(index >= 0, "attribute \"%.80s\" is read, but not declared", name);
  RP_SUPPORT((unsigned)kind < RP_LENGTH(kind_names), "attribute kind %d is unknown", kind);
  const rp_attr_declaration *declared = &binding->declared.attrs[index];
  RP_CHECK(declared->kind == kind && declared->is_list == (count != NULL),
           "attribute \"%.*s\" is read as %s%s%s", (int)declared->text.size, declared->text.data,
           count ? "list(" : "", kind_names[kind], count ? ")" : "");
  const attribute *attr = &binding->attrs[index];
  RP_CHECK(!attr->fault, "%s", attr->fault);
  *items = attr->items;
  if (count) *count = attr->value.count;
  return RP_OK;
}

rp_string rp_binding_raw_options(const rp_binding *binding) {
  return binding->options.encoding == RP_NODE_DEF ? rp_string_of("") : binding->options.bytes;
}
