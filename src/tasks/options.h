/* A task's options, and how it tells its caller of assumptions and failures. */
#ifndef RP_TASKS_OPTIONS_H
#define RP_TASKS_OPTIONS_H

#include "base/memory.h"
#include "base/status.h"
#include "redpoll/tasks.h"

/* Those of the inputs come first. */
typedef enum rp_option {
  RP_OPTION_MEAN,
  RP_OPTION_STD,
  RP_OPTION_SIZE,
  RP_OPTION_SAMPLE_RATE,
  RP_OPTION_VOCABULARY,
  RP_OPTION_LABELS,
  RP_OPTION_LOCALE,
  RP_OPTION_TOP,
  RP_OPTION_THRESHOLD,
  RP_OPTION_OUTPUT_RANGE,
  RP_OPTION_BLENDSHAPES,
  RP_OPTION_CONFIDENCES,
  RP_OPTION_KIND,
  RP_OPTION_COUNT
} rp_option;

enum { RP_REMEMBERED_NOTES = 32 };

typedef struct rp_settings {
  rp_task_options given;
  unsigned used; /* a bit for each option that has had an effect */
  uint64_t notes[RP_REMEMBERED_NOTES];
  size_t note_count;
} rp_settings;

/* Checks the options, which may be NULL, and copies them into the arena, but for `interpreter` and
 * `limits`. */
rp_status rp_read_settings(const rp_task_options *options, rp_arena *arena, rp_settings *settings);

/* Whether the option is given. The second also records that it has had an effect. */
bool rp_has_option(const rp_settings *settings, rp_option option);
bool rp_use_option(rp_settings *settings, rp_option option);

/* Fails if an option before `end` is given and has had no effect. */
rp_status rp_check_options_used(const rp_settings *settings, rp_option end);

/* As the caller spells it. */
const char *rp_option_name(const rp_settings *settings, rp_option option);

__attribute__((format(printf, 2, 3))) void rp_note(rp_settings *settings, const char *format, ...);

/* Each function of the API starts by setting its usual cause. A failure with another one says so.
 */
void rp_set_cause(rp_cause cause);

static inline rp_status rp_blame(rp_cause cause, rp_status status) {
  if (status != RP_OK) rp_set_cause(cause);
  return status;
}

#define RP_BAD_OPTION(...) rp_blame(RP_CAUSE_OPTION, RP_FAIL(RP_INVALID, __VA_ARGS__))
#define RP_BAD_MODEL(...) rp_blame(RP_CAUSE_MODEL, RP_FAIL(RP_INVALID, __VA_ARGS__))

#endif
