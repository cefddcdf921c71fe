/* A sum of reals in a loop with no directive keeps its order where the host's bits are asked for.
 */
/* { dg-options "-O2 -ffp-contract=off" } */
/* { dg-scan-ir schedule {for counted\S* .*parallel vector} 1 } */
/* { dg-scan-ir schedule {for added\S* .*vector} 0 } */
#include "expect.h"

enum { ROWS = 20, COLUMNS = 4000 };
static float terms[ROWS][COLUMNS], sums[ROWS];
static int counts[ROWS];

int main(void) {
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) terms[i][j] = j ? 1 : 1e8F;
#pragma acc parallel loop
  for (int i = 0; i < ROWS; i++) {
    float sum = 0;
    for (int added = 0; added < COLUMNS; added++) sum += terms[i][added];
    sums[i] = sum;
  }
#pragma acc parallel loop
  for (int i = 0; i < ROWS; i++) {
    int count = 0;
    for (int counted = 0; counted < COLUMNS; counted++) count += terms[i][counted] < 2;
    counts[i] = count;
  }
  for (int i = 0; i < ROWS; i++) EXPECT(sums[i] == 1e8F && counts[i] == COLUMNS - 1);
  return 0;
}
