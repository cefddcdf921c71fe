/* How many cores this process should keep busy. */
#ifndef LIBOACC_BASE_CORES_H
#define LIBOACC_BASE_CORES_H

/* At least 1: its affinity mask, cut to its share of the node among the job's ranks and of the
   cgroup's quota.  Reads files, so call it once. */
unsigned cores_available(void);

#endif
