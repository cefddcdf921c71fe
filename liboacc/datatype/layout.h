/* Layouts: where the bytes of a packed stream lie in memory, simplified as they are built.

   A layout knows nothing of element types or bounds, and its offsets count from its first byte.
   Layouts never change, are shared by count of references, and may be used by any thread.  Null is
   the empty layout.  Callers have checked that every size and distance fits a ptrdiff_t. */
#ifndef LIBOACC_DATATYPE_LAYOUT_H
#define LIBOACC_DATATYPE_LAYOUT_H
#include "base/error.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum layout_kind { LAYOUT_RUN, LAYOUT_LOOP, LAYOUT_LIST };
enum { WIDEST_UNIT = 16 }; /* the most bytes that a kernel moves with one instruction */

/* COUNT copies of CHILD, STRIDE bytes apart. */
struct repeat {
  struct layout *child;
  size_t count;
  ptrdiff_t stride;
};

struct layout {
  enum layout_kind kind;
  unsigned granule; /* the greatest power of 2, up to WIDEST_UNIT, that divides all its numbers */
  atomic_size_t references; /* 0 for a static layout */
  size_t size, segments;
  ptrdiff_t end;      /* just past its last byte in the order of the stream */
  struct repeat loop; /* LAYOUT_LOOP: at least two copies */
  struct {            /* LAYOUT_LIST: at least two blocks */
    size_t count;
    size_t *starts;         /* in the stream; one more at the end */
    ptrdiff_t *offsets;     /* in memory */
    struct repeat *repeats; /* a null child for a plain run; null if all are */
    size_t common_size;     /* if all are runs of one size; else 0 */
  } list;
  struct description *_Atomic descriptions; /* description.c's */
};

struct layout *layout_retain(struct layout *);
void layout_release(struct layout *);

/* The caller owns the result, and keeps its own reference to the child. */
MUST_USE struct error *layout_repeat(struct repeat, struct layout **);
/* The same simplification with nothing allocated: drops single copies and joins loops that continue
   one another.  The child must not be empty. */
struct repeat repeat_simplify(struct repeat);
size_t repeat_segments(struct repeat);
static inline bool repeat_is_contiguous(struct repeat repeat) {
  return repeat.child->kind == LAYOUT_RUN &&
         (repeat.count == 1 || repeat.stride == (ptrdiff_t)repeat.child->size);
}

/* Gathers blocks in the order of the stream.  Start from {0}.  A failure is remembered. */
struct layout_builder {
  struct layout_block *blocks;
  size_t count, capacity;
  bool failed;
};
/* The child must outlive the builder. */
void layout_builder_add(struct layout_builder *, ptrdiff_t offset, struct repeat);
/* Ends the builder.  *FIRST is the offset of the result's first byte. */
MUST_USE struct error *layout_builder_finish(struct layout_builder *, struct layout **,
                                             ptrdiff_t *first);

/* The block of a list that holds byte POSITION of its stream. */
size_t layout_find_block(const struct layout *, size_t position);

/* Calls VISIT for each run, in the order of the stream, with OFFSET added. */
typedef void run_visitor(void *context, ptrdiff_t offset, size_t size);
void repeat_visit(struct repeat, ptrdiff_t offset, run_visitor *visit, void *context);

/* The granule of numbers that were or-ed together. */
static inline unsigned granule_of(size_t bits) { return 1U << __builtin_ctzl(bits | WIDEST_UNIT); }

#endif
