/* This process's place in an MPI or Slurm job, from the launcher's environment variables. */
#ifndef LIBOACC_BASE_RANKS_H
#define LIBOACC_BASE_RANKS_H

/* Each is -1 outside a job. */
int rank_in_job(void);
int rank_on_node(void);
int ranks_on_node(void);

#endif
