/* The program's own OpenCL calls share our context, memory and queues. */
/* { dg-compiler cc } */
/* { dg-require opencl } */
/* { dg-devices opencl } */
/* { dg-libraries "-l:libOpenCL.so.1" } */
/* { dg-case "" } */
/* { dg-case "many" "cannot have a stream of its own" } */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#include "expect.h"
#include <CL/cl.h>
#include <openacc.h>

static void fill_on(cl_command_queue queue, int async, int value) {
  static int a[1000];
  acc_copyin_async(a, sizeof a, async);
  EXPECT(clEnqueueSVMMemFill(queue, acc_deviceptr(a), &value, sizeof value, sizeof a, 0, NULL,
                             NULL) == CL_SUCCESS);
  acc_copyout_async(a, sizeof a, async);
  EXPECT(clFinish(queue) == CL_SUCCESS && a[999] == value);
}

int main(int argc, char **argv) {
  (void)argv;
  EXPECT(!acc_get_current_cuda_context() && !acc_get_cuda_stream(1));
  fill_on(acc_get_opencl_queue(1), 1, 5);
  cl_command_queue own = clCreateCommandQueueWithProperties(
      acc_get_current_opencl_context(), acc_get_current_opencl_device(), NULL, NULL);
  EXPECT(own && acc_set_opencl_queue(2, own) == 1 && acc_get_opencl_queue(2) == own);
  fill_on(own, 2, 6);
  for (int async = 3; argc > 1 && async < 1000; async++) acc_set_opencl_queue(async, own);
}
