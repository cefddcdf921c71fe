/* A transpose by `tile`. */
#include "transpose.h"

static int side;
static double *matrix, *transposed;

static void transpose(void) {
  double *restrict in = matrix, *restrict out = transposed;
  int w = side;
  long m = (long)w * w;
#pragma acc parallel loop tile(32, 32) present(in[0:m], out[0:m])
  for (int j = 0; j < w; j++)
    for (int i = 0; i < w; i++) out[(long)j * w + i] = in[(long)i * w + j];
}

int main(int argc, char **argv) {
  (void)argv;
  side = argc > 1 ? SIDE / 4 : SIDE;
  long n = (long)side * side;
  matrix = numbered_matrix(side), transposed = calloc(n, sizeof *transposed);
#pragma acc data copyin(matrix[0:n]) copyout(transposed[0:n])
  time_step("transpose", transpose, 10);
  check_transposed(transposed, side);
  return 0;
}
