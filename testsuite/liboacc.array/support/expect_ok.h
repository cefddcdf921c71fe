/* Checks of the status and the message of an oacc_* call. */
#ifndef TESTSUITE_EXPECT_OK_H
#define TESTSUITE_EXPECT_OK_H
#include "expect.h"
#include <oacc/status.h>
#include <string.h>

static inline void expect_ok_at(oacc_status status, const char *file, int line) {
  if (status == OACC_SUCCESS) return;
  fprintf(stderr, "%s\n", oacc_error_message());
  expect_at(0, "success", file, line);
}
#define EXPECT_OK(...) expect_ok_at(__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_REFUSAL(call, status, words)                                                        \
  EXPECT((call) == (status) && strstr(oacc_error_message(), words))

#endif
