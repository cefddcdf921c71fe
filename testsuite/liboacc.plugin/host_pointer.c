/* The emulator refuses host memory, as a GPU does, but only when the region does touch it. */
/* { dg-devices emulator } */
/* { dg-case "" } */
/* { dg-case "touch" "host memory through 'u', whose target is not present" } */
int main(int argc, char **argv) {
  int storage[4] = {0}, *u = storage, result = 0;
  (void)argv;
#pragma acc serial copy(result)
  result = argc > 1 ? u[2] : u != 0;
  return result != 1;
}
