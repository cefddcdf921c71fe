/* The host runs the conditions and loops of `kernels`, and waits only for what it cannot know. */
/* { dg-slow opencl } */
/* { dg-scan-ir finish {^kernels region in on_the_host.*\non the host\n(  [^[]*\n)+(on entry|kernel 1)} 1 } */
/* { dg-scan-ir finish {^ +repeat\n.*rounds.*\n +launch \d\n +if i32\[frame.*\n +break$} 1 } */
#include "expect.h"
#include <string.h>

enum { N = 20000, LEVELS = 6 };
static int u[2][N], first[LEVELS + 1] = {0, 9000, 9003, 9003, 19000, 19999, N};

static void on_the_host(int on_device, int n, int steps) {
#pragma acc kernels if (on_device) copy(u)
  {
    int now = 0, step = 0;
    while (step < steps) {
#pragma acc loop independent
      for (int i = 1; i < n; i++) u[1 - now][i] = (u[now][i - 1] + u[now][i]) % 1000 + step;
      if (++now == 2) now = 0;
      if (step % 4 == 0)
        for (int i = 0; i < n; i++) u[0][i] ^= i;
      step += 2;
    }
  }
}

static int until_small(int on_device) {
  double largest = 1e9;
  int rounds = 0;
#pragma acc kernels if (on_device) copy(u)
  while (largest > 10) {
    largest = 0;
    for (int i = 0; i < N; i++) {
      u[0][i] /= 3;
      if (u[0][i] > largest) largest = u[0][i];
    }
    rounds++;
  }
  return rounds;
}

static void by_levels_with_jumps(int on_device, int last) {
#pragma acc kernels if (on_device) copy(u) copyin(first)
  {
    int bonus = 0;
    if (last > 0) {
      if (u[0][last] % 2) goto plain;
      u[0][0]++;
    }
    bonus = 5;
  plain:
    for (int round = 0; round < 3; round++)
      for (int level = 0; level < LEVELS; level++) {
        if (round == 1 && level == last) goto done;
        for (int i = first[level]; i < first[level + 1]; i++) u[1][i] += level + round + bonus;
      }
    for (int i = 0; i < N; i++) u[1][i] *= 2;
  done:
    for (int level = 0; level < LEVELS; level++)
      for (int i = first[level]; i < first[level + 1]; i++) u[0][i] += u[1][first[level]];
  }
}

static int run(int on_device, int n) {
  for (int i = 0; i < N; i++) u[0][i] = u[1][i] = i * 7 % 1000;
  on_the_host(on_device, n, 11);
  by_levels_with_jumps(on_device, n % 7);
  return until_small(on_device);
}

int main(void) {
  static int got[2][N];
  for (int n = 48; n <= N; n += N - 48) {
    int rounds = run(1, n);
    memcpy(got, u, sizeof u);
    EXPECT(rounds == run(0, n) && memcmp(got, u, sizeof u) == 0);
  }
}
