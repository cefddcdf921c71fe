/* A SUNMemoryHelper on the runtime's pools.  It has no state of its own. */
#include "nvector/internal.h"
#include <openacc.h>
#include <stdlib.h>

static SUNMemory new_memory(SUNContext context) {
#if SUNDIALS_SINCE(7, 0)
  return SUNMemoryNewEmpty(context);
#else
  (void)context;
  return SUNMemoryNewEmpty();
#endif
}

static int obtain(SUNContext context, SUNMemoryType type, size_t size, void **address) {
  static const char function[] = "SUNMemoryHelper_Alloc";
  static const enum vector_memory kinds[] = {[SUNMEMTYPE_PINNED] = VECTOR_PINNED,
                                             [SUNMEMTYPE_DEVICE] = VECTOR_DEVICE,
                                             [SUNMEMTYPE_UVM] = VECTOR_MANAGED};
  *address = NULL;
  if ((unsigned)type > SUNMEMTYPE_UVM)
    return nvector_fail(context, function, OACC_ERROR_INVALID_ARGUMENT,
                        "there is no memory type %d", (int)type);
  if (size == 0) return 0;
  if (type != SUNMEMTYPE_HOST)
    return nvector_check(context, function,
                         oacc_private_memory_allocate(kinds[type], size, address));
  *address = malloc(size);
  if (*address) return 0;
  return nvector_fail(context, function, OACC_ERROR_OUT_OF_MEMORY,
                      "the host cannot allocate %zu bytes", size);
}

static int allocate(SUNMemoryHelper helper, SUNMemory *result, size_t size, SUNMemoryType type,
                    void *queue) {
  (void)queue;
  SUNMemory memory = new_memory(helper->sunctx);
  if (!memory)
    return nvector_fail(helper->sunctx, "SUNMemoryHelper_Alloc", OACC_ERROR_OUT_OF_MEMORY,
                        "the host has no memory left");
  int failed = obtain(helper->sunctx, type, size, &memory->ptr);
  if (failed) {
    free(memory);
    return failed;
  }
  memory->type = type;
  memory->own = SUNTRUE;
#if SUNDIALS_SINCE(6, 5)
  memory->bytes = size;
#endif
  *result = memory;
  return 0;
}

static int release(SUNMemoryHelper helper, SUNMemory memory, void *queue) {
  (void)queue;
  oacc_status status = OACC_SUCCESS;
  if (memory && memory->own && memory->ptr) {
    if (memory->type == SUNMEMTYPE_HOST)
      free(memory->ptr);
    else
      status = oacc_private_memory_free(memory->ptr);
  }
  free(memory);
  return nvector_check(helper->sunctx, "SUNMemoryHelper_Dealloc", status);
}

static bool on_device(SUNMemory memory) {
  return memory->type == SUNMEMTYPE_DEVICE || memory->type == SUNMEMTYPE_UVM;
}

static int copy_async(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t size,
                      void *queue) {
  if (size == 0) return 0;
  oacc_status status = oacc_private_memory_copy(to->ptr, on_device(to), from->ptr, on_device(from),
                                                size, queue ? *(int *)queue : acc_async_sync);
  return nvector_check(helper->sunctx, "SUNMemoryHelper_Copy", status);
}

static int copy(SUNMemoryHelper helper, SUNMemory to, SUNMemory from, size_t size, void *queue) {
  int failed = copy_async(helper, to, from, size, queue);
  if (!failed && queue) acc_wait(*(int *)queue);
  return failed;
}

static SUNMemoryHelper clone_helper(SUNMemoryHelper helper) {
  return SUNMemoryHelper_Oacc(helper->sunctx);
}

static int destroy(SUNMemoryHelper helper) {
  free(helper->ops);
  free(helper);
  return 0;
}

SUNMemoryHelper SUNMemoryHelper_Oacc(SUNContext context) {
  SUNMemoryHelper helper = context ? SUNMemoryHelper_NewEmpty(context) : NULL;
  if (!helper) {
    nvector_fail(context, __func__,
                 context ? OACC_ERROR_OUT_OF_MEMORY : OACC_ERROR_INVALID_ARGUMENT, "%s",
                 context ? "the host has no memory left" : "the SUNContext is null");
    return NULL;
  }
  helper->ops->alloc = allocate;
  helper->ops->dealloc = release;
  helper->ops->copy = copy;
  helper->ops->copyasync = copy_async;
  helper->ops->clone = clone_helper;
  helper->ops->destroy = destroy;
  return helper;
}
