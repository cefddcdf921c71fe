/* A SUNDIALS vector on any OpenACC device, modelled on SUNDIALS' CUDA vector.
   Link with -loacc-nvector.  docs/sundials.md is its manual.

   Threads may use different vectors at once, and may read the same ones.  A call that fails says
   why through SUNDIALS' error handlers (on stderr before version 7), and returns null, a negative
   number, NaN or SUNFALSE. */
#ifndef OACC_NVECTOR_H
#define OACC_NVECTOR_H
#include <stdio.h>
#include <sundials/sundials_memory.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Constructors.  The vector is on the calling thread's device.  The user's arrays and helper are
   never freed, and must outlive it; a helper must outlive its clones too. */
N_Vector N_VNew_Oacc(sunindextype length, SUNContext context);
N_Vector N_VNewEmpty_Oacc(SUNContext context);
N_Vector N_VNewManaged_Oacc(sunindextype length, SUNContext context);
N_Vector N_VNewWithMemHelp_Oacc(sunindextype length, sunbooleantype managed, SUNMemoryHelper helper,
                                SUNContext context);
N_Vector N_VMake_Oacc(sunindextype length, sunrealtype *host, sunrealtype *device,
                      SUNContext context);
N_Vector N_VMakeManaged_Oacc(sunindextype length, sunrealtype *managed, SUNContext context);
N_Vector N_VMakeWithManagedAllocator_Oacc(sunindextype length, void *(*allocate)(size_t),
                                          void (*release)(void *), SUNContext context);
/* Around a host array that is present, and stays so while the vector lives. */
N_Vector N_VMakePresent_Oacc(sunindextype length, sunrealtype *host, SUNContext context);
N_Vector N_VClone_Oacc(N_Vector model);
N_Vector N_VCloneEmpty_Oacc(N_Vector model);
void N_VDestroy_Oacc(N_Vector v);

/* A helper on liboacc's pools.  Its `queue` arguments are null, or point at an async number. */
SUNMemoryHelper SUNMemoryHelper_Oacc(SUNContext context);

/* The host array is present to directives.  The copies wait for the vector's work. */
sunrealtype *N_VGetHostArrayPointer_Oacc(N_Vector v);
sunrealtype *N_VGetDeviceArrayPointer_Oacc(N_Vector v);
void N_VSetHostArrayPointer_Oacc(sunrealtype *host, N_Vector v);
void N_VSetDeviceArrayPointer_Oacc(sunrealtype *device, N_Vector v);
sunbooleantype N_VIsManagedMemory_Oacc(N_Vector v);
void N_VCopyToDevice_Oacc(N_Vector v);
void N_VCopyFromDevice_Oacc(N_Vector v);
sunindextype N_VGetLength_Oacc(N_Vector v);
N_Vector_ID N_VGetVectorID_Oacc(N_Vector v);
void N_VSpace_Oacc(N_Vector v, sunindextype *reals, sunindextype *integers);
/* These print the device's elements. */
void N_VPrint_Oacc(N_Vector v);
void N_VPrintFile_Oacc(N_Vector v, FILE *file);

/* Where the vector's operations run; clones inherit it.  The default is acc_async_sync. */
int N_VSetAsync_Oacc(N_Vector v, int async);
int N_VSetCudaStream_Oacc(N_Vector v, void *stream);
/* Waits for them. */
int N_VSynchronize_Oacc(N_Vector v);

typedef enum SUNOaccPolicyKind {
  SUN_OACC_DEFAULT = 0,       /* the fastest for the device; the sizes are ignored */
  SUN_OACC_THREAD_DIRECT = 1, /* a thread for each element; grid_size is ignored */
  SUN_OACC_GRID_STRIDE = 2,   /* grid_size blocks stride over the vector */
  SUN_OACC_BLOCK_REDUCE = 3   /* for reductions; a grid_size of 0 fills the device */
} SUNOaccPolicyKind;

typedef struct SUNOaccExecPolicy {
  SUNOaccPolicyKind kind;
  int block_size, grid_size;
} SUNOaccExecPolicy;

/* The policies are copied, and clones inherit them.  Null means the default. */
int N_VSetKernelExecPolicy_Oacc(N_Vector v, const SUNOaccExecPolicy *streaming,
                                const SUNOaccExecPolicy *reducing);

