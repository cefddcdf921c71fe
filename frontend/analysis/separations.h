/* Conditions, for the run to test, under which two pointers keep out of each other's way in a loop.
 */
#ifndef OACC_ANALYSIS_SEPARATIONS_H
#define OACC_ANALYSIS_SEPARATIONS_H
#include "analysis/overlap.h"

namespace oacc {

using Separations = std::map<std::pair<Var *, Var *>, Value>;

struct Separator {
  const Loop &loop;
  const Subscripts &subscripts;
  const Roots &roots;
  const std::vector<Access> &accesses;
  Separations &known; /* it adds to them */

  /* For all the accesses through the pointers of these two.  Null if there is none, or if they have
     the same pointer. */
  Value between(const Access &, const Access &) const;

private:
  Var *pointer_of(const Access &) const;
  std::vector<Footprint> footprints_of(Var *pointer) const;
};

} // namespace oacc
#endif
