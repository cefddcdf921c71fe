/* NVIDIA's first bit asks for launches alone. */
/* { dg-set-target-env-var NV_ACC_NOTIFY 1 } */
/* { dg-output "port.c:10: launch increment" } */
/* { dg-output-not "upload|wait|allocate" } */
#include "support/regions.h"

static int a[1024];

int main(void) {
  REGION(.line = 10, .data = a, .count = 1024, .copies_out = true);
  return 0;
}
