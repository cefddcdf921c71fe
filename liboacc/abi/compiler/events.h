/* oacc_event handles: the open regions of the OACC_* ABI.

   A region borrows one queue from its opening to its end, which keeps its stages in order.  Several
   threads may issue the slots of a stage; its other calls come from one thread at a time. */
#ifndef LIBOACC_ABI_COMPILER_EVENTS_H
#define LIBOACC_ABI_COMPILER_EVENTS_H
#include "core/queue.h"
#include <liboacc.h>

/* The queue for one slot of the region's current stage, or the synchronous queue for a null EVENT.
   Makes the region's position the thread's activity_context. */
MUST_USE struct error *event_queue(oacc_event event, unsigned slot, struct queue **);

#endif
