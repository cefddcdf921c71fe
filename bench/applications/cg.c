/* A whole conjugate-gradient solve: at 10^4 unknowns, where overhead rules, and at 10^7. */
#include "cg.h"

static struct system heat;
static double *work;

static void solve(void) {
  int n = heat.n, entries = heat.entries;
  const int *restrict start = heat.start, *restrict column = heat.column;
  const double *restrict value = heat.value, *restrict b = heat.b;
  double *restrict x = heat.x, *restrict r = work, *restrict p = r + n, *restrict q = p + n, rr = 0;
#pragma acc parallel loop present(b[0:n], x[0:n], r[0:n], p[0:n]) reduction(+ : rr)
  for (int i = 0; i < n; i++) x[i] = 0, r[i] = p[i] = b[i], rr += b[i] * b[i];

  double enough = tolerance * rr;
  for (int step = 0; step < MOST_STEPS && rr > enough; step++) {
    double pq = 0, previous = rr;
#pragma acc parallel loop present(start[0:n + 1], column[0:entries], value[0:entries], p[0:n], q[0:n]) reduction(+ : pq)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * p[column[k]];
      q[i] = sum, pq += p[i] * sum;
    }
    double alpha = rr / pq;
    rr = 0;
#pragma acc parallel loop present(x[0:n], r[0:n], p[0:n], q[0:n]) reduction(+ : rr)
    for (int i = 0; i < n; i++) x[i] += alpha * p[i], r[i] -= alpha * q[i], rr += r[i] * r[i];
    double beta = rr / previous;
#pragma acc parallel loop present(r[0:n], p[0:n])
    for (int i = 0; i < n; i++) p[i] = r[i] + beta * p[i];
  }
}

static void run(const char *name, int side, int reps) {
  heat = heat_system(side);
  int n = heat.n, entries = heat.entries, *start = heat.start, *column = heat.column;
  double *value = heat.value, *b = heat.b, *x = heat.x;
  work = malloc(3 * sizeof *work * n);
#pragma acc data copyin(start[0:n + 1], column[0:entries], value[0:entries], b[0:n])
#pragma acc data copyout(x[0:n]) create(work[0:3L * n])
  time_step(name, solve, reps);
  check_solution(&heat);
}

int main(int argc, char **argv) {
  (void)argv;
  run("cg_1e4", SMALL_SIDE, 3);
  if (argc == 1) run("cg_1e7", LARGE_SIDE, 1);
  return 0;
}
