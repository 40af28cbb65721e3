/* From pixels, samples or text to answers: classes, boxes, masks, landmarks, embeddings, pictures.
 * This is the library redpoll_tasks, which is built on redpoll.h and reports errors as that does.
 * It decodes no media file. docs/tasks.md says which models it knows.
 *
 *     rp_task_open("yolov8n.tflite", NULL, &task);
 *     rp_task_set_picture(task, 0, &picture);
 *     rp_task_run(task);
 *     const rp_answer *boxes = rp_task_answer(task, 0);
 *
 * One thread at a time may use a task. */
#ifndef REDPOLL_TASKS_H
#define REDPOLL_TASKS_H

#include "redpoll/redpoll.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_task rp_task;

typedef enum rp_kind {
  RP_KIND_ANY,
  RP_KIND_TENSOR,
  RP_KIND_CLASSES,
  RP_KIND_DETECTIONS,
  RP_KIND_MASK,
  RP_KIND_LANDMARKS,
  RP_KIND_EMBEDDING,
  RP_KIND_PICTURE
} rp_kind;

/* "tensor", "classes" and so on; NULL for any other value. */
RP_API const char *rp_kind_name(rp_kind kind);

/* ---- Opening ---- */

/* How messages write the names of options: sample_rate, --sample-rate or sampleRate. */
typedef enum rp_spelling { RP_SPELL_FIELDS, RP_SPELL_FLAGS, RP_SPELL_CAMEL_CASE } rp_spelling;

/* Start from {.size = sizeof(rp_task_options)}; zero is every field's default. What is given
 * overrides the model's metadata, and is an error if it can have no effect. All is copied. */
typedef struct rp_task_options {
  size_t size;
  const rp_options *interpreter;
  const rp_limits *limits;
  const char *signature;
  rp_kind kind; /* what to read the outputs as */

  /* The contents of files. Their names serve in messages, and help to tell their syntax. */
  rp_string labels, vocabulary;
  const char *labels_name, *vocabulary_name;
  const char *locale; /* chooses among the model's own label files, as in "fr" or "pt-BR" */

  /* The model gets (pixel - mean) / std. Each has one value, or one for each channel. */
  int mean_count, std_count;
  float mean[4], std[4];
  int width, height; /* of the input that takes a picture */
  int sample_rate;   /* that the model was trained on */

  int top; /* the most results; for a bundle, the most faces, hands or people to look for */
  bool has_threshold;
  float threshold;
  float output_range[2]; /* the values that stand for black and white in a picture that comes out */
  bool no_blendshapes;   /* a face has none, which saves their model's time */
  bool confidences;      /* a mask also has each class's score at each pixel */

  bool keep_outputs; /* rp_task_summarize joins every output over the windows, for rp_task_output */
  bool guess;        /* assume a scaling or a rate that is not known, as when only timing a model */

  /* Gets each thing that the task had to assume, once. */
  void (*note)(const char *text, void *user);
  void *user;
  rp_spelling spelling;
} rp_task_options;

/* Opens a .tflite model or a .task bundle. `options` may be NULL. The second borrows `bytes`, which
 * must stay unchanged until the task is gone. */
RP_API rp_status rp_task_open(const char *path, const rp_task_options *options, rp_task **task);
RP_API rp_status rp_task_from_buffer(const void *bytes, size_t size, const rp_task_options *options,
                                     rp_task **task);

/* NULL is allowed. */
RP_API void rp_task_destroy(rp_task *task);

/* What this thread's last failed call of this header is owed to. */
typedef enum rp_cause { RP_CAUSE_MODEL, RP_CAUSE_OPTION, RP_CAUSE_INPUT, RP_CAUSE_RUN } rp_cause;
RP_API rp_cause rp_task_error_cause(void);

/* The runner, which belongs to the task and has its inputs' names. In a bundle it is the
 * detector's. */
RP_API rp_runner *rp_task_runner(const rp_task *task);

/* ---- Inputs, by their index in the runner ---- */

typedef enum rp_medium {
  RP_MEDIUM_TENSOR,
  RP_MEDIUM_PICTURE,
  RP_MEDIUM_SOUND,
  RP_MEDIUM_TEXT
} rp_medium;

/* What an input takes beside a tensor, by its type, shape and metadata. */
RP_API rp_medium rp_task_input_medium(const rp_task *task, int input);

/* Gives an input another shape than the file declares. A dimension of RP_UNKNOWN follows the data.
 */
RP_API rp_status rp_task_resize(rp_task *task, int input, const rp_shape *shape);

/* Bytes in the order of the name. X is ignored. */
typedef enum rp_pixel_format { RP_RGB, RP_BGR, RP_RGBX, RP_BGRX, RP_GREY } rp_pixel_format;

