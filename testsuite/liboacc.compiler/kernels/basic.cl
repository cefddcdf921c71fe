/* Shared by this area's tests, since each file costs a build on each device. */
__kernel void increment(__global int *a) { a[get_global_id(0)] += 1; }

__kernel void add(__global const int *from, __global int *to) {
  to[get_global_id(0)] += from[get_global_id(0)];
}

/* One work-item adds 1 to a[0], late enough for a missing dependency to show. */
__kernel void increment_slowly(__global int *a) {
  int before = a[0];
  uint noise = (uint)before + 2;
  for (int i = 0; i < 1000000; i++) noise = noise * 1664525u + (noise >> 7);
  a[1] = (int)noise;
  a[0] = before + 1;
}

__kernel void group_size(__global int *a) { a[get_global_id(0)] = (int)get_local_size(0); }

__kernel void store(__global int *a, int value) { a[get_global_id(0)] = value; }

typedef struct {
  char small;
  double wide;
} pair;

__kernel void scalars(__global double *out, char c, short s, long l, float f, pair p) {
  out[0] = c;
  out[1] = s;
  out[2] = l;
  out[3] = f;
  out[4] = p.small + p.wide;
}

__kernel void count_cells(__global int *cells) {
  cells[(get_global_id(2) * 16 + get_global_id(1)) * 16 + get_global_id(0)] += 1;
}

__kernel void reverse_groups(__global int *a, __local int *shared) {
  shared[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
}

__kernel void mark_bytes(__global char *bytes) { bytes[get_global_id(0)] = 42; }
