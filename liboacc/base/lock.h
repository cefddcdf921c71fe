/* A lock for data that many threads read and few change.  Readers write only to a cache line of
   their own, so they do not slow one another.  Holders must be brief and must not lock again.
   A zeroed lock is ready. */
#ifndef LIBOACC_BASE_LOCK_H
#define LIBOACC_BASE_LOCK_H
#include <stdatomic.h>
#include <stdbool.h>

enum { LOCK_LANES = 16, CACHE_LINE = 64 };

struct lock {
  atomic_bool writing;
  struct {
    char apart[CACHE_LINE - sizeof(atomic_uint)];
    atomic_uint readers;
  } lanes[LOCK_LANES];
  char apart[CACHE_LINE];
};

void lock_read(struct lock *);
void unlock_read(struct lock *);
void lock_write(struct lock *);
void unlock_write(struct lock *);

/* Tells the processor that this is a spin loop. */
static inline void spin_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

/* One round of waiting for another thread: spins at first, then yields, then sleeps.
 *ROUNDS starts at 0. */
void back_off(unsigned *rounds);

#endif
