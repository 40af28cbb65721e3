/* Calling a builtin; and the tests, the global functions and the methods of dicts. */
#include "text/jinja/builtins.h"

#include <stdio.h>
#include <time.h>

const jinja_builtin *jinja_find_builtin(const jinja_builtin *table, rp_string name) {
  while (table->name && !(name.size && *table->name == *name.data && jinja_is(name, table->name)))
    table++;
  return table->name ? table : NULL;
}

jinja_value jinja_call_builtin(const jinja_builtin *table, const char *kind, rp_string name,
                               jinja_call call) {
  const jinja_builtin *found = jinja_find_builtin(table, name);
  if (!found) return jinja_lack(call.run, kind, name);
  if (!jinja_enter(call.run)) return (jinja_value){0};
  call.variant = found->variant;
  const jinja_value result = found->call(&call);
  call.run->depth--;
  return result;
}

jinja_value jinja_argument(const jinja_call *call, int position, const char *name) {
  if (position >= 0 && (size_t)position < call->ordered.count) return call->ordered.items[position];
  const jinja_value *named = name ? jinja_find(call->run, call->named, jinja_word(name)) : NULL;
  return named ? *named : (jinja_value){0};
}

/* ---- Tests ---- */

#define KIND(name) (1 << JINJA_##name)
enum { ITERABLE = KIND(UNDEFINED) | KIND(STRING) | KIND(LIST) | KIND(TUPLE) | KIND(MAP) };

static jinja_value has_kind(const jinja_call *call) {
  return jinja_bool(call->variant & 1 << call->self.kind);
}

static jinja_value is_bool(const jinja_call *call) {
  return jinja_bool(call->self.kind == JINJA_BOOL && call->self.integer == call->variant);
}

static jinja_value has_remainder(const jinja_call *call) {
  const jinja_value divisor = call->ordered.count ? *call->ordered.items : jinja_integer(2),
                    remainder = jinja_binary(call->run, (rp_string){"%", 1}, call->self, divisor);
  return jinja_bool(jinja_equal(call->run, remainder, jinja_integer(call->variant)));
}

static jinja_value relates(const jinja_call *call) {
  static const char *const symbols[] = {"==", "!=", "<", "<=", ">", ">=", "in"};
  return jinja_binary(call->run, jinja_word(symbols[call->variant]).text.bytes, call->self,
                      jinja_argument(call, 0, NULL));
}

static jinja_value is_same(const jinja_call *call) {
  return jinja_bool(call->self.kind == jinja_argument(call, 0, NULL).kind &&
                    jinja_truth(relates(call)));
}

const jinja_builtin jinja_tests[] = {
    {"defined", has_kind, ~KIND(UNDEFINED)},
    {"undefined", has_kind, KIND(UNDEFINED)},
    {"none", has_kind, KIND(NONE)},
    {"string", has_kind, KIND(STRING)},
    {"mapping", has_kind, KIND(MAP)},
    {"iterable", has_kind, ITERABLE},
    {"sequence", has_kind, ITERABLE},
    {"number", has_kind, KIND(BOOL) | KIND(INTEGER) | KIND(REAL)},
    {"integer", has_kind, KIND(INTEGER)},
    {"float", has_kind, KIND(REAL)},
    {"boolean", has_kind, KIND(BOOL)},
    {"callable", has_kind, KIND(UNDEFINED) | KIND(MACRO) | KIND(FUNCTION)},
    {"true", is_bool, true},
    {"false", is_bool, false},
    {"odd", has_remainder, 1},
    {"even", has_remainder, 0},
    {"divisibleby", has_remainder, 0},
    {"sameas", is_same, 0},
    {"equalto", relates, 0},
    {"eq", relates, 0},
    {"==", relates, 0},
    {"ne", relates, 1},
    {"!=", relates, 1},
    {"lt", relates, 2},
    {"<", relates, 2},
    {"le", relates, 3},
    {"<=", relates, 3},
    {"gt", relates, 4},
    {">", relates, 4},
    {"ge", relates, 5},
    {">=", relates, 5},
    {"in", relates, 6},
    {0},
};

/* ---- Functions ---- */

static jinja_value range(const jinja_call *call) {
  enum { MOST_NUMBERS = 100000 }; /* as in Jinja's sandbox */
  const bool has_start = call->ordered.count > 1;
  const int64_t end = jinja_integer_of(call->run, jinja_argument(call, has_start, NULL), 0),
                step = jinja_integer_of(call->run, jinja_argument(call, 2, NULL), 1);
  rp_list numbers = {0};
  for (int64_t at = has_start ? jinja_integer_of(call->run, *call->ordered.items, 0) : 0;
       (step < 0 ? at > end : at < end) && jinja_ok(call->run);) {
    if (numbers.count == MOST_NUMBERS)
      jinja_fail(call->run, "a range has more than %d numbers", MOST_NUMBERS);
    jinja_push(call->run, &numbers, jinja_integer(at));
    if (__builtin_add_overflow(at, step, &at)) break;
  }
  return jinja_collect(JINJA_LIST, &numbers);
}

