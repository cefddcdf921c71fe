/* Handles belong to their device, and a thread's waits cover each device that it gave work to. */
/* { dg-devices emulator } */
/* { dg-set-target-env-var OACC_EMULATOR_DEVICES 2 } */
/* { dg-case "right" } */
/* { dg-case "buffer" "foreign buffer handle: it belongs to emulator device 0" } */
/* { dg-case "kernel" "foreign kernel handle: it belongs to emulator device 0" } */
#include "support/region.h"

static int a[2], b[2];

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  oacc_kernel first_kernel = OACC_get_kernel(KERNELS, "increment_slowly");
  oacc_buffer first_buffer = OACC_copyin(a, sizeof a, 1, NULL, 0);
  OACC_add_named_async(1, issue_region("increment_slowly", a, 2, 1, true));

  acc_set_device_num(1, acc_get_device_type());
  oacc_kernel second_kernel = OACC_get_kernel(KERNELS, "increment_slowly");
  if (strcmp(argv[1], "buffer") == 0) OACC_set_kernel_arg(second_kernel, 0, first_buffer);
  if (strcmp(argv[1], "kernel") == 0) OACC_start_kernel(first_kernel, 1, 0, 0, NULL, 0);
  OACC_add_named_async(1, issue_region("increment", b, 2, 2, true));
  OACC_wait_named_async(1);
  EXPECT(a[0] == 1 && b[0] == 1);
  return 0;
}
