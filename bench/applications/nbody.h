// The bodies and their physics, for nbody.cpp and its floor.
#ifndef NBODY_H
#define NBODY_H
#include "application.h"
#include <cmath>

enum { BODIES = 65536, FIELDS = 7 };

struct Bodies {
  int n;
  double *x, *y, *z, *mass, *ax, *ay, *az;
};

#ifdef __CUDACC__
#define ROUTINE __host__ __device__
#else
#define ROUTINE _Pragma("acc routine seq")
#endif

ROUTINE static inline double pull(double dx, double dy, double dz, double mass) {
  double squared = dx * dx + dy * dy + dz * dz + 1e-4;
  return mass / (squared * sqrt(squared));
}

static inline Bodies bodies_in(double *memory, long n) {
  return {(int)n,         memory,         memory + n,     memory + 2 * n,
          memory + 3 * n, memory + 4 * n, memory + 5 * n, memory + 6 * n};
}

static inline Bodies scattered_bodies(long n) {
  double *memory = new double[FIELDS * n]();
  for (long i = 0; i < 4 * n; i++) memory[i] = scramble(i) / 4294967296.0;
  return bodies_in(memory, n);
}

static inline void check_accelerations(const Bodies &b) {
  for (int i = b.n - 1; i >= 0; i -= 1021) {
    double want = 0;
    for (int j = 0; j < b.n; j++)
      want +=
          (b.z[j] - b.z[i]) * pull(b.x[j] - b.x[i], b.y[j] - b.y[i], b.z[j] - b.z[i], b.mass[j]);
    require(close_to(b.az[i], want, 1e-8), "nbody");
  }
}
#endif
