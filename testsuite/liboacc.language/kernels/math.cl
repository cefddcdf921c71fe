/* Each function of math.def, in float and in double. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define FUNCTION(call, reference, ulps) *out++ = call;

void in_float(float x, float y, __global double *out) {
#include "math.def"
}

void in_double(double x, double y, __global double *out) {
#include "math.def"
}

__kernel void evaluate(__global const float *in, __global double *out, int functions) {
  size_t i = get_global_id(0);
  in_float(in[2 * i], in[2 * i + 1], out + 2 * i * functions);
  in_double(in[2 * i], in[2 * i + 1], out + (2 * i + 1) * functions);
}
