#include "datatype/layout.h"
#include "datatype/description.h"
#include <stdlib.h>

/* A block with no more runs than this is spelt out in its list, which keeps most lists flat. */
enum { MOST_INLINED_RUNS = 8 };

struct layout_block {
  ptrdiff_t offset;
  size_t size;
  struct repeat repeat; /* a null child for a plain run */
};

struct layout *layout_retain(struct layout *layout) {
  if (layout && atomic_load_explicit(&layout->references, memory_order_relaxed))
    atomic_fetch_add(&layout->references, 1);
  return layout;
}

void layout_release(struct layout *layout) {
  if (!layout || !atomic_load_explicit(&layout->references, memory_order_relaxed)) return;
  if (atomic_fetch_sub(&layout->references, 1) != 1) return;
  descriptions_free(layout);
  layout_release(layout->loop.child);
  for (size_t i = 0; layout->list.repeats && i < layout->list.count; i++)
    layout_release(layout->list.repeats[i].child);
  free(layout->list.starts);
  free(layout->list.offsets);
  free(layout->list.repeats);
  free(layout);
}

/* Moves CONTENTS to the heap, with one reference. */
static struct error *layout_new(struct layout contents, struct layout **made) {
  *made = malloc(sizeof **made);
  if (!*made) return error_no_host_memory();
  **made = contents;
  atomic_init(&(*made)->references, 1);
  return NULL;
}

static struct error *run_new(size_t size, struct layout **made) {
  return layout_new((struct layout){.kind = LAYOUT_RUN,
                                    .granule = granule_of(size),
                                    .size = size,
                                    .segments = 1,
                                    .end = (ptrdiff_t)size},
                    made);
}

struct repeat repeat_simplify(struct repeat repeat) {
  while (repeat.child->kind == LAYOUT_LOOP) {
    struct repeat inner = repeat.child->loop;
    ptrdiff_t period;
    bool continues =
        !__builtin_mul_overflow(inner.count, inner.stride, &period) && period == repeat.stride;
    if (repeat.count != 1 && !continues) break;
    repeat = (struct repeat){inner.child, repeat.count * inner.count, inner.stride};
  }
  if (repeat.count == 1) repeat.stride = 0;
  return repeat;
}

size_t repeat_segments(struct repeat repeat) {
  if (!repeat.child || !repeat.count) return 0;
  size_t joins = repeat.child->end == repeat.stride ? repeat.count - 1 : 0;
  return repeat.count * repeat.child->segments - joins;
}

static ptrdiff_t repeat_end(struct repeat repeat) {
  return (ptrdiff_t)(repeat.count - 1) * repeat.stride + repeat.child->end;
}

struct error *layout_repeat(struct repeat repeat, struct layout **made) {
  *made = NULL;
  if (!repeat.child || !repeat.count) return NULL;
  if (repeat.count == 1) {
    *made = layout_retain(repeat.child);
    return NULL;
  }
  repeat = repeat_simplify(repeat);
  size_t size = repeat.count * repeat.child->size;
  if (repeat_is_contiguous(repeat)) return run_new(size, made);
  TRY(layout_new(
      (struct layout){.kind = LAYOUT_LOOP,
                      .granule = granule_of(repeat.child->granule | (size_t)repeat.stride),
                      .size = size,
                      .segments = repeat_segments(repeat),
                      .end = repeat_end(repeat),
                      .loop = repeat},
      made));
  layout_retain(repeat.child);
  return NULL;
}

static void list_visit(const struct layout *layout, ptrdiff_t offset, run_visitor *visit,
                       void *context) {
  for (size_t i = 0; i < layout->list.count; i++) {
    ptrdiff_t at = offset + layout->list.offsets[i];
    if (layout->list.repeats && layout->list.repeats[i].child)
      repeat_visit(layout->list.repeats[i], at, visit, context);
    else
      visit(context, at, layout->list.starts[i + 1] - layout->list.starts[i]);
  }
}

void repeat_visit(struct repeat repeat, ptrdiff_t offset, run_visitor *visit, void *context) {
  const struct layout *child = repeat.child;
  for (size_t i = 0; i < repeat.count; i++) {
    ptrdiff_t at = offset + (ptrdiff_t)i * repeat.stride;
    if (child->kind == LAYOUT_RUN)
      visit(context, at, child->size);
    else if (child->kind == LAYOUT_LOOP)
      repeat_visit(child->loop, at, visit, context);
    else
      list_visit(child, at, visit, context);
  }
}

size_t layout_find_block(const struct layout *layout, size_t position) {
  size_t low = 0;
  size_t high = layout->list.count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (layout->list.starts[middle] <= position)
      low = middle;
    else
      high = middle;
  }
  return low;
}

