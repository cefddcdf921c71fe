// The floor of histogram.c.  The bins do not fit in shared memory, so the atomics are global.
#include "histogram.h"

static int *samples, *bins, counts[BINS];

__global__ void count(int *__restrict__ bins, const int *__restrict__ samples, long n) {
  if (THREAD < n) atomicAdd(&bins[samples[THREAD]], 1);
}

static void step() {
  OK(cudaMemsetAsync(bins, 0, sizeof counts));
  count<<<blocks_for(SAMPLE_COUNT), BLOCK>>>(bins, samples, SAMPLE_COUNT);
  finish();
}

int main() {
  int *host = scattered_samples(SAMPLE_COUNT);
  samples = device_array(SAMPLE_COUNT, host), bins = device_array<int>(BINS);
  time_step("histogram", step, 3);
  download(counts, bins, BINS);
  check_counts(counts, host, SAMPLE_COUNT);
  return 0;
}
