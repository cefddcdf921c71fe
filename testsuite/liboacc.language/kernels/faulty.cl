/* With an EXTRA of 1, the last work-item writes past the end of one of the arrays. */
__kernel void overrun(__global int *data, __local int *scratch, int local_extra, int global_extra) {
  scratch[get_local_id(0) + local_extra] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0) + global_extra] = scratch[1];
}
