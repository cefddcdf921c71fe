/* Relaxes a square plate until its temperatures settle.  Build it with: oacc-gcc -O2 laplace.c -lm
   Its edges rise evenly from left to right, so the whole plate must end up that way. */
#include <math.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 48 };
static double plate[N][N], next[N][N];

int main(void) {
  for (int i = 0; i < N; i++) plate[0][i] = plate[N - 1][i] = i, plate[i][N - 1] = N - 1;

  int steps = 0;
#pragma acc data copy(plate) create(next)
  for (double change = 1; change > 1e-6; steps++) {
    change = 0;
#pragma acc parallel loop collapse(2) reduction(max : change)
    for (int j = 1; j < N - 1; j++)
      for (int i = 1; i < N - 1; i++) {
        next[j][i] = (plate[j][i - 1] + plate[j][i + 1] + plate[j - 1][i] + plate[j + 1][i]) / 4;
        change = fmax(change, fabs(next[j][i] - plate[j][i]));
      }
#pragma acc parallel loop collapse(2)
    for (int j = 1; j < N - 1; j++)
      for (int i = 1; i < N - 1; i++) plate[j][i] = next[j][i];
  }

  double error = 0;
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) error = fmax(error, fabs(plate[j][i] - i));
  acc_device_t type = acc_get_device_type();
  printf("laplace: %d steps on %s, largest error %.1e\n", steps,
         acc_get_property_string(acc_get_device_num(type), type, acc_property_name), error);
  return error < 1e-3 ? 0 : 1;
}
