/* Regions with no device code make the host the default, even before the first of them runs. */
/* { dg-compiler stock preload } */
/* { dg-additional-options "-foffload=disable" } */
/* { dg-devices none } */
#include "expect.h"
#include <openacc.h>

int main(void) {
  int a[1] = {0};
  EXPECT(acc_get_device_type() == acc_device_host && acc_copyin(a, sizeof a) == a);
#pragma acc serial present(a)
  a[0] = 1;
  EXPECT(a[0] == 1);
}
