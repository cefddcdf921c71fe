// The floor of pipeline.c.  CUDA overlaps fully only from pinned memory.
#include "pipeline.h"

static const long n = (long)CHUNK * CHUNKS;
static double *host, *device;
static cudaStream_t streams[QUEUES];

__global__ void compute(double *__restrict__ out, const double *__restrict__ in) {
  double value = in[THREAD];
  for (int round = 0; round < ROUNDS; round++) value = 0.999 * value + 0.5;
  out[THREAD] = value;
}

static void pipeline() {
  const size_t bytes = CHUNK * sizeof *host;
  for (long c = 0; c < CHUNKS; c++) {
    cudaStream_t stream = streams[c % QUEUES];
    long in = c * CHUNK, out = n + in;
    OK(cudaMemcpyAsync(device + in, host + in, bytes, cudaMemcpyHostToDevice, stream));
    compute<<<CHUNK / BLOCK, BLOCK, 0, stream>>>(device + out, device + in);
    OK(cudaMemcpyAsync(host + out, device + out, bytes, cudaMemcpyDeviceToHost, stream));
  }
  OK(cudaDeviceSynchronize());
}

int main() {
  for (cudaStream_t &stream : streams)
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  device = device_array<double>(2 * n);
  host = (double *)malloc(2 * n * sizeof *host);
  run_pipeline("pipeline", pipeline, host, host + n, n);
  OK(cudaMallocHost(&host, 2 * n * sizeof *host));
  run_pipeline("pipeline_pinned", pipeline, host, host + n, n);
  return 0;
}
