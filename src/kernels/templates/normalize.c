/* A row is some whole vectors and a last part of 1 to LANES elements. */
#include "kernels/normalize.h"

#include "kernels/simd/math.h"
#include "kernels/templates/over_array.h"
#include "kernels/templates/runs.h"

/* In a softmax, rows of at most this many elements get a lane each. */
enum { SHORT_ROW = 8 };

/* Up to LANES rows go through each step together, which hides the wait for their maxima and sums.
 * Such a group has at most this many elements, or one row, so that it stays in the cache. */
enum { GROUP = 2048 };

/* Stores x = (input - max) * beta if `takes_log`, else e^x. Returns parts of the sum of e^x. The
 * last part goes to `last` instead. */
RP_INLINE vf exponentiate(const float *from, float *to, size_t length, float max, float beta,
                          bool takes_log, vf *last) {
  const size_t rest = last_part(length, LANES), whole = length - rest;
  const vf last_x = (load_padded(from + whole, rest, vf_splat(max)) - max) * beta;
  vf sum = (vf)((vi)vf_exp(last_x) & (lane_numbers() < (int32_t)rest));
  *last = takes_log ? last_x : sum;
  size_t i = 0;
  /* The usual case needs no product and no upper limit, and two vectors overlap their latencies. */
  for (; !takes_log && beta == 1 && i + 2 * LANES <= whole; i += 2 * LANES) {
    const vf least = vf_splat(-87.5F);
    const exp_parts a = split_exp(vf_max(least, vf_load(from + i) - max));
    const exp_parts b = split_exp(vf_max(least, vf_load(from + i + LANES) - max));
    vf_store(to + i, join_exp(a));
    vf_store(to + i + LANES, join_exp(b));
    sum += join_exp(a) + join_exp(b);
  }
  for (; i < whole; i += LANES) {
    const vf x = (vf_load(from + i) - max) * beta, power = vf_exp(x);
    vf_store(to + i, takes_log ? x : power);
    sum += power;
  }
  return sum;
}

RP_INLINE void exponential_rows(rp_rows rows, float beta, bool takes_log) {
  const size_t length = rows.length, rest = last_part(length, LANES), whole = length - rest;
  const size_t group = RP_CLAMP(GROUP / length, 1, LANES);
  vf parts[LANES] = {0}, lasts[LANES];
  for (size_t first = 0; first < rows.count; first += group) {
    const size_t count = RP_MIN(group, rows.count - first);
    const float *from = rows.input + first * length;
    float *to = rows.output + first * length;
    for (size_t r = 0; r < count; r++)
      parts[r] = fold_float_run(RP_FOLD_MAX, from + r * length, length);
    const vf maxima = merge_across(RP_FOLD_MAX, parts);
    for (size_t r = 0; r < count; r++)
      parts[r] = exponentiate(from + r * length, to + r * length, length, maxima[r], beta,
                              takes_log, &lasts[r]);
    const vf sums = merge_across(RP_FOLD_SUM, parts), factors = takes_log ? vf_log(sums) : 1 / sums;
    for (size_t r = 0; r < count; r++, to += length) {
      const float by = factors[r];
      for (size_t i = 0; i < whole; i += LANES)
        vf_store(to + i, takes_log ? vf_load(to + i) - by : vf_load(to + i) * by);
      vf_store_part(to + whole, takes_log ? lasts[r] - by : lasts[r] * by, rest);
    }
  }
}

static void short_softmax(rp_rows rows, float beta) {
  for (size_t row = 0; row < rows.count; row += LANES) {
    const size_t count = RP_MIN(LANES, rows.count - row), first = row * rows.length;
    vf columns[SHORT_ROW], max = identity(RP_FOLD_MAX), sum = {0};
    for (size_t i = 0; i < rows.length; i++) {
      columns[i] = load_across(rows.input + first + i, rows.length, count);
      max = vf_max(columns[i], max);
    }
    for (size_t i = 0; i < rows.length; i++) {
      columns[i] = vf_exp((columns[i] - max) * beta);
      sum += columns[i];
    }
    const vf by = 1 / sum;
    for (size_t i = 0; i < rows.length; i++) {
      const vf column = columns[i] * by;
      RP_UNROLL
      for (size_t lane = 0; lane < LANES; lane++) {
        if (lane < count) rows.output[first + lane * rows.length + i] = column[lane];
      }
    }
  }
}

