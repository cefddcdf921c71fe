/* The lengths and the timing that the vector benchmarks share. */
#ifndef BENCH_NVECTOR_LENGTHS_H
#define BENCH_NVECTOR_LENGTHS_H
#include "timing.h"

enum { SHORTEST = 1000, LONGEST = 10000000, LENGTH_FACTOR = 100, MEMBERS = 5 };

/* Reports "NAME_1e3" and so on.  A first batch sizes the others to about 10 ms. */
static inline void time_operation(const char *name, long length, void (*step)(void),
                                  void (*drain)(void)) {
  step();
  drain();
  double start = now();
  for (int i = 0; i < 4; i++) step();
  drain();
  double repeats = 0.04 / (now() - start);
  char label[64];
  snprintf(label, sizeof label, "%s_1e%d", name, snprintf(NULL, 0, "%ld", length) - 1);
  report(label, 1e6 * median_seconds(step, drain, repeats < 2 ? 2 : (int)repeats), "us");
}

#endif
