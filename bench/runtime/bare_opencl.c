/* The kernel of region.c by a bare launch and finish, on a GPU if the platforms have one.
   Usage: bare_opencl NAME, in the benchmarks' folder */
#include "timing.h"
#include <CL/cl.h>
#define OK(call) require((call) == CL_SUCCESS, #call)

enum { N = 1024, ARRAYS = 3, MOST_PLATFORMS = 16 };
static cl_command_queue queue;
static cl_kernel kernel;

static cl_device_id find_device(void) {
  static const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count;
  cl_device_id device;
  OK(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
  for (int t = 0; t < 2; t++)
    for (cl_uint p = 0; p < count && p < MOST_PLATFORMS; p++)
      if (clGetDeviceIDs(platforms[p], types[t], 1, &device, NULL) == CL_SUCCESS) return device;
  return NULL;
}

static cl_kernel build(cl_context context, cl_device_id device) {
  static char text[4096];
  const char *source = text;
  FILE *file = fopen("runtime/triad.cl", "r");
  require(file && fread(text, 1, sizeof text - 1, file) && !fclose(file), "reading triad.cl");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
  return clCreateKernel(program, "triad", NULL);
}

static void launch(void) {
  size_t global = N;
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
  OK(clFinish(queue));
}

int main(int argc, char **argv) {
  static double values[N];
  cl_device_id device = find_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  kernel = build(context, device);
  cl_mem arrays[ARRAYS];
  for (int i = 0; i < N; i++) values[i] = i;
  for (cl_uint a = 0; a < ARRAYS; a++) {
    arrays[a] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    OK(clSetKernelArg(kernel, a, sizeof(cl_mem), &arrays[a]));
  }
  report(argc > 1 ? argv[1] : "opencl", 1e6 * median_seconds(launch, NULL, 300), "us");
  OK(clEnqueueReadBuffer(queue, arrays[0], CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  for (int i = 0; i < N; i++) require(values[i] == 1.5 * i, "triad");
  return 0;
}
