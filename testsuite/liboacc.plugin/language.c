/* C's types, statements and library in device code give what they give on the host. */
/* { dg-variants "-O0" "-O2 -g" "-O3 -flto" } */
/* { dg-output "row 3 of 9: 1.5" } */
#include "expect.h"
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 9, RESULTS = 16 };

struct bits {
  unsigned low : 3, flag : 1;
  int wide : 21;
  long long across : 45;
};
struct __attribute__((packed)) packed {
  char tag;
  double value;
};
union pun {
  float real;
  unsigned bits;
};
struct pair {
  short first;
  double second;
};
static const int primes[] = {2, 3, 5, 7, 11};
#pragma acc declare copyin(primes)
static double scale = 2.5;
#pragma acc declare copyin(scale)

static struct pair swapped(struct pair given) {
  return (struct pair){(short)given.second, given.first};
}

#pragma acc routine seq
static int classify(int value) {
  switch (value) {
  case 0:
    return 10;
  case 1 ... 3:
    value += 5;
    __attribute__((fallthrough));
  case 7:
    break;
  default:
    goto large;
  }
  return value;
large:
  return -value;
}

#pragma acc routine seq
static void compute(int row, int length, double *out) {
  struct bits bits = {row, row > 4, -1000 * row, -(1LL << 40) + row};
  bits.low += 6;
  bits.across /= 2;
  struct packed packed[2] = {{'a', row}, {'b', 0.25}};
  packed[row % 2].value *= 3;
  union pun pun = {.real = (float)row};
  struct pair pair = swapped((struct pair){(short)row, -3.0});
  char text[12] = "device";
  memmove(text + 1, text, 7);
  memset(text, 'a' + row, 1 + row % 3);
  int squares[length], local = 4, *either = row % 2 ? &local : &squares[1];
  for (int i = 0; i < length; i++) squares[i] = i * i;
  *either += row;
  double complex z = (row + 2.0 * I) / (1 - 3.0 * I);
  int exponent;
  unsigned char small = (unsigned char)(row * 77);
  int quotient = (signed char)small / 3;
  int negative = -row - length;
  unsigned rounded = negative % 4 + negative / 2 + (negative >> 1) + (unsigned)negative / 2U;
  assert(length > 1);

  *out++ = bits.low + bits.flag + bits.wide + (double)bits.across;
  *out++ = packed[0].value + packed[1].value + packed[1].tag;
  *out++ = pun.bits;
  *out++ = pair.first * 100 + pair.second;
  *out++ = text[0] + text[2] + (int)strlen(text) + (strcmp(text, "bbevice") == 0);
  *out++ = local + squares[1] + squares[length - 1];
  *out++ = classify(row) + primes[row % 5] * scale;
  *out++ = cabs(z) + cimag(cexp(z)) + creal(csqrt(z) * conj(z));
  *out++ = sin(row) + powf((float)row, 1.5F) + atan2(row, 2) + fmod(row, 2.5) +
           (double)lround(row / 2.0);
  *out++ = frexp(row * 10.0, &exponent);
  *out++ = exponent + isnan(sqrt(row - 4.0)) + isinf(log(row)) + !!signbit(3.0 - row);
  *out++ = __builtin_popcount(row * 99U) + __builtin_clzl(row + 1UL) + __builtin_bswap16(row);
  *out++ = (unsigned char)(small << 3 | small >> 5) + quotient;
  *out++ = rounded;
  *out++ = "literal"[row % 7];
  *out = row > 2 && row < 6 ? -0.0 : 1e300 * row;
}

int main(int argc, char **argv) {
  (void)argv;
  scale = 3.5;
#pragma acc update device(scale)
  double got[ROWS][RESULTS], wanted[RESULTS];
#pragma acc parallel loop copyout(got)
  for (int row = 0; row < ROWS; row++) {
    compute(row, argc + 4, got[row]);
    if (row == 3) printf("%s %d of %lld: %.1f\n", "row", row, (long long)ROWS, row / 2.0);
  }
  for (int row = 0; row < ROWS; row++) {
    compute(row, argc + 4, wanted);
    for (int i = 0; i < RESULTS; i++) {
      double allowed = i == 7 || i == 8 ? 1e-6 * fabs(wanted[i]) : 0;
      if (!(fabs(got[row][i] - wanted[i]) <= allowed))
        printf("result %d of row %d is %.17g, not %.17g\n", i, row, got[row][i], wanted[i]);
      EXPECT(fabs(got[row][i] - wanted[i]) <= allowed);
    }
  }
  return 0;
}
