/* A run's failure and its bounds, and the memory of the values that it builds. */
#include <stdarg.h>
#include <stdio.h>

#include "text/jinja/value.h"

enum { MOST_BYTES = 256 << 20, MOST_STEPS = 20 * 1000 * 1000, MOST_DEPTH = 200 };

jinja_value jinja_fail(jinja_run *run, const char *format, ...) {
  if (jinja_ok(run)) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    run->status =
        RP_FAIL(RP_INVALID, "line %u of the chat template: %s", (unsigned)run->line, cause);
  }
  return (jinja_value){0};
}

jinja_value jinja_lack(jinja_run *run, const char *kind, rp_string name) {
  if (!jinja_ok(run)) return (jinja_value){0};
  jinja_fail(run, "Redpoll has no %s \"%.*s\"", kind, (int)RP_MIN(name.size, 80), name.data);
  run->status = RP_UNSUPPORTED;
  return (jinja_value){0};
}

bool jinja_spend(jinja_run *run, size_t steps) {
  if (steps > run->steps_left) jinja_fail(run, "it takes more than %d steps", MOST_STEPS);
  run->steps_left -= RP_MIN(steps, run->steps_left);
  return jinja_ok(run);
}

bool jinja_enter(jinja_run *run) {
  if (run->depth == MOST_DEPTH) jinja_fail(run, "it is nested more than %d deep", MOST_DEPTH);
  run->depth += jinja_spend(run, 1);
  return jinja_ok(run);
}

void *jinja_allocate(jinja_run *run, size_t count, size_t size) {
  const size_t bytes = rp_size_multiply(count, size);
  if (bytes > run->bytes_left) jinja_fail(run, "it takes more than %d MB", MOST_BYTES >> 20);
  if (!jinja_ok(run)) return NULL;
  run->bytes_left -= bytes;
  void *memory = rp_arena_take(run->context.arena, count, size);
  if (!memory) run->status = RP_OUT_OF_MEMORY;
  return memory;
}

static void *allocate(rp_op_context *context, size_t count, size_t size) {
  return jinja_allocate((jinja_run *)context, count, size);
}

void jinja_start(jinja_run *run, rp_arena *arena) {
  static const rp_op_host host = {.size = sizeof host, .allocate = allocate};
  *run = (jinja_run){{{.host = &host}, arena}, RP_OK, MOST_BYTES, MOST_STEPS, .line = 1};
}

void jinja_push(jinja_run *run, rp_list *items, jinja_value item) {
  if (jinja_spend(run, 1)) (void)rp_list_extend(&run->context.op, items, &item, 1, sizeof item);
}

void jinja_put(jinja_run *run, rp_list *map, jinja_value key, jinja_value item) {
  jinja_value *old = (jinja_value *)jinja_find(run, jinja_collect(JINJA_MAP, map), key);
  if (old) {
    *old = item;
  } else if (jinja_ok(run)) {
    (void)rp_list_extend(&run->context.op, map, (jinja_value[]){key, item}, 2, sizeof item);
  }
}

/* A writer's marks end at the last text that had any. */
static void fill_marks(jinja_run *run, jinja_writer *out, bool mark) {
  bool same[256];
  memset(same, mark, sizeof same);
  while (out->marks.count < out->bytes.count && jinja_ok(run))
    (void)rp_list_extend(&run->context.op, &out->marks, same,
                         RP_MIN(sizeof same, out->bytes.count - out->marks.count), 1);
}

static void append(jinja_run *run, jinja_writer *out, rp_marked_text text, bool is_all_marked) {
  if (!jinja_spend(run, 1) || !text.bytes.size) return;
  if (text.marks || is_all_marked) fill_marks(run, out, false);
  (void)rp_bytes_append(&run->context.op, &out->bytes, text.bytes);
  if (text.marks)
    (void)rp_list_extend(&run->context.op, &out->marks, text.marks, text.bytes.size, 1);
  if (out->marks.count || is_all_marked) fill_marks(run, out, is_all_marked);
  if (!jinja_ok(run)) *out = (jinja_writer){0};
}

void jinja_write(jinja_run *run, jinja_writer *out, rp_marked_text text) {
  append(run, out, text, false);
}

void jinja_write_word(jinja_run *run, jinja_writer *out, const char *text) {
  append(run, out, jinja_word(text).text, false);
}

void jinja_write_for(jinja_run *run, jinja_writer *out, rp_string text, rp_marked_text original) {
  append(run, out, (rp_marked_text){text, NULL}, rp_has_marks(original));
}

jinja_value jinja_written(const jinja_writer *out) {
  return jinja_string(
      (rp_marked_text){rp_bytes_since(&out->bytes, 0), out->marks.count ? out->marks.items : NULL});
}

jinja_value jinja_marked(jinja_run *run, rp_string text) {
  bool *marks = jinja_allocate(run, text.size, sizeof *marks);
  if (!marks || !text.size) return jinja_word("");
  memset(marks, true, text.size);
  return jinja_string((rp_marked_text){text, marks});
}
