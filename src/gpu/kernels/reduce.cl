/* Reductions and softmax. TEAM work-items, which are one work-group unless that is 1, share the
 * a.length elements of a result. a.to leads to the first of them, and a.from among them.
 *
 *   TOTAL            the type in which they are folded
 *   FOLD, IDENTITY   how */
#define SUM(x, y) ((x) + (y))
#define PRODUCT(x, y) ((x) * (y))
#define IS_LARGER(x, y) ((x) > (y))
#define IS_SMALLER(x, y) ((x) < (y))
#define LARGEST(x, y) (IS_LARGER(y, x) ? (y) : (x))
#define SMALLEST(x, y) (IS_SMALLER(y, x) ? (y) : (x))

#if INPUT_IS_HALF
#define ELEMENT(i) LOAD(half, input + walk(&a.from, FROM_RANK, i))
#elif INPUT_IS_BOOL
#define ELEMENT(i) (input[walk(&a.from, FROM_RANK, i)] != 0)
#else
#define ELEMENT(i) ((TOTAL)input[walk(&a.from, FROM_RANK, i)])
#endif

#define EACH_ELEMENT for (uint i = member; i < (uint)a.length; i += TEAM)

/* Leaves the fold of all members' values in each member's. */
#if TEAM == 1
#define SHARE(value, fold, board)
#else
#define SHARE(value, fold, board)                                                   \
  barrier(CLK_LOCAL_MEM_FENCE);                                                     \
  board[member] = value;                                                            \
  for (int reach = TEAM / 2; reach > 0; reach /= 2) {                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                   \
    if (member < reach) board[member] = fold(board[member], board[member + reach]); \
  }                                                                                 \
  barrier(CLK_LOCAL_MEM_FENCE);                                                     \
  value = board[0]
#endif

#define SOFTMAX 1
#define LOG_SOFTMAX 2
#define UNIT_LENGTH 3
#define STEPS 4
#define SYMMETRIC_STEPS 5

KERNEL {
  const int result = get_global_id(0) / TEAM, member = get_global_id(0) % TEAM;
#if TEAM == 1
  if (result >= a.items) return;
#else
  local TOTAL totals[TEAM];
  local int positions[TEAM];
#endif
  global const INPUT *input = AT(INPUT, a.inputs[0]) + walk(&a.to, TO_RANK, result);
#if NORMALIZES >= STEPS
  float low = 0.0f, high = 0.0f;
  EACH_ELEMENT low = SMALLEST(low, ELEMENT(i));
  EACH_ELEMENT high = LARGEST(high, ELEMENT(i));
  SHARE(low, SMALLEST, totals);
  SHARE(high, LARGEST, totals);
  float step = NORMALIZES == STEPS ? (high - low) / 255.0f : fmax(-low, high) / 127.0f, zero = 0.0f;
  if (NORMALIZES == STEPS && step >= FLT_MIN && !isinf(step))
    zero = round(-128.0f - low / (high - low) * 255.0f);
  if (step < FLT_MIN) step = 1.0f;
  EACH_ELEMENT AT(short, a.outputs[0])[result * a.length + i] =
      (short)clamp(round(ELEMENT(i) * (1.0f / step)), -128.0f - zero, 127.0f - zero);
  if (member == 0) AT(float, a.outputs[1])[result] = step;
#elif NORMALIZES == UNIT_LENGTH
  float squares = 0.0f;
  EACH_ELEMENT squares += (ELEMENT(i) - a.input_zero) * (ELEMENT(i) - a.input_zero);
  SHARE(squares, SUM, totals);
  const float norm = sqrt(squares) < a.parameter ? a.parameter : sqrt(squares);
  EACH_ELEMENT FINISH((floats)((ELEMENT(i) - a.input_zero) / norm), result * a.length + i, 1);
#elif NORMALIZES
  const float side = a.parameter < 0.0f ? -1.0f : 1.0f;
  float peak = -INFINITY, sum = 0.0f;
  EACH_ELEMENT peak = LARGEST(peak, ELEMENT(i) * side);
  SHARE(peak, LARGEST, totals);
#define EXPONENT(i) ((ELEMENT(i) - peak * side) * a.parameter)
  EACH_ELEMENT sum += exp(EXPONENT(i));
  SHARE(sum, SUM, totals);
  EACH_ELEMENT FINISH(
      (floats)(NORMALIZES == SOFTMAX ? exp(EXPONENT(i)) / sum : EXPONENT(i) - log(sum)),
      result * a.length + i, 1);
#else
  TOTAL total = IDENTITY;
  EACH_ELEMENT total = FOLD(total, ELEMENT(i) - a.input_zero);
  SHARE(total, FOLD, totals);
#if GIVES_POSITION
  int position = INT_MAX;
  EACH_ELEMENT {
    if (ELEMENT(i) == total) position = min(position, (int)i);
  }
  SHARE(position, min, positions);
  if (member == 0) AT(OUTPUT, a.outputs[0])[result] = position == INT_MAX ? 0 : position;
#else
  if (IS_MEAN) total /= a.length;
#ifdef EPILOGUE
  if (member == 0) FINISH((floats)(float)total, result, 1);
#else
  if (member == 0) AT(OUTPUT, a.outputs[0])[result] = (OUTPUT)total;
#endif
#endif
#endif
}
