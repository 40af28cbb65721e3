#include "tasks/sampling.h"

#include <math.h>

#include "api/sized_struct.h"
#include "tasks/elements.h"
#include "tasks/vectors.h"

enum { MOST_PIXELS = 1 << 28, COLOURS = 3 };

int rp_pixel_bytes(rp_pixel_format format) {
  return format == RP_GREY ? 1 : format >= RP_RGBX ? 4 : 3;
}

rp_status rp_read_picture(const rp_picture *given, rp_picture *picture) {
  RP_TRY(RP_READ_SIZED(rp_picture, "picture", given, picture));
  RP_CHECK(picture->pixels && picture->width > 0 && picture->height > 0, "the picture is empty");
  RP_CHECK((int64_t)picture->width * picture->height <= MOST_PIXELS,
           "it has %d x %d pixels, and the limit is %d in all", picture->width, picture->height,
           MOST_PIXELS);
  RP_CHECK((size_t)picture->format <= RP_GREY, "the picture's format is %d", picture->format);
  const size_t packed = (size_t)picture->width * (size_t)rp_pixel_bytes(picture->format);
  if (!picture->row_bytes) picture->row_bytes = packed;
  RP_CHECK(picture->row_bytes >= packed, "row_bytes is %zu, but a row has %zu", picture->row_bytes,
           packed);
  RP_CHECK(isfinite(picture->seconds), "the frame's time is %g", picture->seconds);
  return RP_OK;
}

/* ---- Reading pixels ----
 *
 * Each lane masks its own byte out of a pixel's four, which needs no shuffle. So a lane is too
 * large by a power of 256, which `units` undoes at the end. */

typedef struct source {
  const uint8_t *pixels;
  size_t row_bytes, pixel_bytes;
  int width, height;
  int whole_loads; /* in the columns before this one, four bytes can be read */
  rp_i32x4 masks;
  rp_f32x4 units;
} source;

static source source_of(const rp_picture *picture) {
  static const int shifts[][COLOURS] = {{0, 8, 16}, {16, 8, 0}, {0, 8, 16}, {16, 8, 0}, {0, 0, 0}};
  const int bytes = rp_pixel_bytes(picture->format);
  source made = {picture->pixels, picture->row_bytes,         (size_t)bytes, picture->width,
                 picture->height, picture->width - 3 / bytes, {0},           {0}};
  for (int i = 0; i < COLOURS; i++) {
    made.masks[i] = 0xff << shifts[picture->format][i];
    made.units[i] = 1.0F / (float)(1 << shifts[picture->format][i]);
  }
  return made;
}

static inline rp_f32x4 load_pixel(const source *from, const uint8_t *at, size_t bytes) {
  int32_t word = 0;
  memcpy(&word, at, bytes);
  return __builtin_convertvector(from->masks & word, rp_f32x4);
}

/* ---- Storing rows ---- */

static void store_floats(const rp_f32x4 *row, int count, rp_f32x4 scale, rp_f32x4 offset,
                         float *to) {
  /* A store's fourth lane is overwritten by the next pixel. */
  for (int x = 0; x < count - 1; x++, to += COLOURS) rp_store_f32x4(to, row[x] * scale + offset);
  const rp_f32x4 last = row[count - 1] * scale + offset;
  memcpy(to, &last, COLOURS * sizeof(float));
}

/* Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits. */
static inline rp_i32x4 round_within(rp_f32x4 value, float least, float most) {
  return (rp_i32x4)(rp_min_f32x4(rp_max_f32x4(value, rp_splat(least)), rp_splat(most)) + 0x1.8p23F);
}

