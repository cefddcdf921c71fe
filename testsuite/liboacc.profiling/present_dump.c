/* acc_present_dump and acc_clear_freelists. */
/* { dg-devices nvidia opencl emulator } */
/* { dg-additional-options "-g" } */
/* { dg-output "has 2 mappings" } */
/* { dg-output {held: 4096 bytes[^\n]*held by OACC_\* calls, mapped at port.c:10} } */
/* { dg-output {twice: 64 bytes[^\n]*0 structured \+ 2 dynamic, mapped at present_dump.c:50} } */
#include "support/regions.h"

static int held[1024], twice[16];

int main(void) {
  REGION(.line = 10, .data = held, .count = 1024);
#line 50
  acc_copyin(twice, sizeof twice);
  acc_create(twice, sizeof twice);
  acc_free(acc_malloc(1 << 26));
  acc_clear_freelists();
  acc_present_dump();
  acc_copyout(held, sizeof held);
  EXPECT(held[1023] == 1);
  return 0;
}
