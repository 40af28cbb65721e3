/* Prints docs/operators.md from the registry. */
#include <stdlib.h>

#include "format/opcodes.h"
#include "ops/registry.h"

static const char introduction[] =
    "# Operators\n"
    "\n"
    "<!-- `make docs` writes this page from the descriptors in src/ops. Edit those instead. -->\n"
    "\n"
    "A model may use any version of an operator up to the one given. The types are those of its "
    "main\n"
    "input, or of its output if it has no input, unless the notes say otherwise. Anything else is\n"
    "refused by name when the model is planned.\n";

/* tests/tensorflow/test_flex_only.py checks the counts. */
static const char about_formulas[] =
    "\n## TensorFlow's operators\n"
    "\n"
    "Redpoll has 433 of the 727 operators that TensorFlow 2.22 allows in Flex nodes, and some that "
    "it does not allow.\n"
    "[training.md](training.md#where-it-differs-from-tensorflow) says what is left out. Some are "
    "among the custom operators above.\n"
    "The rest are translated to builtins by [formulas](architecture.md#formulas), and take the "
    "types "
    "that those do:\n";

static const rp_type types_in_order[] = {
    RP_FLOAT32,    RP_FLOAT16, RP_BFLOAT16, RP_FLOAT64,  RP_FLOAT8_E4M3FN, RP_FLOAT8_E5M2,
    RP_INT2,       RP_INT4,    RP_INT8,     RP_INT16,    RP_INT32,         RP_INT64,
    RP_UINT4,      RP_UINT8,   RP_UINT16,   RP_UINT32,   RP_UINT64,        RP_COMPLEX64,
    RP_COMPLEX128, RP_BOOL,    RP_STRING,   RP_RESOURCE, RP_VARIANT};
_Static_assert(sizeof types_in_order == RP_TYPE_COUNT * sizeof(rp_type), "a type is not listed");

/* Larger sets come before those that they contain. */
static const struct {
  const char *name;
  rp_types types;
} groups[] = {
    {"all data", RP_DATA_TYPES},    {"all plain", RP_PLAIN_TYPES}, {"floats", RP_FLOAT_TYPES},
    {"integers", RP_INTEGER_TYPES}, {"packed", RP_PACKED_TYPES},   {NULL, 0},
};

static void print_types(rp_types types, bool in_groups) {
  const char *separator = "";
  for (int i = 0; in_groups && groups[i].name; i++) {
    if (groups[i].types & ~types) continue;
    printf("%s*%s*", separator, groups[i].name);
    types &= ~groups[i].types;
    separator = ", ";
  }
  for (int i = 0; i < RP_TYPE_COUNT; i++) {
    if (!rp_type_in(types_in_order[i], types)) continue;
    printf("%s%s", separator, rp_type_name(types_in_order[i]));
    separator = ", ";
  }
}

static void print_groups(void) {
  puts("\n| Group | Types |\n| --- | --- |");
  for (int i = 0; groups[i].name; i++) {
    printf("| *%s* | ", groups[i].name);
    print_types(groups[i].types, false);
    puts(" |");
  }
}

static void print_row(const rp_registration *entry) {
  const rp_operator *op = entry->op;
  printf("| `%s` | %d | %s", op->op.name, entry->newest_version, op->types ? "" : "any");
  const bool widens = entry->code != RP_OPCODE_CUSTOM && rp_widens_float16(op);
  print_types(op->types | (widens ? RP_T(FLOAT16) : 0), true);
  fputs(" | ", stdout);
  for (const char *at = op->notes; at && *at; at++) {
    if (strchr("|*<", *at)) putchar('\\');
    putchar(*at);
  }
  puts(op->notes ? " |" : "|");
}

static bool is_only_a_formula(const rp_registration *entry) {
  return entry->op->formula && !entry->op->op.invoke && !entry->op->notes;
}

static void print_formulas(const rp_registration *sorted) {
  enum { NAMES_IN_A_LINE = 8 };
  fputs(about_formulas, stdout);
  for (size_t i = 0, count = 0; i < rp_registry_size; i++) {
    if (is_only_a_formula(&sorted[i]))
      printf("%c`%s`", count++ % NAMES_IN_A_LINE ? ' ' : '\n', sorted[i].op->op.name);
  }
  putchar('\n');
}

static void print_table(const char *title, const rp_registration *sorted, bool are_custom) {
  printf("\n## %s\n\n| Operator | Newest version | Types | Notes |\n| --- | --- | --- | --- |\n",
         title);
  for (size_t i = 0; i < rp_registry_size; i++) {
    if ((sorted[i].code == RP_OPCODE_CUSTOM) == are_custom && !is_only_a_formula(&sorted[i]))
      print_row(&sorted[i]);
  }
}

static int compare_names(const void *left, const void *right) {
  const rp_registration *a = left, *b = right;
  return strcmp(a->op->op.name, b->op->op.name);
}

int main(void) {
  rp_registration *sorted = malloc(rp_registry_size * sizeof *sorted);
  if (!sorted) return EXIT_FAILURE;
  memcpy(sorted, rp_registry, rp_registry_size * sizeof *sorted);
  qsort(sorted, rp_registry_size, sizeof *sorted, compare_names);
  fputs(introduction, stdout);
  print_groups();
  print_table("Builtin operators", sorted, false);
  print_table("Custom operators", sorted, true);
  print_formulas(sorted);
  free(sorted);
  return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
