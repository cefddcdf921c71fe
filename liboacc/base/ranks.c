#include "base/ranks.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The value of the first of the null-terminated NAMES that holds a count.  MPI launchers come
   before Slurm, whose variables describe the launcher's own task when one runs inside the other. */
static int first_count(const char *const *names) {
  for (; *names; names++) {
    const char *value = getenv(*names);
    char *end = NULL;
    long count = value && *value ? strtol(value, &end, 10) : -1;
    if (count >= 0 && count <= INT_MAX && !*end) return (int)count;
  }
  return -1;
}

int rank_in_job(void) {
  return first_count((const char *const[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                           "MV2_COMM_WORLD_RANK", "SLURM_PROCID", NULL});
}

int rank_on_node(void) {
  return first_count((const char *const[]){"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                           "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID", NULL});
}

/* Slurm lists each node's tasks, with repeats folded: "4(x2),3". */
static int slurm_tasks_on_node(void) {
  char *list = getenv("SLURM_STEP_TASKS_PER_NODE");
  long node = first_count((const char *const[]){"SLURM_NODEID", NULL});
  while (list && node >= 0) {
    long tasks = strtol(list, &list, 10);
    long repeats = strncmp(list, "(x", 2) == 0 ? strtol(list + 2, &list, 10) : 1;
    if (tasks <= 0 || tasks > INT_MAX || repeats <= 0) break;
    if (node < repeats) return (int)tasks;
    node -= repeats;
    list = strchr(list, ',');
    if (list) list++;
  }
  return -1;
}

int ranks_on_node(void) {
  int count = first_count((const char *const[]){"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                                "MV2_COMM_WORLD_LOCAL_SIZE", NULL});
  return count > 0 ? count : slurm_tasks_on_node();
}
