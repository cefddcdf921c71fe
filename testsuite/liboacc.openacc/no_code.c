/* A device that stock GCC's region cannot run on is an error, not a fall-back. */
/* { dg-devices multicore opencl } */
/* { dg-shouldfail "no code for .* oacc-gcc.* ACC_DEVICE_TYPE" } */
int main(void) {
  int a[1];
#pragma acc serial copyout(a)
  a[0] = 0;
  return a[0];
}
