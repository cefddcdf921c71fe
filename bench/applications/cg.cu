// The floor of cg.c: the same three kernels, and a wait only where the host needs a sum.
#include "cg.h"
#include <algorithm>

static struct system heat;
static double *r, *p, *q, *cell;
static unsigned resident_blocks;
#define EACH(i, n) for (long i = THREAD; i < (n); i += (long)gridDim.x * BLOCK)

__device__ void add_to(double *total, double value) {
  __shared__ double warps[BLOCK / 32];
  for (int d = 16; d; d /= 2) value += __shfl_down_sync(~0u, value, d);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int w = 1; w < BLOCK / 32; w++) value += warps[w];
  atomicAdd(total, value);
}

__global__ void begin(double *total, struct system s, double *__restrict__ r,
                      double *__restrict__ p) {
  double rr = 0;
  EACH(i, s.n) {
    double b = s.b[i];
    s.x[i] = 0, r[i] = p[i] = b, rr += b * b;
  }
  add_to(total, rr);
}

__global__ void multiply(double *total, struct system s, const double *__restrict__ p,
                         double *__restrict__ q) {
  double pq = 0;
  EACH(i, s.n) {
    double sum = 0;
    for (int k = s.start[i]; k < s.start[i + 1]; k++) sum += s.value[k] * p[s.column[k]];
    q[i] = sum, pq += p[i] * sum;
  }
  add_to(total, pq);
}

__global__ void advance(double *total, int n, double alpha, double *__restrict__ x,
                        double *__restrict__ r, const double *__restrict__ p,
                        const double *__restrict__ q) {
  double rr = 0;
  EACH(i, n) x[i] += alpha * p[i], r[i] -= alpha * q[i], rr += r[i] * r[i];
  add_to(total, rr);
}

__global__ void turn(int n, double beta, const double *__restrict__ r, double *__restrict__ p) {
  if (THREAD < n) p[THREAD] = r[THREAD] + beta * p[THREAD];
}

template <class Kernel, class... Arguments> double sum_by(Kernel kernel, Arguments... arguments) {
  double total;
  OK(cudaMemsetAsync(cell, 0, sizeof total));
  kernel<<<std::min(blocks_for(heat.n), resident_blocks), BLOCK>>>(cell, arguments...);
  download(&total, cell, 1);
  return total;
}

static void solve() {
  double rr = sum_by(begin, heat, r, p), enough = tolerance * rr;
  for (int step = 0; step < MOST_STEPS && rr > enough; step++) {
    double previous = rr, alpha = rr / sum_by(multiply, heat, p, q);
    rr = sum_by(advance, heat.n, alpha, heat.x, r, p, q);
    turn<<<blocks_for(heat.n), BLOCK>>>(heat.n, rr / previous, r, p);
  }
  finish();
}

static void run(const char *name, int side, int reps) {
  struct system host = heat = heat_system(side);
  long n = host.n;
  heat.start = device_array(n + 1, host.start),
  heat.column = device_array(host.entries, host.column);
  heat.value = device_array(host.entries, host.value), heat.b = device_array(n, host.b);
  for (double **array : {&heat.x, &r, &p, &q}) *array = device_array<double>(n);
  time_step(name, solve, reps);
  download(host.x, heat.x, n);
  check_solution(&host);
}

int main() {
  int multiprocessors;
  OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  resident_blocks = 8 * multiprocessors, cell = device_array<double>(1);
  run("cg_1e4", SMALL_SIDE, 3);
  run("cg_1e7", LARGE_SIDE, 1);
  return 0;
}
