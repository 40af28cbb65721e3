#include "text/document.h"

#include <yaml.h>

#include "text/text_file.h"

enum { MOST_DEPTH = 32 };

static const char escaped_null[] = "\\u0000", modified_null[] = "\xC0\x80";

/* Gives the text's size if there is none. */
static size_t find_escaped_null(rp_string text, size_t at) {
  for (; at < text.size; at += 1 + (text.data[at] == '\\')) {
    if (text.data[at] == '\\' && rp_starts_with(rp_text_between(text, at, text.size), escaped_null))
      return at;
  }
  return text.size;
}

rp_status rp_parse_json(rp_string text, cJSON **root) {
  const char *end = text.data;
  *root = cJSON_ParseWithLengthOpts(text.data, text.size, &end, false);
  size_t at = (size_t)(end - text.data), line = 1;
  while (*root && at < text.size && (uint8_t)text.data[at] <= ' ') at++;
  const bool is_json = *root && at == text.size;
  if (is_json && (at = find_escaped_null(text, 0)) == text.size) return RP_OK;
  cJSON_Delete(*root);
  *root = NULL;
  for (size_t i = 0; i < at; i++) line += text.data[i] == '\n';
  return RP_FAIL(RP_INVALID, "line %zu %s", line, is_json ? "has a null character" : "is not JSON");
}

rp_status rp_modify_nulls(rp_op_context *context, rp_string *json) {
  rp_list copy = {0};
  size_t start = 0;
  for (size_t at; (at = find_escaped_null(*json, start)) < json->size;
       start = at + strlen(escaped_null)) {
    RP_TRY(rp_bytes_append(context, &copy, rp_text_between(*json, start, at)));
    RP_TRY(rp_bytes_append(context, &copy, rp_string_from(modified_null)));
  }
  if (!start) return RP_OK;
  RP_TRY(rp_bytes_append(context, &copy, rp_text_between(*json, start, json->size)));
  *json = rp_bytes_since(&copy, 0);
  return RP_OK;
}

size_t rp_restore_nulls(char *text, size_t size) {
  size_t kept = 0;
  for (size_t at = 0; at < size; at++) {
    const bool is_null =
        text[at] == modified_null[0] && at + 1 < size && text[at + 1] == modified_null[1];
    text[kept++] = (char)(is_null ? 0 : text[at]);
    at += is_null;
  }
  return kept;
}

typedef struct builder {
  cJSON *root, *open[MOST_DEPTH];
  int depth;
  cJSON *key; /* of the member whose value comes next */
} builder;

/* Takes ownership of the value. */
static rp_status attach(builder *tree, cJSON *value) {
  if (!value) return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory");
  cJSON *parent = tree->depth ? tree->open[tree->depth - 1] : NULL;
  bool is_attached = true;
  if (!parent && !tree->root) {
    tree->root = value;
  } else if (cJSON_IsArray(parent)) {
    is_attached = cJSON_AddItemToArray(parent, value);
  } else if (parent && tree->key) {
    is_attached = cJSON_AddItemToObject(parent, tree->key->valuestring, value);
    cJSON_Delete(tree->key);
    tree->key = NULL;
  } else if (parent && cJSON_IsString(value)) {
    tree->key = value;
  } else {
    is_attached = false;
  }
  if (is_attached) return RP_OK;
  cJSON_Delete(value);
  return RP_FAIL(RP_INVALID, "a key is not plain text, or a second document starts");
}

static rp_status open_container(builder *tree, bool is_list) {
  RP_CHECK(tree->depth < MOST_DEPTH, "it is nested more than %d deep", MOST_DEPTH);
  cJSON *container = is_list ? cJSON_CreateArray() : cJSON_CreateObject();
  RP_TRY(attach(tree, container));
  tree->open[tree->depth++] = container;
  return RP_OK;
}

static rp_status take_event(builder *tree, const yaml_event_t *event) {
  switch (event->type) {
    case YAML_SCALAR_EVENT:
      return attach(tree, cJSON_CreateString((const char *)event->data.scalar.value));
    case YAML_ALIAS_EVENT: return attach(tree, cJSON_CreateNull());
    case YAML_SEQUENCE_START_EVENT: return open_container(tree, true);
    case YAML_MAPPING_START_EVENT: return open_container(tree, false);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: tree->depth--; return RP_OK;
    default: return RP_OK;
  }
}

static rp_status read_events(yaml_parser_t *parser, builder *tree) {
  for (bool is_at_end = false; !is_at_end;) {
    yaml_event_t event;
    RP_CHECK(yaml_parser_parse(parser, &event), "line %zu is not YAML: %s",
             parser->problem_mark.line + 1, parser->problem ? parser->problem : "out of memory");
    const rp_status status = take_event(tree, &event);
    is_at_end = event.type == YAML_STREAM_END_EVENT;
    if (status != RP_OK) rp_error_prefix("line %zu: ", event.start_mark.line + 1);
    yaml_event_delete(&event);
    RP_TRY(status);
  }
  return RP_OK;
}

rp_status rp_parse_yaml(rp_string text, cJSON **root) {
  *root = NULL;
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser)) return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory");
  yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
  builder tree = {0};
  const rp_status status = read_events(&parser, &tree);
  yaml_parser_delete(&parser);
  cJSON_Delete(tree.key);
  if (status == RP_OK) {
    *root = tree.root;
  } else {
    cJSON_Delete(tree.root);
  }
  return status;
}

rp_status rp_parse_document(rp_string text, cJSON **root) {
  return rp_parse_json(text, root) == RP_OK ? RP_OK : rp_parse_yaml(text, root);
}

bool rp_document_index(const cJSON *value, int32_t *index) {
  if (cJSON_IsString(value)) return rp_read_index(value->valuestring, index);
  if (!cJSON_IsNumber(value)) return false;
  *index = value->valueint;
  return *index >= 0 && value->valuedouble == *index;
}
