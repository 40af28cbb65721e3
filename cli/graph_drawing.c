#include "graph_drawing.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/dot.h"
#include "base/program.h"

static exit_code write_source(FILE *file, const session *opened, const rp_model *model) {
  return check(opened->chosen->is_fused ? rp_write_fused_graph(file, opened->network)
                                        : rp_write_stored_graphs(file, model),
               BAD_MODEL);
}

static exit_code run_dot(const char *format, FILE *source, FILE *result) {
  bool has_succeeded;
  if (!rp_run_filter((const char *[]){"dot", "-T", format, NULL}, source, result, &has_succeeded))
    return FAIL(SYSTEM_FAILURE, "cannot run Graphviz's dot: %s; install it, or ask for a .dot file",
                strerror(errno));
  return has_succeeded ? SUCCESS : FAIL(SYSTEM_FAILURE, "Graphviz's dot has failed");
}

static exit_code render(const session *opened, const rp_model *model, const char *format,
                        FILE *result) {
  FILE *source = tmpfile();
  if (!source) return FAIL(SYSTEM_FAILURE, "cannot make a temporary file: %s", strerror(errno));
  exit_code code = write_source(source, opened, model);
  if (code == SUCCESS &&
      (fflush(source) != 0 || ferror(source) || lseek(fileno(source), 0, SEEK_SET) != 0))
    code = FAIL(SYSTEM_FAILURE, "cannot write a temporary file: %s", strerror(errno));
  if (code == SUCCESS) code = run_dot(format, source, result);
  fclose(source);
  return code;
}

exit_code draw_graph(const session *opened, const rp_model *model) {
  static const char *const suffixes[] = {".dot", ".svg", ".png", ".pdf", NULL};
  const char *path = opened->chosen->graph, *const *suffix = suffixes;
  while (*suffix && !rp_has_suffix(path, *suffix)) suffix++;
  if (!*suffix)
    return FAIL(BAD_USAGE, "--graph is \"%s\"; give a name that ends in .svg, .png, .pdf or .dot",
                path);
  atomic_file result = {0};
  TRY(atomic_file_open(&result, path));
  return atomic_file_close(&result, suffix == suffixes
                                        ? write_source(result.file, opened, model)
                                        : render(opened, model, *suffix + 1, result.file));
}
