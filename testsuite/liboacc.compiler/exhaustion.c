/* Settled mappings are dropped when device memory runs out, and no others. */
/* { dg-devices nvidia opencl emulator } */
/* { dg-set-target-env-var OACC_MEMORY_LIMIT 8M } */
/* { dg-case "settled" } */
/* { dg-case "stale" "stale buffer handle" } */
/* { dg-case "kept" "(?i)out of .*memory" } */
#include "support/region.h"

enum { ARRAYS = 8, N = 1 << 19 };
static int arrays[ARRAYS][N];

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  bool keeps = strcmp(argv[1], "kept") == 0;
  oacc_buffer first = OACC_copyin(arrays[0], sizeof *arrays, 1, NULL, 0);
  for (int i = 0; i < ARRAYS; i++) {
    OACC_wait_events(issue_region("increment", arrays[i], N, N, !keeps));
    EXPECT(keeps || all_are(arrays[i], N, 1));
  }
  if (strcmp(argv[1], "stale") == 0) OACC_set_kernel_arg(OACC_get_kernel(KERNELS, "add"), 0, first);
  return 0;
}
