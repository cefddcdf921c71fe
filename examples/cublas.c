/* Hands OpenACC's device memory to cuBLAS, on one of its queues.  A region fills two matrices,
   cuBLAS multiplies them and another region sums the product, with one wait at the end. */
#include <cublas_v2.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1024, SIZE = N * N, QUEUE = 1 };
static double a[SIZE], b[SIZE], c[SIZE], row_sums[N];

static void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fprintf(stderr, "cuBLAS failed with status %d\n", (int)status);
  exit(1);
}

int main(void) {
  acc_init(acc_device_nvidia); /* cuBLAS then finds its context current */
  cublasHandle_t handle;
  check(cublasCreate(&handle));

#pragma acc enter data create(a, b, c) async(QUEUE)
  check(cublasSetStream(handle, acc_get_cuda_stream(QUEUE)));

#pragma acc parallel loop present(a, b) async(QUEUE)
  for (int i = 0; i < SIZE; i++) {
    a[i] = i % N; /* the row, since cuBLAS stores by columns */
    b[i] = 2;
  }

  const double one = 1, zero = 0;
#pragma acc host_data use_device(a, b, c)
  check(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, b, N, &zero, c, N));

#pragma acc parallel loop present(c) copyout(row_sums) async(QUEUE)
  for (int row = 0; row < N; row++) {
    double sum = 0;
#pragma acc loop seq
    for (int column = 0; column < N; column++) sum += c[column * N + row];
    row_sums[row] = sum;
  }
#pragma acc exit data delete(a, b, c) async(QUEUE)
#pragma acc wait(QUEUE)
  check(cublasDestroy(handle));

  int wrong = 0;
  for (int row = 0; row < N; row++) wrong += row_sums[row] != 2.0 * row * SIZE;
  printf("%d of %d row sums are wrong\n", wrong, N);
  return wrong != 0;
}
