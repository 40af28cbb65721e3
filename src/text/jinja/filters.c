/* Jinja's filters. Those that would give an iterator give a list. */
#include <math.h>

#include "base/system.h"
#include "ops/portable/utf8.h"
#include "text/jinja/builtins.h"
#include "text/text_file.h"

static jinja_value own_items(const jinja_call *call) {
  return jinja_items_of(call->run, call->self);
}

static jinja_value call_method(jinja_call call, const char *name, jinja_value self) {
  call.self = self;
  return jinja_call_builtin(jinja_string_methods, "method", rp_string_from(name), call);
}

/* A call with the arguments from `first` on, and no keywords. */
static jinja_call pass_on(const jinja_call *call, jinja_value self, size_t first) {
  const size_t count = call->ordered.count - RP_MIN(first, call->ordered.count);
  return (jinja_call){
      call->run,
      self,
      {JINJA_LIST, .items = count ? call->ordered.items + first : NULL, .count = count},
      .named.kind = JINJA_MAP};
}

static jinja_call call_with(jinja_run *run, const jinja_value *argument) {
  return (jinja_call){run, .ordered = {JINJA_LIST, .items = argument, .count = 1},
                      .named.kind = JINJA_MAP};
}

/* A path may have several names between dots. Without one it is the item itself. */
static jinja_value follow(jinja_run *run, jinja_value item, jinja_value path) {
  if (path.kind != JINJA_STRING) return jinja_is_given(path) ? jinja_item(run, item, path) : item;
  const jinja_value dot = jinja_word("."), names = call_method(call_with(run, &dot), "split", path);
  for (size_t i = 0; jinja_ok(run) && i < names.count; i++)
    item = jinja_item(run, item, names.items[i]);
  return item;
}

static jinja_value as_method(const jinja_call *call) {
  static const char *const names[] = {"strip", "lower", "upper", "capitalize", "title", "replace"};
  return call_method(*call, names[call->variant], jinja_to_string(call->run, call->self));
}

static jinja_value to_string(const jinja_call *call) {
  return jinja_to_string(call->run, call->self);
}

static jinja_value or_default(const jinja_call *call) {
  const bool is_kept = jinja_truth(jinja_argument(call, 1, "boolean"))
                           ? jinja_truth(call->self)
                           : call->self.kind != JINJA_UNDEFINED;
  return is_kept                                    ? call->self
         : call->ordered.count || call->named.count ? jinja_argument(call, 0, "default_value")
                                                    : jinja_word("");
}

static jinja_value length(const jinja_call *call) {
  if (call->self.kind != JINJA_STRING) return jinja_integer((int64_t)own_items(call).count);
  const rp_string text = jinja_text_of(call->run, call->self).bytes;
  int64_t characters = 0;
  for (size_t at = 0; at < text.size; characters++) rp_utf8_next(text, &at);
  return jinja_integer(characters);
}

static jinja_value item_at(const jinja_call *call) {
  return jinja_item(call->run, own_items(call), jinja_integer(call->variant));
}

static jinja_value reverse(const jinja_call *call) {
  return jinja_slice(call->run, call->self.kind == JINJA_STRING ? call->self : own_items(call),
                     (jinja_value[3]){[2] = jinja_integer(-1)});
}

static jinja_value to_number(const jinja_call *call) {
  double number = jinja_is_number(call->self) ? jinja_real_of(call->self) : NAN;
  if (call->self.kind == JINJA_STRING) {
    const rp_string text =
        jinja_strip(jinja_text_of(call->run, call->self), NULL, JINJA_LEFT | JINJA_RIGHT).bytes;
    char *copy = jinja_allocate(call->run, text.size + 1, 1);
    const char *end = copy ? memcpy(copy, text.data, text.size) : NULL;
    if (!end || rp_read_real(&end, &number) != RP_OK || end == copy || *end) number = NAN;
  }
  if (!(fabs(number) < (call->variant == JINJA_REAL ? INFINITY : 0x1p63))) {
    const jinja_value otherwise = jinja_argument(call, 0, "default");
    if (otherwise.kind != JINJA_UNDEFINED) return otherwise;
    number = 0;
  }
  return call->variant == JINJA_REAL ? jinja_real(number) : jinja_integer((int64_t)number);
}

static jinja_value absolute(const jinja_call *call) {
  const bool is_negative = jinja_compare(call->run, call->self, jinja_integer(0)) < 0;
  return is_negative ? jinja_binary(call->run, rp_string_from("-"), jinja_integer(0), call->self)
                     : call->self;
}

