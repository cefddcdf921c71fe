/* What the applications and their floors share.  Given any argument, an application takes sizes
   that suit a CPU. */
#ifndef APPLICATION_H
#define APPLICATION_H
#include "timing.h"
#include <math.h>

/* As median_seconds, but a step that is very slow even when warm is timed just once. */
static inline void time_step(const char *name, void (*step)(void), int reps) {
  step();
  double start = now();
  step();
  double once = now() - start;
  report(name, 1e6 * (once > 0.1 ? once : median_seconds(step, NULL, reps)), "us");
}

static inline int close_to(double x, double y, double tolerance) {
  return fabs(x - y) <= tolerance * fabs(y);
}

/* The same scattered values for every program. */
static inline unsigned scramble(unsigned long i) {
  i = (i + 1) * 0x9e3779b97f4a7c15ul;
  return (unsigned)((i ^ i >> 29) * 0xbf58476d1ce4e5b9ul >> 32);
}

#ifdef __CUDACC__
#define OK(call) require((call) == cudaSuccess, #call)
#define THREAD (blockIdx.x * (long)blockDim.x + threadIdx.x)
enum { BLOCK = 256 };

static inline unsigned blocks_for(long n) { return (unsigned)((n + BLOCK - 1) / BLOCK); }

static inline void finish() {
  OK(cudaGetLastError());
  OK(cudaStreamSynchronize(0));
}

/* A device array, which starts as a copy of HOST if there is one. */
template <class T> T *device_array(long n, const T *host = nullptr) {
  T *array;
  OK(cudaMalloc(&array, n * sizeof(T)));
  if (host) OK(cudaMemcpy(array, host, n * sizeof(T), cudaMemcpyHostToDevice));
  return array;
}

template <class T> void download(T *host, const T *array, long n) {
  OK(cudaMemcpy(host, array, n * sizeof(T), cudaMemcpyDeviceToHost));
}
#endif
#endif
