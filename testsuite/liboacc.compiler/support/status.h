/* Checks of oacc_* calls. */
#ifndef SUPPORT_STATUS_H
#define SUPPORT_STATUS_H
#include "expect.h"
#include <oacc/kernel.h>
#include <string.h>

static inline void expect_status(oacc_status got, oacc_status wanted, const char *words,
                                 const char *file, int line) {
  if (got == wanted && strstr(oacc_error_message(), words)) return;
  fprintf(stderr, "%s:%d: expected status %d \"%s\", got %d \"%s\"\n", file, line, (int)wanted,
          words, (int)got, oacc_error_message());
  exit(EXIT_UNEXPECTED);
}
#define SUCCEEDS(...) expect_status(__VA_ARGS__, OACC_SUCCESS, "", __FILE__, __LINE__)
#define FAILS(status, words, ...)                                                                  \
  expect_status(__VA_ARGS__, OACC_ERROR_##status, words, __FILE__, __LINE__)

/* The arguments, as oacc_launch's list and count. */
#define ARGS(...) (oacc_arg[]){__VA_ARGS__}, sizeof((oacc_arg[]){__VA_ARGS__}) / sizeof(oacc_arg)

#endif
