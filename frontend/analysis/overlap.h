/* Whether two accesses to one array can meet in different iterations of a loop. */
#ifndef OACC_ANALYSIS_OVERLAP_H
#define OACC_ANALYSIS_OVERLAP_H
#include "analysis/memory.h"
#include "analysis/subscript.h"

namespace oacc {

struct Term {
  const Dimension *dimension; /* null for a subscript of which only the extent is known */
  Polynomial stride, steps;   /* steps: one less than the trip count */
  bool own;                   /* a dimension of the loop in question */
};

/* The bytes that an access touches, over all iterations. */
struct Footprint {
  Polynomial start;
  int64_t width;
  std::vector<Term> terms;
};

/* Nothing if the subscript is not affine.  The access's `loops` are those inside LOOP. */
std::optional<Footprint> footprint(const Loop &, const Subscripts &, const Access &);
/* Widens WIDE to cover OTHER too, if the two lie a constant distance apart. */
bool absorb(Footprint &wide, const Footprint &other);

/* A condition, on values known when the loop starts, under which they cannot meet: constant where
   the subscripts settle it. */
Value never_meet(const Footprint &, const Footprint &);
/* For all the accesses through two pointers: a condition under which they meet nowhere, or are
   one access by two names. */
Value apart_or_same(const std::vector<Footprint> &, const std::vector<Footprint> &);
/* Whether one touches what the other did a few iterations before, whenever the loop has two. */
bool certainly_meet(const Footprint &, const Footprint &);

} // namespace oacc
#endif
