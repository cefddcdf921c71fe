/* The profile's totals, and the two forms in which they are reported. */
#ifndef LIBOACC_PROFILING_SUMMARY_H
#define LIBOACC_PROFILING_SUMMARY_H
#include "profiling/tool.h"

struct total {
  uint64_t count, nanoseconds, bytes;
};

struct summary_row {
  const struct place *place;
  uint64_t constructs[ACTIVITY_UPDATE + 1]; /* by their activity's kind */
  struct total kernels, uploads, downloads;
  struct launch shape; /* of the latest launch; no dimensions if there was none */
  char *kernel;        /* of the first launch, or null */
};

struct summary {
  struct summary_row **rows; /* most costly first */
  size_t row_count;
  size_t peak_memory[MAX_DEVICES];
};

uint64_t summary_row_calls(const struct summary_row *);
void summary_add_table(struct text *, const struct summary *);
void summary_add_json(struct text *, const struct summary *);

#endif
