#include "abi/compiler/kernels.h"
#include "abi/entry.h"
#include "abi/handles.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/ranges.h"
#include <stdlib.h>

/* The answer to one way of asking for a kernel. */
struct lookup {
  struct device *device;
  const char *path, *name;
  oacc_kernel handle;
  char strings[];
};

static struct handle_table kernels = HANDLE_TABLE(HANDLE_KERNEL);
static struct lock lookups_lock;
static struct ranges lookups; /* by a hash of the question; a collision takes the next free key */
static struct ranges handles; /* by the kernel's address */

struct error *kernel_from_handle(oacc_kernel handle, struct kernel **kernel) {
  *kernel = handle_find(&kernels, handle);
  return *kernel ? NULL : handle_error(HANDLE_KERNEL, handle);
}

/* Leaves *KEY where the lookup is, or where it belongs. */
static oacc_kernel recall(const struct lookup *wanted, uintptr_t *key) {
  for (const struct lookup *lookup; (lookup = ranges_find(&lookups, *key)); ++*key)
    if (lookup->device == wanted->device && strcmp(lookup->name, wanted->name) == 0 &&
        strcmp(lookup->path, wanted->path) == 0)
      return lookup->handle;
  return NULL;
}

static struct error *remember(struct lookup *wanted, uintptr_t key, struct kernel *kernel) {
  wanted->handle = recall(wanted, &key);
  if (wanted->handle) return NULL;
  wanted->handle = ranges_find(&handles, (uintptr_t)kernel);
  if (!wanted->handle) {
    TRY(handle_add(&kernels, kernel, &wanted->handle));
    TRY(ranges_insert(&handles, (uintptr_t)kernel, wanted->handle));
  }
  size_t path_size = strlen(wanted->path) + 1, name_size = strlen(wanted->name) + 1;
  struct lookup *lookup = malloc(sizeof *lookup + path_size + name_size);
  if (!lookup) return error_no_host_memory();
  *lookup = *wanted;
  lookup->path = memcpy(lookup->strings, wanted->path, path_size);
  lookup->name = memcpy(lookup->strings + path_size, wanted->name, name_size);
  struct error *error = ranges_insert(&lookups, key, lookup);
  if (error) free(lookup);
  return error;
}

static struct error *look_up(struct lookup *wanted) {
  TRY(device_current(&wanted->device));
  if (!wanted->path || !wanted->name)
    return error_new(OACC_ERROR_INVALID_ARGUMENT, "the %s is null",
                     wanted->path ? "kernel's name" : "program's path");
  uintptr_t key = hash_mix(hash_bytes(wanted->path, strlen(wanted->path)) + wanted->device->index,
                           hash_bytes(wanted->name, strlen(wanted->name)));
  lock_read(&lookups_lock);
  wanted->handle = recall(wanted, &key);
  unlock_read(&lookups_lock);
  if (wanted->handle) return NULL;
  struct kernel *kernel;
  TRY(file_kernel_get(wanted->device, wanted->path, wanted->name, &kernel));
  lock_write(&lookups_lock);
  struct error *error = remember(wanted, key, kernel);
  unlock_write(&lookups_lock);
  return error;
}

oacc_kernel OACC_get_kernel(const char *program, const char *kernel) {
  struct lookup wanted = {.path = program, .name = kernel};
  ENTRY_BEGIN();
  entry_end(__func__, look_up(&wanted));
  return wanted.handle;
}

int get_global_id(int dimension) {
  (void)dimension;
  ENTRY_BEGIN();
  boundary_fail(error_new(OACC_ERROR_UNSUPPORTED, "get_global_id is for device only!"));
}
