/* The TFLITE_METADATA entry, as the command reads it. */
#include "editor.h"
#include "metadata.h"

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
  const model_notes about = notes_on_model(model);
  read_texts(
      (const char *[]){about.name, about.description, about.version, about.author, about.licence},
      5);
  rp_stored_graph graph = {.size = sizeof graph};
  rp_model_subgraph(model, 0, &graph);
  for (int i = 0; i < 2 * graph.tensor_count; i++) {
    const tensor_notes notes = notes_on_tensor(model, 0, i / 2, i % 2);
    read_texts((const char *[]){notes.name, notes.description, notes.delimiters, notes.label_file,
                                notes.vocabulary_file, notes.calibration_file},
               6);
  }
  rp_model_release(model);
  return 0;
}
