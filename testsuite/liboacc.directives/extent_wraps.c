/* Subscripts whose terms wrap around, or cancel only in the end, do not lead a region to copy from
   beside its array. */
#include "expect.h"
#include <limits.h>

enum { ROWS = 5, COLUMNS = 3 };

static void count_down(int *cells, int rows) {
#pragma acc parallel loop
  for (unsigned i = UINT_MAX - 2; i >= UINT_MAX - 2 - rows + 1; i--)
    cells[rows - 1 - (UINT_MAX - 2 - i)] += 1;
}

static void count_up(int *cells, int rows, int columns) {
#pragma acc parallel loop
  for (long i = LONG_MAX - 9; i < LONG_MAX - 9 + rows; i++)
    cells[(i - (LONG_MAX - 9)) * columns + 1] += 10;
}

/* Without the wrap, the subscript would lie far before the array. */
static void from_the_end(int *cells, size_t count, int rows, int stride) {
#pragma acc parallel loop collapse(2)
  for (unsigned i = 4294967286U; i != 4294967286U + rows; i++)
    for (int j = 0; j < rows; j++) cells[count - ((i - 4294967286U) * stride + j) - 1] += 100;
}

/* The access that is never made would lie below address 0. */
static void loosely(int *cells, long far) {
#pragma acc parallel loop
  for (int i = 0; i < 2; i++) cells[i] += cells[i] < 0 ? cells[i - far] : 10000;
}

static void check_far_estimates(void) {
  int cells[4] = {0};
#pragma acc data copy(cells)
  {
    from_the_end(cells, 4, 1, 1 << 20);
    loosely(cells, 1L << 50);
  }
  EXPECT(cells[0] == 10000 && cells[1] == 10000 && cells[2] == 0 && cells[3] == 100);
}

int main(void) {
  check_far_estimates();
  int cells[ROWS * COLUMNS] = {0};
#pragma acc data copy(cells)
  {
    count_down(cells, ROWS);
    count_up(cells, ROWS, COLUMNS);
  }
  for (int i = 0; i < ROWS * COLUMNS; i++) EXPECT(cells[i] == (i < ROWS) + 10 * (i % COLUMNS == 1));
  return 0;
}
