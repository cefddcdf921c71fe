/* Each work-item has its own copy of a struct that is passed by value. */
/* { dg-skip-device "opencl" "PoCL 3.1 gives the work-items of a group one copy" } */
#include "launch.h"

int main(void) {
  static const char *const kernels[] = {"element", "lane",  "lanes",     "address",
                                        "decay",   "whole", "unchanged", "caller"};
  oacc_program program = build("kernels/copies.cl", NULL);
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
    int parcel[6] = {0}, out[100] = {0};
    LAUNCH(program, kernels[k], oacc_grid_1d(100), OACC_VALUE(parcel), ARRAY(out));
    for (int i = 0; i < 100; i++) EXPECT(out[i] == 1);
  }
  succeed(oacc_program_free(program));
}
