/* Builds the OpenCL C file that it is given. */
#include <oacc/kernel.h>
#include <stdio.h>

int main(int argc, char **argv) {
  oacc_program program;
  if (argc == 2 && oacc_program_from_file(argv[1], NULL, &program) == 0) return 0;
  fprintf(stderr, "%s\n", oacc_error_message());
  return 1;
}
