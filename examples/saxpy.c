/* y = a x + y by a hand-written kernel, on the best device there is. */
#include <oacc/kernel.h>
#include <stdio.h>

enum { N = 1000003 };
static float x[N], y[N];

static const char source[] = "__kernel void saxpy(float a, __global const float *x,\n"
                             "                    __global float *y) {\n"
                             "  size_t i = get_global_id(0);\n"
                             "  y[i] += a * x[i];\n"
                             "}\n";

int main(void) {
  float a = 2;
  for (int i = 0; i < N; i++) {
    x[i] = (float)i;
    y[i] = 1;
  }

  oacc_program program;
  oacc_arg args[] = {OACC_VALUE(a), oacc_arg_copyin(x, sizeof x), oacc_arg_copy(y, sizeof y)};
  if (oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, NULL, &program) ||
      oacc_launch(program, "saxpy", oacc_grid_1d(N), args, 3, OACC_SYNC) ||
      oacc_program_free(program)) {
    fprintf(stderr, "saxpy: %s\n", oacc_error_message());
    return 1;
  }

  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += y[i] != (float)(2 * i + 1);
  printf("saxpy: %d of %d elements are right\n", N - wrong, N);
  return wrong != 0;
}
