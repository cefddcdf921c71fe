/* Paired arrays: a vector or a matrix with a host side and a device side.

   A matrix is stored by rows, and a vector is a matrix of one row.  Any thread may use an array,
   but none while it is being resized or freed.  A call that fails leaves the array as it was, and
   oacc_error_message says why.  The manual is docs/arrays.md. */
#ifndef OACC_ARRAY_H
#define OACC_ARRAY_H
#include <oacc/datatype.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct oacc_array_object *oacc_array;

/* Flags: at most one kind of host memory, or-ed with at most one kind of access by kernels. */
enum {
  OACC_ARRAY_PINNED = 0x00,
  OACC_ARRAY_WRITE_COMBINED = 0x01, /* pinned, and slow for the host to read */
  OACC_ARRAY_PAGEABLE = 0x02,
  OACC_ARRAY_READ_WRITE = 0x00,
  OACC_ARRAY_READ_ONLY = 0x10, /* kernels only read it, so the host is never updated */
  OACC_ARRAY_WRITE_ONLY = 0x20 /* kernels only write it, so the device is never updated */
};

typedef enum oacc_array_side {
  OACC_ARRAY_HOST = 1,
  OACC_ARRAY_DEVICE = 2,
  OACC_ARRAY_BOTH = 3 /* for oacc_array_fill alone */
} oacc_array_side;

/* On this thread's device, with ASYNC as its queue.  The types are built-in ones; they may differ
   if both are integers, float or double.  The contents are undefined. */
oacc_status oacc_array_create(size_t rows, size_t columns, oacc_type host_type,
                              oacc_type device_type, unsigned flags, int async, oacc_array *made);
/* The same on the device and the queue of MODEL. */
oacc_status oacc_array_create_like(oacc_array model, size_t rows, size_t columns,
                                   oacc_type host_type, oacc_type device_type, unsigned flags,
                                   oacc_array *made);
/* A view of a block of ARRAY.  It keeps that memory alive if ARRAY is resized or freed. */
oacc_status oacc_array_view(oacc_array array, size_t first_row, size_t first_column, size_t rows,
                            size_t columns, oacc_array *made);
/* A view of the program's own memory and of its copy on this thread's device, which it makes and
   holds as a create clause does. */
oacc_status oacc_array_wrap(void *host, size_t rows, size_t columns, oacc_type type, int async,
                            oacc_array *made);
/* Queued work may still use the array.  Null does nothing. */
oacc_status oacc_array_free(oacc_array array);

/* Both wait for the device, keep the elements that the two shapes share, and move both sides.
   Growing never shrinks a dimension, and does nothing if both are large enough. */
oacc_status oacc_array_resize(oacc_array array, size_t rows, size_t columns);
oacc_status oacc_array_grow(oacc_array array, size_t rows, size_t columns);

/* Element (i, j) of a side is at [i * pitch + j].  The addresses are equal where the device side is
   a view of the host side, and null if there are no elements. */
void *oacc_array_host(oacc_array array);
void *oacc_array_device(oacc_array array);
size_t oacc_array_rows(oacc_array array);
size_t oacc_array_columns(oacc_array array);
size_t oacc_array_pitch(oacc_array array);
int oacc_array_async(oacc_array array);

/* Copies to the side TO from the other: everything, the first COUNT elements by rows, or the first
   COLUMNS of the first ROWS.  ASYNC names a queue; acc_async_noval is the array's own, and
   acc_async_sync is its own followed by a wait.  Leave the host side alone until it has run. */
oacc_status oacc_array_update(oacc_array array, oacc_array_side to, int async);
oacc_status oacc_array_update_first(oacc_array array, oacc_array_side to, size_t count, int async);
oacc_status oacc_array_update_block(oacc_array array, oacc_array_side to, size_t rows,
                                    size_t columns, int async);
/* VALUE points at one element of the host's type, or is null for zero. */
oacc_status oacc_array_fill(oacc_array array, oacc_array_side sides, const void *value, int async);
/* Waits for the array's queue. */
oacc_status oacc_array_wait(oacc_array array);
/* Waits likewise, then prints one side, a row to a line. */
oacc_status oacc_array_print(oacc_array array, oacc_array_side side, FILE *file);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
