/* A layout as a kernel reads it, in device memory.  It is uploaded at first use on each device,
   belongs to the layout, and lasts until the work that uses it has run.  Any thread may call. */
#ifndef LIBOACC_DATATYPE_DESCRIPTION_H
#define LIBOACC_DATATYPE_DESCRIPTION_H
#include "core/device.h"
#include "datatype/layout.h"

/* pack.cl spells out both forms. */
enum description_form { DESCRIPTION_TABLE, DESCRIPTION_TREE };

struct description {
  enum description_form form;
  void *address;
  struct device *device;
  struct description *next;
};

/* Ready for use on any queue.  LAYOUT is not a run. */
MUST_USE struct error *description_get(struct layout *, struct device *,
                                       const struct description **);
void descriptions_free(struct layout *);

#endif
