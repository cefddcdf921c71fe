#include "backends/cuda/internal.h"
#include <string.h>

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

struct error *cuda_copy(struct backend_stream *handle, const struct copy *copy) {
  struct cuda_stream *stream = (struct cuda_stream *)handle;
  CUdeviceptr to = (CUdeviceptr)copy->to;
  CUdeviceptr from = (CUdeviceptr)copy->from;
  size_t max_pitch = stream->device->max_pitch;
  TRY(cuda_enter(stream->device));
  if (copy->rows > 1 && copy->to_pitch <= max_pitch && copy->from_pitch <= max_pitch) {
    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = from,
                          .srcPitch = copy->from_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = to,
                          .dstPitch = copy->to_pitch,
                          .WidthInBytes = copy->width,
                          .Height = copy->rows};
    /* Between device addresses the driver may refuse pitches that it did not choose. */
    CUresult result = cuda.cuMemcpy2DAsync(&rows, stream->stream);
    if (result != CUDA_ERROR_INVALID_VALUE) return cuda_check("cuMemcpy2DAsync", result);
  }
  for (size_t row = 0; row < copy->rows; row++)
    TRY(CUDA(cuMemcpyAsync, to + row * copy->to_pitch, from + row * copy->from_pitch, copy->width,
             stream->stream));
  return NULL;
}

/* The driver fills with at most 4 bytes.  This is PTX so that filling does not need NVRTC. */
static const unsigned char fill_ptx[] = {
#include "backends/cuda/embedded/fill.ptx.inc"
};

static struct error *load_fill_kernel(struct cuda_device *device) {
  CUmodule module = NULL;
  CUfunction function = NULL;
  if (device->fill_kernel) return NULL;
  TRY(CUDA(cuModuleLoadData, &module, fill_ptx));
  TRY(CUDA(cuModuleGetFunction, &function, module, "fill"));
  device->fill_kernel = function;
  return NULL;
}

static struct error *fill_by_kernel(struct cuda_stream *stream, CUdeviceptr address, size_t size,
                                    uint64_t pattern[2]) {
  enum { THREADS = 256, MOST_BLOCKS = 1 << 16 };
  struct cuda_device *device = stream->device;
  if (!device->fill_kernel) {
    pthread_mutex_lock(&device->fill_lock);
    struct error *error = load_fill_kernel(device);
    pthread_mutex_unlock(&device->fill_lock);
    if (error) return error;
  }
  uint64_t words = size / sizeof *pattern;
  uint64_t blocks = (words + THREADS - 1) / THREADS;
  void *arguments[] = {&address, &words, &pattern[0], &pattern[1]};
  return CUDA(cuLaunchKernel, device->fill_kernel, blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS, 1,
              1, THREADS, 1, 1, 0, stream->stream, arguments, NULL);
}

struct error *cuda_fill(struct backend_stream *handle, void *address, size_t size,
                        const void *pattern, size_t pattern_size) {
  struct cuda_stream *stream = (struct cuda_stream *)handle;
  CUdeviceptr to = (CUdeviceptr)address;
  uint64_t words[2] = {0};
  for (size_t done = 0; done < sizeof words; done += pattern_size)
    memcpy((char *)words + done, pattern, pattern_size);
  TRY(cuda_enter(stream->device));
  if (!size) return NULL;
  if (pattern_size == 1) return CUDA(cuMemsetD8Async, to, (uint8_t)words[0], size, stream->stream);
  if (pattern_size == 2)
    return CUDA(cuMemsetD16Async, to, (uint16_t)words[0], size / 2, stream->stream);
  if (memcmp(words, (char *)words + 4, sizeof words - 4) == 0)
    return CUDA(cuMemsetD32Async, to, (uint32_t)words[0], size / 4, stream->stream);
  return fill_by_kernel(stream, to, size, words);
}
