/* The sparse system and the check, for cg.c and its floor. */
#ifndef CG_H
#define CG_H
#include "application.h"

enum { SMALL_SIDE = 100, LARGE_SIDE = 3162, MOST_STEPS = 200 };
/* Of the residual's square, relative to the first. */
static const double tolerance = 1e-16;

/* One implicit step of heat flow on a square grid, in compressed rows. */
struct system {
  int n, entries, *start, *column;
  double *value, *b, *x;
};

static inline struct system heat_system(int side) {
  struct system s;
  size_t n = (size_t)side * side;
  s.n = (int)n, s.entries = 0;
  s.start = (int *)malloc((n + 1) * sizeof(int)), s.column = (int *)malloc(5 * n * sizeof(int));
  s.value = (double *)malloc(5 * n * sizeof(double));
  s.b = (double *)malloc(n * sizeof(double)), s.x = (double *)calloc(n, sizeof(double));
  for (int row = 0; row < s.n; row++) {
    const int offset[5] = {-side, -1, 0, 1, side};
    const int inside[5] = {row >= side, row % side > 0, 1, row % side < side - 1, row < s.n - side};
    s.start[row] = s.entries, s.b[row] = 1 + scramble(row) % 7;
    for (int k = 0; k < 5; k++)
      if (inside[k]) s.column[s.entries] = row + offset[k], s.value[s.entries++] = k == 2 ? 5 : -1;
  }
  s.start[n] = s.entries;
  return s;
}

static inline void check_solution(const struct system *s) {
  for (int row = 0; row < s->n; row++) {
    double sum = 0;
    for (int k = s->start[row]; k < s->start[row + 1]; k++) sum += s->value[k] * s->x[s->column[k]];
    require(close_to(sum, s->b[row], 1e-5), "conjugate gradients");
  }
}
#endif
