/* Memory taken from the backends, with one index of it all.  Any thread may call. */
#ifndef LIBOACC_CORE_SLAB_H
#define LIBOACC_CORE_SLAB_H
#include "core/device.h"

MUST_USE struct error *slab_allocate(struct device *, enum memory_kind, size_t size, void **);
/* No queue may still use it. */
void slab_free(struct device *, void *address);
/* The device of the slab around ADDRESS, or null. */
struct device *slab_find(const void *address, enum memory_kind *);

#endif
