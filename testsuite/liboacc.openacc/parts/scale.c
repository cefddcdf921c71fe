/* A library with a region and a declared global of its own. */
static int factor = 3;
#pragma acc declare copyin(factor)

void scale(int *values, int count);
void scale(int *values, int count) {
#pragma acc parallel loop copy(values [0:count])
  for (int i = 0; i < count; i++) values[i] *= factor;
}
