/* The operators on regular expressions. The static ones have the pattern and the rewrite as
 * attributes, and the others as inputs. */
#include "ops/strings/map_strings.h"
#include "ops/strings/regex.h"

enum { INPUT, PATTERN, REWRITE };

typedef struct expression {
  rp_regex regex;
  rp_string rewrite;
  size_t groups; /* how many the rewrite needs */
  bool is_global;
  rp_matcher *matcher;
} expression;

static rp_status read_text(rp_op_context *context, int input, const char *name, rp_string *text) {
  if (context->input_count == 1) return rp_op_attr_string(context, name, text);
  RP_OP_CHECK(context, rp_count(context->inputs[input]) == 1, "the %s must be one string", name);
  *text = rp_tensor_string(context->inputs[input], 0);
  return RP_OK;
}

/* In a rewrite, \0 to \9 are groups and \\ is a backslash. */
static rp_status read_rewrite(rp_op_context *context, expression *self) {
  RP_TRY(rp_op_attr_bool(context, "replace_global", &self->is_global));
  RP_TRY(read_text(context, REWRITE, "rewrite", &self->rewrite));
  const rp_string text = self->rewrite;
  for (size_t at = 0; at < text.size; at++) {
    if (text.data[at] != '\\') continue;
    const int next = ++at < text.size ? text.data[at] : 0;
    RP_OP_CHECK(
        context,
        next == '\\' || (next >= '0' && next <= '9' && next - '0' <= self->regex.group_count),
        "byte %zu of the rewrite \"%.*s\" names no group of the pattern", at,
        (int)RP_MIN(text.size, 200), text.data);
    if (next != '\\') self->groups = RP_MAX(self->groups, (size_t)(next - '0' + 1));
  }
  return RP_OK;
}

static rp_status compile(rp_op_context *context) {
  expression *self = context->state;
  rp_string pattern;
  RP_TRY(read_text(context, PATTERN, "pattern", &pattern));
  RP_TRY(rp_compile_regex(context, pattern, &self->regex));
  self->groups = 1;
  return context->outputs[0]->type == RP_STRING ? read_rewrite(context, self) : RP_OK;
}

static rp_status init(rp_op_context *context) {
  return context->input_count == 1 ? compile(context) : RP_OK;
}

static rp_status start(rp_op_context *context) {
  expression *self = context->state;
  if (context->input_count > 1) RP_TRY(compile(context));
  return rp_open_matcher(context, &self->regex, self->groups, &self->matcher);
}

static rp_status add_rewrite(rp_op_context *context, const rp_string *groups, rp_list *text) {
  const rp_string rewrite = ((const expression *)context->state)->rewrite;
  for (const char *at = rewrite.data; at < rewrite.data + rewrite.size; at++) {
    const bool names_group = *at == '\\' && *++at != '\\';
    RP_TRY(rp_bytes_append(context, text, names_group ? groups[*at - '0'] : (rp_string){at, 1}));
  }
  return RP_OK;
}

/* An empty match right after another match does not count. */
static rp_status add_replaced(rp_op_context *context, size_t index, rp_list *text) {
  const expression *self = context->state;
  const rp_string item = rp_tensor_string(context->inputs[INPUT], index);
  rp_string groups[RP_REGEX_GROUPS];
  size_t copied = 0, last_end = SIZE_MAX;
  for (size_t at = 0; (self->is_global || last_end == SIZE_MAX) &&
                      rp_search(self->matcher, item, at, false, groups);) {
    const size_t first = (size_t)(groups[0].data - item.data);
    if (groups[0].size == 0 && first == last_end) {
      if (at == item.size) break;
      at += rp_character_size(item, at);
      continue;
    }
    RP_TRY(rp_bytes_append(context, text, rp_text_between(item, copied, first)));
    RP_TRY(add_rewrite(context, groups, text));
    at = copied = last_end = first + groups[0].size;
  }
  return rp_bytes_append(context, text, rp_text_between(item, copied, item.size));
}

static rp_status invoke_replace(rp_op_context *context) {
  RP_TRY(start(context));
  return rp_map_strings(context, add_replaced);
}

static rp_status invoke_match(rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT];
  rp_string whole;
  RP_TRY(start(context));
  for (size_t i = 0, count = rp_count(input); i < count; i++)
    ((bool *)context->outputs[0]->data)[i] = rp_search(
        ((const expression *)context->state)->matcher, rp_tensor_string(input, i), 0, true, &whole);
  return RP_OK;
}

#define OPERATOR(op_name, declared_attrs, more_inputs, result, callback)  \
  {                                                                       \
    .op = {.size = sizeof(rp_op),                                         \
           .name = (op_name),                                             \
           .attrs = (declared_attrs),                                     \
           .inputs = "input: string" more_inputs,                         \
           .outputs = "output: " result,                                  \
           .state_size = sizeof(expression),                              \
           .init = init,                                                  \
           .infer = rp_infer_same_shape,                                  \
           .invoke = (callback)},                                         \
    .types = RP_T(STRING), .notes = "The syntax is RE2's, without `\\C`." \
  }

const rp_operator rp_op_static_regex_replace =
    OPERATOR("StaticRegexReplace", "pattern: string; rewrite: string; replace_global: bool = true",
             "", "string", invoke_replace);
const rp_operator rp_op_regex_replace =
    OPERATOR("RegexReplace", "replace_global: bool = true", "; pattern: string; rewrite: string",
             "string", invoke_replace);
const rp_operator rp_op_static_regex_full_match =
    OPERATOR("StaticRegexFullMatch", "pattern: string", "", "bool", invoke_match);
const rp_operator rp_op_regex_full_match =
    OPERATOR("RegexFullMatch", NULL, "; pattern: string", "bool", invoke_match);
