/* Compares two references to a Fortran array one subscript at a time.  The language keeps each
   within its bounds, so that works whatever the other subscripts are, and needs no test of the
   strides at run time. */
#ifndef OACC_ANALYSIS_DIMENSIONS_H
#define OACC_ANALYSIS_DIMENSIONS_H
#include "analysis/subscript.h"

namespace oacc {

enum class Meeting {
  Never,   /* in different iterations of the loop */
  Nearby,  /* they lie a constant number of iterations apart */
  Perhaps, /* the loop moves one along a dimension in which the other is somewhere else */
  Unknown
};

/* A and B are from ArrayIndices, for one array. */
Meeting compare_dimensions(const Loop &, const Subscripts &, Value a, Value b);

} // namespace oacc
#endif
