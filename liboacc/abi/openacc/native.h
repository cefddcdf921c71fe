/* Queues whose CUDA stream the program was told is the null stream.  Any thread may call. */
#ifndef LIBOACC_ABI_OPENACC_NATIVE_H
#define LIBOACC_ABI_OPENACC_NATIVE_H
#include "core/queue.h"

/* Whether it is such a queue, and still has had no work. */
bool native_stands_for_null_stream(const struct queue *);

#endif
