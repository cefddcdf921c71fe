/* One pool of one kind of memory: cuts slabs into blocks, joins free neighbours, and holds a freed
   block back until its queue has passed it.  Any thread may call.  Use it through memory.h. */
#ifndef LIBOACC_CORE_POOL_H
#define LIBOACC_CORE_POOL_H
#include "core/queue.h"

/* The holder reads the first three members; the rest are the pool's. */
struct block {
  char *address;
  size_t size : 56;
  size_t kind : 4; /* an enum memory_kind */
  size_t is_free : 1;
  queue_mark busy_until;
  struct block *before, *after;  /* neighbours in the slab */
  struct block *previous, *next; /* in a bin, or in a queue's list of held blocks */
};

#endif
