/* The calls that a front end emits for one region whose three arrays are present.
   Usage: region NAME, in the benchmarks' folder */
#include "timing.h"
#include <liboacc.h>

enum { N = 1024, ARRAYS = 3, DATA_IN = 1, EXECUTION = 2, DATA_OUT = 3 };
static double arrays[ARRAYS][N];

static void region(void) {
  OACC_check_cur_dev();
  oacc_kernel kernel = OACC_get_kernel("runtime/triad.cl", "triad");
  oacc_event event = OACC_create_events(__FILE__, __LINE__);
  OACC_enqueue_events(event, ARRAYS, DATA_IN);
  OACC_enqueue_events(event, 1, EXECUTION);
  OACC_enqueue_events(event, ARRAYS, DATA_OUT);
  for (unsigned i = 0; i < ARRAYS; i++)
    OACC_set_kernel_arg(kernel, i, OACC_copyin(arrays[i], sizeof arrays[i], 1, event, i));
  OACC_advance_events(event);
  OACC_start_kernel(kernel, N, 0, 0, event, 0);
  OACC_advance_events(event);
  OACC_advance_events(event);
  OACC_wait_events(event);
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++) arrays[1][i] = i, arrays[2][i] = 4;
  report(argc > 1 ? argv[1] : "region", 1e6 * median_seconds(region, NULL, 300), "us");
  OACC_copyout(arrays[0], sizeof arrays[0], 1, NULL, 0);
  for (int i = 0; i < N; i++) require(arrays[0][i] == i + 2, "region");
  return 0;
}
