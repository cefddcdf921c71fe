/* Regions at chosen positions, with the kernels of the compiler ABI's tests. */
#ifndef SUPPORT_REGIONS_H
#define SUPPORT_REGIONS_H
#include "expect.h"
#include <liboacc.h>
#include <oacc/debug.h>
#include <openacc.h>
#include <stdbool.h>
#include <string.h>

struct region {
  const char *file;
  int line;
  const char *kernel; /* null for "increment" */
  int *data;
  unsigned count, items; /* ints to map; work-items, or 0 for as many */
  bool creates, copies_out;
  int async; /* 0 to wait */
};

static inline void run_region(struct region region) {
  unsigned size = region.count * (unsigned)sizeof(int);
  oacc_event event = OACC_create_events(region.file ? region.file : "port.c", region.line);
  oacc_kernel kernel = OACC_get_kernel("../liboacc.compiler/kernels/basic.cl",
                                       region.kernel ? region.kernel : "increment");
  for (int kind = 1; kind <= 3; kind++) OACC_enqueue_events(event, 1, kind);
  OACC_set_kernel_arg(
      kernel, 0,
      (region.creates ? OACC_create_on_device : OACC_copyin)(region.data, size, 1, event, 0));
  OACC_advance_events(event);
  OACC_start_kernel(kernel, region.items ? region.items : region.count, 0, 0, event, 0);
  OACC_advance_events(event);
  if (region.copies_out) OACC_copyout(region.data, size, 1, event, 0);
  if (region.async)
    OACC_add_named_async(region.async, event);
  else
    OACC_wait_events(event);
}
#define REGION(...) run_region((struct region){__VA_ARGS__})

#endif
