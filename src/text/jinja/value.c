#include "text/jinja/value.h"

#include <math.h>

#include "ops/portable/utf8.h"

jinja_value jinja_refuse(jinja_run *run, const char *action, jinja_value value) {
  static const char *const kinds[] = {"",        "none",        "a bool",  "an integer",
                                      "a float", "a string",    "a list",  "a tuple",
                                      "a dict",  "a namespace", "a macro", "a function"};
  if (value.kind != JINJA_UNDEFINED)
    return jinja_fail(run, "cannot %s %s", action, kinds[value.kind]);
  const rp_string name =
      value.text.bytes.size ? value.text.bytes : jinja_word("a value").text.bytes;
  return jinja_fail(run, "cannot %s %.*s, which is undefined", action, (int)RP_MIN(name.size, 80),
                    name.data);
}

jinja_value jinja_from_json(jinja_run *run, const cJSON *json) {
  if (cJSON_IsString(json)) return jinja_marked(run, jinja_word(json->valuestring).text.bytes);
  if (cJSON_IsBool(json)) return jinja_bool(cJSON_IsTrue(json));
  if (cJSON_IsNumber(json)) {
    const double number = json->valuedouble;
    return number == trunc(number) && fabs(number) < 0x1p53 ? jinja_integer((int64_t)number)
                                                            : jinja_real(number);
  }
  if (cJSON_IsNull(json) || !jinja_enter(run)) return (jinja_value){.kind = JINJA_NONE};
  rp_list items = {0};
  for (const cJSON *each = json->child; each && jinja_ok(run); each = each->next) {
    const jinja_value item = jinja_from_json(run, each);
    if (cJSON_IsArray(json)) {
      jinja_push(run, &items, item);
    } else {
      jinja_put(run, &items, jinja_marked(run, jinja_word(each->string).text.bytes), item);
    }
  }
  run->depth--;
  return jinja_collect(cJSON_IsArray(json) ? JINJA_LIST : JINJA_MAP, &items);
}

bool jinja_truth(jinja_value value) {
  if (jinja_is_number(value)) return jinja_real_of(value) != 0;
  if (value.kind == JINJA_STRING) return value.text.bytes.size;
  return jinja_is_sequence(value) || value.kind == JINJA_MAP ? value.count > 0
                                                             : jinja_is_given(value);
}

static bool have_equal_items(jinja_run *run, jinja_value a, jinja_value b) {
  const bool is_map = a.kind == JINJA_MAP;
  if (a.count != b.count || !jinja_enter(run)) return false;
  bool is_equal = true;
  for (size_t i = is_map; i < a.count && is_equal; i += 1 + is_map) {
    const jinja_value *other = is_map ? jinja_find(run, b, a.items[i - 1]) : &b.items[i];
    is_equal = other && jinja_equal(run, a.items[i], *other);
  }
  run->depth--;
  return is_equal;
}

bool jinja_equal(jinja_run *run, jinja_value a, jinja_value b) {
  if (!jinja_spend(run, 1)) return false;
  if (jinja_is_number(a) && jinja_is_number(b))
    return a.kind == JINJA_REAL || b.kind == JINJA_REAL ? jinja_real_of(a) == jinja_real_of(b)
                                                        : a.integer == b.integer;
  if (a.kind != b.kind || !jinja_is_given(a)) return a.kind == b.kind;
  if (a.kind == JINJA_STRING || a.kind == JINJA_FUNCTION)
    return a.text.bytes.size == b.text.bytes.size && jinja_spend(run, a.text.bytes.size / 256) &&
           memcmp(a.text.bytes.data, b.text.bytes.data, a.text.bytes.size) == 0;
  if (a.kind == JINJA_NAMESPACE || a.kind == JINJA_MACRO)
    return a.scope == b.scope && a.macro == b.macro;
  return have_equal_items(run, a, b);
}

int64_t jinja_integer_of(jinja_run *run, jinja_value value, int64_t otherwise) {
  if (value.kind == JINJA_INTEGER || value.kind == JINJA_BOOL) return value.integer;
  if (jinja_is_given(value)) jinja_refuse(run, "count with", value);
  return otherwise;
}

rp_marked_text jinja_text_of(jinja_run *run, jinja_value value) {
  if (value.kind != JINJA_STRING) jinja_refuse(run, "use as a string", value);
  /* Whoever asks for the text goes through it. */
  return (value.kind == JINJA_STRING && jinja_spend(run, value.text.bytes.size / 8)
              ? value
              : jinja_word(""))
      .text;
}

jinja_value jinja_items_of(jinja_run *run, jinja_value value) {
  if (jinja_is_sequence(value))
    return (jinja_value){JINJA_LIST, .items = value.items, .count = value.count};
  rp_list items = {0};
  if (value.kind == JINJA_MAP) {
    for (size_t i = 0; i < value.count && jinja_ok(run); i += 2)
      jinja_push(run, &items, value.items[i]);
  } else if (value.kind == JINJA_STRING) {
    for (size_t at = 0, end = 0; at < value.text.bytes.size && jinja_ok(run); at = end) {
      rp_utf8_next(value.text.bytes, &end);
      jinja_push(run, &items, jinja_string(rp_marked_between(value.text, at, end)));
    }
  } else if (value.kind != JINJA_UNDEFINED) {
    jinja_refuse(run, "loop over", value);
  }
  return jinja_collect(JINJA_LIST, &items);
}

const jinja_value *jinja_find(jinja_run *run, jinja_value map, jinja_value key) {
  for (size_t i = 0; i < map.count && jinja_ok(run); i += 2) {
    if (jinja_equal(run, map.items[i], key)) return &map.items[i + 1];
  }
  return NULL;
}

jinja_value jinja_item(jinja_run *run, jinja_value container, jinja_value key) {
  if (container.kind == JINJA_UNDEFINED) return jinja_refuse(run, "look into", container);
  const jinja_value *found = NULL;
  if (container.kind == JINJA_NAMESPACE)
    container = jinja_collect(JINJA_MAP, &container.scope->bindings);
  if (container.kind == JINJA_MAP) {
    found = jinja_find(run, container, key);
  } else if (key.kind == JINJA_INTEGER &&
             (jinja_is_sequence(container) || container.kind == JINJA_STRING)) {
    const jinja_value list = jinja_items_of(run, container);
    const int64_t index = key.integer < 0 ? key.integer + (int64_t)list.count : key.integer;
    if (index >= 0 && index < (int64_t)list.count) found = &list.items[index];
  }
  if (found) return *found;
  return key.kind == JINJA_STRING ? (jinja_value){JINJA_UNDEFINED, .text = key.text}
                                  : (jinja_value){0};
}
