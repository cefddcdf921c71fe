/* The hidden last argument of a kernel translated for CUDA.  Both sides compile this file.
   A large range takes several launches.  Each has fewer than 2^32 work-items along any dimension,
   so that a kernel finds and checks its place in 32 bits. */
struct oacc_grid_part {
  unsigned long first_id[3];    /* get_global_id of this launch's first work-item */
  unsigned count[3];            /* its work-items; the last blocks may have more threads */
  unsigned dimensions;          /* get_work_dim */
  unsigned long size[3];        /* get_global_size */
  unsigned long offset[3];      /* get_global_offset */
  unsigned long first_group[3]; /* get_group_id of this launch's first block */
  unsigned long groups[3];      /* get_num_groups */
};
