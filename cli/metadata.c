/* The slots are those of tflite-support's metadata_schema.fbs. */
#include "metadata.h"

#include "format/flatbuffer.h"

enum { MODEL_NAME, MODEL_DESCRIPTION, MODEL_VERSION, MODEL_GRAPHS, MODEL_AUTHOR, MODEL_LICENCE };
enum { GRAPH_INPUTS = 2, GRAPH_OUTPUTS, GRAPH_INPUT_UNITS = 5, GRAPH_CUSTOM = 9 };
enum { CUSTOM_NAME, CUSTOM_DATA, SEGMENTER_ACTIVATION = 0 };
enum { CALIBRATION_TRANSFORMATION, CALIBRATION_DEFAULT };
enum { TENSOR_NAME, TENSOR_DESCRIPTION, TENSOR_CONTENT = 3, TENSOR_UNITS, TENSOR_FILES = 6 };
enum { UNION_TAG, UNION_VALUE };
enum { IMAGE_SIZE = 1, SIZE_WIDTH = 0, SIZE_HEIGHT = 1 };
enum { BOX_ORDER, BOX_FORM, BOX_COORDINATES, IN_PIXELS = 1 };
enum { AUDIO_RATE, AUDIO_CHANNELS };
enum { UNIT_NORMALIZATION = 1, UNIT_CALIBRATION, UNIT_THRESHOLD };
enum { NORMALIZATION_MEAN, NORMALIZATION_DEVIATION };
enum { WORDPIECE_FILES = 0, REGEX_PATTERN = 0, REGEX_FILES = 1 };
enum { FILE_NAME, FILE_TYPE = 2, FILE_LOCALE };
enum { AXIS_LABELS = 2, VALUE_LABELS, AXIS_CALIBRATION };

static rp_fb_table open_root(const rp_model *model, bool *is_damaged) {
  const rp_string bytes = rp_model_metadata(model, "TFLITE_METADATA");
  const rp_flatbuffer buffer = {(const uint8_t *)bytes.data, bytes.size, is_damaged};
  *is_damaged = bytes.data && (bytes.size < 8 || memcmp(bytes.data + 4, "M001", 4) != 0);
  return bytes.data && !*is_damaged ? rp_fb_root(buffer) : (rp_fb_table){buffer, 0};
}

static void note_damage(void) { note("the model's metadata is damaged; ignoring it"); }

static const char *text_of(rp_fb_table table, int slot) {
  const rp_string text = rp_fb_string(table, slot);
  return text.size ? text.data : NULL;
}

static rp_fb_table item_of(rp_fb_table table, int slot, size_t index) {
  const rp_fb_vector items = rp_fb_tables(table, slot);
  return index < items.count ? rp_fb_table_at(items, index) : (rp_fb_table){table.buffer, 0};
}

static int count_of(rp_fb_table table, int slot) {
  const int32_t count = rp_fb_int32(table, slot, 0);
  return count > 0 ? count : 0;
}

static channel_values channels_of(rp_fb_table table, int slot) {
  const rp_fb_vector stored = rp_fb_vector_of(table, slot, sizeof(float));
  channel_values result = {.count = stored.count <= MOST_CHANNELS ? (int)stored.count : 0};
  for (int i = 0; i < result.count; i++) result.values[i] = rp_fb_float_at(stored, (size_t)i);
  return result;
}

static void read_boxes(rp_fb_table properties, tensor_notes *notes) {
  const rp_fb_vector order = rp_fb_vector_of(properties, BOX_ORDER, sizeof(int32_t));
  for (int i = 0; i < 4; i++) {
    notes->box_order[i] = order.count == 4 ? rp_fb_int32_at(order, (size_t)i) : i;
    *properties.buffer.is_damaged |= notes->box_order[i] < 0 || notes->box_order[i] > 3;
  }
  notes->form = (box_form)rp_fb_byte(properties, BOX_FORM, UNKNOWN_FORM);
  notes->is_in_pixels = rp_fb_byte(properties, BOX_COORDINATES, 0) == IN_PIXELS;
}

static void read_content(rp_fb_table content, tensor_notes *notes) {
  const rp_fb_table properties = rp_fb_child(content, UNION_VALUE);
  notes->content = (content_kind)rp_fb_byte(content, UNION_TAG, ANY_CONTENT);
  if (notes->content == IMAGE) {
    notes->default_width = count_of(rp_fb_child(properties, IMAGE_SIZE), SIZE_WIDTH);
    notes->default_height = count_of(rp_fb_child(properties, IMAGE_SIZE), SIZE_HEIGHT);
  } else if (notes->content == SOUND) {
    notes->sample_rate = count_of(properties, AUDIO_RATE);
    notes->channels = count_of(properties, AUDIO_CHANNELS);
  } else if (notes->content == BOXES) {
    read_boxes(properties, notes);
  }
}

