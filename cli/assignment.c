/* Decides which word of the command line fills which input. */
#include <stdlib.h>
#include <unistd.h>

#include "inputs.h"
#include "tensor_text.h"

static exit_code list_inputs(const rp_runner *runner) {
  const int count = rp_runner_input_count(runner);
  report("the model has %d input%s", count, count == 1 ? "" : "s");
  for (int i = 0; i < count; i++) {
    fputs("  ", stderr);
    print_heading(stderr, rp_runner_input_name(runner, i), rp_runner_input(runner, i));
  }
  return BAD_USAGE;
}

/* The input that `word` names, or -1. */
static int named_input(const rp_runner *runner, const char *word) {
  for (int i = 0; i < rp_runner_input_count(runner); i++) {
    const char *name = rp_runner_input_name(runner, i);
    const size_t length = strlen(name);
    if (strncmp(word, name, length) == 0 && word[length] == '=') return i;
  }
  return -1;
}

static int first_free_input(const session *opened) {
  for (int i = 0; i < rp_runner_input_count(opened->runner); i++) {
    if (!opened->sources[i].path) return i;
  }
  return -1;
}

static exit_code assign_by_name(session *opened, const char *word) {
  const int index = named_input(opened->runner, word);
  if (index < 0) {
    const bool has_name = word[strcspn(word, "= ")] == '=';
    if (!has_name || access(word, F_OK) == 0) return SUCCESS;
    report("there is no input \"%.*s\" and no file %s", (int)strcspn(word, "="), word, word);
    return list_inputs(opened->runner);
  }
  const char *name = rp_runner_input_name(opened->runner, index);
  if (opened->sources[index].path) return FAIL(BAD_USAGE, "input \"%s\" is given twice", name);
  opened->sources[index].path = word + strlen(name) + 1;
  return SUCCESS;
}

static bool is_array_name(const char *word) {
  return rp_has_suffix(word, ".npy") || rp_has_suffix(word, ".npz");
}

/* An archive has an array for each input, and BERT makes its three inputs from one text. */
static bool fills_the_rest(const session *opened, int index, char **words, int count) {
  if (count == 1 && rp_has_suffix(*words, ".npz")) return true;
  bool is_text = count == 1 || opened->network->inputs[index].tensor->type != RP_STRING;
  for (int i = 0; i < count; i++) is_text &= !is_array_name(words[i]);
  for (int i = index; i < opened->network->input_count; i++)
    is_text &= opened->sources[i].path || rp_task_input_medium(opened->task, i) == RP_MEDIUM_TEXT;
  return is_text;
}

static exit_code assign_by_position(session *opened, char **words, int count, bool takes_extras) {
  int at = 0, last = -1;
  for (int index; at < count && (index = first_free_input(opened)) >= 0; at++) {
    const bool is_shared = fills_the_rest(opened, index, words + at, count - at);
    opened->sources[last = index].path = words[at];
    for (int position = 1, next; is_shared && (next = first_free_input(opened)) >= 0; position++) {
      opened->sources[index].shared_position = 0;
      opened->sources[next].path = words[at];
      opened->sources[next].shared_position = position;
    }
  }
  if (at == count) return SUCCESS;
  if (last < 0 || !takes_extras) {
    report("no input is left for %s", words[at]);
    return list_inputs(opened->runner);
  }
  opened->varying = last;
  opened->extra_words = words + at;
  opened->extra_count = count - at;
  return SUCCESS;
}

/* "1,8,8" up to the next colon. */
static exit_code read_shape(const char **rest, rp_shape *shape) {
  *shape = (rp_shape){0};
  for (char *end = NULL; !end || *end == ',';) {
    const long length = strtol(*rest, &end, 10);
    if (end == *rest || !strchr(",:", *end) || length < RP_UNKNOWN || length > INT32_MAX ||
        shape->rank == RP_MAX_RANK)
      return FAIL(BAD_USAGE, "--input_layer_shape needs shapes such as 1,224,224,3:1,10");
    shape->dims[shape->rank++] = (int32_t)length;
    *rest = end + (*end != '\0');
  }
  return SUCCESS;
}

/* The input whose name is next in a list, or -1. */
static int read_layer(const rp_runner *runner, const char **rest) {
  const size_t length = strcspn(*rest, ",");
  const char *name = *rest;
  *rest += length + (name[length] != '\0');
  for (int i = 0; i < rp_runner_input_count(runner); i++) {
    const char *own = rp_runner_input_name(runner, i);
    if (strlen(own) == length && memcmp(own, name, length) == 0) return i;
  }
  return -1;
}

static exit_code resize_layers(session *opened) {
  const char *names = opened->chosen->layers, *shapes = opened->chosen->layer_shapes;
  for (int i = 0; shapes && (*shapes || (names && *names)); i++) {
    rp_shape shape;
    TRY(read_shape(&shapes, &shape));
    const int index = names ? read_layer(opened->runner, &names) : i;
    if (index < 0 || index >= opened->network->input_count) {
      report("shape %d of --input_layer_shape belongs to no input", i + 1);
      return list_inputs(opened->runner);
    }
    TRY(check_task(rp_task_resize(opened->task, index, &shape), NULL));
  }
  return SUCCESS;
}

/* The words without a name move to the front, in their order. */
exit_code assign_inputs(session *opened, bool needs_all) {
  char **words = opened->chosen->inputs;
  TRY(resize_layers(opened));
  for (int i = 0; i < opened->network->input_count; i++) opened->sources[i].shared_position = -1;
  int count = 0;
  for (int i = 0; i < opened->chosen->input_count; i++) {
    char *word = words[i];
    TRY(assign_by_name(opened, word));
    if (named_input(opened->runner, word) >= 0) continue;
    words[i] = words[count];
    words[count++] = word;
  }
  TRY(assign_by_position(opened, words, count, needs_all));
  const int left_over = first_free_input(opened);
  if (!needs_all || left_over < 0) return SUCCESS;
  report("no file is given for input \"%s\"", rp_runner_input_name(opened->runner, left_over));
  return list_inputs(opened->runner);
}
