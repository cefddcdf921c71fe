#include "callees.h"
#include <cerrno>
#include <ctime>

unsigned field[N];

static inline __attribute__((always_inline)) void region(unsigned number) {
#pragma acc parallel loop present(field)
  for (int i = 0; i < N; i++) field[i] = field[i] * 3 + number;
}

void advance(unsigned number) { region(number); }

void advance_and_time(unsigned number) {
  region(number);
  (void)clock();
}

void advance_and_throw(unsigned number) {
  region(number);
  if (number == 3) throw 1;
}

void advance_and_set_errno(unsigned number) {
  region(number);
  errno = EDOM;
}

void Stepper::step(unsigned number) const { region(number); }

void call_back(void (*function)(unsigned), unsigned number) { function(number); }

const Stepper &a_stepper() {
  static const Stepper stepper;
  return stepper;
}
