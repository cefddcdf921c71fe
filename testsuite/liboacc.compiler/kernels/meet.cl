__kernel void await_flag(__global ulong *address) {
  while (atomic_add((volatile __global int *)address[0], 0) == 0) continue;
}

__kernel void raise_flag(__global ulong *address) {
  atomic_add((volatile __global int *)address[0], 1);
}
