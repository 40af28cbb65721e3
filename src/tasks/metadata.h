/* What a model's TFLITE_METADATA entry says of it. Strings point into the entry, and are NULL where
 * it says nothing; numbers are 0 there. */
#ifndef RP_TASKS_METADATA_H
#define RP_TASKS_METADATA_H

#include "format/flatbuffer.h"
#include "text/tokenizer.h"

enum { RP_MOST_CHANNELS = 4 };

/* One value for all channels, or one for each. */
typedef struct rp_channel_values {
  int count;
  float values[RP_MOST_CHANNELS];
} rp_channel_values;

/* These are numbered as in the schemas. */
typedef enum rp_content { RP_ANY_CONTENT, RP_FEATURES, RP_IMAGE, RP_BOXES, RP_AUDIO } rp_content;
typedef enum rp_box_form { RP_UNKNOWN_FORM, RP_BOUNDARIES, RP_UPPER_LEFT, RP_CENTRE } rp_box_form;
typedef enum rp_score_form { RP_SCORE_ITSELF, RP_SCORE_LOG, RP_SCORE_LOGIT } rp_score_form;
typedef enum rp_mask_form { RP_MASK_ITSELF, RP_MASK_SIGMOID, RP_MASK_SOFTMAX } rp_mask_form;

typedef struct rp_tensor_metadata {
  const char *name, *description;
  rp_content content;
  int default_width, default_height, sample_rate, channels;
  rp_box_form form;
  int box_order[4]; /* where left, top, right and bottom, or x, y, width and height, are stored */
  bool is_in_pixels;
  rp_channel_values mean, deviation, least, most;
  bool has_threshold, has_calibration;
  float threshold, default_score;
  rp_score_form transformation;
  rp_mask_form activation;
  rp_tokenizer_kind tokenizer;
  const char *delimiters;                                      /* a regular expression */
  const char *label_file, *vocabulary_file, *calibration_file; /* among the packed files */
  bool has_locale;  /* the labels are in the one asked for */
  char locales[64]; /* of all its label files, as a list */
} rp_tensor_metadata;

typedef struct rp_model_description {
  const char *name, *description, *version, *author, *licence;
} rp_model_description;

/* Opens the entry's bytes, whose data may be NULL. Reading from the result may set *is_damaged. */
rp_fb_table rp_open_metadata(rp_string entry, bool *is_damaged);

rp_model_description rp_describe_model(rp_fb_table metadata);

/* By position among the main graph's inputs or outputs. Without a locale, labels are the English
 * ones or else the first. */
rp_tensor_metadata rp_describe_tensor(rp_fb_table metadata, int position, bool is_output,
                                      const char *locale);

/* The root of a FlatBuffer that MediaPipe keeps within the metadata; absent if there is none. */
rp_fb_table rp_custom_metadata(rp_fb_table metadata, const char *name);

#endif
