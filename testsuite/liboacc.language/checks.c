/* Runs a file of kernels/ that checks itself, and names the lines that fail. */
/* { dg-case "scalars" } */
/* { dg-case "vectors" } */
#include "launch.h"

enum { MOST_CHECKS = 200, FEWEST_CHECKS = 40 };

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  char path[64];
  (void)snprintf(path, sizeof path, "kernels/%s.cl", argv[1]);
  oacc_program program = build(path, "-DGIVEN=5 -D FLAG '-DTWICE(x)=(2*(x))' -I kernels/headers");
  int results[MOST_CHECKS] = {0}, zero = 0, failures = 0;
  LAUNCH(program, "checks", oacc_grid_1d(1), ARRAY(results), OACC_VALUE(zero));
  EXPECT(results[0] >= FEWEST_CHECKS && results[0] < MOST_CHECKS);
  for (int i = 1; i <= results[0]; i++)
    if (results[i]) failures += printf("%s:%d: check failed\n", path, results[i]) > 0;
  EXPECT(failures == 0);
  succeed(oacc_program_free(program));
}