static void read_units(rp_fb_vector units, tensor_notes *notes) {
  for (size_t i = 0; i < units.count; i++) {
    const rp_fb_table unit = rp_fb_table_at(units, i), options = rp_fb_child(unit, UNION_VALUE);
    const int tag = rp_fb_byte(unit, UNION_TAG, 0);
    if (tag == UNIT_NORMALIZATION) {
      notes->mean = channels_of(options, NORMALIZATION_MEAN);
      notes->deviation = channels_of(options, NORMALIZATION_DEVIATION);
    } else if (tag == UNIT_CALIBRATION) {
      notes->has_calibration = true;
      notes->transformation =
          (score_transformation)rp_fb_byte(options, CALIBRATION_TRANSFORMATION, IDENTITY);
      notes->default_score = rp_fb_float(options, CALIBRATION_DEFAULT, 0);
      *options.buffer.is_damaged |= notes->transformation > INVERSE_LOGISTIC;
    } else if (tag == UNIT_THRESHOLD) {
      notes->has_threshold = true;
      notes->threshold = rp_fb_float(options, 0, 0);
    } else if (tag == WORDPIECE) {
      notes->vocabulary_file = text_of(item_of(options, WORDPIECE_FILES, 0), FILE_NAME);
    } else if (tag == REGEX) {
      notes->delimiters = text_of(options, REGEX_PATTERN);
      notes->vocabulary_file = text_of(item_of(options, REGEX_FILES, 0), FILE_NAME);
    }
    if (tag >= WORDPIECE && tag <= REGEX) notes->tokenizer = (tokenizer_kind)tag;
  }
}

/* The first label file may hold only ids, and others the names in each language. */
static void read_files(rp_fb_vector files, tensor_notes *notes) {
  bool has_english = false;
  for (size_t i = 0; i < files.count; i++) {
    const rp_fb_table file = rp_fb_table_at(files, i);
    const int type = rp_fb_byte(file, FILE_TYPE, 0);
    if (type == AXIS_CALIBRATION) notes->calibration_file = text_of(file, FILE_NAME);
    if (type != AXIS_LABELS && type != VALUE_LABELS) continue;
    const char *locale = text_of(file, FILE_LOCALE);
    const bool is_english = locale && strcspn(locale, "-_") == 2 && strncmp(locale, "en", 2) == 0;
    if (!notes->label_file || (is_english && !has_english))
      notes->label_file = text_of(file, FILE_NAME);
    has_english |= is_english;
  }
}

/* MediaPipe keeps a segmenter's options in a FlatBuffer within the metadata. */
static mask_activation read_activation(rp_fb_vector entries) {
  for (size_t i = 0; i < entries.count; i++) {
    const rp_fb_table entry = rp_fb_table_at(entries, i);
    const char *name = text_of(entry, CUSTOM_NAME);
    if (!name || strcmp(name, "SEGMENTER_METADATA") != 0) continue;
    const rp_fb_vector data = rp_fb_vector_of(entry, CUSTOM_DATA, 1);
    const rp_flatbuffer inner = {data.data, data.count, entry.buffer.is_damaged};
    return (mask_activation)rp_fb_byte(rp_fb_root(inner), SEGMENTER_ACTIVATION, NO_ACTIVATION);
  }
  return NO_ACTIVATION;
}

model_notes notes_on_model(const rp_model *model) {
  bool is_damaged;
  const rp_fb_table root = open_root(model, &is_damaged);
  const model_notes notes = {text_of(root, MODEL_NAME), text_of(root, MODEL_DESCRIPTION),
                             text_of(root, MODEL_VERSION), text_of(root, MODEL_AUTHOR),
                             text_of(root, MODEL_LICENCE)};
  if (is_damaged) note_damage();
  return is_damaged ? (model_notes){0} : notes;
}

tensor_notes notes_on_tensor(const rp_model *model, int subgraph, int number, bool is_output) {
  rp_stored_graph stored = {.size = sizeof stored};
  if (subgraph != 0 || rp_model_subgraph(model, 0, &stored) != RP_OK) return (tensor_notes){0};
  const rp_tensor_list list = is_output ? stored.outputs : stored.inputs;
  int position = 0;
  while (position < list.count && list.numbers[position] != number) position++;

  bool is_damaged;
  const rp_fb_table graph = item_of(open_root(model, &is_damaged), MODEL_GRAPHS, 0),
                    tensor =
                        item_of(graph, is_output ? GRAPH_OUTPUTS : GRAPH_INPUTS, (size_t)position);
  tensor_notes notes = {.name = text_of(tensor, TENSOR_NAME),
                        .description = text_of(tensor, TENSOR_DESCRIPTION)};
  read_files(rp_fb_tables(tensor, TENSOR_FILES), &notes);
  if (is_output) notes.activation = read_activation(rp_fb_tables(graph, GRAPH_CUSTOM));
  read_content(rp_fb_child(tensor, TENSOR_CONTENT), &notes);
  if (!is_output) read_units(rp_fb_tables(graph, GRAPH_INPUT_UNITS), &notes);
  read_units(rp_fb_tables(tensor, TENSOR_UNITS), &notes);
  if (is_damaged) note_damage();
  return is_damaged ? (tensor_notes){0} : notes;
}
