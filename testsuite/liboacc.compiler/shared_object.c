/* A shared object of host kernels as a program. */
/* { dg-devices host multicore emulator } */
/* { dg-shared-library scale kernels/scale.c } */
/* { dg-libraries "-ldl" } */
#define _GNU_SOURCE
#include "support/region.h"
#include "support/status.h"
#include <dlfcn.h>

enum { N = 1009 };

int main(void) {
  void *library = dlopen("libscale.so", RTLD_NOW);
  Dl_info object;
  EXPECT(library && dladdr(dlsym(library, "scale"), &object));
  int a[N], factor = 3;
  fill(a, N, 2);
  oacc_program program;
  SUCCEEDS(oacc_program_from_file(object.dli_fname, NULL, &program));
  SUCCEEDS(oacc_launch(program, "scale", oacc_grid_1d(N),
                       ARGS(oacc_arg_copy(a, sizeof a), OACC_VALUE(factor)), OACC_SYNC));
  EXPECT(all_are(a, N, 6));
  FAILS(NOT_FOUND, "missing", oacc_launch(program, "missing", oacc_grid_1d(N), NULL, 0, OACC_SYNC));
  SUCCEEDS(oacc_program_free(program));
  return 0;
}
