/* oacc_program handles: one source, built for each device that it is used on.
   Any thread may call. */
#ifndef LIBOACC_ABI_KERNEL_PROGRAMS_H
#define LIBOACC_ABI_KERNEL_PROGRAMS_H
#include "core/program.h"
#include <oacc/kernel.h>

MUST_USE struct error *user_kernel_get(oacc_program, struct device *, const char *name,
                                       struct kernel **);

#endif
