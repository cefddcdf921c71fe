/* Packs and unpacks on the host.  The inner loops are compiled once for each direction and each
   common size of run, so that they are what one would write by hand for the shape. */
#include "base/team.h"
#include "datatype/fields.h"
#include "datatype/move.h"
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum {
  UNROLL = 4,
  MANY_ITEMS = 16,      /* enough small ones to repay planning their pieces */
  TASK_SIZE = 256 << 10 /* the fewest bytes that repay waking a thread */
};

/* A call of memcpy costs more than a short run does, so those take two moves that overlap. */
INLINE void copy_ends(char *to, const char *from, size_t size, size_t width) {
  memcpy(to, from, width);
  memcpy(to + size - width, from + size - width, width);
}

INLINE void copy(char *to, const char *from, size_t size) {
  if (__builtin_constant_p(size) || size > 128)
    memcpy(to, from, size);
  else if (size > 64)
    copy_ends(to, from, size, 64);
  else if (size > 32)
    copy_ends(to, from, size, 32);
  else if (size >= 16)
    copy_ends(to, from, size, 16);
  else if (size >= 8)
    copy_ends(to, from, size, 8);
  else if (size >= 4)
    copy_ends(to, from, size, 4);
  else if (size >= 2)
    copy_ends(to, from, size, 2);
  else
    *to = *from;
}

INLINE void move_run(bool unpack, char *typed, char *packed, size_t size) {
  copy(unpack ? typed : packed, unpack ? packed : typed, size);
}

/* Calls FUNCTION(..., SIZE), with SIZE as a constant where it is a common one. */
#define WITH_CONSTANT_SIZE(size, function, ...)                                                    \
  do {                                                                                             \
    switch (size) {                                                                                \
      SIZE_CASE(1, function, __VA_ARGS__)                                                          \
      SIZE_CASE(2, function, __VA_ARGS__)                                                          \
      SIZE_CASE(4, function, __VA_ARGS__)                                                          \
      SIZE_CASE(8, function, __VA_ARGS__)                                                          \
      SIZE_CASE(12, function, __VA_ARGS__)                                                         \
      SIZE_CASE(16, function, __VA_ARGS__)                                                         \
      SIZE_CASE(24, function, __VA_ARGS__)                                                         \
      SIZE_CASE(32, function, __VA_ARGS__)                                                         \
    default:                                                                                       \
      function(__VA_ARGS__, size);                                                                 \
    }                                                                                              \
  } while (0)
#define SIZE_CASE(size, function, ...)                                                             \
  case size:                                                                                       \
    function(__VA_ARGS__, size);                                                                   \
    break;

INLINE void move_grid_of(bool unpack, struct items rows, size_t columns, ptrdiff_t stride,
                         size_t size) {
  for (size_t row = 0; row < rows.count; row++) {
    char *typed = rows.typed + (ptrdiff_t)row * rows.stride;
    char *packed = rows.packed + row * columns * size;
    size_t i = 0;
    for (; __builtin_constant_p(size) && i + UNROLL <= columns; i += UNROLL) {
#pragma GCC unroll 4
      for (size_t k = 0; k < UNROLL; k++)
        move_run(unpack, typed + (ptrdiff_t)(i + k) * stride, packed + (i + k) * size, size);
    }
    for (; i < columns; i++)
      move_run(unpack, typed + (ptrdiff_t)i * stride, packed + i * size, size);
  }
}

/* Each of ROWS is COLUMNS runs of SIZE bytes, STRIDE apart. */
static void move_grid(bool unpack, const struct items *rows, size_t columns, ptrdiff_t stride,
                      size_t size) {
  if (unpack)
    WITH_CONSTANT_SIZE(size, move_grid_of, true, *rows, columns, stride);
  else
    WITH_CONSTANT_SIZE(size, move_grid_of, false, *rows, columns, stride);
}

INLINE void move_equal_runs(bool unpack, char *typed, char *packed, const ptrdiff_t *offsets,
                            size_t count, size_t size) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) move_run(unpack, typed + offsets[i], packed + i * size, size);
}

INLINE void move_flat_blocks(bool unpack, const struct layout *layout, char *typed, char *packed,
                             size_t first, size_t end) {
  const size_t *starts = layout->list.starts;
  const ptrdiff_t *offsets = layout->list.offsets;
  if (layout->list.common_size) {
    WITH_CONSTANT_SIZE(layout->list.common_size, move_equal_runs, unpack, typed, packed,
                       offsets + first, end - first);
    return;
  }
  for (size_t i = first; i < end; i++) {
    size_t size = starts[i + 1] - starts[i];
    move_run(unpack, typed + offsets[i], packed, size);
    packed += size;
  }
}

static void move_items(bool unpack, const struct layout *, const struct items *);

static void move_repeat(bool unpack, struct repeat repeat, char *typed, char *packed) {
  move_items(unpack, repeat.child, &(struct items){typed, packed, repeat.count, repeat.stride});
}

/* The blocks of a list from FIRST up to END.  PACKED is the first one's place. */
static void move_blocks(bool unpack, const struct layout *layout, char *typed, char *packed,
                        size_t first, size_t end) {
  if (!layout->list.repeats) {
    if (unpack)
      move_flat_blocks(true, layout, typed, packed, first, end);
    else
      move_flat_blocks(false, layout, typed, packed, first, end);
    return;
  }
  for (size_t i = first; i < end; i++) {
    size_t size = layout->list.starts[i + 1] - layout->list.starts[i];
    if (layout->list.repeats[i].child)
      move_repeat(unpack, layout->list.repeats[i], typed + layout->list.offsets[i], packed);
    else
      move_run(unpack, typed + layout->list.offsets[i], packed, size);
    packed += size;
  }
}

