/* All that a source contributes to its build's result, as bytes.  Any thread may call. */
#ifndef LIBOACC_CORE_CACHE_KEY_H
#define LIBOACC_CORE_CACHE_KEY_H
#include "backends/backend.h"

/* Adds the source, its options and every file that it might include.  False if those cannot be
   known, as after "#include MACRO", or if memory ran out: such a build must not be cached. */
bool cache_key_add_source(struct text *key, const struct source *);

#endif
