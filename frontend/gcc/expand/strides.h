/* The first stride of a Fortran array of assumed shape, or of a pointer, is known only at run time.
   Nearly always its elements are neighbours, and a kernel that may rely on that is much simpler. */
#ifndef OACC_GCC_EXPAND_STRIDES_H
#define OACC_GCC_EXPAND_STRIDES_H
#include "gcc/expand/uses.h"

namespace oacc::expand {

/* Whether it is a member of a descriptor, or a Fortran component that is a pointer to a scalar. */
bool is_in_descriptor(tree object);
/* Whether gfortran keeps any stride of an array in it: a variable, or a descriptor's member. */
bool is_stride(tree object);
/* Whether it keeps there the first stride of a dummy that is always there. */
bool is_first_stride(tree object);
/* For a descriptor whose elements are not used, its own type. */
tree element_type_of(tree object, const Uses &);
/* What the fields at these offsets hold while the array's elements are neighbours. */
std::map<int64_t, int64_t> fields_if_dense(tree descriptor, const Uses &);

} // namespace oacc::expand
#endif
