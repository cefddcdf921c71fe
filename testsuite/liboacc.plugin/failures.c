/* Each way that a region can fail ends the program with a message that names the place. */
/* { dg-devices nvidia opencl emulator } */
/* { dg-case "absent" {failures.c:21: u\[2:n\] .* is not present} } */
/* { dg-case "update" {failures.c:24: u\[0:n\] .* is not present} } */
/* { dg-case "missing" "the routine elsewhere has no device code" } */
/* { dg-case "OACC_STACK_SIZE=16 large" "no room for the private data at .*failures.c:31; raise OACC_STACK_SIZE" } */
/* { dg-case "large" } */
/* { dg-case "translated" } */
#include <string.h>

#pragma acc routine seq
__attribute__((weak)) void elsewhere(void);

static int u_storage[100], sizes[2] = {3, 2000};

int main(int argc, char **argv) {
  int *u = u_storage, n = 40 + argc;
  const char *wanted = argv[1];

  if (strcmp(wanted, "absent") == 0) {
#pragma acc parallel present(u[2:n])
    u[2] = 1;
  } else if (strcmp(wanted, "update") == 0) {
#pragma acc update self(u[0:n])
  } else if (strcmp(wanted, "missing") == 0) {
#pragma acc serial
    elsewhere();
  } else if (strcmp(wanted, "large") == 0) {
#pragma acc serial copy(sizes)
    for (int i = 0; i < 2; i++) {
      int room[sizes[i]];
      room[sizes[i] - 1] = i;
      sizes[i] = room[sizes[i] - 1];
    }
    return sizes[1] != 1;
  } else {
#pragma acc enter data copyin(u[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++) u[i] = i;
#pragma acc exit data copyout(u[0:n])
#pragma acc data copy(u[n - 1:1])
#pragma acc kernels
    u[n - 1] *= 2;
    return u[n - 1] != 2 * (n - 1);
  }
  return 0;
}
