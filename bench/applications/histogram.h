/* The samples and the check, for histogram.c and its floor. */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H
#include "application.h"

enum { SAMPLE_COUNT = 1 << 25, BINS = 1 << 16 };

static inline int *scattered_samples(long n) {
  int *samples = (int *)malloc(n * sizeof *samples);
  for (long i = 0; i < n; i++) samples[i] = (int)(scramble(i) % BINS);
  return samples;
}

/* Empties COUNTS. */
static inline void check_counts(int *counts, const int *samples, long n) {
  for (long i = 0; i < n; i++) counts[samples[i]]--;
  for (int b = 0; b < BINS; b++) require(counts[b] == 0, "histogram");
}
#endif
