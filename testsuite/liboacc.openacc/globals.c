/* A declared global is always present, and a linked one only while it is mapped. */
#include "expect.h"
#include <openacc.h>

static int offset, linked[4];
#pragma acc declare create(offset) link(linked)

#pragma acc routine seq
static __attribute__((noinline)) int shifted(int value) { return value + offset; }

int main(void) {
  for (int round = 1; round <= 2; round++) {
    int seen[1];
    offset = 10 * round;
    linked[3] = round;
    acc_update_device(&offset, sizeof offset); /* GCC 12 leaves it out of an update directive */
#pragma acc serial copyin(linked) copyout(seen)
    seen[0] = shifted(linked[3]);
    EXPECT(seen[0] == 11 * round);
  }
}
