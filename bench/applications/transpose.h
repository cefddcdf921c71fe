/* The matrix and the check, for transpose.c and its floor. */
#ifndef TRANSPOSE_H
#define TRANSPOSE_H
#include "application.h"

enum { SIDE = 4096 };

static inline double *numbered_matrix(long side) {
  double *matrix = (double *)malloc(side * side * sizeof *matrix);
  for (long k = 0; k < side * side; k++) matrix[k] = (double)k;
  return matrix;
}

static inline void check_transposed(const double *matrix, long side) {
  for (long j = 0; j < side; j++)
    for (long i = 0; i < side; i++)
      require(matrix[j * side + i] == (double)(i * side + j), "transpose");
}
#endif
