/* Fills a model's inputs from the command line. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "session.h"

/* Gives each NAME=FILE to the input so named, and the other words to the remaining inputs in order,
 * and applies --input_layer_shape. If `needs_all`, no input may be left over, and words may be. */
exit_code assign_inputs(session *opened, bool needs_all);

/* Calls `visit` once, or with each file in turn as the path of the input that was given several
 * words, a folder or a pattern. `entry` is then the file's path below their common folder, and else
 * NULL. A file that fails is reported, and the rest go on; `has_finished` tells that there are
 * results to keep. */
typedef exit_code file_visitor(const char *entry, void *user);
exit_code visit_files(session *opened, file_visitor *visit, void *user, bool *has_finished);

/* Resets the task, and opens the inputs' files. Each call of the second then loads and prepares a
 * sample: the files themselves, the next frame of a video, or the next window of a sound. */
exit_code open_inputs(session *opened);
exit_code load_sample(session *opened, bool *has_sample);

/* Reads a .npy or .npz file into an input. */
exit_code load_array(session *opened, int input, rp_string bytes);

/* "camera" or "camera:1" give "0" or "1", unless a file has that name. Anything else gives NULL. */
const char *camera_number(const char *word);

/* For a command that needs inputs but not particular values: loads the first sample, and fills the
 * inputs without a file with values that are the same on every run. */
exit_code fill_inputs(session *opened);

#endif
