// Updates of a large paired array: copies floor|liboacc...
// The floor copies pinned memory with the CUDA runtime, and converts with a plain loop.
#include "timing.h"
#include <oacc/array.h>
#include <openacc.h>
#include <string.h>
#define OK(call) require((call) == cudaSuccess, #call)
#define MUST(call) require((call) == OACC_SUCCESS, oacc_error_message())

static const size_t count = 32 << 20;
static double *host;
static float *staging;
static void *device;
static oacc_array array;

static void floor_up() { OK(cudaMemcpy(device, host, count * 8, cudaMemcpyHostToDevice)); }
static void floor_down() { OK(cudaMemcpy(host, device, count * 8, cudaMemcpyDeviceToHost)); }
static void floor_convert_up() {
  for (size_t i = 0; i < count; i++) staging[i] = (float)host[i];
  OK(cudaMemcpy(device, staging, count * 4, cudaMemcpyHostToDevice));
}
static void floor_convert_down() {
  OK(cudaMemcpy(staging, device, count * 4, cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < count; i++) host[i] = staging[i];
}
static void array_up() { MUST(oacc_array_update(array, OACC_ARRAY_DEVICE, acc_async_sync)); }
static void array_down() { MUST(oacc_array_update(array, OACC_ARRAY_HOST, acc_async_sync)); }

// Rates count the bytes of the host side.
static void time_both(const char *up_name, void (*up)(), const char *down_name, void (*down)()) {
  for (size_t i = 0; i < count; i++) host[i] = i % 1000003;
  report(up_name, 8e-9 * count / median_seconds(up, NULL, 2), "GB/s");
  memset(host, 0, count * 8);
  report(down_name, 8e-9 * count / median_seconds(down, NULL, 2), "GB/s");
  for (size_t i = 0; i < count; i++) require(host[i] == i % 1000003, down_name);
}

static void time_floor() {
  OK(cudaMalloc(&device, count * 8));
  OK(cudaMallocHost(&host, count * 8));
  OK(cudaMallocHost(&staging, count * 4));
  time_both("to_device", floor_up, "to_host", floor_down);
  time_both("convert_to_device", floor_convert_up, "convert_to_host", floor_convert_down);
  OK(cudaFree(device));
  OK(cudaFreeHost(host));
  OK(cudaFreeHost(staging));
}

static void time_array(oacc_type device_type, const char *up_name, const char *down_name) {
  MUST(oacc_array_create(1, count, OACC_TYPE_DOUBLE, device_type, OACC_ARRAY_PINNED, 1, &array));
  host = (double *)oacc_array_host(array);
  time_both(up_name, array_up, down_name, array_down);
  MUST(oacc_array_free(array));
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (!strcmp(argv[i], "floor")) {
      time_floor();
    } else {
      time_array(OACC_TYPE_DOUBLE, "to_device", "to_host");
      time_array(OACC_TYPE_FLOAT, "convert_to_device", "convert_to_host");
    }
  }
}
