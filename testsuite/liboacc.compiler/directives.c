/* A region inside a data construct leaves the construct's own copies alone. */
/* { dg-compiler stock } */
#include "support/region.h"

enum { N = 1024 };
static int a[N];

int main(void) {
#pragma acc data copy(a)
  OACC_wait_events(issue_region("increment", a, N, N, false));
  EXPECT(all_are(a, N, 1));

  OACC_add_named_async(4, issue_region("increment", a, N, N, true));
#pragma acc wait(4)
  EXPECT(all_are(a, N, 2));

  fill(a, N, 10);
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++) a[i] *= 2;
  EXPECT(all_are(a, N, 20));
  return 0;
}