static jinja_value members(const jinja_call *call, jinja_value path) {
  const jinja_value all = own_items(call), otherwise = jinja_argument(call, -1, "default");
  rp_list found = {0};
  for (size_t i = 0; i < all.count && jinja_ok(call->run); i++) {
    const jinja_value member = follow(call->run, all.items[i], path);
    jinja_push(call->run, &found, member.kind == JINJA_UNDEFINED ? otherwise : member);
  }
  return jinja_collect(JINJA_LIST, &found);
}

static jinja_value join(const jinja_call *call) {
  const jinja_value items = members(call, jinja_argument(call, 1, "attribute"));
  return call_method(call_with(call->run, &items), "join",
                     jinja_to_string(call->run, jinja_argument(call, 0, "d")));
}

static jinja_value sum(const jinja_call *call) {
  const jinja_value items = members(call, jinja_argument(call, 0, "attribute"));
  jinja_value total = jinja_argument(call, 1, "start");
  if (!jinja_is_given(total)) total = jinja_integer(0);
  for (size_t i = 0; i < items.count; i++)
    total = jinja_binary(call->run, rp_string_from("+"), total, items.items[i]);
  return total;
}

static jinja_value map(const jinja_call *call) {
  if (!call->ordered.count) return members(call, jinja_argument(call, -1, "attribute"));
  const jinja_value all = own_items(call);
  const rp_string name = jinja_text_of(call->run, *call->ordered.items).bytes;
  rp_list results = {0};
  for (size_t i = 0; i < all.count && jinja_ok(call->run); i++) {
    jinja_call each = pass_on(call, all.items[i], 1);
    each.named = call->named;
    jinja_push(call->run, &results, jinja_call_builtin(jinja_filters, "filter", name, each));
  }
  return jinja_collect(JINJA_LIST, &results);
}

enum { REJECTS = 1, BY_ATTRIBUTE = 2 };

static jinja_value select_items(const jinja_call *call) {
  const int test = call->variant & BY_ATTRIBUTE ? 1 : 0;
  const jinja_value all = jinja_truth(call->self) ? own_items(call)
                                                  : jinja_collect(JINJA_LIST, &(rp_list){0}),
                    name = jinja_argument(call, test, NULL);
  rp_list kept = {0};
  for (size_t i = 0; i < all.count && jinja_spend(call->run, 1); i++) {
    jinja_value verdict = follow(call->run, all.items[i], jinja_argument(call, test - 1, NULL));
    if (jinja_is_given(name))
      verdict = jinja_call_builtin(jinja_tests, "test", jinja_text_of(call->run, name).bytes,
                                   pass_on(call, verdict, (size_t)test + 1));
    if (jinja_truth(verdict) != (call->variant & REJECTS))
      jinja_push(call->run, &kept, all.items[i]);
  }
  return jinja_collect(JINJA_LIST, &kept);
}

typedef struct ordering {
  jinja_value path;
  bool keeps_case, is_reversed;
} ordering;

static jinja_value key_of(jinja_run *run, jinja_value item, const ordering *by) {
  const jinja_value key = follow(run, item, by->path);
  return key.kind == JINJA_STRING && !by->keeps_case ? jinja_change_case(run, key.text, JINJA_LOWER)
                                                     : key;
}

/* An insertion sort, which is stable. Templates sort a handful of items. */
static jinja_value sorted(jinja_run *run, jinja_value list, ordering by) {
  jinja_value *items = jinja_allocate(run, list.count, 2 * sizeof *items);
  if (!items) return jinja_collect(JINJA_LIST, &(rp_list){0});
  jinja_value *keys = items + list.count;
  for (size_t i = 0; i < list.count; i++) {
    const jinja_value key = key_of(run, list.items[i], &by);
    size_t at = i;
    for (; at && jinja_spend(run, 1) &&
           jinja_compare(run, by.is_reversed ? key : keys[at - 1],
                         by.is_reversed ? keys[at - 1] : key) > 0;
         at--) {
      items[at] = items[at - 1];
      keys[at] = keys[at - 1];
    }
    items[at] = list.items[i];
    keys[at] = key;
  }
  return (jinja_value){JINJA_LIST, .items = items, .count = list.count};
}

static bool is_set(const jinja_call *call, int position, const char *name) {
  return jinja_truth(jinja_argument(call, position, name));
}

