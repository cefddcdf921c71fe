/* A nest is not collapsed over a question whose answer differs inside the inner loop. */
/* { dg-scan-ir schedule {for row [^;]*, column} 0 } */
/* { dg-set-target-env-var OACC_EMULATOR_LANES 1 } */
/* NOLINTFILE: only GCC has the built-in function. */
#include "expect.h"

enum { ROWS = 3, COLUMNS = 64, VECTOR_AXIS = 2 };
static int lanes[ROWS][COLUMNS];

int main(void) {
#pragma acc parallel loop gang copyout(lanes)
  for (int row = 0; row < ROWS; row++) {
    int lane = __builtin_goacc_parlevel_id(VECTOR_AXIS);
#pragma acc loop vector
    for (int column = 0; column < COLUMNS; column++) lanes[row][column] = lane + 1;
  }
  for (int row = 0; row < ROWS; row++) EXPECT(lanes[row][0] == 1);
  return 0;
}