/* The standard operations. */
void N_VLinearSum_Oacc(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z);
void N_VConst_Oacc(sunrealtype c, N_Vector z);
void N_VProd_Oacc(N_Vector x, N_Vector y, N_Vector z);
void N_VDiv_Oacc(N_Vector x, N_Vector y, N_Vector z);
void N_VScale_Oacc(sunrealtype c, N_Vector x, N_Vector z);
void N_VAbs_Oacc(N_Vector x, N_Vector z);
void N_VInv_Oacc(N_Vector x, N_Vector z);
void N_VAddConst_Oacc(N_Vector x, sunrealtype b, N_Vector z);
void N_VCompare_Oacc(sunrealtype c, N_Vector x, N_Vector z);
sunrealtype N_VDotProd_Oacc(N_Vector x, N_Vector y);
sunrealtype N_VMaxNorm_Oacc(N_Vector x);
sunrealtype N_VWrmsNorm_Oacc(N_Vector x, N_Vector w);
sunrealtype N_VWrmsNormMask_Oacc(N_Vector x, N_Vector w, N_Vector id);
sunrealtype N_VMin_Oacc(N_Vector x);
sunrealtype N_VWL2Norm_Oacc(N_Vector x, N_Vector w);
sunrealtype N_VL1Norm_Oacc(N_Vector x);
sunbooleantype N_VInvTest_Oacc(N_Vector x, N_Vector z);
sunbooleantype N_VConstrMask_Oacc(N_Vector c, N_Vector x, N_Vector m);
sunrealtype N_VMinQuotient_Oacc(N_Vector numerator, N_Vector denominator);

/* The other local reductions are the standard ones. */
sunrealtype N_VWSqrSumLocal_Oacc(N_Vector x, N_Vector w);
sunrealtype N_VWSqrSumMaskLocal_Oacc(N_Vector x, N_Vector w, N_Vector id);

/* Fused operations. */
int N_VLinearCombination_Oacc(int count, sunrealtype *c, N_Vector *x, N_Vector z);
int N_VScaleAddMulti_Oacc(int count, sunrealtype *c, N_Vector x, N_Vector *y, N_Vector *z);
int N_VDotProdMulti_Oacc(int count, N_Vector x, N_Vector *y, sunrealtype *products);

/* Operations on arrays of vectors. */
int N_VLinearSumVectorArray_Oacc(int count, sunrealtype a, N_Vector *x, sunrealtype b, N_Vector *y,
                                 N_Vector *z);
int N_VScaleVectorArray_Oacc(int count, sunrealtype *c, N_Vector *x, N_Vector *z);
int N_VConstVectorArray_Oacc(int count, sunrealtype c, N_Vector *z);
int N_VWrmsNormVectorArray_Oacc(int count, N_Vector *x, N_Vector *w, sunrealtype *norms);
int N_VWrmsNormMaskVectorArray_Oacc(int count, N_Vector *x, N_Vector *w, N_Vector id,
                                    sunrealtype *norms);
int N_VScaleAddMultiVectorArray_Oacc(int count, int sums, sunrealtype *a, N_Vector *x, N_Vector **y,
                                     N_Vector **z);
int N_VLinearCombinationVectorArray_Oacc(int count, int sums, sunrealtype *c, N_Vector **x,
                                         N_Vector *z);

/* The fused and array operations start enabled.  Clones inherit these switches. */
int N_VEnableFusedOps_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableLinearCombination_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableScaleAddMulti_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableDotProdMulti_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableLinearSumVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableScaleVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableConstVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableWrmsNormVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableWrmsNormMaskVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableScaleAddMultiVectorArray_Oacc(N_Vector v, sunbooleantype on);
int N_VEnableLinearCombinationVectorArray_Oacc(N_Vector v, sunbooleantype on);

/* The buffer is in host memory, and its size is in bytes. */
int N_VBufSize_Oacc(N_Vector v, sunindextype *size);
int N_VBufPack_Oacc(N_Vector v, void *buffer);
int N_VBufUnpack_Oacc(N_Vector v, void *buffer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
