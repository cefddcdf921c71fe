/* Copies and fills, in queue order.  Any thread may call.

   Pinned host memory is copied directly when the queue gets there.  Pageable memory is staged: an
   upload has read its source when the call returns, and a download has arrived once the program
   has waited for the queue.  A transfer sees every earlier download of the same host bytes. */
#ifndef LIBOACC_CORE_TRANSFER_H
#define LIBOACC_CORE_TRANSFER_H
#include "core/queue.h"

MUST_USE struct error *transfer_to_device(struct queue *, void *device, const void *host, size_t);
MUST_USE struct error *transfer_to_host(struct queue *, void *host, const void *device, size_t);
/* A download that leaves read-only host memory alone when the bytes are already equal: for data
   that the program may never have meant to write. */
MUST_USE struct error *transfer_changes_to_host(struct queue *, void *host, const void *device,
                                                size_t);
MUST_USE struct error *transfer_on_device(struct queue *, void *to, const void *from, size_t);
/* Any direction, with rows. */
MUST_USE struct error *transfer_rows(struct queue *, const struct copy *);
/* From the device of FROM_QUEUE to the device of TO_QUEUE, after the work of both.  May block. */
MUST_USE struct error *transfer_between(struct queue *to_queue, void *to, struct queue *from_queue,
                                        const void *from, size_t);
/* As the backend's fill. */
MUST_USE struct error *transfer_fill(struct queue *, void *device, size_t size, const void *pattern,
                                     size_t pattern_size);

#endif
