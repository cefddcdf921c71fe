/* Each case says on standard error what it expects of OACC_NOTIFY's lines; waits.sh counts them. */
#include "expect.h"
#include <openacc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { N = 2000, STEPS = 5 };
static unsigned a[N], b[N];
static volatile int watched;
static atomic_int counter;

#define CASE __attribute__((noipa)) static void
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ADD(array, number, ...)                                                                    \
  PRAGMA(acc parallel loop __VA_ARGS__)                                                            \
  for (int i = 0; i < N; i++) (array)[i] = (array)[i] * 3 + (number)

static void expect(const char *name, int waits, int uploads, int downloads) {
  (void)fprintf(stderr, "case %s %d %d %d\n", name, waits, uploads, downloads);
}
static void expect_anything(void) { (void)fputs("case -\n", stderr); }

CASE in_a_loop(int steps, const int *wanted) {
  for (int step = 0; step < steps; step++) {
    ADD(a, step, present(a));
    if (wanted[step]) ADD(b, a[i], present(a, b));
  }
}

static inline __attribute__((always_inline)) void with_data(unsigned *x, unsigned number) {
#pragma acc data present(x[0 : N])
  ADD(x, number, );
}
CASE inlined(int steps, const int *wanted) {
  for (int step = 0; step < steps; step++) with_data(wanted[step] ? a : b, step);
}

CASE until_update(int steps, const int *wanted) {
  for (int step = 0; step < steps; step++)
    if (wanted[step]) ADD(a, step, present(a));
#pragma acc update self(a[0 : 1])
  EXPECT(a[0] != 0);
}

#define LOOKING(name, look)                                                                        \
  CASE name(int steps, const int *wanted) {                                                        \
    for (int step = 0; step < steps; step++) {                                                     \
      ADD(a, step, present(a));                                                                    \
      ADD(b, a[i], present(a, b));                                                                 \
      if (wanted[step]) look;                                                                      \
    }                                                                                              \
  }
LOOKING(with_clock, (void)clock())
LOOKING(with_volatile, watched = step)
LOOKING(with_atomic, counter++)
LOOKING(with_assembler, __asm__ volatile(""))

CASE two_queues(int steps, const int *wanted) {
  for (int step = 0; step < steps; step++) {
    ADD(a, step, present(a));
    ADD(b, a[i], present(a, b) async(wanted[step] ? 1 : acc_async_sync));
    if (!wanted[step]) continue;
#pragma acc wait(1)
  }
}

/* The host runs a region that `if` keeps there only after the device's. */
CASE on_the_host(int steps, const int *wanted) {
  static unsigned own[N];
  for (int step = 0; step < steps; step++) {
    ADD(a, step, present(a));
    ADD(own, step, if (wanted[0] < 0) copy(own));
  }
}

static const int wanted[STEPS] = {1, 0, 1, 0, 0};

static void compare(const char *name, void (*run)(int, const int *), int waits, int downloads) {
  static unsigned model[2][N];
  acc_device_t device = acc_get_device_type();
  expect_anything();
  for (int i = 0; i < N; i++) a[i] = b[i] = i;
#pragma acc update device(a, b)
  acc_set_device_type(acc_device_host);
  run(STEPS, wanted);
  memcpy(model[0], a, sizeof a);
  memcpy(model[1], b, sizeof b);
  acc_set_device_type(device);
  expect(name, waits, 0, downloads);
  run(STEPS, wanted);
  expect_anything();
#pragma acc update self(a, b)
  EXPECT(memcmp(model[0], a, sizeof a) == 0 && memcmp(model[1], b, sizeof b) == 0);
}

/* With -gpu=managed */
CASE unread(unsigned *x, int steps) {
  for (int step = 0; step < steps; step++) ADD(x, 1, );
}
CASE read_by_host(unsigned *x, int steps) {
  for (int step = 0; step < steps; step++) {
    unsigned last = x[N - 1];
    ADD(x, last, );
  }
}
CASE read_by_runtime(unsigned *x, unsigned *y, int steps) {
  for (int step = 0; step < steps; step++) {
    ADD(x, 1, );
    ADD(y, x[0], firstprivate(x[0 : 1]));
  }
}

/* The host reads after a return, and after a call. */
CASE read_in_callee(unsigned *x, int steps) {
  x[0] = x[N - 1] + 1;
  if (steps) ADD(x, 1, );
}
CASE read_across_calls(unsigned *x) {
  unread(x, 1);
  EXPECT(x[N - 1] == 1);
  ADD(x, 1, );
  read_in_callee(x, 0);
  EXPECT(x[0] == 5);
}

static void with_managed_memory(void) {
  unsigned *x = calloc(N, sizeof *x), *y = calloc(N, sizeof *y);
  expect("unread", 1, 0, 0);
  unread(x, 4);
  EXPECT(x[N - 1] == 40);
  expect("read_by_host", 2, 0, 0);
  read_by_host(x, 2);
  EXPECT(x[N - 1] == 640);
  expect_anything();
  read_by_runtime(x, y, 2);
  EXPECT(y[N - 1] == 1921 * 3 + 5764);
  read_in_callee(x, 0);
  memset(x, 0, N * sizeof *x);
  read_across_calls(x);
  free(x);
  free(y);
}

static void with_own_memory(void) {
#pragma acc enter data create(a, b)
  compare("in_a_loop", in_a_loop, 1, 0);
  compare("inlined", inlined, 1, 0);
  compare("until_update", until_update, 1, 1);
  compare("with_clock", with_clock, 3, 0);
  compare("with_volatile", with_volatile, 3, 0);
  compare("with_atomic", with_atomic, 3, 0);
  compare("with_assembler", with_assembler, 3, 0);
  compare("two_queues", two_queues, 5, 0);
  compare("on_the_host", on_the_host, STEPS, 0);
  /* Only a call could look at a device's address. */
  EXPECT(acc_deviceptr(a));
  compare("with_an_address", in_a_loop, 1, 0);
#pragma acc exit data delete (a, b)
}

int main(int count, char **words) {
  if (count > 1 && strcmp(words[1], "managed") == 0)
    with_managed_memory();
  else
    with_own_memory();
  return 0;
}
