/* What a task holds. The folders below use it: inputs/ fills the model, outputs/ reads one output
 * of any model, and families/ reads the models whose outputs only make sense together. */
#ifndef RP_TASKS_STATE_H
#define RP_TASKS_STATE_H

#include "tasks/calibration.h"
#include "tasks/labels.h"
#include "tasks/network.h"
#include "tasks/resampler.h"
#include "tasks/sampling.h"

enum { RP_MOST_NETWORKS = 3 };

/* The model gets (pixel - mean) / deviation. Without a mean it is not known. */
typedef struct rp_scaling {
  rp_channel_values mean, deviation;
} rp_scaling;

/* The scaling that takes black and white to these values. */
static inline rp_scaling rp_scaling_to(float black, float white) {
  return (rp_scaling){{1, {-black * 255 / (white - black)}}, {1, {255 / (white - black)}}};
}

/* How a picture is brought to the input's proportions. */
typedef enum rp_fit {
  RP_FIT_STRETCH,
  RP_FIT_CROP,      /* to its middle */
  RP_FIT_LETTERBOX, /* between bars of `fill`, on whole pixels */
  RP_FIT_REGION     /* between black bars, as MediaPipe takes a region that covers it */
} rp_fit;

typedef struct rp_input_state {
  rp_medium given; /* what it got last */
  bool is_set;     /* since the last reset */
  rp_scaling scaling;
  rp_resampler *sound;
  int sample_rate;
  size_t windows, frames; /* that it has had of the sound */
} rp_input_state;

typedef struct rp_output_state {
  rp_tensor view; /* the runner's, under its name there, or the windows' joined */
  const char *producer;
  bool has_tried_labels;
  rp_labels labels;
  rp_calibration calibration;
  bool is_read; /* in this run, as something other than a tensor */
  /* What a summary averages: this run's scores or embedding. */
  rp_kind vector_kind;
  const float *vector;
  size_t length;
  struct rp_summary *summary;
} rp_output_state;

/* The picture that results lie in. */
typedef struct rp_frame {
  int input; /* that got it, or -1 */
  rp_picture picture;
  int width, height; /* as the model sees it */
  rp_affine place;   /* from there to the picture */
} rp_frame;

typedef struct rp_family rp_family;

struct rp_task {
  rp_settings settings;
  rp_arena memory;  /* lasts as long as the task */
  rp_arena scratch; /* for one input */
  rp_arena results; /* for one run */
  void *file;       /* a bundle that was read by its path */
  bool is_bundle;
  int network_count;
  rp_network networks[RP_MOST_NETWORKS];
  rp_network *network; /* the one that takes the inputs */

  /* What the family sets when it recognises the model. */
  const rp_family *family;
  void *family_state;
  rp_scaling usual_scaling;
  rp_fit fit;
  float fill;
  int usual_side;         /* of an input of free size */
  rp_names *usual_labels; /* may be NULL */

  rp_input_state *inputs;
  rp_output_state *outputs;
  rp_tokenizer *tokenizer;
  size_t token_count, token_room; /* of the latest text */
  rp_frame frame;
  bool has_window; /* the inputs hold a part of a sound, from `seconds` on */
  bool is_live;
  double seconds, duration;
  size_t summed_windows;

  rp_answer *answers; /* it has room for one more than there are outputs */
  int answer_count;
};

/* Models whose outputs make one answer. */
struct rp_family {
  /* Sets `family` if the model is of this one, and then what else that is known to need. */
  rp_status (*recognize)(rp_task *task);
  /* Adds the answer, and marks the outputs as read. NULL leaves them to outputs/. In a bundle it
   * also runs the models. */
  rp_status (*read)(rp_task *task);
  void (*reset)(rp_task *task); /* may be NULL */
  bool needs_picture;           /* without one, its outputs stay tensors */
};

/* Whether an input is a picture, a sound or a text. */
static inline bool rp_has_media(const rp_task *task) {
  for (int i = 0; i < task->network->input_count; i++) {
    if (task->inputs[i].given != RP_MEDIUM_TENSOR) return true;
  }
  return false;
}

#endif
