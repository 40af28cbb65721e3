/* read_bandwidth BYTES THREADS
 *
 * Prints the gigabytes a second at which that many threads together read a buffer of that size,
 * over and over. It is the median pass of the best of several ways: each thread reads one stream or
 * more, and may fetch ahead past the caches. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LINE = 64, LEAD = 1024, PASSES = 9, MOST_STREAMS = 8, MOST_THREADS = 64 };

typedef struct way {
  size_t streams;
  bool bypasses_caches;
} way;

typedef struct share {
  const char *start;
  size_t bytes;
  way way;
  uint64_t sum;
} share;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* One word brings in its whole line. */
static void *read_share(void *opaque) {
  share *it = opaque;
  const way how = it->way;
  const size_t length = it->bytes / how.streams / LINE * LINE;
  uint64_t sum = 0;
  for (size_t at = 0; at < length; at += LINE) {
    for (size_t stream = 0; stream < how.streams; stream++) {
      const char *line = it->start + stream * length + at;
      if (how.bypasses_caches) __builtin_prefetch(line + LEAD, 0, 0);
      sum += *(const volatile uint64_t *)line;
    }
  }
  it->sum = sum;
  return NULL;
}

static double time_pass(const char *buffer, size_t bytes, size_t threads, way how) {
  share shares[MOST_THREADS];
  pthread_t workers[MOST_THREADS];
  const size_t each = bytes / threads / LINE * LINE;
  const double start = now();
  for (size_t i = 0; i < threads; i++) {
    shares[i] = (share){buffer + i * each, each, how, 0};
    if (i + 1 == threads) {
      read_share(&shares[i]);
    } else if (pthread_create(&workers[i], NULL, read_share, &shares[i]) != 0) {
      abort();
    }
  }
  for (size_t i = 0; i + 1 < threads; i++) pthread_join(workers[i], NULL);
  return now() - start;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double larger(double a, double b) { return a > b ? a : b; }

static double median_rate(const char *buffer, size_t bytes, size_t threads, way how) {
  double times[PASSES];
  for (size_t pass = 0; pass < PASSES; pass++) times[pass] = time_pass(buffer, bytes, threads, how);
  qsort(times, PASSES, sizeof *times, compare);
  return (double)bytes / times[PASSES / 2];
}

int main(int count, char **words) {
  const size_t bytes = count == 3 ? strtoull(words[1], NULL, 10) / LINE * LINE : 0,
               threads = count == 3 ? strtoull(words[2], NULL, 10) : 0;
  char *buffer =
      bytes && threads && threads <= MOST_THREADS ? aligned_alloc(LINE, bytes + LEAD) : NULL;
  if (!buffer) {
    fputs("usage: read_bandwidth BYTES THREADS\n", stderr);
    return 2;
  }
  memset(buffer, 1, bytes);
  double best = 0;
  for (size_t streams = 1; streams <= MOST_STREAMS; streams += streams < 4 ? 1 : 2) {
    best = larger(best, median_rate(buffer, bytes, threads, (way){streams, false}));
    best = larger(best, median_rate(buffer, bytes, threads, (way){streams, true}));
  }
  printf("%g\n", best);
  free(buffer);
  return 0;
}
