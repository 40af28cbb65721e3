#include "base/thread_pool.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/threads.h"

/* Waking a thread takes longer than many layers do, so an idle worker first spins this long. */
enum { SPIN_NANOSECONDS = 300 * 1000, SPINS_BETWEEN_YIELDS = 256 };

typedef struct worker {
  /* Its unclaimed tasks: the first in the high half, the end in the low half. */
  _Alignas(RP_ALIGNMENT) _Atomic uint64_t share;
  rp_thread_pool *pool;
  rp_thread thread;
} worker;

/* The caller waits for tasks, never for workers, so one that is asleep or descheduled delays
 * nothing. A worker reads `task`, `job` and `float_mode` only while it holds a claimed task,
 * during which the run cannot end. */
struct rp_thread_pool {
  _Alignas(RP_ALIGNMENT) atomic_uint round;
  atomic_bool stopping;
  rp_task *task;
  const void *job;
  uint64_t float_mode;
  size_t size;
  _Alignas(RP_ALIGNMENT) atomic_size_t unfinished;
  _Alignas(RP_ALIGNMENT) atomic_size_t sleepers;
  size_t started; /* workers 1 to `started` have a thread */
  uint64_t process;
  unsigned forks_seen;
  rp_lock lock;
  rp_condition wake;
  worker workers[];
};

/* Work stealing: the owner takes from the front and others from the back, so rows stay adjacent. */
static bool claim(worker *owner, bool from_front, size_t *task) {
  uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
  for (;;) {
    const uint32_t first = (uint32_t)(share >> 32), end = (uint32_t)share;
    if (first == end) return false;
    const uint64_t rest = from_front ? share + ((uint64_t)1 << 32) : share - 1;
    if (atomic_compare_exchange_weak(&owner->share, &share, rest)) {
      *task = from_front ? first : end - 1;
      return true;
    }
  }
}

static void work(rp_thread_pool *pool, size_t self) {
  for (size_t distance = 0; distance < pool->size; distance++) {
    worker *owner = &pool->workers[(self + distance) % pool->size];
    size_t task = 0, done = 0;
    for (; claim(owner, distance == 0, &task); done++) {
      if (self && !done && rp_float_mode() != pool->float_mode)
        rp_float_mode_leave(pool->float_mode);
      pool->task(pool->job, task, self);
    }
    if (done) atomic_fetch_sub(&pool->unfinished, done);
  }
}

static void await_round_after(rp_thread_pool *pool, unsigned seen) {
  const uint64_t deadline = rp_nanoseconds() + SPIN_NANOSECONDS;
  do {
    for (int spin = 0; spin < SPINS_BETWEEN_YIELDS; spin++) {
      if (atomic_load_explicit(&pool->round, memory_order_relaxed) != seen) return;
      rp_cpu_relax();
    }
    rp_thread_yield();
  } while (rp_nanoseconds() < deadline);
  rp_lock_enter(&pool->lock);
  atomic_fetch_add(&pool->sleepers, 1);
  while (atomic_load(&pool->round) == seen) rp_condition_wait(&pool->wake, &pool->lock);
  atomic_fetch_sub(&pool->sleepers, 1);
  rp_lock_leave(&pool->lock);
}

static void run_worker(void *argument) {
  worker *self = argument;
  rp_thread_pool *pool = self->pool;
  for (;;) {
    const unsigned round = atomic_load(&pool->round);
    if (atomic_load(&pool->stopping)) return;
    work(pool, (size_t)(self - pool->workers));
    await_round_after(pool, round);
  }
}

/* After fork the workers are gone and the lock may stay locked, so the caller does all the work. */
static bool has_workers(const rp_thread_pool *pool) { return rp_this_process() == pool->process; }

static void start_round(rp_thread_pool *pool) {
  atomic_fetch_add(&pool->round, 1);
  if (atomic_load(&pool->sleepers) == 0 || !has_workers(pool)) return;
  rp_lock_enter(&pool->lock);
  rp_condition_wake_all(&pool->wake);
  rp_lock_leave(&pool->lock);
}

static rp_status start_workers(rp_thread_pool *pool) {
  pool->forks_seen = rp_fork_count();
  pool->process = rp_this_process();
  rp_lock_init(&pool->lock);
  rp_condition_init(&pool->wake);
  atomic_store(&pool->sleepers, 0);
  for (pool->started = 0; pool->started + 1 < pool->size; pool->started++) {
    worker *next = &pool->workers[pool->started + 1];
    next->pool = pool;
    next->thread = (rp_thread){.run = run_worker, .argument = next};
    RP_TRY(rp_thread_start(&next->thread));
  }
  return RP_OK;
}

rp_status rp_thread_pool_create(size_t threads, rp_thread_pool **pool) {
  const size_t bytes = sizeof(rp_thread_pool) + threads * sizeof(worker);
  rp_thread_pool *made = rp_allocate(bytes);
  RP_HAVE(made);
  memset(made, 0, bytes);
  made->size = threads;
  if (start_workers(made) != RP_OK) {
    rp_thread_pool_destroy(made);
    rp_error_prefix("cannot start %zu threads: ", threads);
    return RP_SYSTEM_ERROR;
  }
  *pool = made;
  return RP_OK;
}

/* Every call comes here, and a system call would add a fifth to the time of a tiny model. */
void rp_thread_pool_revive(rp_thread_pool *pool) {
  if (pool && pool->forks_seen != rp_fork_count()) start_workers(pool);
}

void rp_thread_pool_destroy(rp_thread_pool *pool) {
  if (!pool) return;
  if (has_workers(pool)) {
    atomic_store(&pool->stopping, true);
    start_round(pool);
    for (size_t i = 1; i <= pool->started; i++) rp_thread_join(&pool->workers[i].thread);
    rp_condition_destroy(&pool->wake);
    rp_lock_destroy(&pool->lock);
  }
  rp_free(pool);
}

bool rp_thread_pool_run(rp_thread_pool *pool, size_t count, rp_task *task, const void *job) {
  pool->task = task;
  pool->job = job;
  pool->float_mode = rp_float_mode();
  atomic_store_explicit(&pool->unfinished, count, memory_order_relaxed);
  for (uint64_t i = 0; i < pool->size; i++) {
    const uint64_t first = count * i / pool->size, end = count * (i + 1) / pool->size;
    atomic_store_explicit(&pool->workers[i].share, first << 32 | end, memory_order_release);
  }
  start_round(pool);
  work(pool, 0);
  uint64_t spins = 0;
  while (atomic_load(&pool->unfinished) != 0) {
    if (++spins % SPINS_BETWEEN_YIELDS == 0) rp_thread_yield();
    rp_cpu_relax();
  }
  return spins > 0;
}
