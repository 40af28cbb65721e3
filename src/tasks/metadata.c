/* The slots are those of tflite-support's metadata_schema.fbs. */
#include "tasks/metadata.h"

#include <strings.h>

enum { MODEL_NAME, MODEL_DESCRIPTION, MODEL_VERSION, MODEL_GRAPHS, MODEL_AUTHOR, MODEL_LICENCE };
enum { GRAPH_INPUTS = 2, GRAPH_OUTPUTS, GRAPH_INPUT_UNITS = 5, GRAPH_CUSTOM = 9 };
enum { CUSTOM_NAME, CUSTOM_DATA, SEGMENTER_ACTIVATION = 0 };
enum { CALIBRATION_TRANSFORMATION, CALIBRATION_DEFAULT };
enum {
  TENSOR_NAME,
  TENSOR_DESCRIPTION,
  TENSOR_CONTENT = 3,
  TENSOR_UNITS,
  TENSOR_STATS,
  TENSOR_FILES
};
enum { STATS_MOST, STATS_LEAST };
enum { UNION_TAG, UNION_VALUE };
enum { IMAGE_SIZE = 1, SIZE_WIDTH = 0, SIZE_HEIGHT = 1 };
enum { BOX_ORDER, BOX_FORM, BOX_COORDINATES, IN_PIXELS = 1 };
enum { AUDIO_RATE, AUDIO_CHANNELS };
enum { UNIT_NORMALIZATION = 1, UNIT_CALIBRATION, UNIT_THRESHOLD };
enum { NORMALIZATION_MEAN, NORMALIZATION_DEVIATION };
enum { PIECE_FILES = 0, REGEX_PATTERN = 0, REGEX_FILES = 1 };
enum { FILE_NAME, FILE_TYPE = 2, FILE_LOCALE };
enum { AXIS_LABELS = 2, VALUE_LABELS, AXIS_CALIBRATION };

rp_fb_table rp_open_metadata(rp_string entry, bool *is_damaged) {
  const rp_flatbuffer buffer = {(const uint8_t *)entry.data, entry.size, is_damaged};
  *is_damaged = entry.data && (entry.size < 8 || memcmp(entry.data + 4, "M001", 4) != 0);
  return entry.data && !*is_damaged ? rp_fb_root(buffer) : (rp_fb_table){buffer, 0};
}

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

static rp_channel_values channels_of(rp_fb_table table, int slot) {
  const rp_fb_vector stored = rp_fb_vector_of(table, slot, sizeof(float));
  rp_channel_values result = {.count = stored.count <= RP_MOST_CHANNELS ? (int)stored.count : 0};
  for (int i = 0; i < result.count; i++) result.values[i] = rp_fb_float_at(stored, (size_t)i);
  return result;
}

static void read_boxes(rp_fb_table properties, rp_tensor_metadata *found) {
  const rp_fb_vector order = rp_fb_vector_of(properties, BOX_ORDER, sizeof(int32_t));
  for (int i = 0; i < 4; i++) {
    found->box_order[i] = order.count == 4 ? rp_fb_int32_at(order, (size_t)i) : i;
    *properties.buffer.is_damaged |= found->box_order[i] < 0 || found->box_order[i] > 3;
  }
  found->form = (rp_box_form)rp_fb_byte(properties, BOX_FORM, RP_UNKNOWN_FORM);
  found->is_in_pixels = rp_fb_byte(properties, BOX_COORDINATES, 0) == IN_PIXELS;
}

static void read_content(rp_fb_table content, rp_tensor_metadata *found) {
  const rp_fb_table properties = rp_fb_child(content, UNION_VALUE);
  found->content = (rp_content)rp_fb_byte(content, UNION_TAG, RP_ANY_CONTENT);
  if (found->content == RP_IMAGE) {
    found->default_width = count_of(rp_fb_child(properties, IMAGE_SIZE), SIZE_WIDTH);
    found->default_height = count_of(rp_fb_child(properties, IMAGE_SIZE), SIZE_HEIGHT);
  } else if (found->content == RP_AUDIO) {
    found->sample_rate = count_of(properties, AUDIO_RATE);
    found->channels = count_of(properties, AUDIO_CHANNELS);
  } else if (found->content == RP_BOXES) {
    read_boxes(properties, found);
  }
}

