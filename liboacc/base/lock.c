#include "base/lock.h"
#include <sched.h>
#include <time.h>

static atomic_uint readers_seen;
static _Thread_local unsigned lane_plus_one;

static unsigned own_lane(void) {
  if (!lane_plus_one) lane_plus_one = 1 + atomic_fetch_add(&readers_seen, 1) % LOCK_LANES;
  return lane_plus_one - 1;
}

void back_off(unsigned *rounds) {
  enum { SPINS = 200, YIELDS = 2000, NAP_NANOSECONDS = 50000 };
  if (*rounds >= SPINS + YIELDS)
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
  else if (++*rounds > SPINS)
    sched_yield();
  else
    spin_pause();
}

void lock_read(struct lock *lock) {
  atomic_uint *readers = &lock->lanes[own_lane()].readers;
  for (unsigned rounds = 0;;) {
    atomic_fetch_add(readers, 1);
    if (!atomic_load(&lock->writing)) return;
    atomic_fetch_sub(readers, 1);
    while (atomic_load(&lock->writing)) back_off(&rounds);
  }
}

void unlock_read(struct lock *lock) { atomic_fetch_sub(&lock->lanes[own_lane()].readers, 1); }

void lock_write(struct lock *lock) {
  unsigned rounds = 0;
  while (atomic_exchange(&lock->writing, true))
    while (atomic_load(&lock->writing)) back_off(&rounds);
  unsigned lanes = atomic_load(&readers_seen);
  for (unsigned lane = 0; lane < lanes && lane < LOCK_LANES; lane++)
    while (atomic_load(&lock->lanes[lane].readers)) back_off(&rounds);
}

void unlock_write(struct lock *lock) {
  atomic_store_explicit(&lock->writing, false, memory_order_release);
}
