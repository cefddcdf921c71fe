#include "base/team.h"
#include "base/clock.h"
#include "base/cores.h"
#include "base/lock.h"
#include "base/settings.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>

/* Waking a sleeper costs tens of microseconds, so workers outwait the gap between two regions. */
enum { SPIN_NANOSECONDS = 200000, SPINS_PER_YIELD = 128 };

/* One job at a time.  Its description is stable for whoever has claimed one of its tasks. */
static struct {
  _Alignas(CACHE_LINE) atomic_uint unclaimed;
  void (*task)(void *, unsigned);
  void *context;
  unsigned count;
  _Alignas(CACHE_LINE) atomic_uint unfinished;
  _Alignas(CACHE_LINE) atomic_bool taken;
  unsigned workers;
  atomic_uint sleepers;
} team;
static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static pthread_once_t size_once = PTHREAD_ONCE_INIT;
static unsigned size;

static void forget_workers(void) {
  team.unclaimed = team.unfinished = team.sleepers = team.workers = 0;
  team.taken = false;
  pthread_mutex_init(&sleep_lock, NULL);
  pthread_cond_init(&work_arrived, NULL);
}

static void choose_size(void) {
  size = setting_is_set(SETTING_THREADS) ? (unsigned)setting_number(SETTING_THREADS)
                                         : cores_available();
  pthread_atfork(NULL, NULL, forget_workers);
}

unsigned team_size(void) {
  pthread_once(&size_once, choose_size);
  return size;
}

static void run_unclaimed_tasks(void) {
  unsigned left = atomic_load(&team.unclaimed);
  while (left) {
    if (!atomic_compare_exchange_weak(&team.unclaimed, &left, left - 1)) continue;
    team.task(team.context, team.count - left);
    atomic_fetch_sub(&team.unfinished, 1);
    left = atomic_load(&team.unclaimed);
  }
}

static void await_work(void) {
  for (uint64_t start = clock_nanoseconds(); clock_nanoseconds() - start < SPIN_NANOSECONDS;) {
    for (int spin = 0; spin < SPINS_PER_YIELD; spin++) {
      if (atomic_load_explicit(&team.unclaimed, memory_order_relaxed)) return;
      spin_pause();
    }
    sched_yield();
  }
  pthread_mutex_lock(&sleep_lock);
  atomic_fetch_add(&team.sleepers, 1);
  while (!atomic_load(&team.unclaimed)) pthread_cond_wait(&work_arrived, &sleep_lock);
  atomic_fetch_sub(&team.sleepers, 1);
  pthread_mutex_unlock(&sleep_lock);
}

static void *work(void *unused) {
  for (;;) {
    await_work();
    run_unclaimed_tasks();
  }
  return unused;
}

/* A worker that cannot be started only makes the team smaller.  Workers leave the program's
   signals to the program's threads, but must receive their own faults. */
static void start_workers(unsigned wanted) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF};
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  for (pthread_t thread; team.workers < wanted; team.workers++) {
    if (pthread_create(&thread, NULL, work, NULL) != 0) break;
    pthread_setname_np(thread, "oacc-team");
    pthread_detach(thread);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Runs the tasks from FIRST up to COUNT.  The caller has taken the team. */
static void run_together(unsigned first, unsigned count, void (*task)(void *, unsigned),
                         void *context) {
  unsigned tasks = count - first;
  unsigned wanted = (tasks < size ? tasks : size) - 1;
  if (team.workers < wanted) start_workers(wanted);
  team.task = task;
  team.context = context;
  team.count = count;
  atomic_store(&team.unfinished, tasks);
  atomic_store(&team.unclaimed, tasks);
  if (atomic_load(&team.sleepers)) {
    pthread_mutex_lock(&sleep_lock);
    pthread_cond_broadcast(&work_arrived);
    pthread_mutex_unlock(&sleep_lock);
  }
  run_unclaimed_tasks();
  for (unsigned rounds = 0; atomic_load(&team.unfinished);) back_off(&rounds);
}

/* While another caller has the team, this one works alone rather than wait for it. */
void team_run(unsigned count, void (*task)(void *context, unsigned index), void *context) {
  for (unsigned index = 0; index < count; index++) {
    if (count - index > 1 && team_size() > 1 && !atomic_exchange(&team.taken, true)) {
      run_together(index, count, task, context);
      atomic_store(&team.taken, false);
      return;
    }
    task(context, index);
  }
}
