/* What templates can call, and what those functions share. Each group is in the file of its name.
 */
#ifndef RP_TEXT_JINJA_BUILTINS_H
#define RP_TEXT_JINJA_BUILTINS_H

#include "text/jinja/value.h"

typedef struct jinja_call {
  jinja_run *run;
  jinja_value self;           /* what is filtered or tested, or whose method it is */
  jinja_value ordered, named; /* the arguments, as a list and a map */
  int variant;                /* distinguishes builtins that share their function */
} jinja_call;

typedef struct jinja_builtin {
  const char *name;
  jinja_value (*call)(const jinja_call *call);
  int variant;
} jinja_builtin;

/* Each ends in an entry without a name. */
extern const jinja_builtin jinja_filters[], jinja_tests[], jinja_functions[],
    jinja_string_methods[], jinja_map_methods[];

/* NULL if there is none. */
const jinja_builtin *jinja_find_builtin(const jinja_builtin *table, rp_string name);

/* `kind` names the table in the message for a builtin that it lacks. */
jinja_value jinja_call_builtin(const jinja_builtin *table, const char *kind, rp_string name,
                               jinja_call call);

/* The argument at this position or of this name, either of which may be absent (-1 or NULL).
 * Otherwise it is undefined. */
jinja_value jinja_argument(const jinja_call *call, int position, const char *name);

/* ---- operators.c ---- */

jinja_value jinja_binary(jinja_run *run, rp_string symbol, jinja_value a, jinja_value b);
jinja_value jinja_slice(jinja_run *run, jinja_value container, const jinja_value bounds[3]);

/* Below, at or above 0. It fails unless the values have an order. */
int jinja_compare(jinja_run *run, jinja_value a, jinja_value b);

/* ---- strings.c ---- */

enum { JINJA_LEFT = 1, JINJA_RIGHT = 2 };
enum { JINJA_LOWER, JINJA_UPPER, JINJA_CAPITALIZED, JINJA_TITLE };

/* Takes these characters, or whitespace if they are NULL, off those sides. */
rp_marked_text jinja_strip(rp_marked_text text, const rp_string *characters, int sides);
jinja_value jinja_change_case(jinja_run *run, rp_marked_text text, int wanted);

/* The first offset from `start` on at which `wanted` occurs, or SIZE_MAX. */
size_t jinja_search(jinja_run *run, rp_string text, size_t start, rp_string wanted);

/* ---- printing.c ---- */

/* As Python's str, except that what is undefined is empty. */
void jinja_print(jinja_run *run, jinja_writer *out, jinja_value value);
jinja_value jinja_to_string(jinja_run *run, jinja_value value);

/* Transformers' tojson, which is Python's json.dumps. */
jinja_value jinja_to_json(const jinja_call *call);

/* ---- filters.c ---- */

/* A map's pairs as tuples, by their keys if they are to be sorted. */
jinja_value jinja_pairs(jinja_run *run, jinja_value map, bool is_sorted);

#endif
