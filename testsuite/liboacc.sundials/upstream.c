/* Runs SUNDIALS' own vector tests, from the examples of its Debian package. */
/* { dg-require header:/usr/share/doc/libsundials-dev/examples/nvector/serial/test_nvector.h } */
/* { dg-options "-O1 -w -I/usr/share/doc/libsundials-dev/examples/nvector/serial" } */
/* { dg-additional-sources /usr/share/doc/libsundials-dev/examples/nvector/serial/test_nvector.c } */
/* NOLINTFILE: the header below is not in the compiler's path. */
#include <oacc/nvector.h>
#include <stdlib.h>
#include <sundials/sundials_math.h>

#include "test_nvector.h"

sunrealtype get_element(N_Vector x, sunindextype i) {
  N_VCopyFromDevice_Oacc(x);
  return N_VGetArrayPointer(x)[i];
}

void set_element_range(N_Vector x, sunindextype first, sunindextype last, sunrealtype value) {
  N_VCopyFromDevice_Oacc(x);
  for (sunindextype i = first; i <= last; i++) N_VGetArrayPointer(x)[i] = value;
  N_VCopyToDevice_Oacc(x);
}

void set_element(N_Vector x, sunindextype i, sunrealtype value) {
  set_element_range(x, i, i, value);
}

int check_ans(sunrealtype expected, N_Vector x, sunindextype length) {
  N_VCopyFromDevice_Oacc(x);
  for (sunindextype i = 0; i < length; i++)
    if (SUNRCompare(N_VGetArrayPointer(x)[i], expected)) return 1;
  return 0;
}

sunbooleantype has_data(N_Vector x) { return N_VGetArrayPointer(x) || N_VGetDeviceArrayPointer(x); }
double max_time(N_Vector x, double time) { return time; }
void sync_device(N_Vector x) { N_VSynchronize_Oacc(x); }

static int test_standard(N_Vector x, N_Vector y, N_Vector z, sunindextype n) {
  return Test_N_VGetVectorID(x, SUNDIALS_NVEC_CUSTOM, 0) + Test_N_VGetLength(x, 0) +
         Test_N_VGetCommunicator(x, NULL, 0) + Test_N_VCloneEmpty(x, 0) + Test_N_VClone(x, n, 0) +
         Test_N_VCloneEmptyVectorArray(5, x, 0) + Test_N_VCloneVectorArray(5, x, n, 0) +
         Test_N_VGetArrayPointer(x, n, 0) + Test_N_VMake(x, n, 0) + Test_N_VConst(x, n, 0) +
         Test_N_VLinearSum(x, y, z, n, 0) + Test_N_VProd(x, y, z, n, 0) +
         Test_N_VDiv(x, y, z, n, 0) + Test_N_VScale(x, z, n, 0) + Test_N_VAbs(x, z, n, 0) +
         Test_N_VInv(x, z, n, 0) + Test_N_VAddConst(x, z, n, 0) + Test_N_VDotProd(x, y, n, 0) +
         Test_N_VMaxNorm(x, n, 0) + Test_N_VWrmsNorm(x, y, n, 0) +
         Test_N_VWrmsNormMask(x, y, z, n, 0) + Test_N_VMin(x, n, 0) + Test_N_VWL2Norm(x, y, n, 0) +
         Test_N_VL1Norm(x, n, 0) + Test_N_VCompare(x, z, n, 0) + Test_N_VInvTest(x, z, n, 0) +
         Test_N_VConstrMask(x, y, z, n, 0) + Test_N_VMinQuotient(x, y, n, 0);
}

static int test_fused(N_Vector x, sunindextype n, sunbooleantype enabled) {
  return (N_VEnableFusedOps_Oacc(x, enabled) != 0) + Test_N_VLinearCombination(x, n, 0) +
         Test_N_VScaleAddMulti(x, n, 0) + Test_N_VDotProdMulti(x, n, 0) +
         Test_N_VLinearSumVectorArray(x, n, 0) + Test_N_VScaleVectorArray(x, n, 0) +
         Test_N_VConstVectorArray(x, n, 0) + Test_N_VWrmsNormVectorArray(x, n, 0) +
         Test_N_VWrmsNormMaskVectorArray(x, n, 0) + Test_N_VScaleAddMultiVectorArray(x, n, 0) +
         Test_N_VLinearCombinationVectorArray(x, n, 0);
}

static int test_local(N_Vector x, N_Vector y, N_Vector z, sunindextype n) {
  return Test_N_VDotProdLocal(x, y, n, 0) + Test_N_VMaxNormLocal(x, n, 0) +
         Test_N_VMinLocal(x, n, 0) + Test_N_VL1NormLocal(x, n, 0) +
         Test_N_VWSqrSumLocal(x, y, n, 0) + Test_N_VWSqrSumMaskLocal(x, y, z, n, 0) +
         Test_N_VInvTestLocal(x, z, n, 0) + Test_N_VConstrMaskLocal(x, y, z, n, 0) +
         Test_N_VMinQuotientLocal(x, y, n, 0) + Test_N_VDotProdMultiLocal(x, n, 0) +
         Test_N_VBufSize(x, n, 0) + Test_N_VBufPack(x, n, 0) + Test_N_VBufUnpack(x, n, 0);
}

/* Takes X. */
static int test_all(N_Vector x) {
  sunindextype n = N_VGetLength(x);
  N_Vector y = N_VClone(x), z = N_VClone(x);
  int failures = test_standard(x, y, z, n);
  failures += test_fused(x, n, SUNFALSE);
  failures += test_fused(x, n, SUNTRUE);
  failures += test_local(x, y, z, n);
  N_VDestroy(x);
  N_VDestroy(y);
  N_VDestroy(z);
  return failures;
}

int main(void) {
  Test_Init(NULL);
  SetTiming(0, 0);
  int failures = test_all(N_VNew_Oacc(1000, sunctx));
  N_Vector queued = N_VNew_Oacc(101, sunctx);
  N_VSetAsync_Oacc(queued, 3);
  failures += test_all(queued);
  SUNMemoryHelper helper = SUNMemoryHelper_Oacc(sunctx);
  failures += test_all(N_VNewWithMemHelp_Oacc(7, SUNFALSE, helper, sunctx));
  SUNMemoryHelper_Destroy(helper);
  N_Vector managed = N_VNewManaged_Oacc(33, sunctx); /* refused where there is no such memory */
  if (managed) failures += test_all(managed);
  Test_Finalize();
  return failures != 0;
}
