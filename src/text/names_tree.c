/* Names in JSON or YAML. */
#include "text/names.h"
#include "text/text_file.h"

static const cJSON *first_member(const cJSON *object, const char *const *keys, bool is_container) {
  for (; *keys; keys++) {
    const cJSON *member = rp_member(object, *keys);
    if (member && (cJSON_IsArray(member) || cJSON_IsObject(member)) == is_container) return member;
  }
  return NULL;
}

/* A name that looks like a number is one in JSON. ImageNet's index has a synset before each name.
 */
static rp_status copy_name(rp_arena *arena, const cJSON *value, const char **name) {
  static const char *const keys[] = {"display_name", "name", "label", NULL};
  if (cJSON_IsObject(value)) value = first_member(value, keys, false);
  if (cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2) value = value->child->next;
  char digits[16] = "";
  int32_t number;
  const bool is_number = cJSON_IsNumber(value) && rp_document_index(value, &number);
  if (is_number) snprintf(digits, sizeof digits, "%d", (int)number);
  RP_CHECK(is_number || cJSON_IsString(value), "it is no name");
  RP_HAVE(*name = rp_copy_text(arena, rp_string_from(is_number ? digits : value->valuestring)));
  return RP_OK;
}

typedef enum numbering { BY_POSITION, BY_KEY, BY_VALUE, BY_MEMBER } numbering;

static const char *const number_keys[] = {"id", "index", "class_id", NULL};

static numbering numbering_of(const cJSON *list) {
  if (cJSON_IsArray(list))
    return first_member(list->child, number_keys, false) ? BY_MEMBER : BY_POSITION;
  int32_t number;
  for (const cJSON *item = list->child; item; item = item->next) {
    if (!rp_read_index(item->string, &number)) return BY_VALUE;
  }
  return BY_KEY;
}

static rp_status read_item(rp_arena *arena, const cJSON *item, numbering way, rp_name *name) {
  if (way == BY_VALUE) {
    RP_CHECK(rp_document_index(item, &name->number), "\"%.80s\" has no number", item->string);
    RP_HAVE(name->text = rp_copy_text(arena, rp_string_from(item->string)));
    return RP_OK;
  }
  if (way == BY_KEY) rp_read_index(item->string, &name->number);
  if (way == BY_MEMBER)
    RP_CHECK(rp_document_index(first_member(item, number_keys, false), &name->number),
             "it has no id");
  return copy_name(arena, item, &name->text);
}

/* Hugging Face's tokenizer.json has its vocabulary within its model. */
static rp_status find_list(const cJSON *root, const cJSON **list) {
  static const char *const keys[] = {"names",       "id2label", "labels", "classes",
                                     "class_names", "label2id", "vocab",  "word_index",
                                     "categories",  NULL};
  const cJSON *model = rp_member(root, "model");
  if (rp_member(model, "vocab")) root = model;
  *list = first_member(root, keys, true);
  if (!*list) *list = root;
  RP_CHECK(cJSON_IsArray(*list) || cJSON_IsObject(*list), "it holds no list of names");
  return RP_OK;
}

rp_status rp_names_from_tree(rp_arena *arena, const cJSON *root, rp_names *names) {
  const cJSON *list;
  RP_TRY(find_list(root, &list));
  const numbering way = numbering_of(list);
  *names =
      (rp_names){.is_numbered = way != BY_POSITION,
                 .counts_from_one = way == BY_MEMBER && rp_member(list->child, "supercategory"),
                 .items = rp_arena_take(arena, (size_t)cJSON_GetArraySize(list), sizeof(rp_name))};
  RP_HAVE(names->items);
  for (const cJSON *item = list->child; item; item = item->next, names->count++) {
    rp_name *name = &names->items[names->count];
    name->number = (int32_t)names->count;
    const rp_status status = read_item(arena, item, way, name);
    if (status != RP_OK) rp_error_prefix("it holds no list of names: item %zu: ", names->count + 1);
    RP_TRY(status);
  }
  return RP_OK;
}
