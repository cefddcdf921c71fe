/* Carries out a move by the way that suits the memory on its two sides: the host's cores, a kernel,
   or either of them beside a transfer through a staging buffer.  Any thread may call. */
#ifndef LIBOACC_DATATYPE_ROUTE_H
#define LIBOACC_DATATYPE_ROUTE_H
#include "core/memory.h"
#include "datatype/move.h"

struct side {
  enum memory_kind kind; /* MEMORY_PAGEABLE also for a device that shares the host's memory */
  struct device *device; /* null for pageable memory, and for pinned memory of no open device */
};

/* *QUEUE is where the work may still be pending, or null if it is complete. */
MUST_USE struct error *route_move(const struct move *, struct side typed, struct side packed,
                                  int async, struct queue **queue);

/* This thread's device if it is open, else null.  Initialises nothing. */
struct device *route_open_current_device(void);

#endif
