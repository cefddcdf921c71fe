/* Threads share a kernel, each with bindings of its own. */
/* { dg-additional-options "-pthread" } */
#include "support/region.h"
#include <pthread.h>

enum { THREADS = 4, N = 1024, ROUNDS = 40 };
static int arrays[THREADS][N];
static pthread_barrier_t all_have_bound;

static void *work(void *argument) {
  int *a = argument;
  oacc_kernel kernel = OACC_get_kernel(KERNELS, "increment");
  OACC_set_kernel_arg(kernel, 0, OACC_copyin(a, sizeof *arrays, 1, NULL, 0));
  pthread_barrier_wait(&all_have_bound);
  OACC_start_kernel(kernel, N, 0, 0, NULL, 0);
  for (int round = 1; round < ROUNDS; round++) {
    if (round % 3)
      increment(a, N);
    else
      OACC_add_named_async(round % 2, issue_region("increment", a, N, N, false));
  }
  OACC_copyout(a, sizeof *arrays, 0, NULL, 0);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&all_have_bound, NULL, THREADS);
  for (int t = 0; t < THREADS; t++) EXPECT(!pthread_create(&threads[t], NULL, work, arrays[t]));
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < THREADS; t++) EXPECT(all_are(arrays[t], N, ROUNDS));
  return 0;
}
