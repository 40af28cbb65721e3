/* The words of prelude_opencl.cl, and the part of OpenCL C's library that the kernels use, for
 * NVRTC. It includes no header, because a machine need not have any. */
#define GLOBAL
#define LOCAL
#define SHARED __shared__ __align__(16)
#define INLINE __device__ __forceinline__
#define BARRIER __syncthreads()
#ifdef GROUP
#define ENTRY extern "C" __global__ __launch_bounds__(GROUP, 1) void
#else
#define ENTRY extern "C" __global__ void
#endif

/* On Arm a plain char is unsigned, and on Windows a long has 32 bits. */
typedef signed char INT8;
typedef long long INT64;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long long ulong;

#define INFINITY __int_as_float(0x7f800000)
#define FLT_MAX 3.402823466e38f
#define FLT_MIN 1.175494351e-38f
#define INT_MAX 0x7fffffff
#define LONG_MAX 0x7fffffffffffffffLL
#define LONG_MIN (-LONG_MAX - 1)

#define get_local_id(axis) threadIdx.x
#define get_group_id(axis) blockIdx.x
#define get_global_id(axis) (blockIdx.x * blockDim.x + threadIdx.x)
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define atomic_max atomicMax
#define SHUFFLE_XOR(x, distance) __shfl_xor_sync(~0U, x, distance)

struct half {
  ushort bits;
  half() = default;
  INLINE half(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
  INLINE operator float() const {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
};

INLINE float multiply_add(float x, float y, float sum) { return fmaf(x, y, sum); }
INLINE int multiply_add(int x, int y, int sum) { return x * y + sum; }
#define MULTIPLY_ADD multiply_add

#define EACH_LANE _Pragma("unroll") for (int i = 0; i < N; i++)
#define BY_LANE(element, name, parameters, lane)  \
  friend INLINE vec<element, N> name parameters { \
    vec<element, N> result;                       \
    EACH_LANE result.v[i] = lane;                 \
    return result;                                \
  }
#define ARITHMETIC(op)                                      \
  BY_LANE(T, operator op, (vec x, vec y), x.v[i] op y.v[i]) \
  INLINE void operator op##=(vec y) { *this = *this op y; }
#define COMPARISON(op) BY_LANE(int, operator op, (vec x, vec y), -(int)(x.v[i] op y.v[i]))
#define UNARY(name) BY_LANE(T, name, (vec x), name##f(x.v[i]))
#define BINARY(name) BY_LANE(T, name, (vec x, vec y), name##f(x.v[i], y.v[i]))

/* clang-format off */
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) vec {
  T v[N];
  vec() = default;
  INLINE vec(T x) { EACH_LANE v[i] = x; }
  template <class U> INLINE explicit vec(vec<U, N> x) { EACH_LANE v[i] = (T)x.v[i]; }
  ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/) ARITHMETIC(&)
  COMPARISON(<) COMPARISON(>) COMPARISON(==)
  UNARY(fabs) UNARY(sqrt) UNARY(rsqrt) UNARY(floor) UNARY(ceil) UNARY(rint) UNARY(trunc) UNARY(exp)
  UNARY(expm1) UNARY(log) UNARY(sin) UNARY(cos) UNARY(tanh) UNARY(erf) UNARY(erfc)
  BINARY(pow) BINARY(atan2) BINARY(fmin) BINARY(fmax)
  BY_LANE(T, operator-, (vec x), -x.v[i])
  BY_LANE(T, fma, (vec x, vec y, vec z), fmaf(x.v[i], y.v[i], z.v[i]))
  BY_LANE(T, multiply_add, (vec x, vec y, vec z), multiply_add(x.v[i], y.v[i], z.v[i]))
  BY_LANE(T, select, (vec x, vec y, vec<int, N> takes_y), takes_y.v[i] ? y.v[i] : x.v[i])
};
/* clang-format on */

template <int N, class T>
INLINE vec<T, N> load_vector(const T *from, bool is_aligned) {
  if (is_aligned) return *(const vec<T, N> *)from;
  vec<T, N> x;
  EACH_LANE x.v[i] = from[i];
  return x;
}

template <int N, class T>
INLINE void store_vector(vec<T, N> x, T *to, bool is_aligned) {
  if (is_aligned) *(vec<T, N> *)to = x;
  if (!is_aligned) EACH_LANE to[i] = x.v[i];
}

template <class T>
INLINE T saturated(float x) {
  const T high = (T)-1 > 0 ? (T)-1 : (T)((1ULL << (8 * sizeof(T) - 1)) - 1), low = (T)~high;
  return x >= (float)high ? high : x <= (float)low ? low : (T)x;
}

#define VECTOR(type, n) vec<type, n>
#define CONVERT(type, n, x) (vec<type, n>(x))
#define SATURATE(type, x) saturated<type>(x)
#define VLOAD(n, from) load_vector<n>(from, false)
#define VSTORE(n, x, to) store_vector<n>(x, to, false)
#define LOAD_FLOATS(type, n, is_aligned, from) CONVERT(float, n, load_vector<n>(from, is_aligned))
#define STORE_FLOATS(type, n, is_aligned, x, to) store_vector(CONVERT(type, n, x), to, is_aligned)
#define LOAD(type, from) ((float)*(from))
#define STORE(type, x, to) (*(to) = (type)(x))

INLINE float half_in(uint word, int index) {
  half x;
  x.bits = (ushort)(word >> 16 * index);
  return x;
}

INLINE uint word_of_halves(half first, half second) { return first.bits | (uint)second.bits << 16; }

#if PER_WORD == 2
INLINE uint fma_halves(uint x, uint y, uint sum) {
  asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
  return sum;
}
#endif

INLINE int dot_bytes(uint x, uint y, int sum) {
#if __CUDA_ARCH__ >= 610
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
#else
  _Pragma("unroll") for (int i = 0; i < 32; i += 8) sum += (INT8)(x >> i) * (INT8)(y >> i);
#endif
  return sum;
}

/* A warp adds a product of 16 rows by 8 columns, 8 words deep, on its tensor core. Lane 4g + t
 * holds words t and t + 4 of rows g and g + 8 in x, and of column g in y. Its sums are those rows'
 * columns 2t and 2t + 1. */
#define MMA(shape, kind, s0, s1, s2, s3, x0, x1, x2, x3, y0, y1)                  \
  asm volatile("mma.sync.aligned." shape                                          \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : kind(s0), kind(s1), kind(s2), kind(s3)                           \
               : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(y0), "r"(y1))
#define MMA_HALVES(...) MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", __VA_ARGS__)
#define MMA_BYTES(...) MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r", __VA_ARGS__)
