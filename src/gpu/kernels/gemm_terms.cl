/* What all products share: the way from sums to results.
 *
 *   IS_INTEGER         sums are exact, and SCALES apply afterwards
 *   IS_DYNAMIC_RANGE   so does the step of the input, and the biases are real
 *   STARTS_WITH_BIASES real sums have them already
 *   COLUMN_SUMS        of the weights, if the input's zero point is still in the sums */
#pragma OPENCL FP_CONTRACT ON

#if IS_INTEGER
typedef int number;
typedef ints numbers;
#else
typedef float number;
typedef floats numbers;
#endif

#define TERMS(name) VLOAD(LANES, IN_SLOT(name, name##_SLOT + part * PART_SLOTS) + channel)

INLINE floats scaled(MEMORY, int part, numbers sums, int channel, float step, int zero) {
#ifdef COLUMN_SUMS
  sums -= zero * TERMS(COLUMN_SUMS);
#endif
#if IS_DYNAMIC_RANGE
  return TO_FLOATS(sums) * (TERMS(SCALES) * step) + TERMS(BIASES);
#elif IS_INTEGER
  return TO_FLOATS(sums + TERMS(BIASES)) * TERMS(SCALES);
#elif STARTS_WITH_BIASES
  return sums;
#else
  return sums + TERMS(BIASES);
#endif
}

/* With dynamic range STEPS has a step and a zero point for each image, or each of its positions. */
#ifdef STEPS
#define STEPS_OF(image, x) \
  (AT(STEPS) + 2 * (QUANTIZES_ROWS ? (image)*a.columns.input + (x) : (image)))
#define STEP_OF(image, x) STEPS_OF(image, x)[0]
#define ZERO_OF(image, x) (int)STEPS_OF(image, x)[1]
#else
#define STEP_OF(image, x) 1.0f
#define ZERO_OF(image, x) a.input_zero
#endif
#define SCALED(sums, channel, image, x) \
  scaled(memory, 0, sums, channel, STEP_OF(image, x), ZERO_OF(image, x))

/* PAIRS, if there are any, say which image of the input and which matrix an output image takes. */
#ifdef PAIRS
#define SOURCE_OF(image) AT(PAIRS)[2 * (image)]
#define MATRIX_OF(image, group) AT(PAIRS)[2 * (image) + 1]
#else
#define SOURCE_OF(image) (image)
#define MATRIX_OF(image, group) (group)
#endif
