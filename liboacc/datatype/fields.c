/* An item is cut into pieces that one instruction moves.  A pass over the items moves a few of them
   with their widths as constants, which is the loop that one would write by hand. */
#include "datatype/fields.h"
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
  PASS = 4, /* pieces whose offsets fit in registers */
  TILE = 64 /* items that stay in the cache from one pass to the next */
};

struct piece {
  ptrdiff_t to, from;
  size_t width;
};

/* The widest pieces come first. */
struct plan {
  bool unpack;
  size_t count, size;
  struct piece pieces[SMALL_ITEM];
};

static void add_piece(struct plan *plan, ptrdiff_t typed, ptrdiff_t packed, size_t width) {
  size_t i = plan->count++;
  for (; i > 0 && plan->pieces[i - 1].width < width; i--) plan->pieces[i] = plan->pieces[i - 1];
  plan->pieces[i] =
      (struct piece){plan->unpack ? typed : packed, plan->unpack ? packed : typed, width};
}

/* The last piece of a run may overlap the one before it. */
static void add_run(void *context, ptrdiff_t offset, size_t size) {
  struct plan *plan = context;
  size_t width = WIDEST_UNIT;
  while (width > size) width /= 2;
  for (size_t done = 0; done < size; done += width) {
    while (width / 2 >= size - done) width /= 2;
    if (done + width > size) done = size - width;
    add_piece(plan, offset + (ptrdiff_t)done, (ptrdiff_t)(plan->size + done), width);
  }
  plan->size += size;
}

struct pass {
  char *to;
  const char *from;
  ptrdiff_t to_stride, from_stride;
  size_t count;
  const struct piece *pieces;
};

/* WIDE pieces of twice WIDTH, then MIDDLE ones of WIDTH, then NARROW ones of half that. */
INLINE void run_pass(struct pass pass, size_t width, size_t wide, size_t middle, size_t narrow) {
  size_t count = wide + middle + narrow;
  if (count == 0 || count > PASS) return;
  struct piece pieces[PASS];
#pragma GCC unroll 4
  for (size_t k = 0; k < count; k++) pieces[k] = pass.pieces[k];
  for (size_t i = 0; i < pass.count; i++) {
    char *to = pass.to + (ptrdiff_t)i * pass.to_stride;
    const char *from = pass.from + (ptrdiff_t)i * pass.from_stride;
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++)
      memcpy(to + pieces[k].to, from + pieces[k].from,
             k < wide ? 2 * width : width >> (k >= wide + middle));
  }
}

/* Calls FUNCTION(..., COUNT) with COUNT, which is at most PASS, as a constant. */
#define WITH_CONSTANT(count, function, ...)                                                        \
  ((count) == 0   ? function(__VA_ARGS__, 0)                                                       \
   : (count) == 1 ? function(__VA_ARGS__, 1)                                                       \
   : (count) == 2 ? function(__VA_ARGS__, 2)                                                       \
   : (count) == 3 ? function(__VA_ARGS__, 3)                                                       \
                  : function(__VA_ARGS__, PASS))

INLINE void with_middle(struct pass pass, const size_t counts[], size_t wide, size_t middle) {
  WITH_CONSTANT(counts[2], run_pass, pass, 8, wide, middle);
}

INLINE void with_wide(struct pass pass, const size_t counts[], size_t wide) {
  WITH_CONSTANT(counts[1], with_middle, pass, counts, wide);
}

INLINE void with_shorts(struct pass pass, const size_t counts[], size_t shorts) {
  WITH_CONSTANT(counts[4], run_pass, pass, 2, 0, shorts);
}

/* Takes pieces of 16, 8 and 4 bytes, or else of 2 and 1.  Returns how many. */
static size_t run_next_pass(struct pass pass, size_t left) {
  size_t counts[5] = {0}; /* by falling width */
  bool tiny = pass.pieces[0].width < 4;
  size_t taken = 0;
  for (; taken < left && taken < PASS && (pass.pieces[taken].width < 4) == tiny; taken++)
    counts[__builtin_ctzl(WIDEST_UNIT) - __builtin_ctzl(pass.pieces[taken].width)]++;
  if (tiny)
    WITH_CONSTANT(counts[3], with_shorts, pass, counts);
  else
    WITH_CONSTANT(counts[0], with_wide, pass, counts);
  return taken;
}

void move_small_items(bool unpack, const struct layout *layout, const struct items *items) {
  struct plan plan;
  plan.unpack = unpack;
  plan.count = plan.size = 0;
  repeat_visit((struct repeat){(struct layout *)layout, 1, 0}, 0, add_run, &plan);
  ptrdiff_t size = (ptrdiff_t)layout->size;
  struct pass pass = {.to_stride = unpack ? items->stride : size,
                      .from_stride = unpack ? size : items->stride};
  for (size_t done = 0, tile = TILE; done < items->count; done += pass.count) {
    pass.to = (unpack ? items->typed : items->packed) + (ptrdiff_t)done * pass.to_stride;
    pass.from = (unpack ? items->packed : items->typed) + (ptrdiff_t)done * pass.from_stride;
    pass.count = items->count - done < tile ? items->count - done : tile;
    for (size_t next = 0; next < plan.count;) {
      pass.pieces = plan.pieces + next;
      size_t taken = run_next_pass(pass, plan.count - next);
      if (taken == plan.count) tile = items->count;
      next += taken;
    }
  }
}
