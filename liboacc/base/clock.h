/* The host's monotonic clock. */
#ifndef LIBOACC_BASE_CLOCK_H
#define LIBOACC_BASE_CLOCK_H
#include <stdint.h>
#include <time.h>

static inline uint64_t clock_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
