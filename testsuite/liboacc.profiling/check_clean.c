/* OACC_CHECK has nothing to say about a right program: updates, deep copies and created output. */
/* { dg-compiler stock } */
/* { dg-devices nvidia emulator } */
/* { dg-set-target-env-var OACC_CHECK 1 } */
/* { dg-output "0 mistakes found" } */
/* { dg-output-not "unchanged|warning" } */
#include "expect.h"
#include <openacc.h>

enum { N = 1024 };
static int in[N], out[N];

static void updates(void) {
#pragma acc data copyin(in) create(out)
  {
    for (int i = 0; i < N; i++) in[i] = 3, out[i] = -1;
#pragma acc update device(in) async(1)
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++) out[i] = 2 * in[i];
#pragma acc update self(out) async(1)
#pragma acc wait
    EXPECT(out[N - 1] == 6);
  }
}

static void deep_copy(void) {
  struct {
    int *values, count;
  } list = {NULL, N};
#pragma acc enter data copyin(list)
  list.values = calloc(N, sizeof(int));
#pragma acc enter data copyin(list.values[0:N])
  for (int round = 0; round < 2; round++) {
#pragma acc parallel present(list)
    {
      list.values[0] += list.count;
      list.count--;
    }
#pragma acc update self(list)
  }
#pragma acc exit data copyout(list.values[0:N])
#pragma acc exit data delete(list)
  EXPECT(list.values[0] == 2 * N - 1);
  free(list.values);
}

static void clean_up_late(void) { acc_delete(in, sizeof in); }

int main(void) {
  atexit(clean_up_late);
  updates();
  deep_copy();
  in[0]++;
  acc_copyin(in, sizeof in);
  return 0;
}
