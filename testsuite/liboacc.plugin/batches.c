/* Lanes that load for several iterations at once, gangs that fit their vectors to sparse rows, and
   the sums of histograms. */
/* { dg-slow opencl } */
/* { dg-scan-kernel gpu {OACC_OWN_BYTES\(batch_, } } */
/* { dg-scan-kernel host {batch_} 0 } */
/* { dg-scan-kernel gpu {context->vector_length = } 1 } */
/* { dg-scan-kernel gpu {OACC_SHARED_BYTES\(first_sums} 4 } */
#include "expect.h"

enum { N = 40009, ROWS = 1500, BINS = 2000 };
static int in[N], out[N], start[ROWS + 1];

/* Without restrict.  The load under a condition would lie far outside the array. */
static void in_place(int *a, const int *b, int n) {
#pragma acc parallel loop copy(a[0:n]) copyin(b[0:n])
  for (int i = 0; i < n; i++) a[i] = b[i] < 0 ? b[-1000000000L * b[i]] : a[i] + b[i];
}

static void short_fields(int width, int rows) {
#pragma acc parallel loop collapse(2)
  for (int f = 0; f < width; f++)
    for (int r = 1; r < rows; r++) out[r * width + f] = in[r * width + f] - in[(r - 1) * width + f];
  for (int k = width; k < rows * width; k++) EXPECT(out[k] == in[k] - in[k - width]);
}

static void sparse(int rows, int longest) {
  long total = 0;
  for (int r = 0; r < rows; r++) start[r + 1] = start[r] + (r < rows / 2 ? r % 3 : in[r] % longest);
#pragma acc parallel loop reduction(+ : total)
  for (int r = 0; r < rows; r++) {
    int sum = 0;
#pragma acc loop reduction(+ : sum)
    for (int k = start[r]; k < start[r + 1]; k++) sum += in[in[k]];
    out[r] = sum, total += sum;
  }
  for (int r = 0; r < rows; r++) {
    total -= out[r];
    for (int k = start[r]; k < start[r + 1]; k++) out[r] -= in[in[k]];
    EXPECT(out[r] == 0);
  }
  EXPECT(total == 0);
}

static void histograms(const int *values, double *weights, int bins) {
  static int counts[BINS];
  static double shares[BINS];
  for (int b = 0; b < bins; b++) counts[b] = b, shares[b] = 0.5, weights[b] = 0;
#pragma acc parallel loop reduction(+ : counts [0:bins]) copyin(values[0:N])
  for (int i = 0; i < N; i++) counts[values[i] % bins] += i % 3 - 1;
#pragma acc parallel loop reduction(+ : shares) copyin(values[0:N])
  for (int i = 0; i < N; i++) shares[values[i] % bins]++;
#pragma acc parallel loop copy(weights[0:bins]) copyin(values[0:N])
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    weights[values[i] % bins] += 0.25 * i;
  }
  for (int i = 0; i < N; i++)
    counts[values[i] % bins] -= i % 3 - 1, shares[values[i] % bins]--,
        weights[values[i] % bins] -= 0.25 * i;
  for (int b = 0; b < bins; b++) EXPECT(counts[b] == b && shares[b] == 0.5 && weights[b] == 0);
}

/* The sums lie half an element from the pointer that finds them. */
static void in_workspace(void) {
  static double cells[8];
  char *bytes = (char *)cells + 4;
#pragma acc data copy(cells)
#pragma acc parallel loop present(bytes[0:60])
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    *(double *)(bytes + 4 + 8L * (in[i] % 7)) += 2;
  }
  for (int i = 0; i < N; i++) cells[1 + in[i] % 7] -= 2;
  for (int k = 0; k < 8; k++) EXPECT(cells[k] == 0);
}

int main(void) {
  static double weights[BINS];
  for (unsigned k = 0; k < N; k++) in[k] = (int)((k * 2654435761U >> 8) % N), out[k] = 1;
  in_place(out, in, N), in_place(out, in, 3);
  for (int k = 0; k < N; k++) EXPECT(out[k] == 1 + (k < 3 ? 2 : 1) * in[k]);
  short_fields(3, N / 3), short_fields(200, 200);
  sparse(ROWS, 50), sparse(41, 1900);
  histograms(in, weights, 7), histograms(in, weights, BINS);
  in_workspace();
}
