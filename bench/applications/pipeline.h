/* The work and the check, for pipeline.c and its floor. */
#ifndef PIPELINE_H
#define PIPELINE_H
#include "application.h"

enum { CHUNK = 1 << 20, CHUNKS = 16, QUEUES = 3, ROUNDS = 1000 };

static inline void run_pipeline(const char *name, void (*step)(void), double *in, double *out,
                                long n) {
  for (long i = 0; i < n; i++) in[i] = (double)(i % 1009), out[i] = 0;
  time_step(name, step, 1);
  for (long i = n - 1; i >= 0; i -= 4099) {
    double want = in[i];
    for (int round = 0; round < ROUNDS; round++) want = 0.999 * want + 0.5;
    require(close_to(out[i], want, 1e-9), name);
  }
}
#endif
