#include "base/threads.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

void rp_lock_init(rp_lock *lock) { *lock = (rp_lock)PTHREAD_MUTEX_INITIALIZER; }
void rp_lock_enter(rp_lock *lock) { pthread_mutex_lock(lock); }
void rp_lock_leave(rp_lock *lock) { pthread_mutex_unlock(lock); }
void rp_lock_destroy(rp_lock *lock) { pthread_mutex_destroy(lock); }

void rp_condition_init(rp_condition *condition) {
  *condition = (rp_condition)PTHREAD_COND_INITIALIZER;
}
void rp_condition_wait(rp_condition *condition, rp_lock *lock) {
  pthread_cond_wait(condition, lock);
}
void rp_condition_wake_all(rp_condition *condition) { pthread_cond_broadcast(condition); }
void rp_condition_destroy(rp_condition *condition) { pthread_cond_destroy(condition); }

void rp_run_once(rp_once *once, void (*function)(void)) { pthread_once(once, function); }

static void *run_thread(void *argument) {
  const rp_thread *thread = argument;
  thread->run(thread->argument);
  return NULL;
}

/* musl gives a thread 128 KB of stack, and macOS 512 KB. */
static int create_with_stack(rp_thread *thread) {
  enum { LEAST_STACK_BYTES = 1 << 20 };
  pthread_attr_t attributes;
  size_t usual = 0;
  int error = pthread_attr_init(&attributes);
  if (error) return error;
  pthread_attr_getstacksize(&attributes, &usual);
  if (usual < LEAST_STACK_BYTES) pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES);
  error = pthread_create(&thread->handle, &attributes, run_thread, thread);
  pthread_attr_destroy(&attributes);
  return error;
}

/* The thread inherits a full mask. SIGBUS belongs to the thread that faults; see bus_guard.h. */
rp_status rp_thread_start(rp_thread *thread) {
  sigset_t all, saved;
  sigfillset(&all);
  sigdelset(&all, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &all, &saved);
  const int error = create_with_stack(thread);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return error ? RP_FAIL(RP_SYSTEM_ERROR, "%s", strerror(error)) : RP_OK;
}

void rp_thread_join(rp_thread *thread) { pthread_join(thread->handle, NULL); }

void rp_thread_yield(void) { sched_yield(); }

rp_thread_id rp_this_thread(void) { return (rp_thread_id)pthread_self(); }

uint64_t rp_this_process(void) { return (uint64_t)getpid(); }

/* From 1 up, once forks are being watched. */
static atomic_uint forks;

static void count_fork(void) { forks++; }

static void watch_forks(void) {
  pthread_atfork(NULL, NULL, count_fork);
  count_fork();
}

unsigned rp_fork_count(void) {
  static rp_once once = RP_ONCE_INIT;
  if (!forks) rp_run_once(&once, watch_forks);
  return forks;
}
