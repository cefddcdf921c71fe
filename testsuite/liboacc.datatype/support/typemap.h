/* The type map of a recipe, spelt out element by element as the MPI standard defines it. */
#ifndef TESTSUITE_TYPEMAP_H
#define TESTSUITE_TYPEMAP_H
#include "recipe.h"
#include <string.h>

struct typemap {
  struct entry {
    ptrdiff_t at, size;
  } * entries;
  size_t count, capacity, size;
  ptrdiff_t low, high, true_low, true_high, alignment;
  bool marked;
};

static inline ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t greater(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }

static inline void typemap_add_entry(struct typemap *map, struct entry entry) {
  if (map->count == map->capacity) {
    map->capacity = 2 * map->capacity + 8;
    map->entries = (struct entry *)realloc(map->entries, map->capacity * sizeof entry);
    EXPECT(map->entries);
  }
  map->true_low = map->count ? lesser(map->true_low, entry.at) : entry.at;
  map->true_high =
      map->count ? greater(map->true_high, entry.at + entry.size) : entry.at + entry.size;
  map->entries[map->count++] = entry;
  map->size += (size_t)entry.size;
}

static inline void typemap_add(struct typemap *map, const struct typemap *old, ptrdiff_t at,
                               size_t length) {
  for (size_t k = 0; k < length; k++, at += old->high - old->low) {
    bool first = old->marked ? !map->marked : !map->count;
    if (old->marked || (old->count && !map->marked)) {
      map->low = first ? at + old->low : lesser(map->low, at + old->low);
      map->high = first ? at + old->high : greater(map->high, at + old->high);
    }
    map->marked |= old->marked;
    map->alignment = greater(map->alignment, old->alignment);
    for (size_t i = 0; i < old->count; i++)
      typemap_add_entry(map, (struct entry){at + old->entries[i].at, old->entries[i].size});
  }
}

static inline void typemap_add_subarray(struct typemap *map, const struct typemap *old,
                                        const struct recipe *r) {
  size_t all = 1;
  for (size_t d = 0; d < r->count; d++) all *= r->sizes[d];
  for (size_t index = 0; index < all; index++) {
    bool inside = true;
    for (size_t k = 0, rest = index; k < r->count; k++) {
      size_t d = r->order == OACC_ORDER_C ? r->count - 1 - k : k;
      inside &= rest % r->sizes[d] - r->starts[d] < r->lengths[d];
      rest /= r->sizes[d];
    }
    if (inside) typemap_add(map, old, (ptrdiff_t)index * (old->high - old->low), 1);
  }
  map->marked = true;
  map->low = 0;
  map->high = (ptrdiff_t)all * (old->high - old->low);
}

static inline struct typemap typemap_of(const struct recipe *r) {
  struct typemap map = {.alignment = 1};
  if (r->kind == BUILTIN) {
    map.high = (ptrdiff_t)1 << r->count;
    map.alignment = lesser(map.high, 8);
    typemap_add_entry(&map, (struct entry){0, map.high});
    return map;
  }
  bool has_blocks = r->kind >= VECTOR && r->kind <= STRUCT;
  struct typemap old = typemap_of(r->parts[0]);
  for (size_t i = 0; has_blocks && i < r->count; i++) {
    if (i && r->parts[i]) {
      free(old.entries);
      old = typemap_of(r->parts[i]);
    }
    ptrdiff_t at = r->kind <= HVECTOR ? (ptrdiff_t)i * r->displacements[0] : r->displacements[i];
    if (r->kind == VECTOR || r->kind == INDEXED || r->kind == INDEXED_BLOCK)
      at *= old.high - old.low;
    typemap_add(&map, &old, at, r->lengths[i]);
  }
  if (r->kind == SUBARRAY)
    typemap_add_subarray(&map, &old, r);
  else if (!has_blocks)
    typemap_add(&map, &old, 0, r->kind == CONTIGUOUS ? r->count : 1);
  if (r->kind == RESIZED) {
    map.marked = true;
    map.low = r->displacements[0];
    map.high = map.low + r->displacements[1];
  }
  while (r->kind == STRUCT && !map.marked && (map.high - map.low) % map.alignment) map.high++;
  free(old.entries);
  return map;
}

/* COUNT items of a recipe. */
static inline struct typemap typemap_of_items(const struct recipe *recipe, size_t count) {
  struct typemap one = typemap_of(recipe);
  struct typemap all = {0};
  typemap_add(&all, &one, 0, count);
  free(one.entries);
  return all;
}

/* For each byte of the stream, its distance from the true lower bound.  From malloc. */
static inline size_t *typemap_places(const struct typemap *map, bool *overlaps) {
  size_t *places = (size_t *)calloc(map->size + 1, sizeof *places);
  bool *seen = (bool *)calloc((size_t)(map->true_high - map->true_low) + 1, sizeof *seen);
  EXPECT(places && seen);
  *overlaps = false;
  for (size_t i = 0, n = 0; i < map->count; i++)
    for (ptrdiff_t k = 0; k < map->entries[i].size; k++, n++) {
      places[n] = (size_t)(map->entries[i].at + k - map->true_low);
      *overlaps |= seen[places[n]];
      seen[places[n]] = true;
    }
  free(seen);
  return places;
}

#endif
