/* Usage: overrun FILE [local|global] */
#include "../launch.h"
#include <string.h>

int main(int argc, char **argv) {
  int data[256] = {0};
  int local = argc > 2 && !strcmp(argv[2], "local"), global = argc > 2 && !local;
  oacc_program program = build(argv[1], getenv("KERNEL_OPTIONS"));
  LAUNCH(program, "overrun", ((oacc_grid){1, {256}, {64}, {0}}), ARRAY(data),
         oacc_arg_local(64 * sizeof(int)), OACC_VALUE(local), OACC_VALUE(global));
  EXPECT(data[255] == 1);
  succeed(oacc_program_free(program));
}
