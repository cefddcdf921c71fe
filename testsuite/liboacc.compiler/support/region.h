/* What this area's tests share. */
#ifndef SUPPORT_REGION_H
#define SUPPORT_REGION_H
#include "expect.h"
#include <liboacc.h>
#include <openacc.h>
#include <stdbool.h>
#include <string.h>

#define KERNELS "kernels/basic.cl"

static inline bool has_own_memory(void) {
  int probe = 0;
  bool own = acc_create(&probe, sizeof probe) != &probe;
  acc_delete(&probe, sizeof probe);
  return own;
}

static inline void fill(int *a, unsigned count, int value) {
  for (unsigned i = 0; i < count; i++) a[i] = value;
}

static inline bool all_are(const int *a, unsigned count, int value) {
  for (unsigned i = 0; i < count; i++)
    if (a[i] != value) return false;
  return true;
}

/* Issues a region over one array as a front end does, up to its wait.  It starts ITEMS work-items.
 */
static inline oacc_event issue_region(const char *name, int *a, unsigned count, unsigned items,
                                      bool copies_out) {
  unsigned size = count * (unsigned)sizeof *a;
  OACC_check_cur_dev();
  oacc_kernel kernel = OACC_get_kernel(KERNELS, name);
  oacc_event event = OACC_create_events("region.c", 7);
  OACC_enqueue_events(event, 1, 1);
  OACC_enqueue_events(event, 1, 2);
  OACC_enqueue_events(event, 1, 3);
  OACC_set_kernel_arg(kernel, 0, OACC_copyin(a, size, 1, event, 0));
  OACC_advance_events(event);
  OACC_start_kernel(kernel, items, 0, 0, event, 0);
  OACC_advance_events(event);
  if (copies_out) OACC_copyout(a, size, 1, event, 0);
  OACC_advance_events(event);
  return event;
}

static inline void increment(int *a, unsigned count) {
  OACC_wait_events(issue_region("increment", a, count, count, true));
}

#endif