static void softmax(rp_rows rows, float beta) {
  if (rows.length <= SHORT_ROW) {
    short_softmax(rows, beta);
  } else {
    exponential_rows(rows, beta, false);
  }
}

static void log_softmax(rp_rows rows, float beta) { exponential_rows(rows, beta, true); }

static void unit_length(rp_rows rows, float least_norm) {
  const size_t rest = last_part(rows.length, LANES), whole = rows.length - rest;
  for (size_t row = 0; row < rows.count; row++) {
    const float *from = rows.input + row * rows.length;
    float *to = rows.output + row * rows.length;
    const vf norm =
        vf_sqrt(merge_lanes(RP_FOLD_NORM, fold_float_run(RP_FOLD_NORM, from, rows.length)));
    const vf by = 1 / vf_max(vf_splat(least_norm), norm);
    for (size_t i = 0; i < whole; i += LANES) vf_store(to + i, vf_load(from + i) * by);
    vf_store_part(to + whole, vf_load_part(from + whole, rest) * by, rest);
  }
}

RP_INLINE vf power_of(vf base, float exponent) {
  vf power = vf_exp(vf_log(base) * exponent);
  const vi is_special = ~((base > 0) & (base < INFINITY));
  if (!vi_any(is_special)) return power;
  for (size_t lane = 0; lane < LANES; lane++) {
    if (is_special[lane]) power[lane] = powf(base[lane], exponent);
  }
  return power;
}

static void local_response(rp_rows rows, rp_local_response response, float *squares) {
  memset(squares, 0, (rows.length + 2 * response.radius) * sizeof(float));
  for (size_t row = 0; row < rows.count; row++) {
    const float *from = rows.input + row * rows.length;
    for (size_t i = 0; i < rows.length; i += LANES) {
      const size_t count = RP_MIN(LANES, rows.length - i);
      const vf x = vf_load_part(from + i, count);
      vf_store_part(squares + response.radius + i, x * x, count);
    }
    for (size_t i = 0; i < rows.length; i += LANES) {
      const size_t count = RP_MIN(LANES, rows.length - i);
      vf sum = {0};
      for (size_t tap = 0; tap <= 2 * response.radius; tap++)
        sum += vf_load_part(squares + i + tap, count);
      const vf factor = power_of(response.bias + response.alpha * sum, -response.beta);
      vf_store_part(rows.output + row * rows.length + i, vf_load_part(from + i, count) * factor,
                    count);
    }
  }
}

RP_INLINE vf average_of(const float *row, size_t length, rp_average how) {
  return merge_lanes(RP_FOLD_SUM, fold_float_run(RP_FOLD_SUM, row, length)) / how.divisor *
         how.factor;
}

RP_INLINE vf square_of(vf x) { return x * x; }

RP_INLINE vf finish_norm(const rp_standardization *how, vf x, vf shift, size_t i, size_t n) {
  if (how->centres && !how->subtracts_first) x += shift;
  RP_UNROLL
  for (size_t s = 0; s < RP_NORM_SCALES; s++) {
    if (how->scales[s]) x *= vf_load_n(how->scales[s] + i, n);
  }
  return how->bias ? x + vf_load_n(how->bias + i, n) : x;
}

/* The output's row holds the squares at first. */
static void standardize(rp_rows rows, const rp_standardization *given) {
  const rp_standardization how = *given;
  for (size_t row = 0; row < rows.count; row++) {
    const float *from = rows.input + row * rows.length;
    float *to = rows.output + row * rows.length;
    const vf mean = how.centres ? average_of(from, rows.length, how.mean) : vf_splat(0);
    OVER_ARRAY(rows.length, vf_store_n(to + i, square_of(vf_load_n(from + i, n) - mean), n););
    const vf by = 1 / vf_sqrt(average_of(to, rows.length, how.variance) + how.epsilon),
             shift = 0 - mean * by, removed = how.subtracts_first ? mean : vf_splat(0);
    OVER_ARRAY(
        rows.length,
        vf_store_n(to + i, finish_norm(&how, (vf_load_n(from + i, n) - removed) * by, shift, i, n),
                   n););
  }
}

RP_DEFINE_FAMILY(normalize) = {RP_ISA_NEEDS, softmax,        log_softmax,
                               unit_length,  local_response, standardize};
