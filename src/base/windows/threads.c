#include "base/threads.h"

#include <errno.h>
#include <process.h>

#include "base/windows/win32.h"

void rp_lock_init(rp_lock *lock) { InitializeSRWLock((SRWLOCK *)lock); }
void rp_lock_enter(rp_lock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
void rp_lock_leave(rp_lock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }
void rp_lock_destroy(rp_lock *lock) { (void)lock; }

void rp_condition_init(rp_condition *condition) {
  InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}
void rp_condition_wait(rp_condition *condition, rp_lock *lock) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}
void rp_condition_wake_all(rp_condition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
void rp_condition_destroy(rp_condition *condition) { (void)condition; }

void rp_run_once(rp_once *once, void (*function)(void)) {
  BOOL is_pending;
  InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_pending, NULL);
  if (!is_pending) return;
  function();
  InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

static unsigned __stdcall run_thread(void *argument) {
  const rp_thread *thread = argument;
  thread->run(thread->argument);
  return 0;
}

rp_status rp_thread_start(rp_thread *thread) {
  enum { STACK_BYTES = 1 << 20 };
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, run_thread, thread,
                                          STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return thread->handle ? RP_OK : RP_FAIL(RP_SYSTEM_ERROR, "%s", strerror(errno));
}

void rp_thread_join(rp_thread *thread) {
  WaitForSingleObject(thread->handle, INFINITE);
  CloseHandle(thread->handle);
}

void rp_thread_yield(void) { SwitchToThread(); }

rp_thread_id rp_this_thread(void) { return GetCurrentThreadId(); }

uint64_t rp_this_process(void) { return GetCurrentProcessId(); }

unsigned rp_fork_count(void) { return 0; }
