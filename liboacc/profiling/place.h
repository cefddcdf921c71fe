/* Names for places and variables in the user's program, from its symbols and debug information
   where the compiler gave none.  Any thread may call, with no lock of the core held. */
#ifndef LIBOACC_PROFILING_PLACE_H
#define LIBOACC_PROFILING_PLACE_H
#include "core/activity.h"

/* Places are never freed.  Sites on one line of one function share one. */
struct place {
  const char *label;           /* "solver.c:88", else the function, else the object and offset */
  const char *file, *function; /* each null if unknown */
  int line;
};

/* Of SITE, or without one of the return address CALLER.  Never null. */
const struct place *place_of(const struct site *, const void *caller);
/* Adds NAME, else the name of the global or static variable at HOST, else the address, and then
   returns false. */
bool add_variable_name(struct text *, const char *name, const void *host);

#endif
