#include "routines.h"

#pragma acc routine vector
static int fill_row(int row, int columns, int *out) {
  int forwards[columns], sum = 0;
#pragma acc loop vector
  for (int i = 0; i < columns; i++) forwards[i] = weigh(row + i);
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < columns; i++) sum += out[i] = forwards[columns - 1 - i];
  return sum;
}

#pragma acc routine gang
void fill_rows(int rows, int columns, int *table, int *sums) {
#pragma acc loop gang worker
  for (int row = 0; row < rows; row++)
    sums[row] = fill_row(row, columns, table + (long)row * columns);
}
