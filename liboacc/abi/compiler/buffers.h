/* oacc_buffer handles, each for one address inside one mapping.  They go stale with the mapping.
   Any thread may call. */
#ifndef LIBOACC_ABI_COMPILER_BUFFERS_H
#define LIBOACC_ABI_COMPILER_BUFFERS_H
#include "core/present.h"
#include <liboacc.h>

/* What a handle stood for when it was resolved.  The empty buffer has no device. */
struct buffer {
  oacc_buffer handle;
  struct device *device;
  char *host;
  unsigned serial;   /* its mapping's `handles` */
  uint64_t removals; /* how many mappings had lost their handles by then */
};

/* A null MAPPING gives the empty buffer, which is a null pointer to a kernel. */
MUST_USE struct error *buffer_handle(struct device *, struct mapping *, const void *host,
                                     oacc_buffer *);
MUST_USE struct error *buffer_resolve(oacc_buffer, struct buffer *);
/* True if resolving HANDLE is sure to give this buffer again.  It takes no lock. */
bool buffer_still_resolves(const struct buffer *, oacc_buffer handle);
/* The buffer's mapping, which is unsettled from now on; null for the empty buffer. */
MUST_USE struct error *buffer_acquire(const struct buffer *, struct queue *, struct mapping **);

#endif
