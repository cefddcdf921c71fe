/* Device code prints, and a fault in it names the region. */
/* { dg-devices nvidia } */
/* { dg-output "before 42" } */
/* { dg-case "print" } */
/* { dg-case "abort" "main" } */
/* { dg-case "fault" "main" } */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char how = argv[argc - 1][0];
  int *nowhere = NULL;
#pragma acc serial
  printf("before %d\n", 40 + argc);
#pragma acc serial deviceptr(nowhere) async
  {
    if (how == 'a') abort();
    if (how == 'f') *nowhere = 1;
  }
#pragma acc wait
}
