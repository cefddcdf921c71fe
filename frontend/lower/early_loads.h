/* A GPU's compiler moves no load above a store that might touch the same memory, and loads again
   what such a store might have changed.  It cannot tell a routine's automatic arrays apart, nor the
   planes of an array whose extents only the run knows, so their updates wait for memory in turn.

   Here a lane keeps in registers what it has loaded or stored, and makes the loads of a straight
   run of steps early.  Where that rests on distances between addresses, the run tests them first.

   On an H200 this takes 25 to 60% off the time of line solvers.  Forcing the device's compiler to
   keep the new order costs up to 25% more than leaving the last word to it. */
#ifndef OACC_LOWER_EARLY_LOADS_H
#define OACC_LOWER_EARLY_LOADS_H
#include "lower/code.h"

namespace oacc {

/* For a kernel or a routine in a form for GPUs. */
void load_early(Function &);

} // namespace oacc
#endif
