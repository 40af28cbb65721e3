/* Runs a float model and its quantised form side by side. */
#ifndef RP_ANALYSIS_MEASURE_H
#define RP_ANALYSIS_MEASURE_H

#include "analysis/layers.h"

typedef struct rp_checked_input {
  const rp_tensor *stored; /* the input, or what it is first quantised to */
  rp_clipping range;
} rp_checked_input;

typedef struct rp_comparison {
  const rp_network *reference, *tested; /* both keep their tensors */
  rp_layer_list layers;
  rp_checked_input *inputs; /* of the tested model */
  size_t samples;
} rp_comparison;

/* Adds the sample that the reference's inputs hold. The tested model gets the same real values. */
rp_status rp_measure_sample(rp_comparison *state);

#endif
