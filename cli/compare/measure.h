/* Runs a float model and its quantised form side by side. */
#ifndef CLI_COMPARE_MEASURE_H
#define CLI_COMPARE_MEASURE_H

#include "layers.h"

typedef struct checked_input {
  const rp_tensor *stored; /* the input, or what it is first quantised to */
  clipping range;
} checked_input;

typedef struct comparison {
  session *reference, *tested; /* both keep their tensors */
  layer_list layers;
  checked_input *inputs; /* of the tested model */
  size_t samples;
} comparison;

/* Adds the sample that the reference's inputs hold. The tested model gets the same real values. */
exit_code measure_sample(comparison *state);

/* The real values that a tensor with one scale can hold. False for any other tensor. */
bool find_range(const rp_tensor *tensor, double *least, double *most);

#endif
