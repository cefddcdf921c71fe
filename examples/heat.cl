/* The kernels of heat.c.  A plate is WIDTH floats a row; WIDTH and RATE are build options. */

/* One explicit time step of one inner cell. */
__kernel void diffuse(__global const float *now, __global float *next) {
  size_t cell = get_global_id(1) * WIDTH + get_global_id(0);
  float around = now[cell - 1] + now[cell + 1] + now[cell - WIDTH] + now[cell + WIDTH];
  next[cell] = now[cell] + RATE * (around - 4.0f * now[cell]);
}

__kernel void snapshot(__global const float *plate, __global float *frame) {
  frame[get_global_id(0)] = plate[get_global_id(0)];
}
