/* Each read of a volatile element goes to memory, so a gang can wait for an earlier one.  A
   volatile scalar as a bound leaves its loop parallel. */
/* { dg-devices nvidia multicore emulator } */
/* { dg-additional-options "-fopt-info-oacc" } */
/* { dg-message "loop is parallel: gang vector" 0 } */
/* { dg-scan-kernel gpu atomic_load_u64 2 } */
/* { dg-scan-kernel gpu atomic_load_u32 0 } */
#include "expect.h"

enum { GANGS = 8 };

int main(void) {
  double sums[GANGS + 1] = {1};
  volatile double *ready = sums;
#pragma acc parallel loop gang num_gangs(GANGS) vector_length(1) copy(ready[ : GANGS + 1])
  for (int i = 0; i < GANGS; i++) {
    while (ready[i] == 0) continue;
    ready[i + 1] = 2 * ready[i];
  }
  EXPECT(sums[GANGS] == 1 << GANGS);

  volatile int count = GANGS;
  int numbers[GANGS];
#pragma acc kernels
  for (int i = 0; i < count; i++) numbers[i] = i;
  EXPECT(numbers[GANGS - 1] == GANGS - 1);
}
