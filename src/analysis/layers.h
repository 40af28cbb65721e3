/* Pairs the layers of a quantised model with those of the float model that it was made from. */
#ifndef RP_ANALYSIS_LAYERS_H
#define RP_ANALYSIS_LAYERS_H

#include "tasks/network.h"

/* Sums of squares, over all samples. */
typedef struct rp_deviation {
  double of_error, of_reference;
} rp_deviation;

/* The root of the mean squared error, over that of the reference. Infinite for a NaN. */
double rp_relative_error(rp_deviation sums);

/* How the reference's values fit a quantised tensor. */
typedef struct rp_clipping {
  uint64_t count, clipped;
  double least, most; /* of the reference */
} rp_clipping;

typedef struct rp_compared_layer {
  int node, tensor, reference; /* the last two are tensor numbers in each model */
  const char *op;
  const rp_tensor *stored;
  rp_deviation total; /* as the model really runs */
  rp_deviation own;   /* with the float model's results as its inputs */
  rp_clipping range;
  bool is_measured, is_wrong;
} rp_compared_layer;

typedef struct rp_layer_list {
  rp_compared_layer *items; /* in the order of the nodes; the caller frees it with rp_free */
  size_t count, unpaired;
} rp_layer_list;

rp_status rp_pair_layers(const rp_network *reference, const rp_network *tested,
                         rp_layer_list *layers);

/* Drops the layers that never ran, and marks the wrong ones: their own error is above the limit,
 * and the total stays above it all the way to an output. A mean that is nearly zero, for example,
 * has a huge relative error that does no harm. */
#define RP_TOLERATED_ERROR 0.15
rp_status rp_judge_layers(const rp_network *tested, rp_layer_list *layers);

/* Both errors of each layer, as SVG. */
void rp_plot_layers(FILE *file, const rp_layer_list *layers);

#endif