static void builder_append(struct layout_builder *builder, struct layout_block block) {
  if (!builder->blocks || builder->count == builder->capacity) {
    size_t capacity = builder->capacity ? 2 * builder->capacity : 16;
    struct layout_block *blocks = realloc(builder->blocks, capacity * sizeof *blocks);
    if (!blocks) {
      builder->failed = true;
      return;
    }
    builder->blocks = blocks;
    builder->capacity = capacity;
  }
  builder->blocks[builder->count++] = block;
}

static void builder_add_run(void *context, ptrdiff_t offset, size_t size) {
  struct layout_builder *builder = context;
  struct layout_block *last = builder->count ? &builder->blocks[builder->count - 1] : NULL;
  if (last && !last->repeat.child && last->offset + (ptrdiff_t)last->size == offset)
    last->size += size;
  else
    builder_append(builder, (struct layout_block){.offset = offset, .size = size});
}

void layout_builder_add(struct layout_builder *builder, ptrdiff_t offset, struct repeat repeat) {
  if (builder->failed || !repeat.child || !repeat.count) return;
  repeat = repeat_simplify(repeat);
  size_t size = repeat.count * repeat.child->size;
  if (repeat_is_contiguous(repeat))
    builder_add_run(builder, offset, size);
  else if (repeat_segments(repeat) <= MOST_INLINED_RUNS)
    repeat_visit(repeat, offset, builder_add_run, builder);
  else
    builder_append(builder, (struct layout_block){offset, size, repeat});
}

/* Whether the blocks are alike and evenly spaced, so that a loop says the same. */
static bool blocks_are_regular(const struct layout_block *blocks, size_t count) {
  for (size_t i = 1; i < count; i++)
    if (blocks[i].size != blocks[0].size || blocks[i].repeat.child != blocks[0].repeat.child ||
        blocks[i].repeat.stride != blocks[0].repeat.stride ||
        blocks[i].offset - blocks[i - 1].offset != blocks[1].offset - blocks[0].offset)
      return false;
  return true;
}

static struct error *loop_of_blocks(const struct layout_block *blocks, size_t count,
                                    struct layout **made) {
  struct layout *one;
  TRY(blocks->repeat.child ? layout_repeat(blocks->repeat, &one) : run_new(blocks->size, &one));
  ptrdiff_t stride = count > 1 ? blocks[1].offset - blocks[0].offset : 0;
  struct error *error = layout_repeat((struct repeat){one, count, stride}, made);
  layout_release(one);
  return error;
}

static void list_fill(struct layout *layout, const struct layout_block *blocks, size_t count) {
  size_t bits = 0;
  layout->list.count = count;
  layout->list.common_size = layout->list.repeats ? 0 : blocks[0].size;
  for (size_t i = 0; i < count; i++) {
    struct repeat repeat = blocks[i].repeat;
    ptrdiff_t offset = blocks[i].offset - blocks[0].offset;
    layout->list.starts[i] = layout->size;
    layout->list.offsets[i] = offset;
    if (layout->list.repeats) layout->list.repeats[i] = repeat;
    if (blocks[i].size != blocks[0].size) layout->list.common_size = 0;
    layout->size += blocks[i].size;
    layout->segments += repeat.child ? repeat_segments(repeat) : 1;
    if (i > 0 && offset == layout->end) layout->segments--;
    layout->end = offset + (repeat.child ? repeat_end(repeat) : (ptrdiff_t)blocks[i].size);
    bits |= (size_t)offset | blocks[i].size;
    if (repeat.child) bits |= layout_retain(repeat.child)->granule | (size_t)repeat.stride;
  }
  layout->list.starts[count] = layout->size;
  layout->granule = granule_of(bits);
}

static struct error *list_of_blocks(const struct layout_block *blocks, size_t count,
                                    struct layout **made) {
  bool nested = false;
  for (size_t i = 0; i < count; i++) nested |= blocks[i].repeat.child != NULL;
  struct layout *layout;
  TRY(layout_new((struct layout){.kind = LAYOUT_LIST}, &layout));
  layout->list.starts = malloc((count + 1) * sizeof(size_t));
  layout->list.offsets = malloc(count * sizeof(ptrdiff_t));
  layout->list.repeats = nested ? malloc(count * sizeof(struct repeat)) : NULL;
  if (!layout->list.starts || !layout->list.offsets || (nested && !layout->list.repeats)) {
    layout_release(layout);
    return error_no_host_memory();
  }
  list_fill(layout, blocks, count);
  *made = layout;
  return NULL;
}

struct error *layout_builder_finish(struct layout_builder *builder, struct layout **made,
                                    ptrdiff_t *first) {
  struct error *error = NULL;
  *made = NULL;
  *first = builder->count ? builder->blocks[0].offset : 0;
  if (builder->failed)
    error = error_no_host_memory();
  else if (builder->count && blocks_are_regular(builder->blocks, builder->count))
    error = loop_of_blocks(builder->blocks, builder->count, made);
  else if (builder->count)
    error = list_of_blocks(builder->blocks, builder->count, made);
  free(builder->blocks);
  return error;
}
