/* Attention with an online softmax, so that no score reaches global memory; see rp_attention. A
 * work-group takes QUERIES queries of one head, and GROUP keys at a time.
 *
 *   DEPTH, VALUE_DEPTH   of a key, and of a value
 *   KEY_LANES            elements of a key that are read together: 1 or 4
 *   SCORE_STEPS          statements that change `score` before the mask does
 *   SKIPS_CLOSED_KEYS    keys that the mask closes at either end are not read
 *   WIDTH                work-items across a value: a power of two, at most GROUP */
#pragma OPENCL FP_CONTRACT ON

#define EACH_QUERY UNROLLED for (int q = 0; q < QUERIES; q++)
#define HEAD_OF(name, view) (IN_SLOT(name, name##_SLOT) + walk(&a.view.heads, name##_RANK, head))
/* A query beyond the last repeats it. */
#define QUERY_NUMBER(q) min(first + (q), a.queries - 1)
#define SLICES (GROUP / WIDTH)
#define HELD ((VALUE_DEPTH + WIDTH - 1) / WIDTH)
#define EACH_HELD UNROLLED for (int h = 0, d = own % WIDTH; h < HELD; h++, d += WIDTH)

/* A GPU's neighbours take neighbouring keys, and a CPU's lanes neighbouring queries. */
#define SCORE(q, k) scores[IS_GPU ? (q)*GROUP + (k) : (k)*QUERIES + (q)]

#define MASK_AT(q, key) (mask + QUERY_NUMBER(q) * a.mask.row + (key))
#if !defined(MASK)
#define MASKED(score, q, key) (score)
#elif MASK_IS_BOOL
#define IS_CLOSED(q, key) ((*MASK_AT(q, key) != 0) == CLOSES_IF_TRUE)
#define MASKED(score, q, key) (IS_CLOSED(q, key) ? a.fill : (score))
#else
#define IS_CLOSED(q, key) (LOAD(MASK, MASK_AT(q, key)) <= 2.0f * a.closed_score)
#define MASKED(score, q, key) ((score) + LOAD(MASK, MASK_AT(q, key)))
#endif

KERNEL {
  FIND_TENSORS;
  SHARED float queries[DEPTH][QUERIES];
  SHARED float scores[QUERIES * GROUP];
  SHARED float board[GROUP];
  SHARED float factors[QUERIES];
  const int own = get_local_id(0), head = get_group_id(0) / a.blocks;
  const int first = get_group_id(0) % a.blocks * QUERIES;
  GLOBAL const KEY *keys = HEAD_OF(KEY, key);
  GLOBAL const VALUE *values = HEAD_OF(VALUE, value);
#ifdef MASK
  GLOBAL const MASK *mask = HEAD_OF(MASK, mask);
#endif
  for (int i = own; i < QUERIES * DEPTH; i += GROUP) {
    const int at = QUERY_NUMBER(i / DEPTH) * a.query.row + i % DEPTH;
    queries[i % DEPTH][i / DEPTH] = LOAD(QUERY, HEAD_OF(QUERY, query) + at) * a.scale;
  }

  int begin = 0, end = a.keys;
#if SKIPS_CLOSED_KEYS
  SHARED int ends[GROUP];
  begin = a.keys;
  end = 0;
  for (int key = own; key < a.keys; key += GROUP) {
    bool is_open = false;
    EACH_QUERY is_open |= !IS_CLOSED(q, key);
    if (is_open) begin = min(begin, key), end = key + 1;
  }
  SHARE_AMONG(GROUP, begin, SMALLEST, ends);
  SHARE_AMONG(GROUP, end, LARGEST, ends);
#endif
  BARRIER;

  /* Each query has a team, whose members know its peak and hold a share of its total. */
  const int query = own / TEAM, member = own % TEAM;
  float peak = -FLT_MAX, total = 0.0f, sums[HELD][QUERIES];
  EACH_HELD EACH_QUERY sums[h][q] = 0.0f;
  for (int pass = 0; pass <= SKIPS_CLOSED_KEYS; pass++) {
    for (int start = begin; start < end; start += GROUP) {
      const int count = min(end - start, GROUP), key = start + min(own, count - 1);
      float products[QUERIES];
      EACH_QUERY products[q] = 0.0f;
      _Pragma("unroll 4") for (int d = 0; d < DEPTH; d += KEY_LANES) {
        float items[KEY_LANES];
        VSTORE(KEY_LANES, LOAD_FLOATS(KEY, KEY_LANES, 1, keys + key * a.key.row + d * a.key.column),
               items);
        UNROLLED for (int l = 0; l < KEY_LANES; l++) EACH_QUERY products[q] =
            MULTIPLY_ADD(queries[d + l][q], items[l], products[q]);
      }
      EACH_QUERY {
        float score = products[q];
        SCORE_STEPS
        SCORE(q, own) = own < count ? MASKED(score, q, key) : -INFINITY;
      }
      BARRIER;

      float top = peak;
      for (int i = member; i < GROUP; i += TEAM) top = LARGEST(top, SCORE(query, i));
      SHARE(top, LARGEST, board);
      const float factor = exp(peak - top);
      peak = top;
      total *= factor;
      for (int i = member; i < GROUP; i += TEAM) {
        SCORE(query, i) = exp(SCORE(query, i) - peak);
        total += SCORE(query, i);
      }
      if (member == 0) factors[query] = factor;
      BARRIER;

      EACH_HELD EACH_QUERY sums[h][q] *= factors[q];
      for (int k = own / WIDTH * 4; k < count; k += SLICES * 4) {
        EACH_HELD {
          GLOBAL const VALUE *column = values + min(d, VALUE_DEPTH - 1) * a.value.column;
          float items[4];
          UNROLLED for (int l = 0; l < 4; l++) items[l] =
              k + l < count ? LOAD(VALUE, column + (start + k + l) * a.value.row) : 0.0f;
          UNROLLED for (int l = 0; l < 4; l++) EACH_QUERY sums[h][q] =
              MULTIPLY_ADD(SCORE(q, k + l), items[l], sums[h][q]);
        }
      }
      BARRIER;
    }
#if SKIPS_CLOSED_KEYS
    /* If the keys that were left out could have a weight, a second pass starts over with all. The
     * exponential of less than -104 rounds to 0. */
    int starts_over = pass == 0 && !(peak - a.closed_score > 104.0f);
    SHARE_AMONG(GROUP, starts_over, LARGEST, ends);
    begin = 0;
    end = starts_over ? a.keys : 0;
    if (starts_over) {
      peak = -FLT_MAX;
      total = 0.0f;
      EACH_HELD EACH_QUERY sums[h][q] = 0.0f;
    }
#endif
  }

  SHARE(total, SUM, board);
  if (member == 0) factors[query] = total;
  EACH_HELD {
    BARRIER;
    EACH_QUERY SCORE(q, own) = sums[h][q];
    BARRIER;
    for (int q = own / WIDTH; q < min(QUERIES, a.queries - first) && d < VALUE_DEPTH; q += SLICES) {
      float sum = 0.0f;
      for (int i = own % WIDTH; i < GROUP; i += WIDTH) sum += SCORE(q, i);
      STORE(OUTPUT, sum / factors[q], HEAD_OF(OUTPUT, output) + (first + q) * a.output.row + d);
    }
  }
}
