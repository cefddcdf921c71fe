/* A sweep: the host converts or fills a block of elements, with several threads if it is large.
   The caller keeps the memory valid until the sweep has run.  Any thread may call. */
#ifndef LIBOACC_ARRAY_SWEEP_H
#define LIBOACC_ARRAY_SWEEP_H
#include "array/element.h"
#include "core/memory.h"

struct sweep {
  element_loop *loop;
  char *to;
  const char *from; /* null to take VALUE */
  size_t to_size, from_size;
  size_t rows, columns;        /* not empty */
  size_t to_pitch, from_pitch; /* in elements */
  _Alignas(LARGEST_ELEMENT) char value[LARGEST_ELEMENT];
};

void sweep_now(const struct sweep *);
/* In queue order, on a device that shares the host's memory. */
MUST_USE struct error *sweep_on_queue(struct queue *, const struct sweep *);
/* As a delivery, after the queue's work so far.  It takes STAGING, and releases it afterwards. */
MUST_USE struct error *sweep_on_delivery(struct queue *, const struct sweep *,
                                         struct block *staging);

/* The elements from the first of a block to just past its last. */
static inline size_t block_span(size_t rows, size_t columns, size_t pitch) {
  return (rows - 1) * pitch + columns;
}

#endif
