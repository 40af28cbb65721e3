/* A template's values, which behave as Python's do, and the run that they live in.
 *
 * The first failure is kept in the run. After it every function returns soon, with a value that is
 * safe to use and means nothing, so callers look at the status only where they loop. */
#ifndef RP_TEXT_JINJA_VALUE_H
#define RP_TEXT_JINJA_VALUE_H

#include "text/context.h"
#include "text/document.h"
#include "text/marked_text.h"

typedef struct jinja_node jinja_node;
typedef struct jinja_scope jinja_scope;

typedef struct jinja_run {
  rp_text_context context; /* first, so that its allocator finds the run */
  rp_status status;
  size_t bytes_left, steps_left;
  int depth;
  uint32_t line; /* of the template, for messages */
} jinja_run;

typedef enum jinja_kind {
  JINJA_UNDEFINED,
  JINJA_NONE,
  JINJA_BOOL,
  JINJA_INTEGER,
  JINJA_REAL,
  JINJA_STRING,
  JINJA_LIST,
  JINJA_TUPLE,
  JINJA_MAP,
  JINJA_NAMESPACE,
  JINJA_MACRO,
  JINJA_FUNCTION
} jinja_kind;

typedef struct jinja_value {
  jinja_kind kind;
  union {
    int64_t integer; /* a bool's too */
    double real;
    rp_marked_text text; /* a string's, or the name of a function or of what is undefined */
    struct {
      const struct jinja_value *items; /* a map has each key before its value */
      size_t count;
    };
    struct {
      jinja_scope *scope; /* a namespace's own, or that in which a macro was defined */
      const jinja_node *macro;
    };
  };
} jinja_value;

struct jinja_scope {
  jinja_scope *outer;
  rp_list bindings; /* as in a map */
};

/* ---- The run ---- */

/* It may take 256 MB from the arena, and about a second. */
void jinja_start(jinja_run *run, rp_arena *arena);

static inline bool jinja_ok(const jinja_run *run) { return run->status == RP_OK; }

/* Fails the run with RP_INVALID, and gives an undefined value. */
__attribute__((format(printf, 2, 3))) jinja_value jinja_fail(jinja_run *run, const char *format,
                                                             ...);

/* The same with RP_UNSUPPORTED, for a name of Jinja's that this subset lacks. */
jinja_value jinja_lack(jinja_run *run, const char *kind, rp_string name);

/* Both are false once the run has failed. Whoever enters leaves by lowering `depth`. */
bool jinja_spend(jinja_run *run, size_t steps);
bool jinja_enter(jinja_run *run);

/* Zeroed, or NULL. */
void *jinja_allocate(jinja_run *run, size_t count, size_t size);

/* ---- Making values ---- */

static inline jinja_value jinja_bool(bool truth) {
  return (jinja_value){JINJA_BOOL, .integer = truth};
}

static inline jinja_value jinja_integer(int64_t number) {
  return (jinja_value){JINJA_INTEGER, .integer = number};
}

static inline jinja_value jinja_real(double number) {
  return (jinja_value){JINJA_REAL, .real = number};
}

static inline jinja_value jinja_string(rp_marked_text text) {
  return (jinja_value){JINJA_STRING, .text = text};
}

static inline jinja_value jinja_plain(rp_string text) {
  return jinja_string((rp_marked_text){text, NULL});
}

static inline jinja_value jinja_word(const char *text) {
  return jinja_plain((rp_string){text, strlen(text)});
}

/* A string that borrows the text, all of whose bytes are marked. */
jinja_value jinja_marked(jinja_run *run, rp_string text);

/* Its strings borrow the tree's, and are marked. */
jinja_value jinja_from_json(jinja_run *run, const cJSON *json);

/* Lists, tuples and maps are built in an rp_list. A key that is there already gets the new value.
 */
void jinja_push(jinja_run *run, rp_list *items, jinja_value item);
void jinja_put(jinja_run *run, rp_list *map, jinja_value key, jinja_value item);

static inline jinja_value jinja_collect(jinja_kind kind, const rp_list *items) {
  return (jinja_value){kind, .items = items->items, .count = items->count};
}

/* Builds a string. A zeroed writer is an empty one. */
typedef struct jinja_writer {
  rp_list bytes, marks;
} jinja_writer;

void jinja_write(jinja_run *run, jinja_writer *out, rp_marked_text text);
void jinja_write_word(jinja_run *run, jinja_writer *out, const char *text);

/* Writes `text` in place of `original`, and marks it if that has a mark. */
void jinja_write_for(jinja_run *run, jinja_writer *out, rp_string text, rp_marked_text original);
jinja_value jinja_written(const jinja_writer *out);

/* ---- Reading values ---- */

static inline bool jinja_is_number(jinja_value value) {
  return value.kind >= JINJA_BOOL && value.kind <= JINJA_REAL;
}

static inline bool jinja_is_sequence(jinja_value value) {
  return value.kind == JINJA_LIST || value.kind == JINJA_TUPLE;
}

static inline bool jinja_is_given(jinja_value value) { return value.kind > JINJA_NONE; }

static inline double jinja_real_of(jinja_value number) {
  return number.kind == JINJA_REAL ? number.real : (double)number.integer;
}

static inline bool jinja_is(rp_string name, const char *word) {
  return name.size == strlen(word) && memcmp(name.data, word, name.size) == 0;
}

/* Fails the run with a message such as "cannot add a list", and gives an undefined value. */
jinja_value jinja_refuse(jinja_run *run, const char *action, jinja_value value);

bool jinja_truth(jinja_value value);
bool jinja_equal(jinja_run *run, jinja_value a, jinja_value b);

/* These fail on another kind of value. The first gives `otherwise` for none and undefined. */
int64_t jinja_integer_of(jinja_run *run, jinja_value value, int64_t otherwise);
rp_marked_text jinja_text_of(jinja_run *run, jinja_value value);

/* What a loop goes through, as a list: a map's keys, or a string's characters. */
jinja_value jinja_items_of(jinja_run *run, jinja_value value);

/* The value of a key in a map, or NULL. */
const jinja_value *jinja_find(jinja_run *run, jinja_value map, jinja_value key);

/* container[key], which is undefined if there is none. */
jinja_value jinja_item(jinja_run *run, jinja_value container, jinja_value key);

#endif
