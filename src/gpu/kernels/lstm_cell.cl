/* The basic LSTM cell. A row of the gates is the input gate, the candidate, the forget gate and the
 * output gate, each of a.width. LAST and NEXT are the cell states. */
#define GATE(index) LOAD(INPUT, gates + (index)*a.width)

INLINE float opened(float x) { return 1.0f / (1.0f + exp(-x)); }

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
  GLOBAL const INPUT *gates = AT(INPUT) + item / a.width * 4 * a.width + item % a.width;
  const float cell =
      opened(GATE(0)) * tanh(GATE(1)) + opened(GATE(2)) * LOAD(LAST, AT(LAST) + item);
  STORE(NEXT, cell, AT(NEXT) + item);
  STORE(OUTPUT, opened(GATE(3)) * tanh(cell), AT(OUTPUT) + item);
}