static void move_items(bool unpack, const struct layout *layout, const struct items *items) {
  const struct repeat *loop = &layout->loop;
  bool is_grid = layout->kind == LAYOUT_LOOP && loop->child->kind == LAYOUT_RUN;
  bool are_small = layout->size <= SMALL_ITEM && items->count >= MANY_ITEMS;
  if (layout->kind == LAYOUT_RUN) {
    struct items row = {items->typed, items->packed, 1, 0};
    move_grid(unpack, &row, items->count, items->stride, layout->size);
  } else if (is_grid && (loop->count >= UNROLL || !are_small)) {
    move_grid(unpack, items, loop->count, loop->stride, loop->child->size);
  } else if (are_small) {
    move_small_items(unpack, layout, items);
  } else {
    for (size_t i = 0; i < items->count; i++) {
      char *typed = items->typed + (ptrdiff_t)i * items->stride;
      char *packed = items->packed + i * layout->size;
      if (layout->kind == LAYOUT_LOOP)
        move_repeat(unpack, *loop, typed, packed);
      else
        move_blocks(unpack, layout, typed, packed, 0, layout->list.count);
    }
  }
}

/* The bytes FROM up to TO of the stream of whatever lies at TYPED.  PACKED is FROM's place. */
struct part {
  char *typed, *packed;
  size_t from, to;
};

/* What PART has in common with a piece of SIZE bytes at START in the stream and OFFSET in memory.
 */
static struct part part_within(struct part part, size_t start, size_t size, ptrdiff_t offset) {
  size_t from = part.from > start ? part.from : start;
  size_t to = part.to < start + size ? part.to : start + size;
  return (struct part){part.typed + offset, part.packed + (from - part.from), from - start,
                       to - start};
}

static void move_part_of_repeat(bool unpack, struct repeat, struct part);

static void move_part_of_run(bool unpack, struct part part) {
  move_run(unpack, part.typed + part.from, part.packed, part.to - part.from);
}

static void move_part_of_block(bool unpack, const struct layout *layout, size_t i,
                               struct part part) {
  const size_t *starts = layout->list.starts;
  part = part_within(part, starts[i], starts[i + 1] - starts[i], layout->list.offsets[i]);
  if (layout->list.repeats && layout->list.repeats[i].child)
    move_part_of_repeat(unpack, layout->list.repeats[i], part);
  else
    move_part_of_run(unpack, part);
}

static void move_part(bool unpack, const struct layout *layout, struct part part) {
  if (layout->kind == LAYOUT_RUN) {
    move_part_of_run(unpack, part);
  } else if (layout->kind == LAYOUT_LOOP) {
    move_part_of_repeat(unpack, layout->loop, part);
  } else {
    size_t first = layout_find_block(layout, part.from);
    size_t last = layout_find_block(layout, part.to - 1);
    move_part_of_block(unpack, layout, first, part);
    if (last == first) return;
    char *packed = part.packed + (layout->list.starts[first + 1] - part.from);
    move_blocks(unpack, layout, part.typed, packed, first + 1, last);
    move_part_of_block(unpack, layout, last, part);
  }
}

static void move_part_of_repeat(bool unpack, struct repeat repeat, struct part part) {
  if (repeat_is_contiguous(repeat)) {
    move_part_of_run(unpack, part);
    return;
  }
  size_t size = repeat.child->size;
  size_t first = part.from / size;
  size_t end = part.to / size;
  if (part.from % size) {
    move_part(unpack, repeat.child,
              part_within(part, first * size, size, (ptrdiff_t)first * repeat.stride));
    first++;
  }
  if (first < end) {
    repeat.count = end - first;
    move_repeat(unpack, repeat, part.typed + (ptrdiff_t)first * repeat.stride,
                part.packed + (first * size - part.from));
  }
  if (first <= end && part.to % size)
    move_part(unpack, repeat.child,
              part_within(part, end * size, size, (ptrdiff_t)end * repeat.stride));
}

struct shares {
  const struct move *move;
  size_t size; /* of each but the last */
};

static void move_share(void *context, unsigned index) {
  const struct shares *shares = context;
  const struct move *move = shares->move;
  size_t from = index * shares->size;
  size_t to = move->size - from > shares->size ? from + shares->size : move->size;
  struct part part = {move->typed, move->packed + from, move->offset + from, move->offset + to};
  move_part_of_repeat(move->unpack, move->items, part);
}

void move_on_host(const struct move *move) {
  size_t tasks = move->size / TASK_SIZE;
  if (tasks > 1 && tasks > team_size()) tasks = team_size();
  if (tasks > 1) {
    struct shares shares = {move, (move->size / tasks | 63) + 1};
    team_run((unsigned)((move->size - 1) / shares.size + 1), move_share, &shares);
  } else if (move->size == move->items.count * move->items.child->size &&
             !repeat_is_contiguous(move->items)) {
    move_repeat(move->unpack, move->items, move->typed, move->packed);
  } else {
    move_share(&(struct shares){move, move->size}, 0);
  }
}
