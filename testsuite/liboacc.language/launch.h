/* Building and launching, for tests that expect both to succeed. */
#ifndef TESTSUITE_LANGUAGE_LAUNCH_H
#define TESTSUITE_LANGUAGE_LAUNCH_H
#include "expect.h"
#include <oacc/kernel.h>
#include <stdio.h>

static inline void succeed(oacc_status status) {
  if (status != OACC_SUCCESS) puts(oacc_error_message());
  EXPECT(status == OACC_SUCCESS);
}

static inline oacc_program build(const char *path, const char *options) {
  oacc_program program = NULL;
  succeed(oacc_program_from_file(path, options, &program));
  return program;
}

#define ARRAY(array) oacc_arg_copy(array, sizeof(array))
#define LAUNCH(program, kernel, grid, ...)                                                         \
  succeed(oacc_launch(program, kernel, grid, (oacc_arg[]){__VA_ARGS__},                            \
                      sizeof((oacc_arg[]){__VA_ARGS__}) / sizeof(oacc_arg), OACC_SYNC))

#endif
