/* Regions with different names and data overlap: the first ends only once the second has run.
   The kernels meet through an address, which host memory allows. */
/* { dg-devices emulator } */
/* { dg-timeout 30 } */
#include "support/region.h"
#include <stdint.h>

static void run_named(int name, const char *kernel_name, uint64_t *address) {
  oacc_kernel kernel = OACC_get_kernel("kernels/meet.cl", kernel_name);
  oacc_event event = OACC_create_events(__FILE__, __LINE__);
  OACC_enqueue_events(event, 1, 1);
  OACC_enqueue_events(event, 1, 2);
  OACC_set_kernel_arg(kernel, 0, OACC_copyin(address, sizeof *address, 1, event, 0));
  OACC_advance_events(event);
  OACC_start_kernel(kernel, 1, 0, 0, event, 0);
  OACC_add_named_async(name, event);
}

int main(void) {
  static int flag;
  static uint64_t addresses[2];
  addresses[0] = addresses[1] = (uintptr_t)&flag;
  run_named(1, "await_flag", &addresses[0]);
  EXPECT(!acc_async_test(1));
  run_named(2, "raise_flag", &addresses[1]);
  OACC_wait_all_async();
  EXPECT(flag == 1);
  return 0;
}
