/* Threads map, attach and run on shared and on private data at once. */
/* { dg-devices nvidia emulator } */
/* { dg-set-target-env-var OACC_EMULATOR_DELAY 50 } */
#include "expect.h"
#include <openacc.h>
#include <pthread.h>

enum { THREADS = 4, N = 500, STEPS = 200 };
static int ones[N];
static struct table { int *entries; } table = {ones};

static void *work(void *argument) {
  int *sums = argument, queue = sums[0];
  struct table *shared = &table;
  for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop copyin(shared->entries[0:N]) copy(sums[0:N]) async(queue)
    for (int i = 0; i < N; i++) sums[i] += shared->entries[i];
#pragma acc wait(queue)
  }
  EXPECT(sums[N - 1] == STEPS);
  return NULL;
}

int main(void) {
  static int sums[THREADS][N];
  pthread_t threads[THREADS];
  for (int i = 0; i < N; i++) ones[i] = 1;
  acc_copyin(&table, sizeof table);
  for (int i = 0; i < THREADS; i++) {
    sums[i][0] = i;
    EXPECT(pthread_create(&threads[i], NULL, work, sums[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  acc_copyout(&table, sizeof table);
  EXPECT(table.entries == ones && !acc_is_present(ones, 1));
}
