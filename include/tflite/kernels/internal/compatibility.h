/* A kernel's assertions. Those with a D fail only without NDEBUG. */
#ifndef REDPOLL_TFLITE_KERNELS_INTERNAL_COMPATIBILITY_H
#define REDPOLL_TFLITE_KERNELS_INTERNAL_COMPATIBILITY_H

#include <cstdlib>

#define TFLITE_ABORT std::abort()
#define TFLITE_CHECK(condition) ((condition) ? (void)0 : TFLITE_ABORT)
#ifdef NDEBUG
#define TFLITE_DCHECK(condition) ((void)(condition))
#else
#define TFLITE_DCHECK(condition) TFLITE_CHECK(condition)
#endif
#define TFLITE_ASSERT_FALSE TFLITE_DCHECK(false)

#define TFLITE_CHECK_EQ(a, b) TFLITE_CHECK((a) == (b))
#define TFLITE_CHECK_NE(a, b) TFLITE_CHECK((a) != (b))
#define TFLITE_CHECK_LT(a, b) TFLITE_CHECK((a) < (b))
#define TFLITE_CHECK_LE(a, b) TFLITE_CHECK((a) <= (b))
#define TFLITE_CHECK_GT(a, b) TFLITE_CHECK((a) > (b))
#define TFLITE_CHECK_GE(a, b) TFLITE_CHECK((a) >= (b))
#define TFLITE_DCHECK_EQ(a, b) TFLITE_DCHECK((a) == (b))
#define TFLITE_DCHECK_NE(a, b) TFLITE_DCHECK((a) != (b))
#define TFLITE_DCHECK_LT(a, b) TFLITE_DCHECK((a) < (b))
#define TFLITE_DCHECK_LE(a, b) TFLITE_DCHECK((a) <= (b))
#define TFLITE_DCHECK_GT(a, b) TFLITE_DCHECK((a) > (b))
#define TFLITE_DCHECK_GE(a, b) TFLITE_DCHECK((a) >= (b))

#endif
