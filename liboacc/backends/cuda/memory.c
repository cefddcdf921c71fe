#include "backends/cuda/internal.h"

struct error *cuda_allocate(struct backend_device *handle, enum memory_kind kind, size_t size,
                            void **address) {
  TRY(cuda_enter((struct cuda_device *)handle));
  if (kind == MEMORY_PINNED || kind == MEMORY_WRITE_COMBINED) {
    unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    if (kind == MEMORY_WRITE_COMBINED) flags |= CU_MEMHOSTALLOC_WRITECOMBINED;
    return CUDA(cuMemHostAlloc, address, size, flags);
  }
  CUdeviceptr pointer = 0;
  TRY(kind == MEMORY_MANAGED ? CUDA(cuMemAllocManaged, &pointer, size, CU_MEM_ATTACH_GLOBAL)
                             : CUDA(cuMemAlloc, &pointer, size));
  *address = (void *)pointer;
  return NULL;
}

void cuda_release(struct backend_device *handle, enum memory_kind kind, void *address,
                  size_t size) {
  (void)size;
  error_free(cuda_enter((struct cuda_device *)handle));
  if (kind == MEMORY_PINNED || kind == MEMORY_WRITE_COMBINED)
    cuda.cuMemFreeHost(address);
  else
    cuda.cuMemFree((CUdeviceptr)address);
}

struct error *cuda_free_memory(struct backend_device *handle, size_t *bytes) {
  size_t total = 0;
  TRY(cuda_enter((struct cuda_device *)handle));
  return CUDA(cuMemGetInfo, bytes, &total);
}

enum memory_kind cuda_classify(const void *address, int *number) {
  if (!cuda_is_loaded()) return MEMORY_PAGEABLE;
  unsigned type = 0;
  unsigned is_managed = 0;
  CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                     CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                     CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void *answers[] = {&type, &is_managed, number};
  /* For memory that it does not know, the driver succeeds with a type of 0. */
  if (cuda.cuPointerGetAttributes(3, questions, answers, (CUdeviceptr)address) || !type)
    return MEMORY_PAGEABLE;
  if (is_managed) return MEMORY_MANAGED;
  return type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED : MEMORY_DEVICE;
}
