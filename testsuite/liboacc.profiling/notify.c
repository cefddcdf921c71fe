/* OACC_NOTIFY, and NVIDIA's spellings with all of the same bits. */
/* { dg-devices nvidia opencl emulator } */
/* { dg-case "OACC_NOTIFY=1" } */
/* { dg-case "NV_ACC_NOTIFY=27" } */
/* { dg-case "NVCOMPILER_ACC_NOTIFY=31" } */
/* { dg-output {port.c:10: allocate field, 4096 bytes.*upload field, 4096.*launch increment, 1024 in.*download field.*wait \(\w+ 0, async 7\)} } */
#include "support/regions.h"

static int field[1024];

int main(void) {
  REGION(.line = 10, .data = field, .count = 1024, .copies_out = true, .async = 7);
  acc_wait(7);
  return 0;
}
