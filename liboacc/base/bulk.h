/* Copying memory that the processor will not read again soon. */
#ifndef LIBOACC_BASE_BULK_H
#define LIBOACC_BASE_BULK_H
#include <stddef.h>

/* As memcpy, but a large copy bypasses the cache, which spares reading the destination first.
   The C library does so only for one huge call, not for the chunks of one. */
void bulk_copy(void *to, const void *from, size_t size);

#endif
