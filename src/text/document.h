/* JSON and YAML, both as cJSON's tree. The caller frees that with cJSON_Delete. */
#ifndef RP_TEXT_DOCUMENT_H
#define RP_TEXT_DOCUMENT_H

#include <cJSON.h>

#include "base/status.h"

rp_status rp_parse_json(rp_string text, cJSON **root);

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
