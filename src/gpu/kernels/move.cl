/* Strided copies, fills, gathers and updates of a box: one element for each work-item. Where
 * nothing is converted, an element is as many bytes as can move together. CAST is one of the macros
 * below, and METHOD one of these. */
#define COPY 1
#define FILL 2
#define GATHER 3
#define UPDATE 4

typedef VECTOR(uint, 4) sixteen_bytes;

#define UNCHANGED(x) ((OUTPUT)(x))
#define TRUTH(x) ((OUTPUT)((x) != 0))
#define SATURATED(x) SATURATE(OUTPUT, isnan(x) ? INFINITY : (x))
#define LOOKED_UP(x) ((OUTPUT)AT(TABLE)[(x)&255])

#if INPUT_IS_HALF
#define READ(at) LOAD(half, input + (at))
#elif defined(SCALES)
#define STORED(at) \
  (INPUT_BITS == 8 ? input[at] : (INT8)(input[(at) / 2] << ((at) % 2 ? 0 : 4)) >> 4)
#define READ(at) (STORED(at) * LOAD(SCALES, AT(SCALES) + (at) / a.run))
#else
#define READ(at) input[at]
#endif

#if OUTPUT_IS_HALF
#define WRITE(x, at) STORE(half, INPUT_IS_BOOL ? (float)((x) != 0) : (float)(x), output + (at))
#else
#define WRITE(x, at) output[at] = CAST(x)
#endif

KERNEL {
  FIND_TENSORS;
  int item = get_global_id(0);
  if (item >= common.items) return;
#if METHOD == UPDATE
  UNROLLED for (int part = 0; part < PARTS; item -= a.items[part++]) {
    if (!is_inside(item, a.items[part])) continue;
    GLOBAL const INPUT *input = OF_PART(INPUT, part);
    GLOBAL OUTPUT *output = OF_PART(OUTPUT, part) + walk(&a.to[part], RANK, item);
    UNROLLED for (int axis = 0; axis < RANK; axis++) {
      const STARTS start = OF_PART(STARTS, part)[RANK - 1 - axis], last = a.last_starts[part][axis];
      output += (int)(start < 0 ? 0 : start > last ? last : start) * a.to[part].strides[axis];
    }
    WRITE(READ(item), 0);
  }
#elif METHOD == FILL
  AT(OUTPUT)[item] = (OUTPUT)((ulong)a.item[1] << 32 | a.item[0]);
#else
  GLOBAL const INPUT *input = AT(INPUT);
  GLOBAL OUTPUT *output = AT(OUTPUT);
#if METHOD == GATHER
  const int slice = item / a.inner, row = slice / a.picks;
  const INDEX index = AT(INDEX)[row / a.outer * a.picks + slice % a.picks];
  if (index < 0 || index >= a.length) {
    atomic_max(AT(FAILURE), a.node + 1);
    return;
  }
  const int from = (row * a.length + (int)index) * a.inner + item % a.inner, to = item;
#else
  const int from = a.input_first + walk(&a.from, FROM_RANK, item),
            to = a.output_first + walk(&a.to, TO_RANK, item);
#endif
  WRITE(READ(from), to);
#endif
}
