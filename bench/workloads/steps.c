/* Time loops on a small grid, where launches rule.  Standard OpenACC; the floor is steps.cu. */
#include "steps.h"

static double *grid, *source;
static volatile int side = SIDE; /* keeps the size from the compiler, as an input file would */

#define SMOOTH(to, from, extra)                                                                    \
  for (int j = 1; j < n - 1; j++)                                                                  \
    for (int i = 1; i < n - 1; i++)                                                                \
  (to)[j * n + i] = 0.25 * ((from)[j * n + i - 1] + (from)[j * n + i + 1] +                        \
                            (from)[j * n + i - n] + (from)[j * n + i + n]) +                       \
                    in[j * n + i] + (extra)
#define ARRAYS                                                                                     \
  const double *restrict in = source;                                                              \
  double *restrict u = grid, *restrict v = grid + CELLS;                                           \
  int n = side
#define PRESENT present(in[0 : CELLS], u[0 : CELLS], v[0 : CELLS])

static void steps_sync(void) {
  ARRAYS;
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop collapse(2) PRESENT
    SMOOTH(v, u, -0.0);
#pragma acc parallel loop collapse(2) PRESENT
    SMOOTH(u, v, -0.0);
  }
#pragma acc wait
}

/* A subroutine for each region, as large programs have. */
__attribute__((noipa)) static void smooth(int n, const double *restrict in,
                                          const double *restrict u, double *restrict v) {
#pragma acc parallel loop collapse(2) PRESENT
  SMOOTH(v, u, -0.0);
}

static void steps_calls(void) {
  ARRAYS;
  for (int step = 0; step < STEPS; step++) {
    smooth(n, in, u, v);
    smooth(n, in, v, u);
  }
#pragma acc wait
}

static void time_loop(int steps, double drift) {
  static double tiny;
  ARRAYS;
  for (int step = 0; step < steps; step++) {
    double extra = tiny += drift;
#pragma acc parallel loop collapse(2) PRESENT async(1)
    SMOOTH(v, u, extra);
#pragma acc parallel loop collapse(2) PRESENT async(1)
    SMOOTH(u, v, extra);
  }
#pragma acc wait
}
static void steps_async(void) { time_loop(STEPS, 0); }
static void steps_changing(void) { time_loop(STEPS, 1e-300); }
static void few_steps(void) { time_loop(FEW_STEPS, 0); }

/* Four regions that do the same, in an order that never recurs. */
static void steps_shuffled(void) {
  static unsigned state = 1;
  const double *restrict in = source;
  int n = side;
  for (int sweep = 0; sweep < 2 * STEPS; sweep++) {
    double *restrict u = grid + sweep % 2 * CELLS, *restrict v = grid + (1 - sweep % 2) * CELLS;
    int which = rand_r(&state) / 256 % 4;
    if (which == 0) {
#pragma acc parallel loop collapse(2) PRESENT async(1)
      SMOOTH(v, u, -0.0);
    } else if (which == 1) {
#pragma acc parallel loop collapse(2) PRESENT async(1)
      SMOOTH(v, u, -0.0);
    } else if (which == 2) {
#pragma acc parallel loop collapse(2) PRESENT async(1)
      SMOOTH(v, u, -0.0);
    } else {
#pragma acc parallel loop collapse(2) PRESENT async(1)
      SMOOTH(v, u, -0.0);
    }
  }
#pragma acc wait
}

static void measure(const char *name, void (*work)(void), int steps) {
  report(name, 1e6 * median_seconds(work, NULL, 20), "us");
#pragma acc parallel loop present(grid[0 : 2 * CELLS])
  for (int at = 0; at < 2 * CELLS; at++) grid[at] = 0;
  work();
  static double found[CELLS];
#pragma acc parallel loop present(grid[0 : CELLS]) copyout(found)
  for (int at = 0; at < CELLS; at++) found[at] = grid[at];
  check_grid(found, steps);
}

int main(void) {
  grid = calloc((size_t)2 * CELLS, sizeof *grid);
  source = malloc(CELLS * sizeof *source);
  for (int i = 0; i < CELLS; i++) source[i] = 1;
#pragma acc enter data copyin(grid[0 : 2 * CELLS], source[0 : CELLS])
  measure("steps_async", steps_async, STEPS);
  measure("steps_changing", steps_changing, STEPS);
  measure("steps_shuffled", steps_shuffled, STEPS);
  measure("few_steps", few_steps, FEW_STEPS);
  measure("steps_sync", steps_sync, STEPS);
  measure("steps_calls", steps_calls, STEPS);
  return 0;
}
