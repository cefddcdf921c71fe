/* Seeded random nests of datatypes, as recipes that can be followed with oacc_type_* or with MPI.
 */
#ifndef TESTSUITE_RECIPE_H
#define TESTSUITE_RECIPE_H
#include "../../liboacc.array/support/expect_ok.h"
#include <oacc/datatype.h>
#include <stdbool.h>
#include <stdint.h>

static uint64_t random_state;

static inline size_t below(size_t limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(random_state >> 33) % limit;
}
static inline ptrdiff_t between(ptrdiff_t least, ptrdiff_t most) {
  return least + (ptrdiff_t)below((size_t)(most - least + 1));
}
static inline void scramble(char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (char)below(256);
}

enum kind {
  BUILTIN,
  CONTIGUOUS,
  VECTOR,
  HVECTOR,
  INDEXED,
  HINDEXED,
  INDEXED_BLOCK,
  HINDEXED_BLOCK,
  STRUCT,
  SUBARRAY,
  RESIZED,
  DUP,
  KINDS
};
enum { MAX_BLOCKS = 12, BUILTINS = 5, MOST_BYTES = 16 << 10, WIDEST = 64 << 10 };

/* A vector uses the first length and displacement, resized the first two displacements, and a
   built-in type of 1 << COUNT bytes nothing else. */
struct recipe {
  enum kind kind;
  size_t count, lengths[MAX_BLOCKS], sizes[MAX_BLOCKS], starts[MAX_BLOCKS];
  ptrdiff_t displacements[MAX_BLOCKS];
  oacc_order order;
  struct recipe *parts[MAX_BLOCKS];
  oacc_type type;
};

static inline void recipe_free(struct recipe *recipe) {
  if (!recipe) return;
  for (size_t i = 0; i < MAX_BLOCKS; i++) recipe_free(recipe->parts[i]);
  oacc_type_free(recipe->type);
  free(recipe);
}

static inline oacc_status recipe_construct(struct recipe *r) {
  const oacc_type builtins[BUILTINS] = {OACC_TYPE_BYTE, OACC_TYPE_INT16, OACC_TYPE_FLOAT,
                                        OACC_TYPE_DOUBLE, OACC_TYPE_DOUBLE_COMPLEX};
  oacc_type old[MAX_BLOCKS] = {0};
  for (size_t i = 0; i < MAX_BLOCKS && r->parts[i]; i++) old[i] = r->parts[i]->type;
  const ptrdiff_t *at = r->displacements;
  switch (r->kind) {
  case BUILTIN:
    r->type = builtins[r->count];
    return OACC_SUCCESS;
  case CONTIGUOUS:
    return oacc_type_contiguous(r->count, *old, &r->type);
  case VECTOR:
    return oacc_type_vector(r->count, *r->lengths, *at, *old, &r->type);
  case HVECTOR:
    return oacc_type_hvector(r->count, *r->lengths, *at, *old, &r->type);
  case INDEXED:
    return oacc_type_indexed(r->count, r->lengths, at, *old, &r->type);
  case HINDEXED:
    return oacc_type_hindexed(r->count, r->lengths, at, *old, &r->type);
  case INDEXED_BLOCK:
    return oacc_type_indexed_block(r->count, *r->lengths, at, *old, &r->type);
  case HINDEXED_BLOCK:
    return oacc_type_hindexed_block(r->count, *r->lengths, at, *old, &r->type);
  case STRUCT:
    return oacc_type_struct(r->count, r->lengths, at, old, &r->type);
  case SUBARRAY:
    return oacc_type_subarray(r->count, r->sizes, r->lengths, r->starts, r->order, *old, &r->type);
  case RESIZED:
    return oacc_type_resized(*old, at[0], at[1], &r->type);
  default:
    return oacc_type_dup(*old, &r->type);
  }
}

static inline ptrdiff_t extent_of(oacc_type type) {
  ptrdiff_t low;
  ptrdiff_t extent;
  EXPECT_OK(oacc_type_extent(type, &low, &extent));
  return extent;
}

static inline size_t random_length(void) {
  if (below(30) == 0) return 0;
  return below(12) ? 1 + below(3) : 1 + below(90);
}

/* Most blocks keep clear of one another, since only such types may be unpacked. */
static inline void choose_blocks(struct recipe *r) {
  bool in_bytes = r->kind != VECTOR && r->kind != INDEXED && r->kind != INDEXED_BLOCK;
  bool one_length = r->kind != INDEXED && r->kind != HINDEXED && r->kind != STRUCT;
  bool regular = below(4) == 0;
  ptrdiff_t step = below(3) ? 8 : 1;
  ptrdiff_t next = between(-3, 3) * (in_bytes ? step : 1);
  ptrdiff_t gap = 0;
  for (size_t i = 0; i < MAX_BLOCKS; i++) {
    r->lengths[i] = i && (one_length || regular) ? r->lengths[0] : random_length();
    const struct recipe *part = r->parts[i] ? r->parts[i] : r->parts[0];
    if (!i || !regular) gap = between(below(10) ? 0 : -2, 3) * (in_bytes ? step : 1);
    r->displacements[i] = next;
    next += (ptrdiff_t)r->lengths[i] * (in_bytes ? extent_of(part->type) : 1) + gap;
  }
  if (r->kind == VECTOR || r->kind == HVECTOR)
    r->displacements[0] = (r->displacements[1] - r->displacements[0]) * (below(4) ? 1 : -1);
  else if (one_length && r->count > 2 && below(2))
    for (size_t i = 0; i < r->count; i++) r->displacements[i] = -r->displacements[i];
}

static inline void choose_arguments(struct recipe *r) {
  if (r->kind == SUBARRAY) {
    r->count = 1 + below(4);
    r->order = below(2) ? OACC_ORDER_C : OACC_ORDER_FORTRAN;
    for (size_t i = 0; i < r->count; i++) {
      r->sizes[i] = 1 + below(5);
      r->lengths[i] = 1 + below(r->sizes[i]);
      r->starts[i] = below(r->sizes[i] - r->lengths[i] + 1);
    }
  } else if (r->kind == RESIZED) {
    r->displacements[0] = between(-2, 2) * 4;
    r->displacements[1] = (extent_of(r->parts[0]->type) + between(-1, 4) * 4) * (below(6) ? 1 : -1);
  } else {
    choose_blocks(r);
  }
}

static inline bool is_modest(oacc_type type) {
  size_t size;
  ptrdiff_t low;
  ptrdiff_t extent;
  EXPECT_OK(oacc_type_size(type, &size));
  EXPECT_OK(oacc_type_true_extent(type, &low, &extent));
  return size <= MOST_BYTES && extent <= WIDEST && labs(extent_of(type)) <= WIDEST;
}

static inline struct recipe *recipe_new(size_t depth) {
  for (;;) {
    struct recipe *r = (struct recipe *)calloc(1, sizeof *r);
    EXPECT(r);
    r->kind = depth ? (enum kind)(1 + below(KINDS - 1)) : BUILTIN;
    r->count = below(40) ? 1 + below(below(4) ? 4 : MAX_BLOCKS) : 0;
    if (r->kind == BUILTIN) {
      r->count = below(BUILTINS);
    } else {
      r->parts[0] = recipe_new(depth - 1);
      for (size_t i = 1; r->kind == STRUCT && i < r->count; i++)
        r->parts[i] = recipe_new(below(depth));
      choose_arguments(r);
    }
    EXPECT_OK(recipe_construct(r));
    if (is_modest(r->type)) return r;
    recipe_free(r);
  }
}

#endif
