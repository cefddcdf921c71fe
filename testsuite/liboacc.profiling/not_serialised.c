/* With the profile on, a region that waits for a later one still ends. */
/* { dg-devices emulator } */
/* { dg-set-target-env-var OACC_PROFILE 1 } */
/* { dg-set-target-env-var OACC_TRACE /dev/null } */
/* { dg-timeout 30 } */
/* { dg-output "await_flag" } */
#include "expect.h"
#include <oacc/kernel.h>

int main(void) {
  static int flag;
  int *address = &flag;
  oacc_arg arg = oacc_arg_copyin(&address, sizeof address);
  oacc_program program;
  EXPECT(!oacc_program_from_file("../liboacc.compiler/kernels/meet.cl", NULL, &program));
  for (int i = 0; i < 100; i++)
    EXPECT(!oacc_launch(program, "await_flag", oacc_grid_1d(1), &arg, 1, 1));
  EXPECT(!oacc_launch(program, "raise_flag", oacc_grid_1d(1), &arg, 1, 2));
  EXPECT(!oacc_program_free(program) && flag == 1);
  return 0;
}
