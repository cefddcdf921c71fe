/* oacc_kernel handles, each for one kernel on one device.  They last for good.
   Any thread may call. */
#ifndef LIBOACC_ABI_COMPILER_KERNELS_H
#define LIBOACC_ABI_COMPILER_KERNELS_H
#include "core/program.h"
#include <liboacc.h>

MUST_USE struct error *kernel_from_handle(oacc_kernel, struct kernel **);

#endif
