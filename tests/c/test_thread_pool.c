/* The thread pool. Tasks only count, and the main thread judges. */
#include <float.h>
#include <stdatomic.h>

#if !defined(_WIN32)
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#endif

#include "base/cpu.h"
#include "base/system.h"
#include "base/thread_pool.h"
#include "base/threads.h"
#include "support.h"

enum { MOST_TASKS = 1000, MOST_THREADS = 7, LONGER_THAN_A_SPIN_MILLISECONDS = 20 };

typedef struct tally {
  size_t threads;
  int runs[MOST_TASKS]; /* not atomic: the pool must publish them */
  atomic_bool is_busy[MOST_THREADS];
  atomic_int faults;
} tally;

static void count_task(const void *job, size_t task, size_t thread) {
  tally *seen = (tally *)job;
  if (task >= MOST_TASKS || thread >= seen->threads ||
      atomic_exchange(&seen->is_busy[thread], true)) {
    seen->faults++;
    return;
  }
  seen->runs[task]++;
  seen->is_busy[thread] = false;
}

static bool runs_each_task_once(rp_thread_pool *pool, size_t threads, size_t count) {
  tally seen = {.threads = threads};
  rp_thread_pool_run(pool, count, count_task, &seen);
  for (size_t i = 0; i < MOST_TASKS; i++) {
    if (seen.runs[i] != (i < count)) return false;
  }
  return seen.faults == 0;
}

static rp_thread_pool *make_pool(size_t threads) {
  rp_thread_pool *pool;
  assert_ok(rp_thread_pool_create(threads, &pool));
  return pool;
}

TEST(each_task_runs_once_round_after_round) {
  uint64_t random = 1;
  for (size_t threads = 1; threads <= MOST_THREADS; threads++) {
    rp_thread_pool *pool = make_pool(threads);
    for (int round = 0; round < 1000; round++) {
      const size_t count = random_below(&random, round % 2 ? 2 * threads : MOST_TASKS);
      assert_true(runs_each_task_once(pool, threads, count));
    }
    rp_thread_pool_destroy(pool);
  }
}

typedef struct barrier {
  atomic_size_t arrived, passed;
  uint64_t deadline;
} barrier;

static void wait_at_barrier(const void *job, size_t task, size_t thread) {
  (void)task, (void)thread;
  barrier *gate = (barrier *)job;
  gate->arrived++;
  while (gate->arrived < MOST_THREADS && rp_nanoseconds() < gate->deadline) rp_thread_yield();
  gate->passed += gate->arrived == MOST_THREADS;
}

TEST(all_threads_work_at_once_also_after_sleeping) {
  rp_thread_pool *pool = make_pool(MOST_THREADS);
  for (int round = 0; round < 3; round++) {
    barrier gate = {.deadline = rp_nanoseconds() + UINT64_C(30000000000)};
    rp_thread_pool_run(pool, MOST_THREADS, wait_at_barrier, &gate);
    assert_int_equal(gate.passed, MOST_THREADS);
    sleep_milliseconds(LONGER_THAN_A_SPIN_MILLISECONDS);
  }
  rp_thread_pool_destroy(pool);
}

static atomic_size_t flushing_threads;

static void wait_and_divide(const void *job, size_t task, size_t thread) {
  wait_at_barrier(job, task, thread);
  volatile float least = FLT_MIN;
  volatile float half = least / 2;
  flushing_threads += half == 0;
}

TEST(tasks_run_in_the_callers_floating_point_mode) {
  rp_thread_pool *pool = make_pool(MOST_THREADS);
  for (int round = 0; round < 4; round++) {
    const uint64_t saved = round % 2 ? rp_float_mode_enter_exact() : rp_float_mode_enter();
    volatile float least = FLT_MIN;
    volatile float half = least / 2;
    const size_t expected = half == 0 ? MOST_THREADS : 0;
    flushing_threads = 0;
    barrier gate = {.deadline = rp_nanoseconds() + UINT64_C(30000000000)};
    rp_thread_pool_run(pool, MOST_THREADS, wait_and_divide, &gate);
    rp_float_mode_leave(saved);
    assert_int_equal(flushing_threads, expected);
  }
  rp_thread_pool_destroy(pool);
}

TEST(a_pool_can_end_unused) {
  for (int i = 0; i < 50; i++) rp_thread_pool_destroy(make_pool(3));
  rp_thread_pool_destroy(make_pool(RP_MAX_THREADS));
  rp_thread_pool_destroy(NULL);
}

#if !defined(_WIN32)

static long switches_so_far(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* A worker that spins uses the processor, and one that polls is switched in and out. */
TEST(an_idle_pool_uses_no_processor) {
  rp_thread_pool *pool = make_pool(MOST_THREADS);
  assert_true(runs_each_task_once(pool, MOST_THREADS, MOST_TASKS));
  bool has_rested = false;
  for (int tries = 0; tries < 100 && !has_rested; tries++) {
    const clock_t before = clock();
    const long switches = switches_so_far();
    sleep_milliseconds(5 * LONGER_THAN_A_SPIN_MILLISECONDS);
    has_rested =
        clock() - before < CLOCKS_PER_SEC / 1000 && switches_so_far() - switches < MOST_THREADS;
  }
  assert_true(has_rested);
  rp_thread_pool_destroy(pool);
}

TEST(a_forked_child_works_alone) {
  rp_thread_pool *pool = make_pool(3);
  sleep_milliseconds(LONGER_THAN_A_SPIN_MILLISECONDS);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    const bool works = runs_each_task_once(pool, 1, 100);
    rp_thread_pool_destroy(pool);
    _exit(!works);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  assert_true(runs_each_task_once(pool, 3, 100));
  rp_thread_pool_destroy(pool);
}

#endif

int main(void) { return run_tests(); }
