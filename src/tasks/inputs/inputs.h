/* What the files of this folder share, and what families need of them. */
#ifndef RP_TASKS_INPUTS_INPUTS_H
#define RP_TASKS_INPUTS_INPUTS_H

#include "tasks/state.h"

/* Starts a call of the API that fills an input. */
rp_status rp_enter_input(rp_task *task, int input);

/* Gives the input a shape, and with that memory to write to. */
static inline rp_status rp_shape_input(const rp_network *network, int input,
                                       const rp_shape *shape) {
  return rp_runner_resize(network->runner, input, shape);
}

/* Fails with a message that the input's type and shape are not those of `what`. */
rp_status rp_refuse_medium(const rp_port *port, const char *what);

/* ---- Pictures ---- */

typedef struct rp_picture_layout {
  int height_axis; /* the width follows it */
  int width, height, channels;
  bool is_planar;
} rp_picture_layout;

/* False if the input can hold no picture. */
bool rp_find_picture_layout(const rp_port *port, rp_picture_layout *layout);

/* From the options, the metadata, `usual`, or what the model's graph shows, in that order. */
rp_status rp_choose_scaling(rp_task *task, const rp_network *network, int input, rp_scaling usual,
                            rp_scaling *scaling);

/* A rectangle around a centre, turned clockwise by an angle in radians. */
typedef struct rp_region {
  float x, y, width, height, angle;
} rp_region;

/* The smallest region of these proportions that covers the picture. */
rp_region rp_region_over(const rp_picture *picture, int width, int height);

/* Fills the only input of a model with a region of the picture. `place` leads back from there. */
rp_status rp_set_region(rp_task *task, const rp_network *network, const rp_scaling *scaling,
                        rp_region region, bool repeats_border, rp_affine *place);

/* ---- Sound and text ---- */

/* The axis along which the input has a waveform, or -1. */
int rp_find_time_axis(const rp_port *port);

void rp_forget_sound(rp_input_state *input);

bool rp_takes_text(const rp_task *task, const rp_port *port);

#endif
