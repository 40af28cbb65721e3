/* Parses expressions by recursive descent, with Jinja's precedences. */
#include "text/jinja/syntax.h"

static const jinja_token *peek(const jinja_parser *parser) {
  static const jinja_token end = {TOKEN_END, .value = {JINJA_STRING, .text = {{"", 0}, NULL}}};
  return jinja_ok(&parser->run) ? parser->token : &end;
}

jinja_node *jinja_add_node(jinja_parser *parser, jinja_node node) {
  jinja_node *made = jinja_allocate(&parser->run, 1, sizeof *made);
  if (!made) return &parser->spare;
  *made = node;
  made->line = parser->run.line;
  return made;
}

void jinja_link(const jinja_node ***end, jinja_node *node) {
  **end = node; /* NOLINT(clang-analyzer-core.NullDereference): no node is NULL. */
  *end = &node->next;
}

static jinja_value take(jinja_parser *parser) {
  parser->run.line = parser->token->line;
  return parser->token++->value;
}

bool jinja_sees(const jinja_parser *parser, const char *word) {
  const jinja_token *token = peek(parser);
  return (token->kind == TOKEN_NAME || token->kind == TOKEN_SYMBOL) &&
         jinja_is(token->value.text.bytes, word);
}

bool jinja_accept(jinja_parser *parser, const char *word) {
  const bool is_there = jinja_sees(parser, word);
  if (is_there) take(parser);
  return is_there;
}

static jinja_value refuse_token(jinja_parser *parser, const char *wanted) {
  const jinja_token *token = peek(parser);
  const rp_string found =
      (token->kind == TOKEN_LITERAL ? jinja_word("a constant") : token->value).text.bytes;
  parser->run.line = token->line;
  jinja_fail(&parser->run, "expected %s, and found %.*s", wanted, (int)RP_MIN(found.size, 40),
             found.data);
  return jinja_word("");
}

void jinja_expect(jinja_parser *parser, const char *word) {
  if (!jinja_accept(parser, word)) refuse_token(parser, word);
}

jinja_value jinja_expect_kind(jinja_parser *parser, jinja_token_kind kind, const char *what) {
  return peek(parser)->kind == kind ? take(parser) : refuse_token(parser, what);
}

#define NODE(...) jinja_add_node(parser, (jinja_node){__VA_ARGS__})

/* Whether a list between commas has another item before its closing bracket. */
static bool has_item(jinja_parser *parser, const char *closer, bool is_first) {
  if (!is_first && !jinja_sees(parser, closer)) jinja_expect(parser, ",");
  return !jinja_accept(parser, closer) && jinja_ok(&parser->run);
}

static jinja_node *parse_collection(jinja_parser *parser, jinja_kind kind, const char *closer) {
  const jinja_node *list = NULL, **end = &list;
  while (has_item(parser, closer, !list)) {
    jinja_link(&end, jinja_parse_expression(parser));
    if (kind != JINJA_MAP) continue;
    jinja_expect(parser, ":");
    jinja_link(&end, jinja_parse_expression(parser));
  }
  return NODE(NODE_COLLECTION, .value.kind = kind, .list = list);
}

const jinja_node *jinja_parse_arguments(jinja_parser *parser) {
  const jinja_node *list = NULL, **end = &list;
  while (has_item(parser, ")", !list)) {
    const bool unpacks = jinja_accept(parser, "**");
    jinja_node *argument = jinja_parse_expression(parser);
    if (unpacks) {
      argument = NODE(NODE_KEYWORDS, .left = argument);
    } else if (argument->kind == NODE_VARIABLE && jinja_accept(parser, "=")) {
      argument->kind = NODE_KEYWORD;
      argument->left = jinja_parse_expression(parser);
    }
    jinja_link(&end, argument);
  }
  return list;
}

