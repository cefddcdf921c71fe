/* Which loops of `kernels` are parallel, why the others are not, and that none goes wrong. */
/* { dg-slow opencl } */
/* { dg-additional-options "-fopt-info-oacc" } */
#include "expect.h"
#include <stddef.h>
#include <stdint.h>

enum { N = 600 };
static int a[N], b[N];
static volatile int none;

static long total(void) {
  long sum = 0;
  for (int i = 0; i < N; i++) sum += a[i], a[i] = 0;
  return sum;
}

static void counted(int n, int step) {
  int bounds[2] = {10, 110};
  size_t size = n;
#pragma acc kernels
  {
    for (int i = 0; i != n; i++) a[i] += 1;            /* { dg-message "loop is parallel" } */
    for (size_t i = size; i != 0; i--) a[i - 1] += 1;  /* { dg-message "loop is parallel" } */
    for (int i = 0; i < size; i++) a[i] += 1;          /* { dg-message "loop is parallel" } */
    for (int i = 0; i < n; i += step) a[i] += 1;       /* { dg-message "loop is parallel" } */
    for (size_t i = 0; i < size; i += step) a[i] += 1; /* { dg-message "loop is parallel" } */
    for (int i = n; i < n; i += step - 3) a[i] += 1;   /* { dg-message "loop is parallel" } */
    for (int *p = a; p != a + n; p++) *p += 1;         /* { dg-message "loop is parallel" } */
    for (int i = 0; i < bounds[step - 2]; i++) a[i]++; /* { dg-message "loop is parallel" } */
  }
  EXPECT(total() == 4 * N + 2 * N / 3 + 110);
}

static void not_counted(int n) {
  a[0] = 5;
#pragma acc kernels
  {
    for (int i = 1; i < a[0]; i++) a[i - 1] = 3; /* { dg-message "its bound may change" } */
    for (int i = 1; i < n; i *= 2) a[i] += 1;    /* { dg-message "sequential: it has no index" } */
    for (int i = 0; i < n; i++) {                /* { dg-message "it can be left early" } */
      if (i == 20) break;
      a[i] += 1;
    }
  }
  EXPECT(total() == 6 + 10 + 20);
}

static void divisions_that_never_run(int blocks, int n) {
#pragma acc parallel loop
  for (int block = 0; block < blocks; block++)
#pragma acc loop
    for (int i = 0; i < n / blocks; i++) a[block * (n / blocks) + i] = 1;
#pragma acc kernels
  for (int i = 0; i < n / 2; i++)
    if (blocks) a[i + n % blocks] = a[i] + 1;
  EXPECT(total() == 0);
}

static void wide_ranges(uint64_t first) {
  int count = 0;
#pragma acc parallel loop reduction(+ : count)
  for (uint64_t key = first; key < UINT64_C(15) << 60; key += UINT64_C(1) << 60) count++;
#pragma acc parallel loop reduction(+ : count)
  for (uint64_t key = first - 1; key < 5; key++) count += 100;
  EXPECT(count == 15);
}

static void certain_dependence(void) {
#pragma acc parallel loop num_gangs(4) /* { dg-warning "depend on each other" } */
  for (int i = 1; i < N; i++) a[i] = a[i - 1] + 1;
  EXPECT(a[N - 1] == N - 1);
  int next = 0;
#pragma acc kernels loop independent /* { dg-warning "'next' carries a value" } */
  for (int i = 0; i < N; i++)
    if (a[i] % 3 == 0) b[next++] = i;
  EXPECT(next == N / 3 && b[N / 3 - 1] == N - 3);
  total();
}

static void based_on_restrict(int *restrict p, int n) {
  int *q = p + 1;
#pragma acc kernels present(p[0:n])
  for (int i = 0; i < n - 1; i++) q[i] = p[i] + 1; /* { dg-message "may overlap" } */
}

int main(void) {
  counted(N + none, 3 + none);
  not_counted(N + none);
  divisions_that_never_run(none, N);
  wide_ranges(none);
  certain_dependence();
#pragma acc data copy(a)
  based_on_restrict(a, N);
  EXPECT(a[N - 1] == N - 1);
}
