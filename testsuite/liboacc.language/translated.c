/* What liboacc's translator promises beyond OpenCL. */
/* { dg-skip-device "opencl" "the OpenCL driver builds the source itself" } */
#include "launch.h"
#include <string.h>

static oacc_program from_string(const char *source, const char *options) {
  oacc_program program = NULL;
  succeed(oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, options, &program));
  return program;
}

/* The translator leaves a repeated case to the compiler after it. */
static void later_errors_have_the_users_line(void) {
  oacc_program program = NULL;
  EXPECT(oacc_program_from_string("#line 40 \"my kernel.cl\"\n"
                                  "kernel void k(global int *p) {\n"
                                  "  switch (min(*p, 3)) {\n"
                                  "  case 1:\n"
                                  "  case 1:;\n"
                                  "}}",
                                  OACC_LANGUAGE_OPENCL_C, NULL, &program) == OACC_ERROR_BUILD);
  const char *message = oacc_error_message();
  EXPECT(strstr(message, "my kernel.cl:43") || strstr(message, "my kernel.cl(43)"));
}

static void contraction_can_be_forbidden(void) {
  oacc_program program = from_string("#pragma OPENCL FP_CONTRACT OFF\n"
                                     "kernel void k(global double *p) {\n"
                                     "  p[0] = p[0] * p[0] - p[1];\n"
                                     "  p[1] = 0.1;\n"
                                     "}",
                                     "-cl-single-precision-constant");
  double values[] = {0x1.00000004p0, 0x1.00000008p0};
  LAUNCH(program, "k", oacc_grid_1d(1), ARRAY(values));
  EXPECT(values[0] == 0 && values[1] == (double)0.1F);
  succeed(oacc_program_free(program));
}

static void barriers_pass_over_items_that_returned(void) {
  oacc_program program = from_string("kernel void k(global int *out) {\n"
                                     "  local int seen[64];\n"
                                     "  int id = get_local_id(0), last = 62 - get_group_id(0);\n"
                                     "  if (id == 0 || id > last) return;\n"
                                     "  seen[id] = get_global_id(0);\n"
                                     "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                                     "  out[get_global_id(0)] = seen[last];\n"
                                     "}",
                                     NULL);
  int out[40][64] = {{0}};
  LAUNCH(program, "k", ((oacc_grid){1, {40 * 64UL}, {64}, {0}}), ARRAY(out));
  for (int group = 0; group < 40; group++)
    for (int id = 0, last = 62 - group; id < 64; id++)
      EXPECT(out[group][id] == (id && id <= last ? 64 * group + last : 0));
  succeed(oacc_program_free(program));
}

static void divisions_do_not_trap(void) {
  oacc_program program = from_string("kernel void k(global int *p) {\n"
                                     "  p[3] = p[0] / p[1] + p[0] % p[2] + (p[0] / -1);\n"
                                     "  p[4] = ((long2)(p[0]) / (long2)(p[1])).y;\n"
                                     "  p[0] /= p[2];\n"
                                     "  p[1] = 7;\n"
                                     "}",
                                     NULL);
  int values[5] = {-2147483647 - 1, 0, -1};
  LAUNCH(program, "k", oacc_grid_1d(1), ARRAY(values));
  EXPECT(values[1] == 7);
  succeed(oacc_program_free(program));
}

int main(void) {
  divisions_do_not_trap();
  later_errors_have_the_users_line();
  contraction_can_be_forbidden();
  barriers_pass_over_items_that_returned();
}