static jinja_node *parse_primary(jinja_parser *parser) {
  if (peek(parser)->kind == TOKEN_LITERAL) return NODE(NODE_CONSTANT, .value = take(parser));
  if (jinja_accept(parser, "true") || jinja_accept(parser, "True"))
    return NODE(NODE_CONSTANT, .value = jinja_bool(true));
  if (jinja_accept(parser, "false") || jinja_accept(parser, "False"))
    return NODE(NODE_CONSTANT, .value = jinja_bool(false));
  if (jinja_accept(parser, "none") || jinja_accept(parser, "None"))
    return NODE(NODE_CONSTANT, .value.kind = JINJA_NONE);
  if (jinja_accept(parser, "[")) return parse_collection(parser, JINJA_LIST, "]");
  if (jinja_accept(parser, "{")) return parse_collection(parser, JINJA_MAP, "}");
  if (!jinja_accept(parser, "("))
    return NODE(NODE_VARIABLE, .value = jinja_expect_kind(parser, TOKEN_NAME, "a value"));
  if (jinja_sees(parser, ")")) return parse_collection(parser, JINJA_TUPLE, ")");
  jinja_node *inner = jinja_parse_tuple(parser);
  jinja_expect(parser, ")");
  return inner;
}

static jinja_node *parse_subscript(jinja_parser *parser, const jinja_node *container) {
  const jinja_node *list = NULL, **end = &list;
  for (int i = 0; i < 3; i++) {
    const bool is_absent = (i && !jinja_accept(parser, ":")) || jinja_sees(parser, ":") ||
                           (i && jinja_sees(parser, "]"));
    jinja_link(&end, is_absent ? NODE(NODE_CONSTANT, .value.kind = JINJA_NONE)
                               : jinja_parse_expression(parser));
    if (i == 0 && jinja_accept(parser, "]"))
      return NODE(NODE_ITEM, .left = container, .right = list);
  }
  jinja_expect(parser, "]");
  return NODE(NODE_SLICE, .left = container, .list = list);
}

static jinja_node *parse_member(jinja_parser *parser, const jinja_node *object) {
  const bool is_index = peek(parser)->kind == TOKEN_LITERAL;
  const jinja_value name =
      is_index ? take(parser) : jinja_expect_kind(parser, TOKEN_NAME, "a name");
  if (!is_index && jinja_accept(parser, "("))
    return NODE(NODE_METHOD, .value = name, .left = object, .list = jinja_parse_arguments(parser));
  return NODE(NODE_ITEM, .left = object, .right = NODE(NODE_CONSTANT, .value = name));
}

static jinja_node *parse_postfix(jinja_parser *parser) {
  for (jinja_node *node = parse_primary(parser);;) {
    if (jinja_accept(parser, ".")) {
      node = parse_member(parser, node);
    } else if (jinja_accept(parser, "[")) {
      node = parse_subscript(parser, node);
    } else if (jinja_accept(parser, "(")) {
      node = NODE(NODE_CALL, .left = node, .list = jinja_parse_arguments(parser));
    } else {
      return node;
    }
  }
}

jinja_node *jinja_parse_filter(jinja_parser *parser, const jinja_node *operand) {
  jinja_node *node = NODE(NODE_FILTER, .value = jinja_expect_kind(parser, TOKEN_NAME, "a filter"),
                          .left = operand);
  if (jinja_accept(parser, "(")) node->list = jinja_parse_arguments(parser);
  return node;
}

/* A test's one argument needs no parentheses. */
static jinja_node *parse_test(jinja_parser *parser, const jinja_node *operand) {
  const bool is_negated = jinja_accept(parser, "not");
  jinja_node *node =
      NODE(NODE_TEST, .value = jinja_expect_kind(parser, TOKEN_NAME, "a test"), .left = operand);
  const bool sees_name = peek(parser)->kind == TOKEN_NAME && !jinja_sees(parser, "else") &&
                         !jinja_sees(parser, "or") && !jinja_sees(parser, "and") &&
                         !jinja_sees(parser, "if");
  if (jinja_accept(parser, "(")) {
    node->list = jinja_parse_arguments(parser);
  } else if (sees_name || peek(parser)->kind == TOKEN_LITERAL || jinja_sees(parser, "[") ||
             jinja_sees(parser, "{")) {
    node->list = parse_postfix(parser);
  }
  return is_negated ? NODE(NODE_NOT, .left = node) : node;
}

