/* Threads, locks and forks. */
#ifndef RP_BASE_THREADS_H
#define RP_BASE_THREADS_H

#include "base/status.h"

#if defined(_WIN32)
/* Each is one word in <windows.h>, whose macros would take over many ordinary names. */
typedef void *rp_lock, *rp_condition, *rp_once, *rp_thread_handle;
#define RP_ONCE_INIT NULL
#else
#include <pthread.h>
typedef pthread_mutex_t rp_lock;
typedef pthread_cond_t rp_condition;
typedef pthread_once_t rp_once;
typedef pthread_t rp_thread_handle;
#define RP_ONCE_INIT PTHREAD_ONCE_INIT
#endif

/* Either may be initialised again in the child of a fork, whatever its state. */
void rp_lock_init(rp_lock *lock);
void rp_condition_init(rp_condition *condition);

void rp_lock_enter(rp_lock *lock);
void rp_lock_leave(rp_lock *lock);
void rp_lock_destroy(rp_lock *lock);

/* May return without having been woken. */
void rp_condition_wait(rp_condition *condition, rp_lock *lock);
void rp_condition_wake_all(rp_condition *condition);
void rp_condition_destroy(rp_condition *condition);

void rp_run_once(rp_once *once, void (*function)(void));

/* The caller fills in the first two fields, and keeps it in place until it is joined. */
typedef struct rp_thread {
  void (*run)(void *argument);
  void *argument;
  rp_thread_handle handle;
} rp_thread;

/* The thread has a stack of at least 1 MB, and takes none of the application's signals. */
rp_status rp_thread_start(rp_thread *thread);
void rp_thread_join(rp_thread *thread);

/* Lets another thread have this processor. */
void rp_thread_yield(void);

typedef uintptr_t rp_thread_id;
rp_thread_id rp_this_thread(void);

/* The first changes in the child of a fork. So does the second, which makes no system call, but
 * misses a fork that goes around the C library. */
uint64_t rp_this_process(void);
unsigned rp_fork_count(void);

#endif
