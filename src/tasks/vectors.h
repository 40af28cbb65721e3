/* Vectors of 128 bits, which every processor that Redpoll runs on has or emulates cheaply. */
#ifndef RP_TASKS_VECTORS_H
#define RP_TASKS_VECTORS_H

#include <stdint.h>
#include <string.h>

/* An arena aligns small arrays only for scalars. */
typedef float rp_f32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t rp_i32x4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline rp_f32x4 rp_splat(float value) { return (rp_f32x4){value, value, value, value}; }
static inline rp_f32x4 rp_load_f32x4(const float *from) { return *(const rp_f32x4 *)from; }
static inline void rp_store_f32x4(float *to, rp_f32x4 value) { *(rp_f32x4 *)to = value; }

static inline rp_f32x4 rp_select_f32x4(rp_i32x4 mask, rp_f32x4 yes, rp_f32x4 no) {
  return (rp_f32x4)((mask & (rp_i32x4)yes) | (~mask & (rp_i32x4)no));
}

/* Where `a` is NaN, these give `b`. */
static inline rp_f32x4 rp_max_f32x4(rp_f32x4 a, rp_f32x4 b) { return rp_select_f32x4(a > b, a, b); }
static inline rp_f32x4 rp_min_f32x4(rp_f32x4 a, rp_f32x4 b) { return rp_select_f32x4(a < b, a, b); }

#endif
