/* The CUDA and OpenCL handles under devices and queues, for working with other libraries. */
#include "abi/openacc/entry.h"
#include <openacc.h>

/* CUDA's own name for the null stream, CU_STREAM_LEGACY. */
#define CUDA_LEGACY_STREAM ((void *)1)

static bool current_type_is(enum device_type type) {
  enum device_type current;
  boundary_check(device_current_type(&current));
  return current == type;
}

static struct native_device handles_of(enum device_type type) {
  struct native_device native = {0};
  if (!current_type_is(type)) return native;
  /* As in libgomp, a thread has no CUDA handles until it has used the device. */
  if (type == DEVICE_NVIDIA && !entry_latest_device) return native;
  struct device *device = entry_device();
  boundary_check(device->backend->native_device(device->handle, &native));
  return native;
}

void *acc_get_current_cuda_device(void) {
  static _Thread_local int cuda_device;
  struct native_device native = handles_of(DEVICE_NVIDIA);
  cuda_device = (int)(intptr_t)native.device;
  return native.context ? &cuda_device : NULL;
}

void *acc_get_current_cuda_context(void) { return handles_of(DEVICE_NVIDIA).context; }
void *acc_get_current_opencl_device(void) { return handles_of(DEVICE_OPENCL).device; }
void *acc_get_current_opencl_context(void) { return handles_of(DEVICE_OPENCL).context; }

static void *expose(struct queue *queue) {
  void *native;
  boundary_check(queue_expose(queue, &native));
  return native;
}

void *acc_get_cuda_stream(int async) {
  if (async == ASYNC_SYNC || !current_type_is(DEVICE_NVIDIA)) return NULL;
  struct device *device = entry_device();
  struct queue *queue = queue_find(device, async);
  if (queue) return expose(queue);
  /* libgomp answers null for a queue that was never used, and programs test for that.  Others hand
     the answer to a library, so it has to be true: the queue now is the null stream. */
  boundary_check(queue_set_native(device, async, CUDA_LEGACY_STREAM));
  return NULL;
}

void *acc_get_opencl_queue(int async) {
  return current_type_is(DEVICE_OPENCL) ? expose(entry_queue(entry_device(), async)) : NULL;
}

/* 1 if it was set, 0 if refused, and -1 on a device of another type. */
static int set_native(enum device_type type, int async, void *native) {
  if (!native) return 0;
  if (!current_type_is(type)) return -1;
  if (async == ASYNC_SYNC) return 0;
  boundary_check(queue_set_native(entry_device(), async, native));
  return 1;
}

int acc_set_cuda_stream(int async, void *stream) {
  return set_native(DEVICE_NVIDIA, async, stream);
}
int acc_set_opencl_queue(int async, void *queue) { return set_native(DEVICE_OPENCL, async, queue); }