static jinja_value make_map(const jinja_call *call) {
  jinja_scope *made = jinja_allocate(call->run, 1, sizeof *made);
  if (!made) return (jinja_value){0};
  const jinja_value sources[] = {jinja_argument(call, 0, NULL), call->named};
  for (size_t source = 0; source < RP_LENGTH(sources); source++) {
    const jinja_value pairs = jinja_pairs(call->run, sources[source], false);
    for (size_t i = 0; i < pairs.count; i++)
      jinja_put(call->run, &made->bindings, pairs.items[i].items[0], pairs.items[i].items[1]);
  }
  return call->variant == JINJA_MAP ? jinja_collect(JINJA_MAP, &made->bindings)
                                    : (jinja_value){JINJA_NAMESPACE, .scope = made};
}

static jinja_value raise_exception(const jinja_call *call) {
  const rp_string text = jinja_to_string(call->run, jinja_argument(call, 0, "message")).text.bytes;
  return jinja_fail(call->run, "%.*s", (int)RP_MIN(text.size, 500), text.data);
}

/* In English, whatever the program's locale is. False for a field that it does not know. */
static bool format_field(const struct tm *now, char field, int width, char text[static 16]) {
  static const char *const months[] = {"January",   "February", "March",    "April",
                                       "May",       "June",     "July",     "August",
                                       "September", "October",  "November", "December"};
  static const char *const days[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                     "Thursday", "Friday", "Saturday"};
  static const char numbered[] = "YymdHMS";
  const int numbers[] = {now->tm_year + 1900, now->tm_year % 100, now->tm_mon + 1, now->tm_mday,
                         now->tm_hour,        now->tm_min,        now->tm_sec};
  const char *number = memchr(numbered, field, RP_LENGTH(numbers)),
             *name = (field | 0x20) == 'b'   ? months[now->tm_mon]
                     : (field | 0x20) == 'a' ? days[now->tm_wday]
                     : field == '%'          ? "%"
                                             : NULL;
  if (number) snprintf(text, 16, "%0*d", width, numbers[number - numbered]);
  if (name) snprintf(text, 16, "%.*s", field >= 'a' ? 3 : 15, name);
  return number || name;
}

static jinja_value format_now(const jinja_call *call) {
  const rp_marked_text format = jinja_text_of(call->run, jinja_argument(call, 0, "format"));
  const char *data = format.bytes.data;
  struct tm now;
  if (!jinja_spend(call->run, 100) || !localtime_r(&(time_t){time(NULL)}, &now))
    return jinja_fail(call->run, "the time is not known");
  jinja_writer out = {0};
  for (size_t at = 0; at < format.bytes.size && jinja_ok(call->run); at++) {
    if (data[at] != '%' || at + 1 == format.bytes.size) {
      jinja_write(call->run, &out, rp_marked_between(format, at, at + 1));
      continue;
    }
    const bool is_unpadded = data[++at] == '-' && at + 1 < format.bytes.size;
    at += is_unpadded;
    char text[16];
    if (!format_field(&now, data[at], is_unpadded ? 1 : 2, text))
      return jinja_lack(call->run, "field of a time", (rp_string){data + at, 1});
    jinja_write_word(call->run, &out, text);
  }
  return jinja_written(&out);
}

const jinja_builtin jinja_functions[] = {
    {"range", range, 0},
    {"namespace", make_map, JINJA_NAMESPACE},
    {"dict", make_map, JINJA_MAP},
    {"raise_exception", raise_exception, 0},
    {"strftime_now", format_now, 0},
    {0},
};

/* ---- Methods of dicts ---- */

static jinja_value get(const jinja_call *call) {
  const jinja_value *found = jinja_find(call->run, call->self, jinja_argument(call, 0, NULL));
  return found                     ? *found
         : call->ordered.count > 1 ? call->ordered.items[1]
                                   : (jinja_value){.kind = JINJA_NONE};
}

static jinja_value pairs(const jinja_call *call) {
  return jinja_pairs(call->run, call->self, false);
}

static jinja_value halves(const jinja_call *call) {
  rp_list list = {0};
  for (size_t i = (size_t)call->variant; i < call->self.count && jinja_ok(call->run); i += 2)
    jinja_push(call->run, &list, call->self.items[i]);
  return jinja_collect(JINJA_LIST, &list);
}

const jinja_builtin jinja_map_methods[] = {
    {"get", get, 0}, {"items", pairs, 0}, {"keys", halves, 0}, {"values", halves, 1}, {0}};
