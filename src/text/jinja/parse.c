/* Parses a template's statements. */
#include "text/jinja/syntax.h"
#include "text/jinja/template.h"

enum { MOST_SOURCE_BYTES = 1 << 20 };

#define NODE(...) jinja_add_node(parser, (jinja_node){__VA_ARGS__})

static const jinja_node *parse_body(jinja_parser *parser);

static void end_tag(jinja_parser *parser) {
  jinja_expect_kind(parser, TOKEN_TAG_END, "the tag's end");
}

/* From the end of the opening tag to the word that closes the block. */
static const jinja_node *parse_block(jinja_parser *parser, const char *closer) {
  end_tag(parser);
  const jinja_node *body = parse_body(parser);
  if (closer) jinja_expect(parser, closer);
  return body;
}

static jinja_node *parse_if(jinja_parser *parser) {
  jinja_node *first = NODE(.kind = NODE_IF), *last = first;
  for (;;) {
    last->left = jinja_parse_tuple(parser);
    last->list = parse_block(parser, NULL);
    if (!jinja_accept(parser, "elif")) break;
    jinja_node *next = NODE(.kind = NODE_IF);
    last->otherwise = next;
    last = next;
  }
  if (jinja_accept(parser, "else")) last->otherwise = parse_block(parser, NULL);
  jinja_expect(parser, "endif");
  return first;
}

/* A name, a namespace's member, or a tuple of names. */
static jinja_node *parse_target(jinja_parser *parser) {
  const bool is_enclosed = jinja_accept(parser, "(");
  const jinja_node *list = NULL, **end = &list;
  jinja_node *last;
  do {
    jinja_link(
        &end, last = NODE(NODE_VARIABLE, .value = jinja_expect_kind(parser, TOKEN_NAME, "a name")));
  } while (jinja_accept(parser, ","));
  if (is_enclosed) jinja_expect(parser, ")");
  if (list != last) return NODE(NODE_COLLECTION, .list = list);
  if (!jinja_accept(parser, ".")) return last;
  return NODE(NODE_ITEM, .value = jinja_expect_kind(parser, TOKEN_NAME, "a name"), .left = last);
}

static jinja_node *parse_for(jinja_parser *parser) {
  jinja_node *node = NODE(NODE_FOR, .left = parse_target(parser));
  jinja_expect(parser, "in");
  node->right = jinja_parse_or(parser);
  if (jinja_accept(parser, "if")) node->condition = jinja_parse_expression(parser);
  node->list = parse_block(parser, NULL);
  if (jinja_accept(parser, "else")) node->otherwise = parse_block(parser, NULL);
  jinja_expect(parser, "endfor");
  return node;
}

/* The text of a block, through the filters in its opening tag. */
static jinja_node *parse_capture(jinja_parser *parser, bool has_filter, const char *closer) {
  jinja_node *capture = NODE(.kind = NODE_CAPTURE), *filtered = capture;
  for (; has_filter || jinja_accept(parser, "|"); has_filter = false)
    filtered = jinja_parse_filter(parser, filtered);
  capture->list = parse_block(parser, closer);
  return filtered;
}

static jinja_node *parse_set(jinja_parser *parser) {
  jinja_node *node = NODE(NODE_SET, .left = parse_target(parser));
  node->right = jinja_accept(parser, "=") ? jinja_parse_tuple(parser)
                                          : parse_capture(parser, false, "endset");
  return node;
}

static jinja_node *parse_macro(jinja_parser *parser) {
  jinja_node *node = NODE(NODE_MACRO, .value = jinja_expect_kind(parser, TOKEN_NAME, "a name"));
  jinja_expect(parser, "(");
  node->list = jinja_parse_arguments(parser);
  for (const jinja_node *each = node->list; each && jinja_ok(&parser->run); each = each->next) {
    if (each->kind != NODE_VARIABLE && each->kind != NODE_KEYWORD)
      jinja_fail(&parser->run, "a parameter is no name");
  }
  node->left = parse_capture(parser, false, "endmacro");
  return node;
}

