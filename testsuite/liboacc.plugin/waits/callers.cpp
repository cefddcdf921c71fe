/* Time loops whose regions are in callees.cpp.  See cases.c for how the waits are counted. */
#include "callees.h"
#include "expect.h"
#include <cerrno>

enum { STEPS = 5 };

/* A function is known from its first call, so the second round is the one that counts. */
template <class Step> static void count_waits(const char *name, int waits, Step step) {
  unsigned model = field[0];
  for (int round = 0; round < 2; round++) {
    (void)fprintf(stderr, "case %s %d 0 0\n", round ? name : "-", waits);
#pragma acc data present(field)
    for (unsigned number = 0; number < STEPS; number++) {
      step(number);
      model = model * 3 + number;
    }
  }
  (void)fputs("case -\n", stderr);
#pragma acc update self(field)
  EXPECT(field[0] == model && field[N - 1] == model);
}

/* GCC takes it before its callers. */
static __attribute__((noipa)) void between(unsigned number) {
#pragma acc data present(field)
  advance(number);
}

static __attribute__((noipa)) void catching(unsigned number) {
#pragma acc data present(field)
  try {
    advance_and_throw(number);
  } catch (int) {
    EXPECT(number == 3);
  }
}

int main() {
#pragma acc enter data create(field)
#pragma acc parallel loop present(field)
  for (int i = 0; i < N; i++) field[i] = 0;
  count_waits("by_name", 1, advance);
  count_waits("two_deep", 1, between);
  count_waits("virtual", 1, [&stepper = a_stepper()](unsigned number) {
#pragma acc data present(field)
    stepper.step(number);
  });
  count_waits("called_back", STEPS, [](unsigned number) { call_back(advance, number); });
  count_waits("with_a_clock", STEPS, advance_and_time);
  count_waits("with_a_throw", 2, catching);
  advance_and_set_errno(0);
  EXPECT(errno == EDOM);
#pragma acc exit data delete (field)
}
