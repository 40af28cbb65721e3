/* Reductions, softmax, the norms and dynamic-range quantisation. A team shares the a.length
 * elements of a result. METHOD is one of these.
 *
 *   TOTAL            the type in which they are folded
 *   FOLD, IDENTITY   how, for REDUCE */
#define SOFTMAX 1
#define LOG_SOFTMAX 2
#define UNIT_LENGTH 3
#define NORM 4
#define QUANTIZE 5
#define REDUCE 6

#if INPUT_IS_HALF
#define ELEMENT(i) LOAD(half, input + walk(&a.from, FROM_RANK, i))
#elif INPUT_IS_BOOL
#define ELEMENT(i) (input[walk(&a.from, FROM_RANK, i)] != 0)
#else
#define ELEMENT(i) ((TOTAL)input[walk(&a.from, FROM_RANK, i)])
#endif

#define EACH_ELEMENT EACH_OF_ROW(TEAM)

KERNEL {
  FIND_TENSORS;
#ifdef GROUP
  SHARED TOTAL totals[GROUP];
#endif
  /* A team beyond the last result has no elements, but must still reach the barriers. */
  const int result = get_global_id(0) / TEAM, length = result < a.results ? a.length : 0;
  const bool is_leader = length > 0 && get_global_id(0) % TEAM == 0;
  GLOBAL const INPUT *input = AT(INPUT) + walk(&a.to, TO_RANK, length > 0 ? result : 0);
#if METHOD == QUANTIZE
  FIND_QUANTIZATION(TEAM, totals);
  /* As shorts they have their zero point taken out. */
  const int removed = sizeof(OUTPUT) == 1 ? 0 : (int)zero;
  EACH_ELEMENT AT(OUTPUT)[result * length + i] = (OUTPUT)(QUANTIZED(i) - removed);
  if (is_leader) {
    AT(STEPS)[2 * result] = step;
    AT(STEPS)[2 * result + 1] = zero;
  }
#elif METHOD == NORM
  FIND_NORM(TEAM, totals);
  EACH_ELEMENT FINISH((floats)ROW_VALUE(i), result * length + i, 1);
#elif METHOD == UNIT_LENGTH
  float squares = 0.0f;
  EACH_ELEMENT squares += (ELEMENT(i) - a.input_zero) * (ELEMENT(i) - a.input_zero);
  SHARE(squares, SUM, totals);
  const float divisor = sqrt(squares) < a.parameter ? a.parameter : sqrt(squares);
  EACH_ELEMENT FINISH((floats)((ELEMENT(i) - a.input_zero) / divisor), result * length + i, 1);
#elif METHOD != REDUCE
  const float side = a.parameter < 0.0f ? -1.0f : 1.0f;
  float peak = -INFINITY, sum = 0.0f;
  EACH_ELEMENT peak = LARGEST(peak, ELEMENT(i) * side);
  SHARE(peak, LARGEST, totals);
#define EXPONENT(i) ((ELEMENT(i) - peak * side) * a.parameter)
  EACH_ELEMENT sum += exp(EXPONENT(i));
  SHARE(sum, SUM, totals);
  EACH_ELEMENT FINISH((floats)(METHOD == SOFTMAX ? exp(EXPONENT(i)) / sum : EXPONENT(i) - log(sum)),
                      result * length + i, 1);
#else
  TOTAL total = IDENTITY;
  EACH_ELEMENT total = FOLD(total, ELEMENT(i) - a.input_zero);
  SHARE(total, FOLD, totals);
#if GIVES_POSITION
#ifdef GROUP
  SHARED int positions[GROUP];
#endif
  int position = INT_MAX;
  EACH_ELEMENT {
    if (ELEMENT(i) == total) position = min(position, i);
  }
  SHARE(position, SMALLEST, positions);
  if (is_leader) AT(OUTPUT)[result] = position == INT_MAX ? 0 : position;
#else
  if (IS_MEAN) total /= a.length;
#ifdef EPILOGUE
  if (is_leader) FINISH((floats)(float)total, result, 1);
#else
  if (is_leader) AT(OUTPUT)[result] = (OUTPUT)total;
#endif
#endif
#endif
}
