/* The model, interpreter and runner that a command works on. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "base/system.h"
#include "media/archive.h"
#include "media/audio.h"
#include "media/picture.h"
#include "settings.h"

typedef enum input_kind { MADE_UP, ARRAY, PICTURE, AUDIO, TEXT } input_kind;

typedef struct input_source {
  const char *path;        /* or the text itself; NULL unless the command line fills the input */
  int archive_position;    /* among the inputs that one .npz file fills; -1 if it fills one alone */
  rp_stored_tensor stored; /* with `resized` as its view after --input_layer_shape */
  rp_tensor resized;
  tensor_notes notes;
  input_kind kind;
  /* Of a picture: the file as it is, and the size that the model gets. */
  picture original;
  picture_size size;
  /* Of a sound that takes several calls. */
  audio sound;
  size_t window_count;
  struct vocabulary *vocabulary; /* read once */
} input_source;

typedef struct session {
  const settings *chosen;
  rp_model *model;
  rp_interpreter *interpreter;
  rp_runner *runner;
  int subgraph;
  rp_tensor_list inputs, outputs;
  input_source *sources; /* one for each input */
  archive *packed_files;
  uint64_t startup_nanoseconds; /* spent in the calls below */
} session;

/* session_open is both steps. All need session_close even if they fail, and the settings must last
 * until then. */
exit_code session_open_model(session *opened, const settings *chosen);
exit_code session_open_runner(session *opened);
exit_code session_open(session *opened, const settings *chosen);
void session_close(session *opened);

/* Plans the model for its inputs' shapes, and names the resized inputs if that fails. */
exit_code session_prepare(session *opened);

/* Sets `packed_files`, which stays NULL if the model has none. */
exit_code open_packed_files(session *opened);

/* The data must be freed even after a failure. */
exit_code read_packed_file(session *opened, const char *name, file_bytes *contents);

/* Names the device, if one is in use, and each node that it leaves to the CPU. */
exit_code print_placement(const session *opened);

/* For indices that the model itself has given, so these cannot fail. */
rp_stored_graph stored_graph(const rp_model *model, int subgraph);
rp_stored_tensor stored_tensor(const rp_model *model, int subgraph, int number);
rp_stored_node stored_node(const rp_model *model, int subgraph, int number);

bool same_shape(const rp_shape *a, const rp_shape *b);

#endif
