/* What the command line asks for. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "report.h"
#include "tasks/metadata.h"

/* A set of options is a mask of these groups. */
enum {
  MODEL_OPTIONS = 1 << 0,
  RUNNING_OPTIONS = 1 << 1,
  INPUT_OPTIONS = 1 << 2,
  RESULT_OPTIONS = 1 << 3,
  BENCH_OPTIONS = 1 << 4,
  INSPECT_OPTIONS = 1 << 5,
  COMPARE_OPTIONS = 1 << 6,
  CHAT_OPTIONS = 1 << 7,
  TOKEN_BENCH_OPTIONS = 1 << 8 /* of bench, for a language model */
};

enum { MOST_REPEATS = 64 };

/* The values of an option that may be repeated. */
typedef struct word_list {
  const char *words[MOST_REPEATS];
  size_t count;
} word_list;

typedef struct picture_size {
  int width, height;
} picture_size;

/* What was not given is zero, unless it says otherwise. */
typedef struct settings {
  bool wants_help;
  const char *model;
  char **inputs; /* each FILE or NAME=FILE */
  int input_count;
  uint64_t given[2]; /* a bit for each option, in the order of the help */

  const char *signature;
  word_list plugins;
  int threads; /* has its default if it is not given */
  rp_backend_choice backend;
  bool allows_float16;
  const char *weight_cache, *folder;
  bool keeps_tensors, is_plain, guesses; /* which commands set */

  picture_size size;
  rp_channel_values mean, deviation;
  int sample_rate;
  const char *vocabulary;

  const char *labels, *output_file, *locale, *output_dir, *drawing;
  rp_kind kind;
  rp_channel_values output_range;
  int top;
  double threshold; /* NaN if not given */
  bool as_json, is_raw, has_timeline;

  int runs, warm_up_runs; /* the second is -1 if not given */
  double seconds;
  bool profiles, uses_gpu, uses_xnnpack;
  const char *trace, *layers, *layer_shapes;

  const char *graph;
  bool is_fused;

  const char *plot;

  const char *prompt, *system, *chat_template, *variables;
  word_list stops;
  int context_length, max_tokens, top_k, prefill_tokens, decode_tokens;
  int seed, alternatives;    /* -1 if not given */
  double temperature, top_p; /* NaN if not given */
} settings;

/* Reads the words that follow a command, which takes the options `allowed`. It reorders `words`,
 * and the settings point into them. After --help nothing else is read. */
exit_code read_settings(int count, char **words, unsigned allowed, settings *chosen);

/* Fails if an option was given that is in none of these groups. `what` names the model that it does
 * not suit. */
exit_code refuse_other_options(const settings *chosen, unsigned groups, const char *what);

/* The lines of the help for a set of options. */
void print_options(unsigned allowed);

#endif
