/* The data constructs that a thread is inside.  Each thread has its own. */
#ifndef LIBOACC_ABI_GCC_DATA_H
#define LIBOACC_ABI_GCC_DATA_H
#include "core/device.h"

/* Whether one of this thread's names the address in a Fortran deviceptr clause. */
bool data_regions_have_device_data(const void *address);
/* An error if any thread is inside one on that device. */
MUST_USE struct error *data_regions_check_closed(const struct device *);

#endif
