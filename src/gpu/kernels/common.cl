/* What all kernels share. A program is a few definitions, arguments.h, this file and one kernel.
 *
 *   LANES           the width of a vector: 4, 8 or 16
 *   INPUT, OUTPUT   how input 0 and output 0 are stored; float32 may be stored as half
 *   EPILOGUE          the epilogue, written with the macros below */
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNROLLED _Pragma("unroll")

#define floats JOIN(float, LANES)
#define ints JOIN(int, LANES)
#define VLOAD JOIN(vload, LANES)
#define VSTORE JOIN(vstore, LANES)
#define TO_FLOATS JOIN(convert_float, LANES)
#define TO_INTS JOIN(convert_int, LANES)

#define KERNEL kernel void run(global uchar *working, global uchar *constants, rp_gpu_arguments a)
#define AT(type, place) ((global type *)address(working, constants, place))

INLINE global uchar *address(global uchar *working, global uchar *constants, uint place) {
  return (place & RP_GPU_CONSTANT ? constants : working) +
         (size_t)(place & ~RP_GPU_CONSTANT) * RP_GPU_UNIT;
}

INLINE int walk(const rp_gpu_walk *along, int rank, int position) {
  int offset = 0;
  UNROLLED for (int axis = 0; axis < rank - 1; axis++) {
    offset += position % along->lengths[axis] * along->strides[axis];
    position /= along->lengths[axis];
  }
  return rank > 0 ? offset + position * along->strides[rank - 1] : 0;
}

/* ---- Elements of any stored type as floats ---- */

#define LOAD(type, from) JOIN(load_, type)(from)
#define LOAD_LANES(type, from) JOIN(load_lanes_, type)(from)
#define STORE(type, x, to) JOIN(store_, type)(x, to)
#define STORE_LANES(type, x, to) JOIN(store_lanes_, type)(x, to)

#define DEFINE_ACCESS(type)                                                                      \
  INLINE float load_##type(global const type *from) { return *from; }                            \
  INLINE void store_##type(float x, global type *to) { *to = (type)x; }                          \
  INLINE floats load_lanes_##type(global const type *from) { return TO_FLOATS(VLOAD(0, from)); } \
  INLINE void store_lanes_##type(floats x, global type *to) {                                    \
    VSTORE(JOIN(convert_##type, LANES)(x), 0, to);                                               \
  }
DEFINE_ACCESS(float)
DEFINE_ACCESS(char)
DEFINE_ACCESS(uchar)
DEFINE_ACCESS(short)

INLINE float load_half(global const half *from) { return vload_half(0, from); }
INLINE void store_half(float x, global half *to) { vstore_half(x, 0, to); }
INLINE floats load_lanes_half(global const half *from) { return JOIN(vload_half, LANES)(0, from); }
INLINE void store_lanes_half(floats x, global half *to) { JOIN(vstore_half, LANES)(x, 0, to); }

#define STORE_SOME(type, x, to, count)                                       \
  if ((count) >= LANES) {                                                    \
    STORE_LANES(type, x, to);                                                \
  } else {                                                                   \
    float lanes_[LANES];                                                     \
    VSTORE(x, 0, lanes_);                                                    \
    for (int l_ = 0; l_ < (count); l_++) STORE(type, lanes_[l_], (to) + l_); \
  }

/* ---- Stages; see rp_epilogue_step_kind ---- */

#ifdef EPILOGUE

#define N(index) a->numbers[index]
/* Along a vector an operand either moves with the results or stays. */
#define OPERAND_AT(index, type, rank) \
  (AT(type, a->operands[index].place) + walk(&a->operands[index].walk, rank, at))
#define MOVING(index, type, rank) LOAD_LANES(type, OPERAND_AT(index, type, rank))
#define STAYING(index, type, rank) ((floats)LOAD(type, OPERAND_AT(index, type, rank)))

#define CENTRED(x, n) (((x)-N(n)) * N(n + 1))
#define OVER_ROOT(x, y, n) ((x) / sqrt((y) + N(n)))
#define CLAMP(x, n) select(select(x, (floats)N(n), (x) < N(n)), (floats)N(n + 1), (x) > N(n + 1))
#define LEAKY(x, n) select((x)*N(n), x, (x) > 0.0f)
#define ROUND(x, n) fmax(fmin(rint((x)*N(n)) + N(n + 1), N(n + 3)), N(n + 2))
#define TABLE(x, index) look_up(AT(float, a->operands[index].place), x)

INLINE floats look_up(global const float *table, floats x) {
  int indices[LANES];
  float results[LANES];
  VSTORE(TO_INTS(x) & 255, 0, indices);
  for (int lane = 0; lane < LANES; lane++) results[lane] = table[indices[lane]];
  return VLOAD(0, results);
}

INLINE floats negative(floats x) { return -x; }
INLINE floats signum(floats x) { return isnan(x) ? x : TO_FLOATS((x < 0.0f) - (x > 0.0f)); }
INLINE floats square(floats x) { return x * x; }
INLINE floats logistic(floats x) { return 1.0f / (1.0f + exp(-x)); }
INLINE floats softsign(floats x) { return x / (1.0f + fabs(x)); }
INLINE floats elu(floats x) { return select(x, expm1(x), x < 0.0f); }
INLINE floats gelu(floats x) { return 0.5f * x * erfc(x * -M_SQRT1_2_F); }
INLINE floats gelu_tanh(floats x) {
  return 0.5f * x * (1.0f + tanh(0.797884561f * (x + 0.044715f * x * x * x)));
}
INLINE floats hard_swish(floats x) { return x * clamp(x + 3.0f, 0.0f, 6.0f) * (1.0f / 6.0f); }

INLINE floats add(floats x, floats y) { return x + y; }
INLINE floats subtract(floats x, floats y) { return x - y; }
INLINE floats multiply(floats x, floats y) { return x * y; }
INLINE floats divide(floats x, floats y) { return x / y; }
INLINE floats larger(floats x, floats y) { return select(y, x, x > y); }
INLINE floats smaller(floats x, floats y) { return select(y, x, x < y); }
INLINE floats squared_difference(floats x, floats y) { return (x - y) * (x - y); }
INLINE floats prelu(floats x, floats y) { return select(x, x * y, x < 0.0f); }

/* Takes the first `count` lanes through the steps to elements `at` and on of the output. They lie
 * within one row of its last axis. */
#define FINISH(x, at, count) finish(working, constants, &a, x, at, count)

INLINE void finish(global uchar *working, global uchar *constants, const rp_gpu_arguments *a,
                   floats x, int at, int count) {
  EPILOGUE
  global OUTPUT *to = AT(OUTPUT, a->outputs[0]) + at;
  STORE_SOME(OUTPUT, x, to, count)
}

#endif
