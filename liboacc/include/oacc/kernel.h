/* Hand-written kernels on the thread's current device, and pinned host memory.

   Every call returns a status, and oacc_error_message gives the cause of a failure.  Any thread may
   call; a program must not be freed while another thread uses it.  See docs/kernels.md. */
#ifndef OACC_KERNEL_H
#define OACC_KERNEL_H
#include <oacc/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A handle, not an address. */
typedef struct oacc_program_handle *oacc_program;

typedef enum oacc_language {
  OACC_LANGUAGE_OPENCL_C = 0, /* every device */
  OACC_LANGUAGE_CUDA = 1,     /* nvidia; kernels are extern "C" */
  OACC_LANGUAGE_PTX = 2       /* nvidia */
} oacc_language;

/* These build for the current device at once, and for any other at its first launch there.
   OPTIONS, such as "-DN=4 -I'my headers'", may be null.  A file is OpenCL C unless its name ends in
   .cu, .ptx or .so. */
oacc_status oacc_program_from_file(const char *path, const char *options, oacc_program *program);
oacc_status oacc_program_from_string(const char *source, oacc_language language,
                                     const char *options, oacc_program *program);
/* Waits for the work of the devices that it was built for.  Null does nothing. */
oacc_status oacc_program_free(oacc_program program);

typedef enum oacc_arg_kind {
  OACC_ARG_VALUE = 1,
  OACC_ARG_DEVICE = 2,
  OACC_ARG_PRESENT = 3,
  OACC_ARG_COPYIN = 4,
  OACC_ARG_COPYOUT = 5,
  OACC_ARG_COPY = 6,
  OACC_ARG_LOCAL = 7
} oacc_arg_kind;

/* A kernel's argument.  Make it with the functions below; sizes are in bytes. */
typedef struct oacc_arg {
  oacc_arg_kind kind;
  const void *pointer;
  size_t size;
} oacc_arg;

static inline oacc_arg oacc_arg_of(oacc_arg_kind kind, const void *pointer, size_t size) {
  oacc_arg arg = {kind, pointer, size};
  return arg;
}
/* A scalar, vector or struct, read during oacc_launch. */
static inline oacc_arg oacc_arg_value(const void *value, size_t size) {
  return oacc_arg_of(OACC_ARG_VALUE, value, size);
}
#define OACC_VALUE(variable) oacc_arg_value(&(variable), sizeof(variable))
/* A device address, as from acc_malloc or acc_deviceptr, or null. */
static inline oacc_arg oacc_arg_device(const void *address) {
  return oacc_arg_of(OACC_ARG_DEVICE, address, 0);
}
/* Host data, treated as by the data clause of that name: only absent data is copied.  For present
   data, a SIZE of 0 stands for whatever is mapped at HOST. */
static inline oacc_arg oacc_arg_present(const void *host, size_t size) {
  return oacc_arg_of(OACC_ARG_PRESENT, host, size);
}
static inline oacc_arg oacc_arg_copyin(const void *host, size_t size) {
  return oacc_arg_of(OACC_ARG_COPYIN, host, size);
}
static inline oacc_arg oacc_arg_copyout(void *host, size_t size) {
  return oacc_arg_of(OACC_ARG_COPYOUT, host, size);
}
static inline oacc_arg oacc_arg_copy(void *host, size_t size) {
  return oacc_arg_of(OACC_ARG_COPY, host, size);
}
/* Memory for a __local pointer.  For a CUDA or PTX kernel it is the extern __shared__ array, and
   matches no parameter. */
static inline oacc_arg oacc_arg_local(size_t size) {
  return oacc_arg_of(OACC_ARG_LOCAL, NULL, size);
}

/* In work-items, for CUDA kernels too.  A group[0] of 0 leaves the shape of the groups to the
   runtime; otherwise `group` must divide `global`. */
typedef struct oacc_grid {
  unsigned dimensions; /* 1 to 3 */
  size_t global[3], group[3], offset[3];
} oacc_grid;

static inline oacc_grid oacc_grid_1d(size_t x) {
  oacc_grid grid = {1, {x, 1, 1}, {0, 0, 0}, {0, 0, 0}};
  return grid;
}
static inline oacc_grid oacc_grid_2d(size_t x, size_t y) {
  oacc_grid grid = {2, {x, y, 1}, {0, 0, 0}, {0, 0, 0}};
  return grid;
}
static inline oacc_grid oacc_grid_3d(size_t x, size_t y, size_t z) {
  oacc_grid grid = {3, {x, y, z}, {0, 0, 0}, {0, 0, 0}};
  return grid;
}

/* Equal to acc_async_sync. */
enum { OACC_SYNC = -2 };

/* Runs the kernel of that name on the queue ASYNC.  With OACC_SYNC it has finished on return. */
oacc_status oacc_launch(oacc_program program, const char *kernel, oacc_grid grid,
                        const oacc_arg *args, size_t arg_count, int async);
/* acc_wait with a status. */
oacc_status oacc_wait(int async);

/* Host memory that the current device copies at full speed and without blocking the caller.
   A SIZE of 0 gives null. */
oacc_status oacc_pinned_alloc(size_t size, void **memory);
/* Does not wait: the memory is reused only after the work issued so far.  Null does nothing. */
oacc_status oacc_pinned_free(void *memory);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
