extern "C" __global__ void reverse_blocks(int *a, int extra) {
  extern __shared__ int shared[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  shared[threadIdx.x] = a[i];
  __syncthreads();
  a[i] = shared[blockDim.x - 1 - threadIdx.x] + extra;
}
