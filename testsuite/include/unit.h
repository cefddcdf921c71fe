/* What a unit test shares with the main program that runs it. */
#ifndef TESTSUITE_UNIT_H
#define TESTSUITE_UNIT_H
#include <check.h>

/* Each file of testsuite/unit defines this. */
Suite *test_suite(void);

/* Ends the current test, which is counted as skipped.  REASON is a format, as a literal. */
#define SKIP_MARK "SKIP: "
#define SKIP(...) ck_abort_msg(SKIP_MARK __VA_ARGS__)

#endif
