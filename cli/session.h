/* The task that a command works on, and what its inputs are read from. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "base/system.h"
#include "client.h"
#include "files.h"
#include "settings.h"
#include "tasks/state.h"

typedef struct input_source {
  const char *path;    /* or the text itself; NULL unless the command line fills the input */
  int shared_position; /* among the inputs that one .npz file or text fills; -1 if it fills one
                          alone */
  media_client reader;
  rp_picture picture;        /* the latest */
  rp_sound sound;            /* likewise */
  char spool[RP_PATH_BYTES]; /* a temporary copy of a pipe, or "" */
} input_source;

typedef struct session {
  const settings *chosen;
  rp_task *task;
  const rp_network *network;
  rp_runner *runner;
  input_source *sources; /* one for each input */
  /* Words beyond the model's inputs, which stand for more samples of the input `varying`. */
  char **extra_words;
  int extra_count, varying;
  size_t samples; /* that have been loaded from the current files */
  uint64_t startup_nanoseconds;
} session;

rp_options running_options(const settings *chosen);

/* Needs session_close even if it fails, and the settings must last until then. */
exit_code session_open(session *opened, const settings *chosen);
void session_close(session *opened);

/* Plans the model for its inputs' shapes, and names the resized inputs if that fails. */
exit_code session_prepare(session *opened);

/* Names the device, if one is in use, and each node that it leaves to the CPU. */
exit_code print_placement(const session *opened);

#endif
