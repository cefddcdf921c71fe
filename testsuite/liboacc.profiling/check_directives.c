/* OACC_CHECK finds a missing update among directives. */
/* { dg-compiler stock plugin } */
/* { dg-devices nvidia emulator } */
/* { dg-additional-options "-g" } */
/* { dg-set-target-env-var OACC_CHECK 1 } */
/* { dg-output {directives.c:20[01]: the region uses source[^\n]*last copied at \S*directives.c:100} } */
/* { dg-output "1 mistake found" } */
enum { N = 1024 };
static double heat[N], source[N];

int main(void) {
#line 100
#pragma acc data copy(heat) copyin(source)
  for (int step = 0; step < 4; step++) {
    if (step == 2) source[0] = 1;
#line 200
#pragma acc parallel loop
    for (int i = 0; i < N; i++) heat[i] += source[i] + 1;
  }
  return 0;
}
