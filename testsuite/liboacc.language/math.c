/* The mathematical functions keep OpenCL's error bounds, in float and in double. */
/* { dg-libraries "-lm" } */
#include "launch.h"
#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846264338327950288L
enum { POINTS = 64 };
enum {
  FUNCTIONS = sizeof((char[]){
#define FUNCTION(call, reference, ulps) 0,
#include "kernels/math.def"
#undef FUNCTION
  })
};

static int failures;

static void compare(const char *call, double got, long double wanted, int ulps, int digits) {
  if (fabsl(got - wanted) <= ulps * ldexpl(1, ilogbl(wanted ? wanted : 1) + 1 - digits)) return;
  printf("%s with %d digits is %a, not %La\n", call, digits, got, wanted);
  failures++;
}

static void compare_all(long double x, long double y, const double *got, int digits) {
#define FUNCTION(call, reference, ulps) compare(#call, *got++, reference, ulps, digits);
#include "kernels/math.def"
}

int main(void) {
  static float in[POINTS][2];
  static double out[POINTS][2][FUNCTIONS];
  for (int i = 0; i < POINTS; i++) { /* few bits, so that x + 1 and x + 3 are exact */
    in[i][0] = (float)(2 * i + 1) / (2 * POINTS);
    in[i][1] = (float)(2 * (i * 37 % POINTS) + 1 - POINTS) * 29 / 256;
  }
  oacc_program program = build("kernels/math.cl", NULL);
  int functions = FUNCTIONS;
  LAUNCH(program, "evaluate", oacc_grid_1d(POINTS), ARRAY(in), ARRAY(out), OACC_VALUE(functions));
  for (int i = 0; i < POINTS; i++) {
    compare_all(in[i][0], in[i][1], out[i][0], FLT_MANT_DIG);
    compare_all(in[i][0], in[i][1], out[i][1], DBL_MANT_DIG);
  }
  EXPECT(failures == 0);
  succeed(oacc_program_free(program));
}
