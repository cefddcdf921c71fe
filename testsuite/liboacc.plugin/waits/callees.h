#ifndef CALLEES_H
#define CALLEES_H

enum { N = 2000 };
extern unsigned field[N];

/* Each of these runs one region, which makes every element x into 3 * x + NUMBER. */
extern "C" void advance(unsigned number);
void advance_and_time(unsigned number);
void advance_and_throw(unsigned number);
void advance_and_set_errno(unsigned number);
struct Stepper {
  virtual void step(unsigned number) const;
};

/* These have no directive. */
void call_back(void (*function)(unsigned), unsigned number);
const Stepper &a_stepper();

#endif
