/* The main program of every unit test.  It reports in TAP, which run-job counts. */
#include "unit.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
  SRunner *runner = srunner_create(test_suite());
  srunner_set_tap(runner, "-");
  srunner_run_all(runner, CK_NORMAL);

  int failed = 0;
  TestResult **failures = srunner_failures(runner);
  for (int i = 0; i < srunner_ntests_failed(runner); i++)
    failed += strncmp(tr_msg(failures[i]), SKIP_MARK, strlen(SKIP_MARK)) != 0;
  free(failures);
  srunner_free(runner);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
