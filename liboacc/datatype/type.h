/* Types: a layout with MPI's size and bounds.  A type is constant, and owns one reference to its
   layout and nothing else, so the types that it was made from may go.  Any thread may call. */
#ifndef LIBOACC_DATATYPE_TYPE_H
#define LIBOACC_DATATYPE_TYPE_H
#include "datatype/layout.h"
#include <oacc/datatype.h>

struct span {
  ptrdiff_t low, high; /* their difference fits a ptrdiff_t */
};

struct oacc_type_object {
  struct layout *layout;
  ptrdiff_t first; /* the displacement of the layout's first byte */
  size_t size, elements;
  struct span bounds, true_bounds;
  bool marked; /* its bounds were set by resized, and so outrank those of mere data */
  unsigned alignment, depth;
  const char *name; /* of a built-in type */
};

/* The object behind a handle, built-in ones included. */
MUST_USE struct error *type_resolve(oacc_type, const struct oacc_type_object **);
static inline ptrdiff_t type_extent(const struct oacc_type_object *type) {
  return type->bounds.high - type->bounds.low;
}

/* Widens SPAN to cover COUNT > 0 copies, STRIDE bytes apart.  False if that overflows. */
static inline bool span_repeat(struct span *span, size_t count, ptrdiff_t stride) {
  ptrdiff_t reach;
  if (__builtin_mul_overflow(count - 1, stride, &reach)) return false;
  ptrdiff_t *end = reach < 0 ? &span->low : &span->high;
  return !__builtin_add_overflow(*end, reach, end) &&
         !__builtin_sub_overflow(span->high, span->low, &reach);
}

/* The stream's size for COUNT items, and their true bounds. */
MUST_USE struct error *type_measure(const struct oacc_type_object *, size_t count, size_t *size,
                                    struct span *);

#endif
