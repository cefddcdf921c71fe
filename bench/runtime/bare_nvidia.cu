// The kernel of region.c by a bare launch and synchronise.
// Usage: bare_nvidia [NAME].  Without a name it launches once: an empty CUDA program.
#include "timing.h"

enum { N = 1024, BLOCK = 256 };
static double *arrays;

__global__ void triad(double *x, const double *y, const double *z) {
  int i = blockIdx.x * BLOCK + threadIdx.x;
  x[i] = y[i] + 0.5 * z[i];
}

static void launch() {
  triad<<<N / BLOCK, BLOCK>>>(arrays, arrays + N, arrays + 2 * N);
  require(cudaStreamSynchronize(0) == cudaSuccess, "synchronising");
}

int main(int argc, char **argv) {
  require(cudaMalloc(&arrays, 3 * N * sizeof *arrays) == cudaSuccess, "cudaMalloc");
  launch();
  if (argc > 1) report(argv[1], 1e6 * median_seconds(launch, NULL, 300), "us");
  require(cudaGetLastError() == cudaSuccess, "launching");
  return 0;
}
