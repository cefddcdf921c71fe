/* Whether the iterations of a loop can meet in memory. */
#ifndef OACC_ANALYSIS_DEPENDENCE_H
#define OACC_ANALYSIS_DEPENDENCE_H
#include "analysis/separations.h"

namespace oacc {

/* The name in quotes, for a message. */
std::string quoted(const Var *);

/* The accesses of the loop's body, but for those to memory of which each iteration has its own. */
std::vector<Access> shared_accesses(const Loop &, const Roots &);

/* With these the test compares subscripts one by one.  It also leaves to the guard whether pointers
   overlap, since Fortran has no `restrict` to say so. */
struct FortranFacts {
  const ArrayIndices &indices;
  Separations separations; /* those of the loops around serve too; the test adds its own */
};

struct Independence {
  std::string obstacle;  /* why they may meet; empty if they cannot */
  Value guard = nullptr; /* if any, they cannot only when this holds on entry */
  Loop::Doubt doubt = Loop::Sure;
};
/* ACCESSES are those shared ones that matter. */
Independence test_independence(const Loop &, const Subscripts &, const Roots &,
                               const std::vector<Access> &accesses, FortranFacts * = nullptr);
/* An array of which each iteration writes an element that a nearby one uses, or null. */
Var *find_certain_dependence(const Loop &, const Subscripts &, const Roots &,
                             const std::vector<Access> &accesses);
/* An array whose same elements all iterations set to values of their own and then read, or null. */
Var *find_shared_work_array(const Loop &, const Subscripts &, const Roots &,
                            const std::vector<Access> &accesses);

} // namespace oacc
#endif
