/* Work-items, work-groups, local memory, barriers, atomics and arguments. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

size_t place(void) {
  size_t index = 0;
  for (int d = 2; d >= 0; d--)
    index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  return index;
}

/* Adds to its own element, so that a work-item that ran twice shows. */
__kernel void visit(__global ulong *ids) {
  ids[place()] += 1 + get_global_id(0) + 3 * get_global_id(1) + 5 * get_global_id(2);
}

__kernel void narrow(__global int *out, int first) {
  uint id = get_global_id(0);
  out[id - first] = id;
}

/* Only the last work-items of a huge range write. */
__kernel void tail(__global ulong *out, ulong from) {
  if (get_global_id(0) >= from) out[get_global_id(0) - from] = get_global_id(0);
}

void report(__global ulong *out) {
  out += 16 * place();
  for (uint d = 0; d < 3; d++) {
    *out++ = get_global_id(d);
    *out++ = get_local_id(d);
    *out++ = get_group_id(d);
    *out++ = get_local_size(d);
    *out++ = get_num_groups(d);
  }
  *out = get_work_dim();
}

__kernel void identify(__global ulong *out) { report(out); }

__kernel void identify_after_barrier(__global ulong *out) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  report(out);
}

long group_sum(__local long *restrict scratch, long own) {
  size_t id = get_local_id(0);
  scratch[id] = own;
  for (size_t step = get_local_size(0) / 2; step; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) scratch[id] += scratch[id + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  long sum = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}

/* Every work-item gets its group's sum and sum of squares, and its mirror image's low byte. */
__kernel void sums(__global const int *in, __local uchar *bytes, __local long *scratch,
                   __global long *out) {
  size_t id = get_global_id(0);
  bytes[get_local_id(0)] = in[id];
  out[3 * id] = group_sum(scratch, in[id]);
  out[3 * id + 1] = group_sum(scratch, (long)in[id] * in[id]);
  out[3 * id + 2] = bytes[get_local_size(0) - 1 - get_local_id(0)];
}

#define TILE 8
__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
transpose(__global const float *restrict in, __global float *restrict out) {
  __local float tile[TILE][TILE + 1];
  size_t x = get_local_id(0), y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * TILE + y) * get_global_size(1) + get_group_id(1) * TILE + x] = tile[x][y];
}

/* More private memory than a fiber's least stack, live across a barrier. */
__kernel void hoard(__global int *out, int stride) {
  enum { SIZE = 30000 };
  int own[SIZE], id = get_global_id(0), sum = 0;
  for (int i = 0; i < SIZE; i++) own[i * stride % SIZE] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < SIZE; i++) sum += own[i];
  out[id] = sum;
}

__kernel void atomics(__global int *ints, __global long *longs, __global float *swapped) {
  __local uint in_group;
  int id = get_global_id(0);
  if (!get_local_id(0)) in_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&in_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!get_local_id(0)) atomic_add(ints, in_group);
  atomic_sub(ints + 1, id);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#if defined __OACC_HOST__ || defined __OACC_CUDA__
  oacc_system_fence();
#endif
  atomic_dec(ints + 2);
  atomic_min(ints + 3, 5 - id);
  atomic_max((__global uint *)ints + 4, 5u - id);
  atomic_or(ints + 5, 1 << id % 20);
  atomic_and(ints + 6, ~(1 << id % 20));
  atomic_xor(ints + 7, id + 1);
  atomic_add(ints + 9, atomic_xchg(ints + 8, id));
  for (int seen = 0, old; (old = atomic_cmpxchg(ints + 10, seen, seen + 2)) != seen;) seen = old;
  atom_add(longs, (long)id << 32);
  atom_min(longs + 1, -((long)id << 32));
  atom_max((__global ulong *)longs + 2, 5UL - id);
  atom_dec(longs + 3);
  atom_xor(longs + 4, (id + 1L) << 32);
  atom_cmpxchg(longs + 5, 0L, 1L << 40);
  if (id == 1) swapped[1] = atomic_xchg(swapped, 2.5f);
}

typedef struct { char tag; double weights[3]; int2 pair; } parcel;

__kernel void arguments(char a, ushort b, float c, parcel d, long e, double f, float4 g, int3 h,
                        __constant int *i, __global double *out) {
  double all[] = {a, b, c, d.tag, d.weights[get_global_id(0) + 2], d.pair.y, e, f, g.w, h.z, i[1]};
  for (int k = 0; k < 11; k++) out[k] = all[k];
}

__kernel void scale(__global float4 *data, float scale) { data[get_global_id(0)].xzw *= scale; }

__kernel void greet(long n) { printf("item %d of %ld: %.1f %s\n", (int)get_global_id(0), n, 1.5f, "ok"); }
