/* Saves a task's outputs. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "files.h"
#include "npy.h"

/* Writes FOLDER/NUMBER_NAME.npy for each output, and makes the folder if need be. No existing file
 * is replaced until all the new ones are complete. */
exit_code save_outputs(const rp_task *task, const char *folder);

/* Adds them to an .npz file under their names, after "PREFIX/" unless that is empty. */
exit_code archive_outputs(const rp_task *task, const char *prefix, npz_writer *arrays);

#endif
