/* Resizes, crops, rotates and normalises a picture, straight into a tensor. A pixel is one vector
 * of four floats, in GCC's generic vectors, which become SSE2, NEON or SIMD128. */
#ifndef RP_TASKS_SAMPLING_H
#define RP_TASKS_SAMPLING_H

#include "base/memory.h"
#include "base/status.h"
#include "redpoll/tasks.h"

/* Whole pixels, without the right and the bottom edge. */
typedef struct rp_rectangle {
  int left, top, right, bottom;
} rp_rectangle;

/* Takes (u, v) to (xu u + xv v + x, yu u + yv v + y). */
typedef struct rp_affine {
  float xu, xv, x, yu, yv, y;
} rp_affine;

/* One channel gets grey, and a fourth gets its offset. */
typedef struct rp_pixel_target {
  const rp_tensor *tensor;
  int width, height, channels;
  bool is_planar;
  float scale[4], offset[4]; /* it stores pixel * scale + offset, rounded for an integer type */
} rp_pixel_target;

/* Copies a caller's picture, checks it, and fills in `row_bytes`. The rest take only such a copy.
 */
rp_status rp_read_picture(const rp_picture *given, rp_picture *picture);
int rp_pixel_bytes(rp_pixel_format format);

/* Stretches a part of the picture over the target, with a triangle filter that widens when it
 * shrinks, as Pillow's BILINEAR does. */
rp_status rp_resize_picture(const rp_picture *picture, rp_rectangle part,
                            const rp_pixel_target *target, rp_arena *scratch);

typedef struct rp_warp {
  rp_affine source;   /* from the target's pixel numbers to the picture's */
  rp_rectangle inner; /* the rest of the target gets `fill` */
  float fill;
  bool repeats_border; /* or else it is black beyond the picture */
} rp_warp;

/* Interpolates between the four nearest pixels, as OpenCV's INTER_LINEAR does. */
rp_status rp_warp_picture(const rp_picture *picture, const rp_warp *warp,
                          const rp_pixel_target *target, rp_arena *scratch);

#endif
