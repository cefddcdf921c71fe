/* oacc/kernel.h answers each mistake with a status, and host data stays as it was. */
#include "support/region.h"
#include "support/status.h"
#include <stdint.h>

enum { N = 1024, BYTES = N * sizeof(int) };
static int a[N];
static oacc_program program;

static oacc_status launch(const char *name, const oacc_arg *args, size_t count) {
  return oacc_launch(program, name, oacc_grid_1d(N), args, count, OACC_SYNC);
}

static oacc_status launch_over(oacc_grid grid) {
  return oacc_launch(program, "increment", grid, ARGS(oacc_arg_copyout(a, BYTES)), OACC_SYNC);
}

static void bad_programs(void) {
  oacc_program none;
  FAILS(NOT_FOUND, "missing.cl", oacc_program_from_file("missing.cl", NULL, &none));
  EXPECT(!none);
  FAILS(INVALID_ARGUMENT, "null", oacc_program_from_file(NULL, NULL, &none));
  FAILS(INVALID_ARGUMENT, "null", oacc_program_from_file(KERNELS, NULL, NULL));
  FAILS(INVALID_ARGUMENT, "quote", oacc_program_from_file(KERNELS, "-D'A", &none));
  FAILS(INVALID_ARGUMENT, "-I needs", oacc_program_from_file(KERNELS, "-I", &none));
  FAILS(INVALID_ARGUMENT, "oacc_language",
        oacc_program_from_string("", (oacc_language)9, NULL, &none));
  if (acc_get_device_type() != acc_device_nvidia)
    FAILS(UNSUPPORTED, "", oacc_program_from_string("", OACC_LANGUAGE_CUDA, NULL, &none));
}

static void bad_arguments(void) {
  oacc_arg out = oacc_arg_copyout(a, BYTES);
  int *pointer = a;
  double wide = 1;
  FAILS(NOT_FOUND, "increment_slowly", launch("nothing", ARGS(out)));
  FAILS(INVALID_ARGUMENT, "takes 2 arguments", launch("store", ARGS(out)));
  FAILS(INVALID_ARGUMENT, "takes 2 arguments", launch("add", ARGS(out, out, out)));
  FAILS(INVALID_ARGUMENT, "4 bytes", launch("store", ARGS(out, OACC_VALUE(wide))));
  FAILS(INVALID_ARGUMENT, "takes a value", launch("store", ARGS(out, out)));
  FAILS(INVALID_ARGUMENT, "takes a pointer", launch("add", ARGS(out, OACC_VALUE(pointer))));
  FAILS(INVALID_ARGUMENT, "null pointer", launch("add", ARGS(out, oacc_arg_copy(NULL, 4))));
  FAILS(INVALID_ARGUMENT, "oacc_arg_kind", launch("add", ARGS(out, {0})));
  FAILS(INVALID_ARGUMENT, "null", launch("add", NULL, 2));
  FAILS(INVALID_ARGUMENT, "local memory",
        launch("reverse_groups", ARGS(out, oacc_arg_local(SIZE_MAX))));
  if (has_own_memory())
    FAILS(NOT_PRESENT, "argument 1",
          launch("add", ARGS(out, oacc_arg_present(&wide, sizeof wide))));
}

static void bad_grids(void) {
  FAILS(INVALID_ARGUMENT, "1 to 3", launch_over((oacc_grid){.dimensions = 4, .global = {1, 1, 1}}));
  FAILS(INVALID_ARGUMENT, "1 to 3", launch_over((oacc_grid){.global = {1}}));
  FAILS(INVALID_ARGUMENT, "divide", launch_over((oacc_grid){1, {N}, {3}, {0}}));
  FAILS(INVALID_ARGUMENT, "cannot run", launch_over((oacc_grid){2, {N, N}, {N, N}, {0}}));
  FAILS(INVALID_ARGUMENT, "cannot run", launch_over((oacc_grid){2, {N, 1}, {2, 0}, {0}}));
  FAILS(OVERFLOW, "overflows", launch_over(oacc_grid_2d(SIZE_MAX / 2, 4)));
  FAILS(OVERFLOW, "overflows", launch_over((oacc_grid){1, {N}, {0}, {SIZE_MAX}}));
}

int main(void) {
  void *memory;
  fill(a, N, 5);
  SUCCEEDS(oacc_program_from_file(KERNELS, NULL, &program));
  bad_programs();
  bad_arguments();
  bad_grids();
  FAILS(OUT_OF_MEMORY, "", oacc_pinned_alloc(SIZE_MAX, &memory));
  FAILS(INVALID_ARGUMENT, "", oacc_pinned_free(a));
  EXPECT(all_are(a, N, 5) && acc_is_present(a, BYTES) == !has_own_memory());

  SUCCEEDS(launch("increment", ARGS(oacc_arg_copy(a, BYTES))));
  EXPECT(all_are(a, N, 6));
  SUCCEEDS(oacc_program_free(program));
  FAILS(INVALID_ARGUMENT, "stale program", launch("increment", NULL, 0));
  FAILS(INVALID_ARGUMENT, "stale program", oacc_program_free(program));
  FAILS(INVALID_ARGUMENT, "foreign program", oacc_program_free((void *)a));
  return 0;
}
