/* A row times constant weights, which is bound by reading them. A work-group first brings the row
 * into local memory, with its norm and its quantisation. Then a team takes a column at a time, and
 * each member reads chunks of 16 bytes of it. Up to three parts share the row.
 *
 *   CAPACITY   the chunks for which there is room */
#define PER_CHUNK (128 / WEIGHT_BITS)
#define CHUNK_VECTORS (PER_CHUNK / PER_WORD / 4)
#define EACH_PART UNROLLED for (int part = 0; part < PARTS; part++)

KERNEL {
  FIND_TENSORS;
  /* Members that read neighbouring chunks find their inputs side by side. */
  SHARED uint row_words[CHUNK_VECTORS][CAPACITY][4];
  SHARED number board[GROUP];
  const int own = get_local_id(0), member = own % TEAM, length = a.depth;
  const int row = get_group_id(0) / a.blocks, block = get_group_id(0) % a.blocks;
  GLOBAL const INPUT *input = AT(INPUT) + row * length;
#if IS_DYNAMIC_RANGE
  SHARED float real_board[GROUP];
  FIND_NORM(GROUP, real_board);
  FIND_QUANTIZATION(GROUP, real_board);
#define ITEM QUANTIZED
#elif IS_INTEGER
  const float step = 1.0f;
  const int zero = a.input_zero;
#define ITEM(i) INPUT_ITEM(input + (i))
#else
  const float step = 1.0f, zero = 0.0f;
  FIND_NORM(GROUP, board);
#define ITEM ROW_VALUE
#endif
  for (int w = own; w < a.chunks * CHUNK_VECTORS * 4; w += GROUP) {
    number items[PER_WORD];
    UNROLLED for (int e = 0, i = w * PER_WORD; e < PER_WORD; e++, i++) items[e] =
        i < length ? ITEM(i) : (number)zero;
    row_words[w / 4 % CHUNK_VECTORS][w / 4 / CHUNK_VECTORS][w % 4] = word_of(items);
  }
  BARRIER;

  for (int turn = 0; turn < a.turns; turn++) {
    const int column = (block * a.turns + turn) * (GROUP / TEAM) + own / TEAM;
    number sums[PARTS];
    EACH_PART sums[part] = 0;
    _Pragma("unroll 2") for (int chunk = member; chunk < a.chunks; chunk += TEAM) {
      const int at = column * a.chunks + chunk;
      uint inputs[CHUNK_VECTORS * 4], stored[PARTS][4];
      EACH_PART {
        if (column < a.widths[part])
          READ_WORDS(GLOBAL, 4, OF_PART(WEIGHTS, part) + 4 * at, stored[part]);
      }
      UNROLLED for (int v = 0; v < CHUNK_VECTORS; v++)
          READ_WORDS(LOCAL, 4, row_words[v][chunk], inputs + 4 * v);
      EACH_PART {
        if (column >= a.widths[part]) continue;
        number sum = 0;
        UNROLLED for (int w = 0; w < CHUNK_VECTORS * 4; w++) sum =
            DOT(inputs[w], weight_word(stored[part], w, 1.0f), sum);
#if HAS_WEIGHT_ZERO
        UNROLLED for (int w = 0; w < CHUNK_VECTORS * 4; w++) sum -=
            a.weight_zeros[part] * DOT(inputs[w], ONES, -4 * zero);
#endif
#ifdef RUN_SCALES
        sum *= RUN_SCALE(part, at * PER_CHUNK);
#endif
        sums[part] += TRUE_SUM(sum);
      }
    }
    /* One work-item finishes a column of every part, so an epilogue may read an earlier one's. */
    EACH_PART {
      number sum = sums[part];
      SHARE(sum, SUM, board);
      if (member == 0 && column < a.widths[part])
        finish(memory, &common, part, scaled(memory, part, (numbers)sum, column, step, (int)zero),
               row * a.widths[part] + column, 1);
    }
  }
}
