/* Writes out the short loops that update an array, such as one over a cell's five variables.  The
   device's compiler would unroll them too, but could not then load for all rounds at once. */
#ifndef OACC_LOWER_SHORT_LOOPS_H
#define OACC_LOWER_SHORT_LOOPS_H
#include "analysis/memory.h"
#include "lower/code.h"

namespace oacc {

Code with_short_loops_written_out(Code, const Roots &);

} // namespace oacc
#endif
