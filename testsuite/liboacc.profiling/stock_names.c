/* Stock GCC's regions are named by their function, under each spelling of the setting. */
/* { dg-compiler stock } */
/* { dg-case "OACC_PROFILE=1" } */
/* { dg-case "NV_ACC_TIME=1" } */
/* { dg-case "NVCOMPILER_ACC_TIME=1" } */
/* { dg-output {\nscale\S*_omp_fn\S*0 +5 +\d+\.\d+} } */
static int a[1024];

__attribute__((noinline)) static void scale(void) {
#pragma acc parallel loop copy(a)
  for (int i = 0; i < 1024; i++) a[i] *= 2;
}

int main(void) {
  for (int i = 0; i < 5; i++) scale();
  return 0;
}
