// The floor of transpose.c: tiles through padded shared memory, so that both sides coalesce.
#include "transpose.h"

enum { TILE = 32, ROWS = 8 };
static double *matrix, *transposed;

__global__ void transpose(double *__restrict__ out, const double *__restrict__ in, long side) {
  __shared__ double tile[TILE][TILE + 1];
  int x = threadIdx.x, across = blockIdx.x * TILE, down = blockIdx.y * TILE;
  for (int y = threadIdx.y; y < TILE; y += ROWS) tile[y][x] = in[(down + y) * side + across + x];
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += ROWS) out[(across + y) * side + down + x] = tile[x][y];
}

static void step() {
  transpose<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, ROWS)>>>(transposed, matrix, SIDE);
  finish();
}

int main() {
  const long n = (long)SIDE * SIDE;
  double *host = numbered_matrix(SIDE);
  matrix = device_array(n, host), transposed = device_array<double>(n);
  time_step("transpose", step, 10);
  download(host, transposed, n);
  check_transposed(host, SIDE);
  return 0;
}
