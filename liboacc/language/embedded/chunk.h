/* The hidden first argument of a kernel translated for the host.  Both sides compile this file. */
struct oacc_fiber;

struct oacc_range {
  unsigned long size[3], offset[3], group[3], groups[3];
  unsigned dimensions;
};

/* One thread's share of a launch: FIRST up to END, with dimension 0 running fastest.  They count
   work-items if the kernel allows ragged groups, and otherwise work-groups. */
struct oacc_chunk {
  struct oacc_range range;
  unsigned long first, end;
  /* For kernels with barriers.  run_fibers calls BODY once for each work-item of a group, each on a
     stack of its own.  BODY runs that work-item of every group, with end_group after each. */
  void (*run_fibers)(const struct oacc_chunk *,
                     void (*body)(void *arguments, struct oacc_fiber *, unsigned long index),
                     void *arguments);
  void (*barrier)(struct oacc_fiber *);
  void (*end_group)(struct oacc_fiber *);
};
