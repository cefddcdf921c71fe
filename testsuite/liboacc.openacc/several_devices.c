/* Each of OpenMP's threads works on a device of its own, beside libgomp. */
/* { dg-compiler stock preload } */
/* { dg-additional-options "-fopenmp" } */
/* { dg-devices emulator } */
/* { dg-set-target-env-var OACC_EMULATOR_DEVICES 4 } */
#include "expect.h"
#include <openacc.h>
#include <semaphore.h>

/* The preloaded build has only GCC's header and library. */
// NOLINTNEXTLINE(readability-redundant-declaration)
__attribute__((weak)) void acc_memcpy_d2d_async(void *, void *, size_t, int, int, int);

enum { DEVICES = 4, N = 1000 };
static int a[N];
static sem_t finished; /* ThreadSanitizer cannot see libgomp's barriers */

static void work(int number) {
  acc_set_device_num(number, acc_device_default);
#pragma acc enter data copyin(a)
  for (int step = 0; step < 100; step++) {
#pragma acc parallel loop present(a) async(1)
    for (int i = 0; i < N; i++) a[i] += number;
  }
#pragma acc wait
  EXPECT(acc_get_device_num(acc_device_default) == number);
  sem_post(&finished);
}

int main(void) {
  EXPECT(acc_get_num_devices(acc_device_default) == DEVICES);
  sem_init(&finished, 0, 0);
#pragma omp parallel for num_threads(DEVICES)
  for (int number = 0; number < DEVICES; number++) work(number);
  for (int number = 0; number < DEVICES; number++) sem_wait(&finished);
  for (int number = DEVICES - 1; number >= 0; number--) {
    acc_set_device_num(number, acc_device_default);
    acc_update_self(a, sizeof a);
    EXPECT(a[N - 1] == 100 * number);
  }
  acc_set_device_num(2, acc_device_default);
  acc_set_device_num(-1, acc_device_default);
  EXPECT(acc_get_device_num(acc_device_default) == 0);
  if (!acc_memcpy_d2d_async) return 0;
  acc_memcpy_d2d_async(a, a + N / 2, sizeof a / 2, 0, 3, 1);
  acc_set_device_num(3, acc_device_default);
  acc_wait(1);
  acc_set_device_num(0, acc_device_default);
  acc_copyout(a, sizeof a);
  EXPECT(a[0] == 300 && a[N - 1] == 0);
}
