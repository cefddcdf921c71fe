/* A small region, waited for and not, to be run with and without the profiling tools.
   Usage: cost, in the benchmarks' folder */
#include "timing.h"
#include <oacc/kernel.h>
#include <openacc.h>

enum { N = 1024, ARRAYS = 3, QUEUE = 1 };
static double arrays[ARRAYS][N];
static oacc_arg args[ARRAYS];
static oacc_program program;

static void check(oacc_status status) { require(status == OACC_SUCCESS, oacc_error_message()); }
static void launch(int async) {
  check(oacc_launch(program, "triad", oacc_grid_1d(N), args, ARRAYS, async));
}
static void region_sync(void) { launch(OACC_SYNC); }
static void region_async(void) { launch(QUEUE); }
static void drain(void) { check(oacc_wait(QUEUE)); }

int main(void) {
  for (int i = 0; i < N; i++) arrays[1][i] = i, arrays[2][i] = 4;
  for (int i = 0; i < ARRAYS; i++) args[i] = oacc_arg_present(arrays[i], sizeof arrays[i]);
  acc_copyin(arrays, sizeof arrays);
  check(oacc_program_from_file("runtime/triad.cl", NULL, &program));
  report("region_sync", 1e6 * median_seconds(region_sync, NULL, 1000), "us");
  report("region_async", 1e6 * median_seconds(region_async, drain, 2000), "us");
  acc_copyout(arrays, sizeof arrays);
  for (int i = 0; i < N; i++) require(arrays[0][i] == i + 2, "region");
  check(oacc_program_free(program));
  return 0;
}