static void read_units(rp_fb_vector units, rp_tensor_metadata *found) {
  for (size_t i = 0; i < units.count; i++) {
    const rp_fb_table unit = rp_fb_table_at(units, i), options = rp_fb_child(unit, UNION_VALUE);
    const int tag = rp_fb_byte(unit, UNION_TAG, 0);
    if (tag == UNIT_NORMALIZATION) {
      found->mean = channels_of(options, NORMALIZATION_MEAN);
      found->deviation = channels_of(options, NORMALIZATION_DEVIATION);
    } else if (tag == UNIT_CALIBRATION) {
      found->has_calibration = true;
      found->transformation =
          (rp_score_form)rp_fb_byte(options, CALIBRATION_TRANSFORMATION, RP_SCORE_ITSELF);
      found->default_score = rp_fb_float(options, CALIBRATION_DEFAULT, 0);
      *options.buffer.is_damaged |= found->transformation > RP_SCORE_LOGIT;
    } else if (tag == UNIT_THRESHOLD) {
      found->has_threshold = true;
      found->threshold = rp_fb_float(options, 0, 0);
    } else if (tag == RP_WORDPIECE || tag == RP_SENTENCEPIECE) {
      found->vocabulary_file = text_of(item_of(options, PIECE_FILES, 0), FILE_NAME);
    } else if (tag == RP_WORDS) {
      found->delimiters = text_of(options, REGEX_PATTERN);
      found->vocabulary_file = text_of(item_of(options, REGEX_FILES, 0), FILE_NAME);
    }
    if (tag >= RP_WORDPIECE && tag <= RP_WORDS) found->tokenizer = (rp_tokenizer_kind)tag;
  }
}

/* 2 for the same locale, 1 for the same language, and else 0. */
static int match_locale(const char *locale, const char *wanted) {
  const size_t language = strcspn(wanted, "-_");
  if (strcspn(locale, "-_") != language || strncasecmp(locale, wanted, language) != 0) return 0;
  const char *region = locale + language, *wanted_region = wanted + language;
  return 1 + (strcasecmp(region + !!*region, wanted_region + !!*wanted_region) == 0);
}

/* The first label file may hold only ids, and others the names in each language. */
static void read_files(rp_fb_vector files, const char *wanted, rp_tensor_metadata *found) {
  int best = -1;
  for (size_t i = 0; i < files.count; i++) {
    const rp_fb_table file = rp_fb_table_at(files, i);
    const int type = rp_fb_byte(file, FILE_TYPE, 0);
    if (type == AXIS_CALIBRATION) found->calibration_file = text_of(file, FILE_NAME);
    if (type != AXIS_LABELS && type != VALUE_LABELS) continue;
    const char *locale = text_of(file, FILE_LOCALE);
    const int match = locale ? match_locale(locale, wanted ? wanted : "en") : 0;
    if (match > best) found->label_file = text_of(file, FILE_NAME);
    best = RP_MAX(best, match);
    const size_t used = strlen(found->locales);
    if (locale)
      snprintf(found->locales + used, sizeof found->locales - used, "%s%s", used ? ", " : "",
               locale);
  }
  found->has_locale = best > 0;
}

rp_fb_table rp_custom_metadata(rp_fb_table metadata, const char *name) {
  const rp_fb_vector entries = rp_fb_tables(item_of(metadata, MODEL_GRAPHS, 0), GRAPH_CUSTOM);
  for (size_t i = 0; i < entries.count; i++) {
    const rp_fb_table entry = rp_fb_table_at(entries, i);
    if (strcmp(rp_fb_string(entry, CUSTOM_NAME).data, name) != 0) continue;
    const rp_fb_vector data = rp_fb_vector_of(entry, CUSTOM_DATA, 1);
    return rp_fb_root((rp_flatbuffer){data.data, data.count, entry.buffer.is_damaged});
  }
  return (rp_fb_table){metadata.buffer, 0};
}

rp_model_description rp_describe_model(rp_fb_table metadata) {
  return (rp_model_description){text_of(metadata, MODEL_NAME), text_of(metadata, MODEL_DESCRIPTION),
                                text_of(metadata, MODEL_VERSION), text_of(metadata, MODEL_AUTHOR),
                                text_of(metadata, MODEL_LICENCE)};
}

rp_tensor_metadata rp_describe_tensor(rp_fb_table metadata, int position, bool is_output,
                                      const char *locale) {
  const rp_fb_table graph = item_of(metadata, MODEL_GRAPHS, 0),
                    tensor =
                        item_of(graph, is_output ? GRAPH_OUTPUTS : GRAPH_INPUTS, (size_t)position);
  rp_tensor_metadata found = {.name = text_of(tensor, TENSOR_NAME),
                              .description = text_of(tensor, TENSOR_DESCRIPTION),
                              .least = channels_of(rp_fb_child(tensor, TENSOR_STATS), STATS_LEAST),
                              .most = channels_of(rp_fb_child(tensor, TENSOR_STATS), STATS_MOST)};
  read_files(rp_fb_tables(tensor, TENSOR_FILES), locale, &found);
  if (is_output)
    found.activation = (rp_mask_form)rp_fb_byte(rp_custom_metadata(metadata, "SEGMENTER_METADATA"),
                                                SEGMENTER_ACTIVATION, RP_MASK_ITSELF);
  read_content(rp_fb_child(tensor, TENSOR_CONTENT), &found);
  if (!is_output) read_units(rp_fb_tables(graph, GRAPH_INPUT_UNITS), &found);
  read_units(rp_fb_tables(tensor, TENSOR_UNITS), &found);
  return found;
}
