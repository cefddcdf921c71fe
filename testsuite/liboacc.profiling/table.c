/* OACC_start_profiling counts from its call on, and prints a table at exit. */
/* { dg-devices nvidia opencl emulator } */
/* { dg-output {port.c:20 +3 +[0-9.]+ +[0-9.]+ +12(.0)? KiB +[0-9.]+ +[0-9.]+ +12(.0)? KiB +[0-9.]+  increment, 1024 in groups of \d+} } */
/* { dg-output {peak device memory on \w+ 0: 4} } */
/* { dg-output-not "port.c:10" } */
#include "support/regions.h"

static int a[1024];

int main(void) {
  REGION(.line = 10, .data = a, .count = 1024, .copies_out = true);
  OACC_start_profiling();
  for (int i = 0; i < 3; i++) REGION(.line = 20, .data = a, .count = 1024, .copies_out = true);
  return 0;
}
