// The same work as overheads.c and kernels.c in plain hand-written CUDA: the floor to compare with.
// Build: nvcc -O3 -arch=sm_90 floor.cu -o floor
#include "timing.h"
#include <string.h>
#define OK(call) require((call) == cudaSuccess, #call)

enum { N = 1024, SIDE = 8192, BLOCK = 256, GRID = 132 * 8 };
static const long n = (long)SIDE * SIDE, rows = n / 8;
static const size_t big_bytes = 256u << 20;
static double *a, *b, *c, *entry, *cell, result, scratch[2 * N];
static int *row_start, *column;
static char *pageable, *pinned;

template <class Op> __device__ double across_block(double v, Op op) {
  __shared__ double warps[BLOCK / 32];
  for (int d = 16; d; d /= 2) v = op(v, __shfl_down_sync(~0u, v, d));
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int w = 1; w < BLOCK / 32; w++) v = op(v, warps[w]);
  return v;
}
struct Add {
  __device__ double operator()(double x, double y) const { return x + y; }
};
struct Max {
  __device__ double operator()(double x, double y) const { return fmax(x, y); }
};
#define THREAD (blockIdx.x * (long)BLOCK + threadIdx.x)

__global__ void k_fill(double *y, double *z, double *v, int *start, int *col) {
  long i = THREAD, offsets[5] = {-SIDE, -1, 0, 1, SIDE};
  y[i] = 1 + i % 13, z[i] = 2 + i % 7;
  if (i <= rows) start[i] = 5 * i;
  if (i < 5 * rows) col[i] = (i / 5 + offsets[i % 5] + rows) % rows, v[i] = 1 + i % 3;
}
__global__ void k_triad(double *__restrict__ x, const double *__restrict__ y,
                        const double *__restrict__ z) {
  x[THREAD] = y[THREAD] + 0.5 * z[THREAD];
}
__global__ void k_dot(const double *y, const double *z, long m, double *out) {
  double sum = 0;
  for (long i = THREAD; i < m; i += (long)gridDim.x * BLOCK) sum += y[i] * z[i];
  sum = across_block(sum, Add());
  if (threadIdx.x == 0) atomicAdd(out, sum);
}
__global__ void k_jacobi(double *__restrict__ next, const double *__restrict__ u, double *out) {
  int i = 1 + blockIdx.x * BLOCK + threadIdx.x;
  double change = 0;
  for (int j = 1 + 16 * blockIdx.y; j < min(SIDE - 1, 17 + 16 * blockIdx.y) && i < SIDE - 1; j++) {
    long k = (long)j * SIDE + i;
    double v = next[k] = 0.25 * (u[k - 1] + u[k + 1] + u[k - SIDE] + u[k + SIDE]);
    change = fmax(change, fabs(v - u[k]));
  }
  change = across_block(change, Max());
  if (threadIdx.x == 0) atomicMax((long long *)out, __double_as_longlong(change));
}
__global__ void k_row_sums(double *sums, const double *u) {
  double sum = 0;
  for (int i = threadIdx.x; i < SIDE; i += BLOCK) sum += u[(long)blockIdx.x * SIDE + i];
  sum = across_block(sum, Add());
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
__global__ void k_spmv(double *__restrict__ y, const double *x, const double *v, const int *start,
                       const int *col) {
  double sum = 0;
  for (int k = start[THREAD]; k < start[THREAD + 1]; k++) sum += v[k] * x[col[k]];
  y[THREAD] = sum;
}
__global__ void k_matmul(double *__restrict__ x, const double *y, const double *z, int w) {
  int j = THREAD / w, i = THREAD % w;
  double sum = 0;
  for (int k = 0; k < w; k++) sum += y[j * w + k] * z[k * w + i];
  x[THREAD] = sum;
}

static void drain() { OK(cudaStreamSynchronize(0)); }
static void clear() { OK(cudaMemsetAsync(cell, 0, 8)); }
static void collect() { OK(cudaMemcpy(&result, cell, 8, cudaMemcpyDeviceToHost)); }
static void time_us(const char *name, void (*step)(), int reps) {
  report(name, 1e6 * median_seconds(step, drain, reps), "us");
}
static void time_copy(const char *name, void (*step)()) {
  report(name, 1e-9 * big_bytes / median_seconds(step, drain, 2), "GB/s");
}

int main() {
  double start = now();
  OK(cudaMalloc(&cell, 8));
  k_dot<<<1, BLOCK>>>(cell, cell, 1, cell), drain();
  report("first_region", 1e3 * (now() - start), "ms");
  OK(cudaMalloc(&a, 8 * n)), OK(cudaMalloc(&b, 8 * n)), OK(cudaMalloc(&c, 8 * n));
  OK(cudaMalloc(&entry, 40 * rows)), OK(cudaMalloc(&column, 20 * rows)),
      OK(cudaMalloc(&row_start, 4 * rows + 4));
  OK(cudaMallocHost(&pinned, big_bytes));
  pageable = (char *)memset(malloc(big_bytes), 1, big_bytes);
  k_fill<<<n / BLOCK, BLOCK>>>(b, c, entry, row_start, column);

  time_us(
      "region_sync", [] { k_triad<<<N / BLOCK, BLOCK>>>(a, b, c), drain(); }, 300);
  time_us(
      "region_async", [] { k_triad<<<N / BLOCK, BLOCK>>>(a, b, c); }, 300);
  time_us(
      "region_reduction", [] { clear(), k_dot<<<N / BLOCK, BLOCK>>>(b, c, N, cell), collect(); },
      300);
  time_us(
      "region_with_copies",
      [] {
        OK(cudaMemcpyAsync(a + N, scratch, 8 * N, cudaMemcpyHostToDevice));
        k_triad<<<N / BLOCK, BLOCK>>>(a, a + N, c);
        OK(cudaMemcpy(scratch + N, a, 8 * N, cudaMemcpyDeviceToHost));
      },
      300);
  time_copy("update_device",
            [] { OK(cudaMemcpy(a, pageable, big_bytes, cudaMemcpyHostToDevice)); });
  time_copy("update_self", [] { OK(cudaMemcpy(pageable, a, big_bytes, cudaMemcpyDeviceToHost)); });
  time_copy("update_device_pinned",
            [] { OK(cudaMemcpy(a, pinned, big_bytes, cudaMemcpyHostToDevice)); });
  time_copy("update_self_pinned",
            [] { OK(cudaMemcpy(pinned, a, big_bytes, cudaMemcpyDeviceToHost)); });

  time_us(
      "triad", [] { k_triad<<<n / BLOCK, BLOCK>>>(a, b, c), drain(); }, 3);
  time_us(
      "dot", [] { clear(), k_dot<<<GRID, BLOCK>>>(b, c, n, cell), collect(); }, 3);
  double want = 0;
  for (long i = 0; i < n; i++) want += (1 + i % 13) * (2 + i % 7);
  require(result == want, "dot");
  time_us(
      "jacobi",
      [] { clear(), k_jacobi<<<dim3(SIDE / BLOCK, SIDE / 16), BLOCK>>>(a, b, cell), collect(); },
      3);
  time_us(
      "row_sums", [] { k_row_sums<<<SIDE, BLOCK>>>(a, b), drain(); }, 3);
  time_us(
      "spmv", [] { k_spmv<<<rows / BLOCK, BLOCK>>>(a, b, entry, row_start, column), drain(); }, 3);
  time_us(
      "matmul", [] { k_matmul<<<n / 16 / BLOCK, BLOCK>>>(a, b, c, SIDE / 4), drain(); }, 1);
  OK(cudaGetLastError());
  return 0;
}
