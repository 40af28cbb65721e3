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
  COMPARE_OPTIONS = 1 << 6
};

enum { MOST_PLUGINS = 64 };

typedef struct picture_size {
  int width, height;
} picture_size;

/* What was not given is zero, unless it says otherwise. */
typedef struct settings {
  bool wants_help;
  const char *model;
  char **inputs; /* each FILE or NAME=FILE */
  int input_count;

  const char *signature;
  const char *plugins[MOST_PLUGINS];
  size_t plugin_count;
  int threads; /* 1 if not given */
  rp_backend_choice backend;
  bool allows_float16;
  const char *weight_cache;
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
} settings;

/* Reads the words that follow a command, which takes the options `allowed`. It reorders `words`,
 * and the settings point into them. After --help nothing else is read. */
exit_code read_settings(int count, char **words, unsigned allowed, settings *chosen);

/* The lines of the help for a set of options. */
void print_options(unsigned allowed);

#endif
