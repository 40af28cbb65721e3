/* What a model's TFLITE_METADATA entry says of it. Strings point into the model, and are NULL where
 * it says nothing; numbers are 0 there. */
#ifndef CLI_METADATA_H
#define CLI_METADATA_H

#include "report.h"

enum { MOST_CHANNELS = 4 };

/* One value for all channels, or one for each. */
typedef struct channel_values {
  int count;
  float values[MOST_CHANNELS];
} channel_values;

/* These are numbered as in the schemas. */
typedef enum content_kind { ANY_CONTENT, FEATURES, IMAGE, BOXES, SOUND } content_kind;
typedef enum box_form { UNKNOWN_FORM, BOUNDARIES, UPPER_LEFT, CENTRE } box_form;
typedef enum tokenizer_kind { NO_TOKENIZER, WORDPIECE = 4, SENTENCEPIECE, REGEX } tokenizer_kind;

typedef enum score_transformation { IDENTITY, LOG, INVERSE_LOGISTIC } score_transformation;
typedef enum mask_activation { NO_ACTIVATION, SIGMOID, SOFTMAX } mask_activation;

typedef struct tensor_notes {
  const char *name, *description;
  content_kind content;
  int default_width, default_height, sample_rate, channels;
  box_form form;
  int box_order[4]; /* where left, top, right and bottom, or x, y, width and height, are stored */
  bool is_in_pixels;
  channel_values mean, deviation;
  bool has_threshold, has_calibration;
  float threshold, default_score;
  score_transformation transformation;
  mask_activation activation;
  tokenizer_kind tokenizer;
  const char *delimiters;                                      /* a regular expression */
  const char *label_file, *vocabulary_file, *calibration_file; /* among the packed files */
} tensor_notes;

typedef struct model_notes {
  const char *name, *description, *version, *author, *licence;
} model_notes;

/* Damaged metadata counts as none, after a note. */
model_notes notes_on_model(const rp_model *model);

/* For a tensor of a subgraph, by its number. Only the main graph's inputs and outputs have any. */
tensor_notes notes_on_tensor(const rp_model *model, int subgraph, int number, bool is_output);

#endif
