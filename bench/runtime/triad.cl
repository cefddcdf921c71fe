__kernel void triad(__global double *x, __global const double *y, __global const double *z) {
  size_t i = get_global_id(0);
  x[i] = y[i] + 0.5 * z[i];
}
