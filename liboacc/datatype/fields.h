/* Moves many small items on the host, as an array of structs needs.  Any thread may call. */
#ifndef LIBOACC_DATATYPE_FIELDS_H
#define LIBOACC_DATATYPE_FIELDS_H
#include "datatype/layout.h"

enum { SMALL_ITEM = 256 }; /* bytes in the stream, at most */

/* COUNT items that are STRIDE apart in memory, and follow one another in the stream. */
struct items {
  char *typed, *packed;
  size_t count;
  ptrdiff_t stride;
};

void move_small_items(bool unpack, const struct layout *, const struct items *);

#endif
