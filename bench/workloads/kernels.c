/* Loop shapes that OpenACC applications are made of.  Standard OpenACC, no tuning clauses.
   Usage: kernels [side of the square arrays, default 8192; 2048 suits a CPU] */
#include "timing.h"
#include <math.h>

static int side;
static long n;
static double *a, *b, *c, result;
static int *row_start, *column;
static double *entry;

static void triad(void) {
  double *restrict x = a, *restrict y = b, *restrict z = c;
  long m = n;
#pragma acc parallel loop present(x [0:m], y [0:m], z [0:m])
  for (long i = 0; i < m; i++) x[i] = y[i] + 0.5 * z[i];
}

static void dot(void) {
  double *y = b, *z = c, sum = 0;
  long m = n;
#pragma acc parallel loop present(y [0:m], z [0:m]) reduction(+ : sum)
  for (long i = 0; i < m; i++) sum += y[i] * z[i];
  result = sum;
}

static void jacobi(void) {
  double *restrict next = a, *restrict u = b, change = 0;
  int w = side;
  long m = n;
#pragma acc parallel loop collapse(2) present(next [0:m], u [0:m]) reduction(max : change)
  for (int j = 1; j < w - 1; j++)
    for (int i = 1; i < w - 1; i++) {
      long k = (long)j * w + i;
      next[k] = 0.25 * (u[k - 1] + u[k + 1] + u[k - w] + u[k + w]);
      change = fmax(change, fabs(next[k] - u[k]));
    }
  result = change;
}

static void row_sums(void) {
  double *restrict sums = a, *restrict u = b;
  int w = side;
  long m = n;
#pragma acc parallel loop gang present(sums [0:m], u [0:m])
  for (int j = 0; j < w; j++) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < w; i++) sum += u[(long)j * w + i];
    sums[j] = sum;
  }
}

static void spmv(void) {
  double *restrict y = a, *restrict x = b, *restrict v = entry;
  int *restrict start = row_start, *restrict col = column, rows = (int)(n / 8);
#pragma acc parallel loop present(y [0:rows], x [0:rows], v [0:5L * rows], col [0:5L * rows],      \
                                  start [0:rows + 1])
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int k = start[r]; k < start[r + 1]; k++) sum += v[k] * x[col[k]];
    y[r] = sum;
  }
}

static void matmul(void) {
  double *restrict x = a, *restrict y = b, *restrict z = c;
  int w = side / 4;
  long m = n;
#pragma acc parallel loop collapse(2) present(x [0:m], y [0:m], z [0:m])
  for (int j = 0; j < w; j++)
    for (int i = 0; i < w; i++) {
      double sum = 0;
      for (int k = 0; k < w; k++) sum += y[j * w + k] * z[k * w + i];
      x[j * w + i] = sum;
    }
}

static double fetch(long k) {
#pragma acc update self(a [k:1])
  return a[k];
}

static int close_to(double x, double y) { return fabs(x - y) <= 1e-9 * fabs(y); }

int main(int argc, char **argv) {
  side = argc > 1 ? atoi(argv[1]) : 8192;
  n = (long)side * side;
  long rows = n / 8;
  a = calloc(n, sizeof *a), b = malloc(n * sizeof *b), c = malloc(n * sizeof *c);
  row_start = malloc((rows + 1) * sizeof(int)), column = malloc(5 * rows * sizeof(int));
  entry = malloc(5 * rows * sizeof *entry);
  double want = 0;
  for (long i = 0; i < n; i++) b[i] = 1 + i % 13, c[i] = 2 + i % 7, want += b[i] * c[i];
  const long offsets[5] = {-side, -1, 0, 1, side};
  for (long r = 0; r <= rows; r++) row_start[r] = (int)(5 * r);
  for (long k = 0; k < 5 * rows; k++)
    column[k] = (int)((k / 5 + offsets[k % 5] + rows) % rows), entry[k] = 1 + k % 3;
#pragma acc enter data copyin(a [0:n], b [0:n], c [0:n], row_start [0:rows + 1],                   \
                              column [0:5 * rows], entry [0:5 * rows])

  report("triad", 1e6 * median_seconds(triad, NULL, 3), "us");
  require(fetch(n - 1) == b[n - 1] + 0.5 * c[n - 1], "triad");

  report("dot", 1e6 * median_seconds(dot, NULL, 3), "us");
  require(close_to(result, want), "dot");

  report("jacobi", 1e6 * median_seconds(jacobi, NULL, 3), "us");
  want = 0;
  for (long j = 1; j < side - 1; j++)
    for (long k = j * side + 1; k < (j + 1) * side - 1; k++)
      want = fmax(want, fabs(0.25 * (b[k - 1] + b[k + 1] + b[k - side] + b[k + side]) - b[k]));
  require(close_to(result, want), "jacobi");

  report("row_sums", 1e6 * median_seconds(row_sums, NULL, 3), "us");
  want = 0;
  for (long i = n - side; i < n; i++) want += b[i];
  require(close_to(fetch(side - 1), want), "row_sums");

  report("spmv", 1e6 * median_seconds(spmv, NULL, 3), "us");
  want = 0;
  for (long k = 5 * (rows - 1); k < 5 * rows; k++) want += entry[k] * b[column[k]];
  require(close_to(fetch(rows - 1), want), "spmv");

  report("matmul", 1e6 * median_seconds(matmul, NULL, 1), "us");
  long w = side / 4;
  want = 0;
  for (long k = 0; k < w; k++) want += b[(w - 1) * w + k] * c[k * w + w - 1];
  require(close_to(fetch(w * w - 1), want), "matmul");
  return 0;
}
