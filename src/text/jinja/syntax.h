/* A template's tokens, and the tree that they are parsed into. */
#ifndef RP_TEXT_JINJA_SYNTAX_H
#define RP_TEXT_JINJA_SYNTAX_H

#include "text/jinja/value.h"

typedef enum jinja_token_kind {
  TOKEN_TEXT,
  TOKEN_PRINT, /* {{ */
  TOKEN_BLOCK, /* {% */
  TOKEN_TAG_END,
  TOKEN_NAME,
  TOKEN_SYMBOL,
  TOKEN_LITERAL,
  TOKEN_END
} jinja_token_kind;

typedef struct jinja_token {
  jinja_token_kind kind;
  uint32_t line;
  jinja_value value; /* but for a literal's, the token's own text */
} jinja_token;

/* The last token is TOKEN_END, unless the run fails. The tokens borrow the source. */
const jinja_token *jinja_scan(jinja_run *run, rp_string source);

/* After each kind are the fields that it uses, in the order of the source. */
typedef enum jinja_node_kind {
  NODE_CONSTANT,   /* value */
  NODE_VARIABLE,   /* value is its name, as wherever a kind has one */
  NODE_COLLECTION, /* list; value has only its kind */
  NODE_ITEM,       /* left[right] */
  NODE_SLICE,      /* left[list], which has three */
  NODE_CALL,       /* left(list) */
  NODE_METHOD,     /* left.name(list) */
  NODE_FILTER,     /* left | name(list) */
  NODE_TEST,       /* left is name(list) */
  NODE_KEYWORD,    /* name = left, as an argument or a parameter */
  NODE_KEYWORDS,   /* **left, as an argument */
  NODE_NOT,        /* not left */
  NODE_AND,        /* left and right */
  NODE_OR,         /* left or right */
  NODE_BINARY,     /* left, the operator as its name, right */
  NODE_CHOICE,     /* left if right else otherwise */
  NODE_CAPTURE,    /* the text of the statements in list */
  NODE_PRINT,      /* {{ left }} */
  NODE_IF,         /* if left, list, else otherwise */
  NODE_FOR,        /* for left in right if condition, list, else otherwise */
  NODE_SET,        /* set left = right */
  NODE_MACRO,      /* macro name(list), and a capture in left */
  NODE_BREAK,
  NODE_CONTINUE
} jinja_node_kind;

struct jinja_node {
  jinja_node_kind kind;
  uint32_t line;
  jinja_value value;
  const jinja_node *left, *right, *condition, *otherwise, *list;
  const jinja_node *next; /* in a list, or among statements */
};

/* ---- What the parsers of statements and of expressions share ---- */

/* After a failure it stands at a TOKEN_END, and new nodes are all `spare`. */
typedef struct jinja_parser {
  jinja_run run;
  const jinja_token *token;
  jinja_node spare;
} jinja_parser;

jinja_node *jinja_add_node(jinja_parser *parser, jinja_node node);

/* Adds a node to the list whose last link is *end. */
void jinja_link(const jinja_node ***end, jinja_node *node);

/* Whether the next token is this name or symbol. The second also moves past it. */
bool jinja_sees(const jinja_parser *parser, const char *word);
bool jinja_accept(jinja_parser *parser, const char *word);

/* These move past the next token, and fail if it is another. */
void jinja_expect(jinja_parser *parser, const char *word);
jinja_value jinja_expect_kind(jinja_parser *parser, jinja_token_kind kind, const char *what);

/* Expressions between commas, which make a tuple if there is one. The second kind has no "if". */
jinja_node *jinja_parse_tuple(jinja_parser *parser);
jinja_node *jinja_parse_or(jinja_parser *parser);
jinja_node *jinja_parse_expression(jinja_parser *parser);

/* From after the opening parenthesis. */
const jinja_node *jinja_parse_arguments(jinja_parser *parser);

/* From after the bar. */
jinja_node *jinja_parse_filter(jinja_parser *parser, const jinja_node *operand);

#endif
