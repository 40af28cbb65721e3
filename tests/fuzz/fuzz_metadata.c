/* The TFLITE_METADATA entry, and what a task makes of it. */
#include "editor.h"
#include "task_exercise.h"
#include "tasks/metadata.h"

enum { METADATA_BUFFER = 1 };

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  editor file = edit(data, size, most, seed);
  const size_t entry = any_table(&file, field(&file, root(&file), MODEL_METADATA));
  mutate_bytes(&file, buffer_data(&file, get(&file, field(&file, entry, METADATA_BUFFER), WORD)));
  return file.size;
}

static void read_texts(const char *const *texts, size_t count) {
  for (size_t i = 0; i < count; i++) touch(texts[i], texts[i] ? strlen(texts[i]) : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rp_model *model;
  if (rp_model_from_buffer(data, size, &model) != RP_OK) return 0;
  bool is_damaged;
  const rp_fb_table metadata =
      rp_open_metadata(rp_model_metadata(model, "TFLITE_METADATA"), &is_damaged);
  const rp_model_description about = rp_describe_model(metadata);
  read_texts(
      (const char *[]){about.name, about.description, about.version, about.author, about.licence},
      5);
  rp_stored_graph graph = {.size = sizeof graph};
  rp_model_subgraph(model, 0, &graph);
  for (int i = 0; i < 2 * graph.tensor_count; i++) {
    const rp_tensor_metadata notes = rp_describe_tensor(metadata, i / 2, i % 2, "pt-BR");
    read_texts((const char *[]){notes.name, notes.description, notes.delimiters, notes.label_file,
                                notes.vocabulary_file, notes.calibration_file},
               6);
  }
  rp_model_release(model);
  exercise_task(data, size);
  return 0;
}
