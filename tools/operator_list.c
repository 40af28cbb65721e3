/* operator_list MODEL...
 *
 * Prints the lines of operators.def that the models need, for CMake's REDPOLL_OPERATORS. */
#include <stdio.h>

#include "api/handles.h"
#include "ops/formula/formula.h"
#include "ops/registry.h"

/* In the order of rp_registry. */
#define RP_BUILTIN(...) "RP_BUILTIN(" #__VA_ARGS__ ")",
#define RP_CUSTOM(...) "RP_CUSTOM(" #__VA_ARGS__ ")",
#define RP_PORTABLE(...) "RP_PORTABLE(" #__VA_ARGS__ ")",
#define RP_FORMULA(...) SPELL_EXPANDED(__VA_ARGS__)
#define SPELL_EXPANDED(...) "RP_FORMULA(" #__VA_ARGS__ ")",
static const char *const lines[] = {
#include "ops/operators.def"
};

static void need(const rp_operator *op, void *flags) {
  bool *is_needed = flags;
  size_t index = 0;
  while (rp_registry[index].op != op) index++;
  if (is_needed[index]) return;
  is_needed[index] = true;
  if (op->formula) rp_visit_formula(op->formula, need, flags);
}

int main(int count, char **arguments) {
  bool is_needed[RP_LENGTH(lines)] = {false};
  if (count < 2) {
    fputs("usage: operator_list MODEL...\n", stderr);
    return 2;
  }
  for (int i = 1; i < count; i++) {
    rp_model *model;
    if (rp_model_open(arguments[i], &model) != RP_OK) {
      fprintf(stderr, "%s\n", rp_error_message());
      return 1;
    }
    for (int opcode = 0; opcode < model->def.opcode_count; opcode++) {
      const rp_registration *entry = rp_find_registration(&model->def.opcodes[opcode]);
      if (entry) need(entry->op, is_needed);
    }
    rp_model_release(model);
  }
  bool has_formulas = false;
  for (size_t i = 0; i < RP_LENGTH(lines); i++) {
    if (is_needed[i]) puts(lines[i]);
    has_formulas |= is_needed[i] && rp_registry[i].op->formula;
  }
  if (!has_formulas) puts("/* RP_WITHOUT_FORMULAS tells CMake to leave out their translator. */");
  return 0;
}
