/* The routines of oacc/debug.h.  Any thread may call. */
#ifndef LIBOACC_PROFILING_DEBUG_H
#define LIBOACC_PROFILING_DEBUG_H
#include "base/error.h"

/* Calls the program's routine from acc_set_error_routine, if it set one. */
void debug_run_error_routine(const struct error *);

#endif
