/* Loops with no directive, array syntax among them, inside the loops of `parallel` and in parallel
   routines.  NVIDIA's compilers give lanes to those that they find independent, and programs count
   on that. */
#ifndef OACC_PASSES_PLAIN_LOOPS_H
#define OACC_PASSES_PLAIN_LOOPS_H
#include "passes/forms.h"

namespace oacc {

/* Whether it should have lanes that the loops around it have left idle. */
bool takes_idle_lanes(const Loop &);

/* A copy of the nest in which such loops ask for the lanes, with the test of when that pays. */
std::optional<Alternative> with_lanes_for_plain_loops(const Job &, const Stmt &nest);

} // namespace oacc
#endif
