/* In kernels, what is safe becomes parallel, nothing else does, and the report says why. */
/* { dg-options "-O2 -fopt-info-oacc" } */
#include "expect.h"
#include <string.h>

enum { N = 5000, SIDE = 70 };
struct data {
  int a[N], b[N], order[N], square[SIDE * SIDE];
  long sum;
  int largest, last, found;
};

static void run(struct data *data, int on_device, int n, int stride) {
  int *restrict a = data->a, *restrict b = data->b, *restrict order = data->order;
  int *restrict square = data->square, largest = 0, last = 0, found = -1;
  long sum = 0;
#pragma acc kernels if (on_device) copy(a[0:n], b[0:n], order[0:n], square[0:SIDE * SIDE])
  {
    for (int i = 0; i < n; i++) /* { dg-message "parallel: gang vector$" } */
      a[i] = b[i] + 1;
    for (int i = 1; i < n; i++) /* { dg-message "sequential: iterations may touch .* 'a'" } */
      a[i] = (a[i - 1] + a[i]) % 1000;
    for (int i = 0; i < n / 2; i++) /* { dg-message "parallel: gang vector$" } */
      b[2 * i] = b[2 * i + 1] + a[i];
    for (int i = 0; i < n; i++) /* { dg-message "sequential: a subscript of 'b' is not affine" } */
      b[order[i]] += i;
    for (int i = 0; i < n; i++) { /* { dg-message "parallel: .*reduction of" } */
      sum += b[i];
      if (a[i] > largest) largest = a[i];
    }
    for (int i = 0; i < n; i++) /* { dg-message "sequential: the last value of 'last'" } */
      if (a[i] % 7 == 0) last = i;
    for (int j = 0; j < SIDE; j++)   /* { dg-message "parallel: .*test at run time" } */
      for (int i = 0; i < SIDE; i++) /* { dg-message "collapsed" } */
        square[j * stride + i] = square[j * stride + i] * 3 % 101 + largest + i;
#pragma acc loop independent /* { dg-message "parallel: gang vector" } */
    for (int i = 0; i < n; i++)
      if (order[i] == 1234 && i < 2500) found = i;
  }
  data->sum = sum, data->largest = largest, data->last = last, data->found = found;
}

static void shift(int *to, const int *from, int n) {
#pragma acc kernels present(to[0:n], from[0:n])
  for (int i = 0; i < n; i++) /* { dg-message "sequential: 'to' and 'from' may overlap" } */
    to[i] = from[i];
}

int main(void) {
  static struct data got, wanted;
  /* With the shorter stride the rows overlap, and the test at run time must say so. */
  for (int stride = SIDE; stride > 0; stride -= 41) {
    for (int i = 0; i < N; i++) got.b[i] = i % 17, got.order[i] = i * 3 % 2500;
    memcpy(&wanted, &got, sizeof got);
    run(&got, 1, N, stride);
    run(&wanted, 0, N, stride);
    EXPECT(memcmp(got.a, wanted.a, sizeof got.a) == 0 &&
           memcmp(got.b, wanted.b, sizeof got.b) == 0);
    EXPECT(memcmp(got.square, wanted.square, sizeof got.square) == 0);
    EXPECT(got.sum == wanted.sum && got.largest == wanted.largest && got.last == wanted.last);
    EXPECT(got.found == wanted.found && got.found > 0);
  }
  int *a = got.a;
  a[0] = -5;
#pragma acc data copy(a[0:N])
  shift(a + 1, a, N - 1);
  EXPECT(a[N - 1] == -5);
  return 0;
}