/* Up to the end of its last tag. NULL at a word that belongs to an enclosing block. */
static jinja_node *parse_statement(jinja_parser *parser) {
  static const char *const closers[] = {"elif",   "else",     "endif",     "endfor",
                                        "endset", "endmacro", "endfilter", "endgeneration"};
  for (size_t i = 0; i < RP_LENGTH(closers); i++) {
    if (jinja_sees(parser, closers[i])) return NULL;
  }
  if (jinja_accept(parser, "if")) return parse_if(parser);
  if (jinja_accept(parser, "for")) return parse_for(parser);
  if (jinja_accept(parser, "set")) return parse_set(parser);
  if (jinja_accept(parser, "macro")) return parse_macro(parser);
  if (jinja_accept(parser, "break")) return NODE(.kind = NODE_BREAK);
  if (jinja_accept(parser, "continue")) return NODE(.kind = NODE_CONTINUE);
  if (jinja_accept(parser, "filter"))
    return NODE(NODE_PRINT, .left = parse_capture(parser, true, "endfilter"));
  /* Transformers marks the assistant's text with this, for training. */
  if (jinja_accept(parser, "generation"))
    return NODE(NODE_PRINT, .left = parse_capture(parser, false, "endgeneration"));
  jinja_lack(&parser->run, "statement",
             jinja_expect_kind(parser, TOKEN_NAME, "a statement").text.bytes);
  return NULL;
}

static const jinja_node *parse_body(jinja_parser *parser) {
  const jinja_node *list = NULL, **end = &list;
  if (!jinja_enter(&parser->run)) return NULL;
  while (jinja_ok(&parser->run) && parser->token->kind != TOKEN_END) {
    const jinja_token *token = parser->token++;
    parser->run.line = token->line;
    jinja_node *node = token->kind == TOKEN_BLOCK ? parse_statement(parser)
                       : token->kind == TOKEN_PRINT
                           ? NODE(NODE_PRINT, .left = jinja_parse_tuple(parser))
                           : NODE(NODE_PRINT, .left = NODE(NODE_CONSTANT, .value = token->value));
    if (!node) break;
    if (token->kind != TOKEN_TEXT) end_tag(parser);
    jinja_link(&end, node);
  }
  parser->run.depth--;
  return list;
}

/* Jinja makes every line end "\n", and drops the last one. */
static rp_status copy_source(rp_arena *arena, rp_string *source) {
  char *copy = rp_arena_take(arena, source->size + 1, 1);
  RP_HAVE(copy);
  size_t size = 0;
  for (const char *from = source->data, *end = from + source->size; from < end; from++) {
    if (*from != '\r' || from + 1 == end || from[1] != '\n')
      copy[size++] = (char)(*from == '\r' ? '\n' : *from);
  }
  if (size && copy[size - 1] == '\n') copy[--size] = '\0';
  *source = (rp_string){copy, size};
  return RP_OK;
}

rp_status jinja_parse(rp_arena *arena, rp_string source, const jinja_node **template) {
  RP_SUPPORT(source.size <= MOST_SOURCE_BYTES, "the chat template has more than %d bytes",
             MOST_SOURCE_BYTES);
  RP_TRY(copy_source(arena, &source));
  jinja_parser state = {0}, *parser = &state;
  jinja_start(&state.run, arena);
  state.token = jinja_scan(&state.run, source);
  const jinja_node *root = NODE(NODE_CAPTURE, .list = parse_body(parser));
  if (jinja_ok(&state.run) && state.token->kind != TOKEN_END)
    jinja_fail(&state.run, "%.*s closes no block", (int)state.token->value.text.bytes.size,
               state.token->value.text.bytes.data);
  *template = jinja_ok(&state.run) ? root : NULL;
  return state.run.status;
}
