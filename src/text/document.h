/* JSON and YAML, both as cJSON's tree. The caller frees that with cJSON_Delete. */
#ifndef RP_TEXT_DOCUMENT_H
#define RP_TEXT_DOCUMENT_H

#include <cJSON.h>

#include "base/status.h"
#include "ops/portable/portable.h"

/* It refuses \u0000, at which cJSON would end a string. */
rp_status rp_parse_json(rp_string text, cJSON **root);

/* For JSON that may have that character: the first spells it as in Modified UTF-8, and the second
 * undoes that in a string of the tree, and returns the new size. */
rp_status rp_modify_nulls(rp_op_context *context, rp_string *json);
size_t rp_restore_nulls(char *text, size_t size);

/* Every scalar becomes a string, and an alias null. A Python literal of dicts and lists is YAML. */
rp_status rp_parse_yaml(rp_string text, cJSON **root);

/* JSON, or else YAML. */
rp_status rp_parse_document(rp_string text, cJSON **root);

/* Whether the value, which may be NULL, is a whole number from 0 to INT32_MAX or a string of one.
 */
bool rp_document_index(const cJSON *value, int32_t *index);

/* NULL if there is no such member, or no object. */
static inline cJSON *rp_member(const cJSON *object, const char *key) {
  return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

#endif