static void store_row(const rp_pixel_target *target, int y, rp_f32x4 *row, rp_f32x4 units) {
  const rp_tensor *tensor = target->tensor;
  const size_t width = (size_t)target->width, channels = (size_t)target->channels;
  const size_t step = target->is_planar ? 1 : channels, first = (size_t)y * width * step,
               plane = target->is_planar ? width * (size_t)target->height : 1;
  for (size_t x = 0; channels == 1 && x < width; x++) {
    const rp_f32x4 shares = row[x] * units * (rp_f32x4){0.299F, 0.587F, 0.114F, 0};
    row[x][0] = (shares[0] + shares[1] + shares[2]) / units[0];
  }
  const rp_f32x4 scale = rp_load_f32x4(target->scale) * units,
                 offset = rp_load_f32x4(target->offset);
  if (tensor->type == RP_FLOAT32 && step == COLOURS) {
    store_floats(row, target->width, scale, offset, (float *)tensor->data + first);
  } else if (tensor->type == RP_UINT8 || tensor->type == RP_INT8) {
    const float least = tensor->type == RP_INT8 ? INT8_MIN : 0;
    uint8_t *to = (uint8_t *)tensor->data + first;
    for (size_t x = 0; x < width; x++, to += step) {
      const rp_i32x4 levels = round_within(row[x] * scale + offset, least, least + UINT8_MAX);
      to[0] = (uint8_t)levels[0];
      if (channels == 1) continue;
      to[plane] = (uint8_t)levels[1];
      to[2 * plane] = (uint8_t)levels[2];
      if (channels > COLOURS) to[3 * plane] = (uint8_t)levels[3];
    }
  } else {
    for (size_t x = 0; x < width; x++) row[x] = row[x] * scale + offset;
    float *floats = rp_tensor_floats(tensor);
    for (size_t c = 0, at = first; c < channels; c++, at += plane) {
      const float *values = (const float *)row + c;
      for (size_t x = 0; floats && x < width; x++) floats[at + x * step] = values[4 * x];
      for (size_t x = 0; !floats && x < width; x++)
        rp_store_number(tensor, at + x * step, values[4 * x]);
    }
  }
}

/* ---- Resizing ---- */

/* The pixels that one output draws on, along one axis, with weights that add up to 1. */
typedef struct taps {
  int first, count;
  const float *weights;
} taps;

static taps *make_taps(int from, int to, rp_arena *scratch) {
  const double step = (double)from / to, radius = fmax(step, 1);
  taps *all = rp_arena_take(scratch, (size_t)to, sizeof *all);
  float *weights = rp_arena_take(scratch, (size_t)to, (size_t)(2 * radius + 2) * sizeof *weights);
  for (int i = 0; all && weights && i < to; weights += all[i++].count) {
    const double centre = (i + 0.5) * step;
    const int first = (int)fmax(centre - radius + 0.5, 0),
              end = (int)fmin(centre + radius + 0.5, from);
    double total = 0;
    for (int at = first; at < end; at++)
      total += weights[at - first] = (float)fmax(1 - fabs(at + 0.5 - centre) / radius, 0);
    all[i] = (taps){first, end - first, weights};
    for (int at = 0; at < all[i].count; at++) weights[at] = (float)(weights[at] / total);
  }
  return weights ? all : NULL;
}

static void blend_rows(const source *from, rp_rectangle part, taps rows, rp_f32x4 *sums) {
  const int count = part.right - part.left,
            whole = RP_CLAMP(from->whole_loads - part.left, 0, count);
  const source own = *from;
  memset(sums, 0, (size_t)count * sizeof *sums);
  for (int i = 0; i < rows.count; i++) {
    const uint8_t *at = own.pixels + (size_t)(part.top + rows.first + i) * own.row_bytes +
                        (size_t)part.left * own.pixel_bytes;
    const float weight = rows.weights[i];
    for (int x = 0; x < whole; x++, at += own.pixel_bytes)
      sums[x] += load_pixel(&own, at, 4) * weight;
    for (int x = whole; x < count; x++, at += own.pixel_bytes)
      sums[x] += load_pixel(&own, at, own.pixel_bytes) * weight;
  }
}

rp_status rp_resize_picture(const rp_picture *picture, rp_rectangle part,
                            const rp_pixel_target *target, rp_arena *scratch) {
  const source from = source_of(picture);
  const taps *columns = make_taps(part.right - part.left, target->width, scratch),
             *rows = make_taps(part.bottom - part.top, target->height, scratch);
  rp_f32x4 *sums = rp_arena_take(scratch, (size_t)(part.right - part.left), sizeof *sums),
           *row = rp_arena_take(scratch, (size_t)target->width, sizeof *row);
  RP_HAVE(columns && rows && sums && row);
  for (int y = 0; y < target->height; y++) {
    blend_rows(&from, part, rows[y], sums);
    for (int x = 0; x < target->width; x++) {
      rp_f32x4 sum = {0};
      for (int i = 0; i < columns[x].count; i++)
        sum += sums[columns[x].first + i] * columns[x].weights[i];
      row[x] = sum;
    }
    store_row(target, y, row, from.units);
  }
  return RP_OK;
}

/* ---- Warping ----
 *
 * Like OpenCV, it takes places to a 32nd of a pixel, and rounds the results to whole levels. A pose
 * model moves its points by a pixel for so small a difference. */

enum { PARTS = 32, PART_BITS = 5, FRACTION_BITS = 26 };

