/* What OACC_CHECK remembers of each mapping, and its own access to both memories.
   One thread at a time may call. */
#ifndef LIBOACC_PROFILING_SHADOW_H
#define LIBOACC_PROFILING_SHADOW_H
#include "core/present.h"
#include "profiling/place.h"

enum byte_state {
  BYTE_NEVER_COPIED,
  BYTE_COPIED,
  BYTE_SET_APART /* the device was given another value on purpose, as for an attached pointer */
};

struct shadow {
  struct device *device;
  const struct mapping *mapping;
  const struct place *mapped_at, *copied_at; /* the latter is null before any transfer */
  /* Both are null where the device shares the host's memory. */
  unsigned char *seen;   /* the host's bytes when they were last looked at */
  unsigned char *states; /* an enum byte_state for each */
  bool has_guards;
};

enum { GUARD_BYTES = 4096 };

/* Fills new device memory, and the guards around it, with a pattern that reads as NaN. */
MUST_USE struct error *shadow_add(struct device *, const struct mapping *, const struct place *);
void shadow_remove(struct shadow *);
/* The one around HOST, and the first at or after it; else null. */
struct shadow *shadow_around(const struct device *, const void *host);
struct shadow *shadow_from(const struct device *, const void *host);

/* Whether these four bytes, read from the device's ADDRESS, are still the pattern. */
bool is_unwritten(const unsigned char *bytes, const void *address);
/* Finds a changed guard byte, as an offset from the mapping's start, and repairs the guards. */
MUST_USE struct error *shadow_find_overrun(const struct shadow *, bool *found, ptrdiff_t *offset);

/* These two replace the text by the bytes.  The work on them must have finished. */
MUST_USE struct error *read_device(struct device *, const void *address, size_t, struct text *);
/* False if the program has unmapped them. */
bool read_host(const void *host, size_t, struct text *);

#endif
