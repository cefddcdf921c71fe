/* What OACC_CHECK has found, and how it says so.  One thread at a time may call. */
#ifndef LIBOACC_PROFILING_FINDINGS_H
#define LIBOACC_PROFILING_FINDINGS_H
#include "profiling/shadow.h"

enum mistake {
  MISTAKE_STALE_DEVICE,
  MISTAKE_LOST_HOST_DATA,
  MISTAKE_OVERRUN,
  MISTAKE_UNWRITTEN,
  MISTAKE_LEFT_MAPPED
};

/* Prints the mistake, unless it was printed for these places before.  OFFSET is the first byte
   concerned. */
void findings_add_mistake(enum mistake, const struct place *, const struct shadow *,
                          ptrdiff_t offset);
void findings_add_needless_transfer(const struct activity *, const struct place *,
                                    const struct shadow *, uint64_t nanoseconds);
/* The needless transfers, and the count of mistakes. */
void findings_print_totals(void);

#endif
