/* A library with regions is opened and closed while the program runs its own. */
/* { dg-shared-library scale parts/scale.c } */
/* { dg-libraries "-ldl" } */
#include "expect.h"
#include <dlfcn.h>

int main(void) {
  int values[100] = {0};
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) values[i]++;
    void *library = dlopen("libscale.so", RTLD_NOW);
    EXPECT(library);
    ((void (*)(int *, int))dlsym(library, "scale"))(values, 100);
    EXPECT(dlclose(library) == 0);
  }
  EXPECT(values[99] == 39);
}
