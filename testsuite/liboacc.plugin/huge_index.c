/* A subscript made of an index near the limits of int, whose terms overflow if they are added in
 * another order. */
/* { dg-scan-kernel gpu "whole_sum_i32" } */
#include "expect.h"
#include <limits.h>

enum { ROWS = 6, TOP = INT_MAX - 2, BOTTOM = INT_MIN + 9 };

/* COUNT and the index together would pass INT_MIN. */
static void read_backwards(const int *from, int *to, int count, int width) {
#pragma acc parallel loop copyin(from[ : count]) copyout(to[ : ROWS])
  for (size_t row = 0; row < ROWS; row++) {
    to[row] = 0;
#pragma acc loop seq
    for (int i = BOTTOM; i > BOTTOM - width; i--)
      to[row] += from[count - (row * width + (BOTTOM - i)) - 1];
  }
}

int main(int count, char **arguments) {
  int width = count + 4, sums[ROWS];
  char cells[100];
  for (int i = 0; i < 100; i++) cells[i] = (char)i;
#pragma acc parallel loop copyin(cells) copyout(sums)
  for (int row = 0; row < ROWS; row++) {
    sums[row] = 0;
    for (int i = TOP; i > TOP - row; i--) sums[row] += cells[row * width + (width - (TOP - i))];
  }
  EXPECT(arguments && sums[0] == 0 && sums[3] == 3 * 4 * width - 3);
  int numbers[100];
  for (int i = 0; i < 100; i++) numbers[i] = i;
  read_backwards(numbers, sums, 99 + count, width);
  EXPECT(sums[0] == 5 * 97 && sums[3] == 5 * 82);
  return 0;
}
