/* The words in which the kernels are written, for OpenCL C 1.2. prelude_cuda.cu has the same.
 *
 *   VECTOR, CONVERT           a vector of 1, 2, 4, 8 or 16 elements, and its conversion
 *   VLOAD, VSTORE             such a vector at any element's address
 *   LOAD_FLOATS, STORE_FLOATS the same with a conversion, also of half; maybe at a vector's address
 *   LOAD, STORE               one element as a float
 *   MULTIPLY_ADD              may be fused, after `#pragma OPENCL FP_CONTRACT ON`
 *
 * A word is a uint that holds two halves or four signed bytes, the first in its low bits. */
#pragma OPENCL FP_CONTRACT OFF

#define GLOBAL global
#define LOCAL local
#define SHARED local __attribute__((aligned(16)))
#define INLINE static inline __attribute__((always_inline))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#ifdef GROUP
#define ENTRY kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#else
#define ENTRY kernel void
#endif

#define INT8 char
#define INT64 long

/* Some drivers make their functions macros, so a name is pasted whole before it can be expanded. */
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define CONVERSION(type, suffix) convert_##type##suffix
#define VECTOR(type, n) JOIN(type, n)
#define CONVERT(type, n, x) CONVERSION(type, n)(x)
#define SATURATE(type, x) CONVERSION(type, _sat)(x)
#define VLOAD(n, from) PASTE(vload, n)(0, from)
#define VSTORE(n, x, to) PASTE(vstore, n)(x, 0, to)
#define MULTIPLY_ADD(x, y, sum) ((x) * (y) + (sum))

/* OpenCL has no vectors of one element. */
#define convert_float1 convert_float
#define convert_int1 convert_int
#define convert_char1 convert_char
#define convert_uchar1 convert_uchar
#define float1 float
#define int1 int
#define uint1 uint
#define short1 short
#define char1 char
#define uchar1 uchar
#define vload1(offset, from) (*(from))
#define vstore1(x, offset, to) (*(to) = (x))
#define vload_half1 vload_half
#define vloada_half1 vload_half
#define vstore_half1 vstore_half
#define vstorea_half1 vstore_half

/* Without an extension, only these functions may touch a half. */
#define LOAD_FLOATS(type, n, is_aligned, from) JOIN(load_, type)(type, n, is_aligned, from)
#define load_half(type, n, is_aligned, from) \
  ((is_aligned) ? vloada_half##n(0, from) : vload_half##n(0, from))
#define load_float(type, n, is_aligned, from) \
  CONVERT(float, n, (is_aligned) ? *(global const VECTOR(type, n) *)(from) : VLOAD(n, from))
#define load_char load_float
#define load_uchar load_float
#define load_short load_float

#define STORE_FLOATS(type, n, is_aligned, x, to) JOIN(store_, type)(type, n, is_aligned, x, to)
#define store_half(type, n, is_aligned, x, to) \
  ((is_aligned) ? vstorea_half##n(x, 0, to) : vstore_half##n(x, 0, to))
#define store_float(type, n, is_aligned, x, to)                                 \
  ((is_aligned) ? (void)(*(global VECTOR(type, n) *)(to) = CONVERT(type, n, x)) \
                : (void)VSTORE(n, CONVERT(type, n, x), to))
#define store_char store_float
#define store_uchar store_float

#define LOAD(type, from) LOAD_FLOATS(type, 1, 0, from)
#define STORE(type, x, to) STORE_FLOATS(type, 1, 0, x, to)

INLINE float half_in(uint word, int index) { return vload_half(index, (const half *)&word); }

INLINE uint word_of_halves(float first, float second) {
  uint word;
  vstore_half2((float2)(first, second), 0, (half *)&word);
  return word;
}

#if PER_WORD == 2
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
INLINE uint fma_halves(uint x, uint y, uint sum) {
  return as_uint(fma(as_half2(x), as_half2(y), as_half2(sum)));
}
#endif

#if HAS_ARM_DOT
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#endif

INLINE int dot_bytes(uint x, uint y, int sum) {
#if HAS_ARM_DOT
  return arm_dot(as_char4(x), as_char4(y)) + sum;
#elif HAS_KHR_DOT && defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
  return dot_4x8packed_ss_int(x, y) + sum;
#else
  const char4 left = as_char4(x), right = as_char4(y);
  return left.x * right.x + left.y * right.y + left.z * right.z + left.w * right.w + sum;
#endif
}
