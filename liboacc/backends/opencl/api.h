/* The OpenCL calls that the backend makes, found in the ICD loader at run time.
   `cl` is filled once, by opencl_api_open, and is constant from then on. */
#ifndef LIBOACC_BACKENDS_OPENCL_API_H
#define LIBOACC_BACKENDS_OPENCL_API_H
#include "base/error.h"
#include <CL/cl.h>

#define OPENCL_SYMBOLS(X)                                                                          \
  X(BuildProgram)                                                                                  \
  X(CreateBuffer)                                                                                  \
  X(CreateCommandQueueWithProperties)                                                              \
  X(CreateContext)                                                                                 \
  X(CreateKernel)                                                                                  \
  X(CreateKernelsInProgram)                                                                        \
  X(CreateProgramWithBinary)                                                                       \
  X(CreateProgramWithSource)                                                                       \
  X(EnqueueBarrierWithWaitList)                                                                    \
  X(EnqueueCopyBufferRect)                                                                         \
  X(EnqueueMapBuffer)                                                                              \
  X(EnqueueMarkerWithWaitList)                                                                     \
  X(EnqueueNDRangeKernel)                                                                          \
  X(EnqueueReadBufferRect)                                                                         \
  X(EnqueueSVMMemFill)                                                                             \
  X(EnqueueSVMMemcpy)                                                                              \
  X(EnqueueUnmapMemObject)                                                                         \
  X(EnqueueWriteBufferRect)                                                                        \
  X(Finish)                                                                                        \
  X(Flush)                                                                                         \
  X(GetCommandQueueInfo)                                                                           \
  X(GetDeviceIDs)                                                                                  \
  X(GetDeviceInfo)                                                                                 \
  X(GetEventInfo)                                                                                  \
  X(GetEventProfilingInfo)                                                                         \
  X(GetKernelArgInfo)                                                                              \
  X(GetKernelInfo)                                                                                 \
  X(GetKernelWorkGroupInfo)                                                                        \
  X(GetPlatformIDs)                                                                                \
  X(GetPlatformInfo)                                                                               \
  X(GetProgramBuildInfo)                                                                           \
  X(GetProgramInfo)                                                                                \
  X(ReleaseCommandQueue)                                                                           \
  X(ReleaseContext)                                                                                \
  X(ReleaseEvent)                                                                                  \
  X(ReleaseKernel)                                                                                 \
  X(ReleaseMemObject)                                                                              \
  X(ReleaseProgram)                                                                                \
  X(RetainCommandQueue)                                                                            \
  X(RetainEvent)                                                                                   \
  X(SVMAlloc)                                                                                      \
  X(SVMFree)                                                                                       \
  X(SetKernelArg)                                                                                  \
  X(SetKernelArgSVMPointer)                                                                        \
  X(SetKernelExecInfo)                                                                             \
  X(WaitForEvents)

struct opencl_api {
#define DECLARE(name) __typeof__(cl##name) *(name);
  OPENCL_SYMBOLS(DECLARE)
#undef DECLARE
};
extern struct opencl_api cl;

MUST_USE struct error *opencl_api_open(void);

/* "CALL failed: CL_NAME". */
MUST_USE __attribute__((returns_nonnull)) struct error *opencl_error(const char *call, cl_int code);

MUST_USE static inline struct error *opencl_check(const char *call, cl_int code) {
  return __builtin_expect(code == CL_SUCCESS, 1) ? NULL : opencl_error(call, code);
}
/* Calls clNAME, and gives an error or null. */
#define OPENCL(name, ...) opencl_check("cl" #name, cl.name(__VA_ARGS__))

#endif