static jinja_node *parse_unary(jinja_parser *parser) {
  bool is_negative = false;
  while (jinja_sees(parser, "-") || jinja_sees(parser, "+"))
    is_negative ^= jinja_is(take(parser).text.bytes, "-");
  jinja_node *node = parse_postfix(parser);
  if (is_negative)
    node = NODE(NODE_BINARY, .value = jinja_word("-"),
                .left = NODE(NODE_CONSTANT, .value = jinja_integer(0)), .right = node);
  while (jinja_sees(parser, "|") || jinja_sees(parser, "is"))
    node = jinja_is(take(parser).text.bytes, "|") ? jinja_parse_filter(parser, node)
                                                  : parse_test(parser, node);
  return node;
}

/* From the loosest to the tightest. All group to the left. */
static const char *const levels[][8] = {
    {"==", "!=", "<", "<=", ">", ">=", "in"}, {"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}};

static bool sees_operator(const jinja_parser *parser, size_t level) {
  const char *const *word = levels[level];
  while (*word && !jinja_sees(parser, *word)) word++;
  return *word;
}

static jinja_node *parse_arithmetic(jinja_parser *parser, size_t level) {
  if (level == RP_LENGTH(levels)) return parse_unary(parser);
  jinja_node *node = parse_arithmetic(parser, level + 1);
  while (sees_operator(parser, level)) {
    node = NODE(NODE_BINARY, .value = take(parser), .left = node);
    node->right = parse_arithmetic(parser, level + 1);
  }
  return node;
}

/* a < b < c means a < b and b < c. */
static jinja_node *parse_comparison(jinja_parser *parser) {
  jinja_node *operand = parse_arithmetic(parser, 1), *whole = NULL;
  for (bool is_negated; (is_negated = jinja_accept(parser, "not")) || sees_operator(parser, 0);) {
    if (is_negated) jinja_expect(parser, "in");
    jinja_node *one =
        NODE(NODE_BINARY, .value = is_negated ? jinja_word("in") : take(parser), .left = operand);
    one->right = operand = parse_arithmetic(parser, 1);
    if (is_negated) one = NODE(NODE_NOT, .left = one);
    whole = whole ? NODE(NODE_AND, .left = whole, .right = one) : one;
  }
  return whole ? whole : operand;
}

static jinja_node *parse_not(jinja_parser *parser) {
  size_t negations = 0;
  while (jinja_accept(parser, "not")) negations++;
  jinja_node *node = parse_comparison(parser);
  for (; negations; negations--) node = NODE(NODE_NOT, .left = node);
  return node;
}

static jinja_node *parse_and(jinja_parser *parser) {
  jinja_node *node = parse_not(parser);
  while (jinja_accept(parser, "and"))
    node = NODE(NODE_AND, .left = node, .right = parse_not(parser));
  return node;
}

jinja_node *jinja_parse_or(jinja_parser *parser) {
  jinja_node *node = parse_and(parser);
  while (jinja_accept(parser, "or")) node = NODE(NODE_OR, .left = node, .right = parse_and(parser));
  return node;
}

jinja_node *jinja_parse_expression(jinja_parser *parser) {
  /* A level of brackets takes as much of the stack as several of any other kind. */
  enum { WEIGHT = 6 };
  const int depth = parser->run.depth;
  for (int i = 0; i < WEIGHT; i++) jinja_enter(&parser->run);
  jinja_node *node = jinja_parse_or(parser);
  while (jinja_accept(parser, "if")) {
    node = NODE(NODE_CHOICE, .left = node, .right = jinja_parse_or(parser));
    if (jinja_accept(parser, "else")) node->otherwise = jinja_parse_expression(parser);
  }
  parser->run.depth = depth;
  return node;
}

jinja_node *jinja_parse_tuple(jinja_parser *parser) {
  jinja_node *first = jinja_parse_expression(parser);
  if (!jinja_sees(parser, ",")) return first;
  const jinja_node **end = &first->next;
  while (jinja_accept(parser, ",") && !jinja_sees(parser, ")") &&
         peek(parser)->kind != TOKEN_TAG_END)
    jinja_link(&end, jinja_parse_expression(parser));
  return NODE(NODE_COLLECTION, .value.kind = JINJA_TUPLE, .list = first);
}
