/* What the lanes of a gang share, routines at each level in other files and libraries, and atomics.
 */
/* { dg-additional-sources parts/routines.c } */
/* { dg-shared-library weights parts/weights.c } */
/* { dg-libraries "-lweights" } */
/* { dg-set-target-env-var OACC_LANES 32 } */
#include "expect.h"
#include "parts/routines.h"
#include <openacc.h>

enum { ROWS = 6, COLUMNS = 100 };

static void routines(void) {
  int table[ROWS][COLUMNS], sums[ROWS];
#pragma acc parallel num_gangs(3) copyout(table, sums)
  fill_rows(ROWS, COLUMNS, &table[0][0], sums);
  for (int row = 0; row < ROWS; row++) {
    int sum = 0;
    for (int i = 0; i < COLUMNS; i++) {
      EXPECT(table[row][i] == weigh(row + COLUMNS - 1 - i));
      sum += table[row][i];
    }
    EXPECT(sums[row] == sum);
  }
}

static void sharing(void) {
  int seed[4] = {1, 2, 3, 4}, results[ROWS], next = 0, tickets[ROWS] = {0};
  unsigned char small[3] = {1, 2, 3};
  double real = 1;
#pragma acc parallel loop gang firstprivate(seed) copy(next, tickets, small, real) copyout(results)
  for (int row = 0; row < ROWS; row++) {
    int counts[3] = {0}, position = -1, ticket;
    seed[3] = row;
#pragma acc atomic capture
    ticket = next++;
#pragma acc loop vector
    for (int i = 0; i < COLUMNS; i++) {
#pragma acc atomic
      counts[i % 3] += seed[i % 4];
      if (i == 40 + row) position = i;
#pragma acc atomic
      small[1] += 3;
#pragma acc atomic
      real = 5 - real;
    }
    tickets[ticket]++;
    results[row] = counts[0] + counts[1] + counts[2] + 1000 * position;
  }
  for (int row = 0; row < ROWS; row++)
    EXPECT(tickets[row] == 1 && results[row] == 25 * (6 + row) + 1000 * (40 + row));
  EXPECT(seed[3] == 4 || acc_get_device_type() == acc_device_host);
  EXPECT(small[0] == 1 && small[1] == (unsigned char)(2 + 3 * ROWS * COLUMNS) && small[2] == 3);
  EXPECT(real == 1 && next == ROWS);
}

/* The sum depends on its order, which must be the same each time. */
static void same_bits(void) {
  double first = 0;
  for (int round = 0; round < 5; round++) {
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 1; i < 300000; i++) sum += (i % 2 ? 1e7 : -1e-3) / i;
    if (round == 0) first = sum;
    EXPECT(sum == first && sum > 6.9e7 && sum < 7e7);
  }
}

int main(void) {
  routines();
  sharing();
  same_bits();
  return 0;
}
