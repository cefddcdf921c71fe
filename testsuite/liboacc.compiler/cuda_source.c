/* CUDA C++ through oacc/kernel.h, with dynamic shared memory. */
/* { dg-devices nvidia } */
#include "support/status.h"

enum { N = 256 };

int main(void) {
  int a[N], extra = 1000;
  for (int i = 0; i < N; i++) a[i] = i;
  oacc_program program;
  SUCCEEDS(oacc_program_from_file("kernels/reverse.cu", NULL, &program));
  oacc_grid grid = {.dimensions = 1, .global = {N}, .group = {64}};
  oacc_arg args[] = {oacc_arg_copy(a, sizeof a), oacc_arg_local(64 * sizeof *a), OACC_VALUE(extra)};
  SUCCEEDS(oacc_launch(program, "reverse_blocks", grid, args, 3, OACC_SYNC));
  for (int i = 0; i < N; i++) EXPECT(a[i] == (i ^ 63) + extra);
  grid.offset[0] = 1;
  FAILS(UNSUPPORTED, "offset", oacc_launch(program, "reverse_blocks", grid, args, 3, OACC_SYNC));
  SUCCEEDS(oacc_program_free(program));
  return 0;
}
