/* Pairs the layers of a quantised model with those of the float model that it was made from. */
#ifndef CLI_COMPARE_LAYERS_H
#define CLI_COMPARE_LAYERS_H

#include "../session.h"

/* Sums of squares, over all samples. */
typedef struct deviation {
  double of_error, of_reference;
} deviation;

/* The root of the mean squared error, over that of the reference. Infinite for a NaN. */
double relative_error(deviation sums);

/* How the reference's values fit a quantised tensor. */
typedef struct clipping {
  uint64_t count, clipped;
  double least, most; /* of the reference */
} clipping;

typedef struct layer {
  int node, tensor, reference; /* the last two are tensor numbers in each model */
  const char *op;
  const rp_tensor *stored;
  deviation total; /* as the model really runs */
  deviation own;   /* with the float model's results as its inputs */
  clipping range;
  bool is_measured, is_wrong;
} layer;

typedef struct layer_list {
  layer *items; /* in the order of the nodes; the caller frees it */
  size_t count, unpaired;
} layer_list;

exit_code pair_layers(const session *reference, const session *tested, layer_list *layers);

/* Drops the layers that never ran, and marks the wrong ones: their own error is above the limit,
 * and the total stays above it all the way to an output. A mean that is nearly zero, for example,
 * has a huge relative error that does no harm. */
#define TOLERATED_ERROR 0.15
exit_code judge_layers(const session *tested, layer_list *layers);

/* Both errors of each layer, as SVG. */
void plot_layers(FILE *file, const layer_list *layers);

#endif
