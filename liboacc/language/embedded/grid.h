/* The hidden last argument of a kernel translated for CUDA.  Both sides compile this file.
   A range that passes CUDA's grid limits takes several launches, each with its own start. */
struct oacc_grid {
  unsigned long start[3];       /* work-items before this launch's first, without the offset */
  unsigned long size[3];        /* get_global_size */
  unsigned long offset[3];      /* get_global_offset */
  unsigned long first_group[3]; /* get_group_id of this launch's first block */
  unsigned long groups[3];      /* get_num_groups */
  unsigned dimensions;
};
