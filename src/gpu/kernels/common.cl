/* What all kernels share. A program is an encoder's definitions, its driver's prelude, arguments.h,
 * this file, and a kernel with the files that it needs.
 *
 *   POINTERS, TENSORS   the kernel's first parameters, and the tensors to which they lead
 *   FAMILY              the struct of its own arguments
 *   X, X_SLOT           for each tensor X: how it is stored, and which pointer is its own
 *   GROUP               the size of a work-group, if the kernel depends on it
 *   LANES               the width of a vector of results: 1, 4, 8 or 16
 *   IS_ALIGNED          rows of results are whole vectors, and start at a vector's address
 *   EPILOGUE            written with the macros below */
#define UNROLLED _Pragma("unroll")

typedef VECTOR(float, LANES) floats;
typedef VECTOR(int, LANES) ints;
#define TO_FLOATS(x) CONVERT(float, LANES, x)
#define TO_INTS(x) CONVERT(int, LANES, x)
#define LOAD_LANES(type, from) LOAD_FLOATS(type, LANES, IS_ALIGNED, from)

/* A kernel starts with FIND_TENSORS, and hands `memory` to the functions that use AT. The parts of
 * a launch have their tensors PART_SLOTS apart. */
#define KERNEL ENTRY run(POINTERS, const rp_gpu_common common, const FAMILY a)
#define TENSOR(slot) (pointer##slot + (size_t)common.offsets[slot] * RP_GPU_UNIT)
#define FIND_TENSORS GLOBAL uchar *const memory[] = {TENSORS}
#define MEMORY GLOBAL uchar *const *memory
#define IN_SLOT(type, slot) ((GLOBAL type *)memory[slot])
#define AT(name) IN_SLOT(name, name##_SLOT)
#define OF_PART(name, part) IN_SLOT(name, name##_SLOT + (part)*PART_SLOTS)

INLINE int walk(const rp_gpu_walk *along, int rank, int position) {
  int offset = 0;
  UNROLLED for (int axis = 0; axis < rank - 1; axis++) {
    offset += position % along->lengths[axis] * along->strides[axis];
    position /= along->lengths[axis];
  }
  return rank > 0 ? offset + position * along->strides[rank - 1] : 0;
}

INLINE bool is_inside(int at, int length) { return (uint)at < (uint)length; }

#define STORE_SOME(type, x, to, count)                      \
  if (IS_ALIGNED || (count) >= LANES) {                     \
    STORE_FLOATS(type, LANES, IS_ALIGNED, x, to);           \
  } else {                                                  \
    float lanes_[LANES];                                    \
    VSTORE(LANES, x, lanes_);                               \
    UNROLLED for (int l_ = 0; l_ < LANES - 1; l_++) {       \
      if (l_ < (count)) STORE(type, lanes_[l_], (to) + l_); \
    }                                                       \
  }

/* ---- The epilogue; see rp_epilogue_step ---- */

#ifdef EPILOGUE

#define NUMBER(index) common->numbers[index]
/* Along a vector an operand either moves with the results or stays. */
#define OPERAND_AT(index, slot, type, rank) \
  (IN_SLOT(type, slot) + walk(&common->operands[index], rank, at))
#define MOVING(index, slot, type, rank) LOAD_LANES(type, OPERAND_AT(index, slot, type, rank))
#define STAYING(index, slot, type, rank) ((floats)LOAD(type, OPERAND_AT(index, slot, type, rank)))
#define WRITE_RESULTS(slot, type) STORE_SOME(type, x, IN_SLOT(type, slot) + at, count)

#define CENTRED(x, n) (((x)-NUMBER(n)) * NUMBER(n + 1))
#define OVER_ROOT(x, y, n) ((x) / sqrt((y) + NUMBER(n)))
#define CLAMP(x, n) limited(x, NUMBER(n), NUMBER(n + 1))
#define LEAKY(x, n) select((x)*NUMBER(n), x, (x) > 0.0f)
#define ROUND(x, n) fmax(fmin(rint((x)*NUMBER(n)) + NUMBER(n + 1), NUMBER(n + 3)), NUMBER(n + 2))
#define TABLE(x, slot) look_up(IN_SLOT(float, slot), x)

INLINE floats look_up(GLOBAL const float *table, floats x) {
  int indices[LANES];
  float results[LANES];
  VSTORE(LANES, TO_INTS(x) & 255, indices);
  UNROLLED for (int lane = 0; lane < LANES; lane++) results[lane] = table[indices[lane]];
  return VLOAD(LANES, results);
}

INLINE floats limited(floats x, floats low, floats high) {
  return select(select(x, low, x < low), high, x > high);
}

INLINE floats negative(floats x) { return -x; }
INLINE floats signum(floats x) {
  const floats rest = select(x, (floats)0.0f, x == 0.0f);
  return select(select(rest, (floats)-1.0f, x < 0.0f), (floats)1.0f, x > 0.0f);
}
INLINE floats square(floats x) { return x * x; }
INLINE floats logistic(floats x) { return 1.0f / (1.0f + exp(-x)); }
INLINE floats softsign(floats x) { return x / (1.0f + fabs(x)); }
INLINE floats elu(floats x) { return select(x, expm1(x), x < 0.0f); }
INLINE floats gelu(floats x) { return 0.5f * x * erfc(x * -0.707106781f); }
INLINE floats gelu_tanh(floats x) {
  return 0.5f * x * (1.0f + tanh(0.797884561f * (x + 0.044715f * x * x * x)));
}
INLINE floats hard_swish(floats x) { return x * fmin(fmax(x + 3.0f, 0.0f), 6.0f) * (1.0f / 6.0f); }

INLINE floats add(floats x, floats y) { return x + y; }
INLINE floats subtract(floats x, floats y) { return x - y; }
INLINE floats multiply(floats x, floats y) { return x * y; }
INLINE floats divide(floats x, floats y) { return x / y; }
INLINE floats larger(floats x, floats y) { return select(y, x, x > y); }
INLINE floats smaller(floats x, floats y) { return select(y, x, x < y); }
INLINE floats squared_difference(floats x, floats y) { return (x - y) * (x - y); }
INLINE floats prelu(floats x, floats y) { return select(x, x * y, x < 0.0f); }

/* Takes the first `count` lanes through the epilogue to elements `at` and on of the output. They
 * lie within one row of its last axis. */
#define FINISH(x, at, count) finish(memory, &common, 0, x, at, count)

INLINE void finish(MEMORY, const rp_gpu_common *common, int part, floats x, int at, int count) {
  EPILOGUE
}

#endif
