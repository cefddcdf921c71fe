/* oacc/kernel.h, used rightly. */
/* { dg-set-target-env-var OACC_EMULATOR_DELAY 100 } */
#include "support/region.h"
#include "support/status.h"

enum { N = 1024, BYTES = N * sizeof(int), EDGE = 16 };
static int a[N], cells[EDGE][EDGE][EDGE];
static oacc_program program;

static void scalars_travel_by_value(void) {
  signed char c = -3;
  short s = -300;
  long l = 1L << 40;
  float f = 0.5F;
  struct {
    char small;
    double wide;
  } p = {2, 0.25};
  double out[5];
  SUCCEEDS(oacc_launch(program, "scalars", oacc_grid_1d(1),
                       ARGS(oacc_arg_copyout(out, sizeof out), OACC_VALUE(c), OACC_VALUE(s),
                            OACC_VALUE(l), OACC_VALUE(f), OACC_VALUE(p)),
                       3));
  p.wide = 0;
  l = 0;
  SUCCEEDS(oacc_wait(3));
  EXPECT(out[0] == -3 && out[1] == -300 && out[2] == 0x1p40 && out[3] == 0.5 && out[4] == 2.25);
}

static void each_cell_runs_once(oacc_grid grid) {
  memset(cells, 0, sizeof cells);
  SUCCEEDS(oacc_launch(program, "count_cells", grid, ARGS(oacc_arg_copy(cells, sizeof cells)),
                       OACC_SYNC));
  for (size_t z = 0; z < EDGE; z++)
    for (size_t y = 0; y < EDGE; y++)
      for (size_t x = 0; x < EDGE; x++)
        EXPECT(cells[z][y][x] ==
               (x - grid.offset[0] < grid.global[0] && y - grid.offset[1] < grid.global[1] &&
                z - grid.offset[2] < grid.global[2]));
}

static void local_memory_is_shared_by_a_group(void) {
  oacc_grid grid = {.dimensions = 1, .global = {N}, .group = {64}};
  for (int i = 0; i < N; i++) a[i] = i;
  SUCCEEDS(oacc_launch(program, "reverse_groups", grid,
                       ARGS(oacc_arg_copy(a, BYTES), oacc_arg_local(64 * sizeof *a)), OACC_SYNC));
  for (int i = 0; i < N; i++) EXPECT(a[i] == (i ^ 63));
}

static void an_array_may_be_passed_twice(void) {
  fill(a, N, 2);
  SUCCEEDS(oacc_launch(program, "add", oacc_grid_1d(N),
                       ARGS(oacc_arg_copyin(a, BYTES), oacc_arg_copyout(a, BYTES)), OACC_SYNC));
  EXPECT(all_are(a, N, 4));
  SUCCEEDS(oacc_launch(program, "add", oacc_grid_1d(N / 2),
                       ARGS(oacc_arg_copyin(a + N / 2, BYTES / 2), oacc_arg_copy(a, BYTES)),
                       OACC_SYNC));
  EXPECT(all_are(a, N / 2, 8) && all_are(a + N / 2, N / 2, 4));
}

static void pinned_and_present_data_use_queues(void) {
  void *pinned;
  int seven = 7;
  SUCCEEDS(oacc_pinned_alloc(BYTES, &pinned));
  fill(pinned, N, 1);
  fill(a, N, 0);
  void *on_device = acc_copyin(a, BYTES);
  acc_copyin_async(pinned, BYTES, 1);
  SUCCEEDS(oacc_launch(program, "store", oacc_grid_1d(N),
                       ARGS(oacc_arg_device(on_device), OACC_VALUE(seven)), 1));
  SUCCEEDS(oacc_launch(program, "add", oacc_grid_1d(N),
                       ARGS(oacc_arg_copyin(a, BYTES), oacc_arg_present(pinned, 0)), 1));
  acc_copyout_async(pinned, BYTES, 1);
  SUCCEEDS(oacc_wait(1));
  EXPECT(all_are(pinned, N, 8));
  acc_delete(a, BYTES);
  SUCCEEDS(oacc_pinned_free(pinned));
  SUCCEEDS(oacc_pinned_alloc(0, &pinned));
  EXPECT(!pinned);
  SUCCEEDS(oacc_pinned_free(NULL));
}

static void strings_take_options_and_outlive_their_work(void) {
  oacc_program built;
  SUCCEEDS(oacc_program_from_string("__kernel void set(__global int *a) { a[0] = FIRST + SECOND; }",
                                    OACC_LANGUAGE_OPENCL_C, " -D FIRST=40  '-DSECOND=(1+1)'",
                                    &built));
  SUCCEEDS(oacc_launch(built, "set", oacc_grid_1d(1), ARGS(oacc_arg_copyout(a, sizeof *a)), 2));
  SUCCEEDS(oacc_program_free(built));
  SUCCEEDS(oacc_wait(2));
  EXPECT(a[0] == 42);
}

int main(void) {
  SUCCEEDS(oacc_program_from_file(KERNELS, NULL, &program));
  scalars_travel_by_value();
  each_cell_runs_once(oacc_grid_2d(13, 7));
  each_cell_runs_once(oacc_grid_3d(4, 0, 4));
  each_cell_runs_once((oacc_grid){3, {12, 6, 10}, {4, 3, 2}, {1, 2, 3}});
  local_memory_is_shared_by_a_group();
  an_array_may_be_passed_twice();
  pinned_and_present_data_use_queues();
  strings_take_options_and_outlive_their_work();
  SUCCEEDS(oacc_program_free(program));
  return 0;
}