typedef struct warper {
  source from;
  rp_f32x4 shares[PARTS];
} warper;

static inline rp_f32x4 mix(rp_f32x4 a, rp_f32x4 b, rp_f32x4 share) { return a + (b - a) * share; }

/* In fixed point. No sum of a row's steps can overflow, and a NaN becomes a number. */
static int64_t fixed(double value, double most) {
  return (int64_t)(fmin(fmax(value, -most), most) * (1 << FRACTION_BITS));
}

static rp_f32x4 tap_at(const source *from, int64_t x, int64_t y, bool repeats_border) {
  const int64_t column = RP_CLAMP(x, 0, from->width - 1), row = RP_CLAMP(y, 0, from->height - 1);
  if (!repeats_border && (column != x || row != y)) return (rp_f32x4){0};
  const uint8_t *at =
      from->pixels + (size_t)row * from->row_bytes + (size_t)column * from->pixel_bytes;
  return column < from->whole_loads ? load_pixel(from, at, 4)
         : from->pixel_bytes == 1   ? load_pixel(from, at, 1)
                                    : load_pixel(from, at, COLOURS);
}

static void warp_row(const warper *self, const rp_warp *warp, int v, rp_f32x4 *row) {
  const source from = self->from;
  const rp_affine to = warp->source;
  const int first = warp->inner.left, end = warp->inner.right;
  const double half_part = 0.5 / PARTS, farthest = 0x1p34;
  const int64_t x_step = fixed(to.xu, farthest / end), y_step = fixed(to.yu, farthest / end);
  int64_t x = fixed((double)to.xv * v + to.x + half_part, farthest) + first * x_step,
          y = fixed((double)to.yv * v + to.y + half_part, farthest) + first * y_step;
  const uint64_t x_end = (uint64_t)RP_MAX(from.whole_loads - 1, 0),
                 y_end = (uint64_t)from.height - 1;
  /* Adding this rounds each lane to its own unit. The small part first makes halves round up. */
  const rp_f32x4 levels = {1 / from.units[0], 1 / from.units[1], 1 / from.units[2], 0},
                 rounder = levels * 0x1.8p23F, nudge = levels * 0x1p-11F;
  for (int u = first; u < end; u++, x += x_step, y += y_step) {
    const int64_t left = x >> FRACTION_BITS, top = y >> FRACTION_BITS;
    const rp_f32x4 across = self->shares[x >> (FRACTION_BITS - PART_BITS) & (PARTS - 1)],
                   down = self->shares[y >> (FRACTION_BITS - PART_BITS) & (PARTS - 1)];
    rp_f32x4 upper, lower;
    if (__builtin_expect((uint64_t)left < x_end && (uint64_t)top < y_end, 1)) {
      const uint8_t *at =
          from.pixels + (size_t)top * from.row_bytes + (size_t)left * from.pixel_bytes;
      upper = mix(load_pixel(&from, at, 4), load_pixel(&from, at + from.pixel_bytes, 4), across);
      at += from.row_bytes;
      lower = mix(load_pixel(&from, at, 4), load_pixel(&from, at + from.pixel_bytes, 4), across);
    } else {
      const bool repeats = warp->repeats_border;
      upper = mix(tap_at(&self->from, left, top, repeats),
                  tap_at(&self->from, left + 1, top, repeats), across);
      lower = mix(tap_at(&self->from, left, top + 1, repeats),
                  tap_at(&self->from, left + 1, top + 1, repeats), across);
    }
    row[u] = mix(upper, lower, down) + nudge + rounder - rounder;
  }
}

rp_status rp_warp_picture(const rp_picture *picture, const rp_warp *warp,
                          const rp_pixel_target *target, rp_arena *scratch) {
  warper self = {.from = source_of(picture)};
  for (int i = 0; i < PARTS; i++) self.shares[i] = rp_splat((float)i / PARTS);
  rp_f32x4 *row = rp_arena_take(scratch, (size_t)target->width, sizeof *row), fill = {0};
  RP_HAVE(row);
  for (int i = 0; i < COLOURS; i++) fill[i] = warp->fill / self.from.units[i];
  for (int v = 0; v < target->height; v++) {
    const bool is_inner = v >= warp->inner.top && v < warp->inner.bottom;
    for (int u = 0; u < warp->inner.left; u++) row[u] = fill;
    for (int u = is_inner ? warp->inner.right : 0; u < target->width; u++) row[u] = fill;
    if (is_inner) warp_row(&self, warp, v, row);
    store_row(target, v, row, self.from.units);
  }
  return RP_OK;
}
