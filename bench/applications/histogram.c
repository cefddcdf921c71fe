/* A histogram by `atomic`. */
#include "histogram.h"

static long n;
static int *samples, counts[BINS];

static void histogram(void) {
  int *restrict in = samples, *restrict bins = counts;
  long m = n;
#pragma acc parallel loop present(bins[0:BINS])
  for (int b = 0; b < BINS; b++) bins[b] = 0;
#pragma acc parallel loop present(in[0:m], bins[0:BINS])
  for (long i = 0; i < m; i++) {
#pragma acc atomic update
    bins[in[i]]++;
  }
}

int main(int argc, char **argv) {
  (void)argv;
  n = argc > 1 ? SAMPLE_COUNT / 32 : SAMPLE_COUNT;
  samples = scattered_samples(n);
#pragma acc data copyin(samples[0:n]) copyout(counts)
  time_step("histogram", histogram, 3);
  check_counts(counts, samples, n);
  return 0;
}