static jinja_value sort(const jinja_call *call) {
  return sorted(call->run, own_items(call),
                (ordering){jinja_argument(call, 2, "attribute"), is_set(call, 1, "case_sensitive"),
                           is_set(call, 0, "reverse")});
}

static jinja_value extreme(const jinja_call *call) {
  const ordering by = {jinja_argument(call, 1, "attribute"), is_set(call, 0, "case_sensitive"),
                       call->variant};
  return jinja_item(call->run, sorted(call->run, own_items(call), by), jinja_integer(0));
}

static jinja_value unique(const jinja_call *call) {
  const ordering by = {jinja_argument(call, 1, "attribute"), is_set(call, 0, "case_sensitive"),
                       false};
  const jinja_value all = own_items(call);
  rp_list seen = {0}, kept = {0};
  for (size_t i = 0; i < all.count && jinja_ok(call->run); i++) {
    const size_t before = seen.count;
    jinja_put(call->run, &seen, key_of(call->run, all.items[i], &by), all.items[i]);
    if (seen.count > before) jinja_push(call->run, &kept, all.items[i]);
  }
  return jinja_collect(JINJA_LIST, &kept);
}

jinja_value jinja_pairs(jinja_run *run, jinja_value map, bool is_sorted) {
  rp_list pairs = {0};
  if (map.kind != JINJA_MAP && map.kind != JINJA_UNDEFINED)
    jinja_refuse(run, "take pairs from", map);
  for (size_t i = 0; map.kind == JINJA_MAP && i < map.count && jinja_ok(run); i += 2)
    jinja_push(run, &pairs, (jinja_value){JINJA_TUPLE, .items = map.items + i, .count = 2});
  const jinja_value list = jinja_collect(JINJA_LIST, &pairs);
  return is_sorted ? sorted(run, list, (ordering){jinja_integer(0), true, false}) : list;
}

static jinja_value items(const jinja_call *call) {
  return jinja_pairs(call->run, call->self, false);
}

static jinja_value sort_map(const jinja_call *call) {
  const bool is_by_value =
      jinja_equal(call->run, jinja_argument(call, 1, "by"), jinja_word("value"));
  return sorted(call->run, items(call),
                (ordering){jinja_integer(is_by_value), is_set(call, 0, "case_sensitive"),
                           is_set(call, 2, "reverse")});
}

static jinja_value indent(const jinja_call *call) {
  jinja_run *run = call->run;
  jinja_value margin = jinja_argument(call, 0, "width");
  if (margin.kind != JINJA_STRING)
    margin = jinja_binary(run, rp_string_from("*"), jinja_word(" "),
                          jinja_integer(jinja_integer_of(run, margin, 4)));
  const jinja_value lines = call_method(
      *call, "splitlines", jinja_binary(run, rp_string_from("+"), call->self, jinja_word("\n")));
  jinja_writer out = {0};
  for (size_t i = 0; jinja_ok(run) && i < lines.count; i++) {
    if (i) jinja_write_word(run, &out, "\n");
    if (i ? jinja_truth(lines.items[i]) || is_set(call, 2, "blank") : is_set(call, 1, "first"))
      jinja_print(run, &out, margin);
    jinja_print(run, &out, lines.items[i]);
  }
  return jinja_written(&out);
}

const jinja_builtin jinja_filters[] = {
    {"tojson", jinja_to_json, 0},
    {"trim", as_method, 0},
    {"lower", as_method, 1},
    {"upper", as_method, 2},
    {"capitalize", as_method, 3},
    {"title", as_method, 4},
    {"replace", as_method, 5},
    {"string", to_string, 0},
    {"safe", to_string, 0},
    {"default", or_default, 0},
    {"d", or_default, 0},
    {"length", length, 0},
    {"count", length, 0},
    {"list", own_items, 0},
    {"first", item_at, 0},
    {"last", item_at, -1},
    {"reverse", reverse, 0},
    {"int", to_number, JINJA_INTEGER},
    {"float", to_number, JINJA_REAL},
    {"abs", absolute, 0},
    {"join", join, 0},
    {"sum", sum, 0},
    {"map", map, 0},
    {"select", select_items, 0},
    {"reject", select_items, REJECTS},
    {"selectattr", select_items, BY_ATTRIBUTE},
    {"rejectattr", select_items, BY_ATTRIBUTE | REJECTS},
    {"sort", sort, 0},
    {"min", extreme, false},
    {"max", extreme, true},
    {"unique", unique, 0},
    {"items", items, 0},
    {"dictsort", sort_map, 0},
    {"indent", indent, 0},
    {0},
};
