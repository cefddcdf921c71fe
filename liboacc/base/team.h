/* The process's persistent worker threads, for host kernels and large copies.
   Any thread may call, also from inside a task; callers share the workers. */
#ifndef LIBOACC_BASE_TEAM_H
#define LIBOACC_BASE_TEAM_H

/* How many threads work at once, the caller included: OACC_THREADS, else what the affinity mask,
   the cgroup's quota and the other ranks on this node leave. */
unsigned team_size(void);
/* Calls TASK once for each index below COUNT and returns when all have.  Tasks may run one after
   another on one thread, but start in order: one may wait for an earlier one, never a later. */
void team_run(unsigned count, void (*task)(void *context, unsigned index), void *context);

#endif
