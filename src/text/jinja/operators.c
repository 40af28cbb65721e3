/* Arithmetic, comparisons and slices, as in Python. Integers have 64 bits, and fail beyond. */
#include <math.h>

#include "text/jinja/builtins.h"

int jinja_compare(jinja_run *run, jinja_value a, jinja_value b) {
  if (jinja_is_number(a) && jinja_is_number(b))
    return (jinja_real_of(a) > jinja_real_of(b)) - (jinja_real_of(a) < jinja_real_of(b));
  if (a.kind != JINJA_STRING || b.kind != JINJA_STRING) {
    jinja_refuse(run, "order", a.kind == JINJA_STRING || jinja_is_number(a) ? b : a);
    return 0;
  }
  const rp_string first = jinja_text_of(run, a).bytes, second = b.text.bytes;
  const int order = memcmp(first.data, second.data, RP_MIN(first.size, second.size));
  return order ? order : (first.size > second.size) - (first.size < second.size);
}

static bool contains(jinja_run *run, jinja_value container, jinja_value item) {
  if (container.kind == JINJA_STRING)
    return jinja_search(run, container.text.bytes, 0, jinja_text_of(run, item).bytes) != SIZE_MAX;
  if (container.kind == JINJA_MAP) return jinja_find(run, container, item);
  const jinja_value items = jinja_items_of(run, container);
  for (size_t i = 0; i < items.count && jinja_ok(run); i++) {
    if (jinja_equal(run, items.items[i], item)) return true;
  }
  return false;
}

/* Joins strings or sequences of one kind, all `times` over. */
static jinja_value concatenate(jinja_run *run, const jinja_value *parts, size_t count,
                               int64_t times) {
  jinja_writer out = {0};
  rp_list items = {0};
  for (; times > 0 && jinja_spend(run, 1); times--) {
    for (const jinja_value *part = parts; part < parts + count; part++) {
      if (part->kind == JINJA_STRING) jinja_write(run, &out, part->text);
      for (size_t i = 0; jinja_is_sequence(*part) && i < part->count && jinja_ok(run); i++)
        jinja_push(run, &items, part->items[i]);
    }
  }
  return parts->kind == JINJA_STRING ? jinja_written(&out) : jinja_collect(parts->kind, &items);
}

static jinja_value calculate_reals(rp_string symbol, double a, double b) {
  if (jinja_is(symbol, "**")) return jinja_real(pow(a, b));
  if (jinja_is(symbol, "//")) return jinja_real(floor(a / b));
  switch (*symbol.data) {
    case '+': return jinja_real(a + b);
    case '-': return jinja_real(a - b);
    case '*': return jinja_real(a * b);
    case '/': return jinja_real(a / b);
    default: return jinja_real(a - b * floor(a / b));
  }
}

static jinja_value calculate_integers(jinja_run *run, rp_string symbol, int64_t a, int64_t b) {
  int64_t result = 1;
  bool overflows = false;
  if (jinja_is(symbol, "**")) {
    for (; b > 0 && !overflows && jinja_spend(run, 1); b--)
      overflows = __builtin_mul_overflow(result, a, &result);
  } else if (*symbol.data == '+') {
    overflows = __builtin_add_overflow(a, b, &result);
  } else if (*symbol.data == '-') {
    overflows = __builtin_sub_overflow(a, b, &result);
  } else if (*symbol.data == '*') {
    overflows = __builtin_mul_overflow(a, b, &result);
  } else if (b == 0 || (a == INT64_MIN && b == -1)) {
    overflows = true;
  } else {
    const bool rounds_down = a % b != 0 && (a < 0) != (b < 0);
    result = *symbol.data == '%' ? a % b + (rounds_down ? b : 0) : a / b - rounds_down;
  }
  return overflows ? jinja_fail(run, "an integer is beyond 64 bits") : jinja_integer(result);
}

static jinja_value calculate(jinja_run *run, rp_string symbol, jinja_value a, jinja_value b) {
  const bool is_repeatable = a.kind == JINJA_STRING || jinja_is_sequence(a);
  if (is_repeatable && jinja_is(symbol, "+"))
    return a.kind == b.kind
               ? concatenate(run, (jinja_value[]){a, b}, 2, 1)
               : jinja_refuse(run, a.kind == JINJA_STRING ? "join a string and" : "join a list and",
                              b);
  if (is_repeatable && jinja_is(symbol, "*"))
    return concatenate(run, &a, 1, jinja_integer_of(run, b, 0));
  if (a.kind == JINJA_INTEGER && (b.kind == JINJA_STRING || jinja_is_sequence(b)) &&
      jinja_is(symbol, "*"))
    return concatenate(run, &b, 1, a.integer);
  if (a.kind == JINJA_STRING && jinja_is(symbol, "%"))
    return jinja_lack(run, "formatting with", symbol);
  if (!jinja_is_number(a) || !jinja_is_number(b))
    return jinja_refuse(run, "calculate with", jinja_is_number(a) ? b : a);
  if ((*symbol.data == '/' || *symbol.data == '%') && !jinja_truth(b))
    return jinja_fail(run, "division by zero");
  if (a.kind == JINJA_REAL || b.kind == JINJA_REAL || jinja_is(symbol, "/") ||
      (jinja_is(symbol, "**") && b.integer < 0))
    return calculate_reals(symbol, jinja_real_of(a), jinja_real_of(b));
  return calculate_integers(run, symbol, a.integer, b.integer);
}

jinja_value jinja_binary(jinja_run *run, rp_string symbol, jinja_value a, jinja_value b) {
  switch (*symbol.data) {
    case '=': return jinja_bool(jinja_equal(run, a, b));
    case '!': return jinja_bool(!jinja_equal(run, a, b));
    case '<': return jinja_bool(jinja_compare(run, a, b) < (symbol.size > 1));
    case '>': return jinja_bool(jinja_compare(run, b, a) < (symbol.size > 1));
    case 'i': return jinja_bool(contains(run, b, a));
    case '~':
      return concatenate(run, (jinja_value[]){jinja_to_string(run, a), jinja_to_string(run, b)}, 2,
                         1);
    default: return calculate(run, symbol, a, b);
  }
}

jinja_value jinja_slice(jinja_run *run, jinja_value container, const jinja_value bounds[3]) {
  if (container.kind != JINJA_STRING && !jinja_is_sequence(container))
    return jinja_refuse(run, "slice", container);
  const jinja_value all = jinja_items_of(run, container);
  const int64_t length = (int64_t)all.count, given_step = jinja_integer_of(run, bounds[2], 1),
                step = RP_CLAMP(given_step, -length - 1, length + 1), lowest = step < 0 ? -1 : 0;
  if (step == 0) return jinja_fail(run, "a slice has a step of 0");
  int64_t ends[2];
  for (int i = 0; i < 2; i++) {
    const int64_t given = jinja_integer_of(run, bounds[i], (step < 0) == i ? INT64_MIN : INT64_MAX);
    ends[i] = RP_CLAMP(given < 0 ? given + length : given, lowest, length + lowest);
  }
  rp_list items = {0};
  for (int64_t at = ends[0]; (step < 0 ? at > ends[1] : at < ends[1]) && jinja_ok(run); at += step)
    jinja_push(run, &items, all.items[at]);
  if (container.kind != JINJA_STRING) return jinja_collect(container.kind, &items);
  return items.count ? concatenate(run, items.items, items.count, 1) : jinja_word("");
}