/* Start from {.size = sizeof(rp_picture)}. It is upright, and has at most 2^28 pixels. */
typedef struct rp_picture {
  size_t size;
  void *pixels;
  int width, height;
  size_t row_bytes; /* 0 if there is no gap between rows */
  rp_pixel_format format;
  /* Landmarks are tracked from one frame to the next, and smoothed over `seconds`. */
  bool is_frame;
  double seconds;
} rp_picture;

/* The pixels are not changed, and must last until rp_task_run has returned. */
RP_API rp_status rp_task_set_picture(rp_task *task, int input, const rp_picture *picture);

/* UTF-8. RP_REMAINING_INPUTS stands for all that have had no picture, sound or tensor since the
 * last reset, such as BERT's ids, mask and segments. */
enum { RP_REMAINING_INPUTS = -1 };
RP_API rp_status rp_task_set_text(rp_task *task, int input, rp_string text);

/* The shape may lack the batch axis. Floats are converted, and quantised if the input has a scale.
 * Integers must fit. Strings come as an array of rp_string. */
RP_API rp_status rp_task_set_tensor(rp_task *task, int input, rp_type type, const rp_shape *shape,
                                    const void *data);

/* Start from {.size = sizeof(rp_sound)}. */
typedef struct rp_sound {
  size_t size;
  const float *samples; /* from -1 to 1, with the channels interleaved */
  size_t frames;
  int channels, sample_rate;
  bool has_more; /* another part will follow */
  bool is_live;  /* nothing is kept for a summary */
} rp_sound;

/* A sound is mixed and resampled for the model, and cut into windows of the input's length:
 *
 *     for each part: rp_task_add_sound; while rp_task_next_window has one: rp_task_run
 *     rp_task_summarize
 *
 * The summary replaces the answers: scores and embeddings become means over the windows, and
 * tensors gain a first axis. Another sound needs rp_task_reset first. */
RP_API rp_status rp_task_add_sound(rp_task *task, int input, const rp_sound *sound);
RP_API rp_status rp_task_next_window(rp_task *task, bool *has_window);
RP_API rp_status rp_task_summarize(rp_task *task);

/* ---- Answers ---- */

/* Every input must have been given something since the last reset. */
RP_API rp_status rp_task_run(rp_task *task);

/* Forgets the inputs, the model's state, and what is being tracked. */
RP_API void rp_task_reset(rp_task *task);

/* `score` is how likely the point is visible, or 1 if the model does not say. */
typedef struct rp_point {
  float x, y, z, score;
} rp_point;

/* Places are in the picture's pixels. The library owns it and may add fields at the end. */
typedef struct rp_result {
  int row; /* in a batch */
  int class_index;
  const char *label; /* may be NULL */
  float score;       /* in a mask, the class's share of the picture */
  float box[4];      /* left, top, right and bottom */
  int point_count;
  const rp_point *points;
  const rp_point *world_points; /* in metres, around the subject's centre; may be NULL */
  int blendshape_count;
  const char *const *blendshape_names;
  const float *blendshapes;
  /* The object's own pixels, as 0 or 1, in the rows of `mask_box`; may be NULL. */
  const uint8_t *mask;
  int mask_box[4];
  /* In a summary, the highest score of any window, and when that window starts. */
  float peak;
  double peak_seconds;
} rp_result;

/* The library owns it and may add fields at the end. */
typedef struct rp_answer {
  rp_kind kind;
  const char *name;
  const rp_tensor *tensor; /* the output that it comes from */
  size_t count;
  const rp_result *const *results; /* by row, the best first */
  int rows;
  size_t windows;           /* of a sound that it covers, or 0 */
  double seconds, duration; /* of that part of the sound, or the frame's time and 0 */
  /* Lines between points: pairs of their indices. */
  int edge_count;
  const int (*edges)[2];
  /* A mask stretches over the whole picture. Confidences have `length` floats for each pixel. */
  int width, height;
  const uint16_t *classes;
  const float *confidences;
  const uint8_t *pixels; /* of a picture, as RGB */
  const float *embedding;
  size_t length;
} rp_answer;

/* These last until the task is next run, summarised or reset. An index out of range gives NULL. */
RP_API int rp_task_answer_count(const rp_task *task);
RP_API const rp_answer *rp_task_answer(const rp_task *task, int index);
RP_API const rp_tensor *rp_task_output(const rp_task *task, int index);

/* The cosine of two embeddings, or 0 if either is all zeros. */
RP_API float rp_similarity(const float *first, const float *second, size_t length);

/* Sets `ink` to a line of text about `height` pixels high, as RP_GREY where 255 is full ink. Its
 * pixels must last until the next call. False leaves the text out. */
typedef bool rp_typesetter(const char *text, int height, rp_picture *ink, void *user);

/* Draws the boxes, masks and skeletons into the picture that they were found in. Names are drawn if
 * there is a typesetter. */
RP_API rp_status rp_task_draw(rp_task *task, const rp_picture *canvas, rp_typesetter *typeset,
                              void *user);

#ifdef __cplusplus
}
#endif

#endif
