/* Datatypes: descriptions of scattered data, as in MPI, and packing between any kinds of memory.

   A type never changes once made, and any thread may use it.  Its maker frees it, at any time:
   types built from it and queued work keep what they need.  A call that fails writes nothing, and
   oacc_error_message says why.  The manual is docs/datatypes.md. */
#ifndef OACC_DATATYPE_H
#define OACC_DATATYPE_H
#include <oacc/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct oacc_type_object *oacc_type;

#define OACC_TYPE_NULL ((oacc_type)0)
#define OACC_TYPE_BYTE ((oacc_type)1)
#define OACC_TYPE_INT8 ((oacc_type)2)
#define OACC_TYPE_UINT8 ((oacc_type)3)
#define OACC_TYPE_INT16 ((oacc_type)4)
#define OACC_TYPE_UINT16 ((oacc_type)5)
#define OACC_TYPE_INT32 ((oacc_type)6)
#define OACC_TYPE_UINT32 ((oacc_type)7)
#define OACC_TYPE_INT64 ((oacc_type)8)
#define OACC_TYPE_UINT64 ((oacc_type)9)
#define OACC_TYPE_FLOAT ((oacc_type)10)
#define OACC_TYPE_DOUBLE ((oacc_type)11)
#define OACC_TYPE_LONG_DOUBLE ((oacc_type)12)
#define OACC_TYPE_FLOAT_COMPLEX ((oacc_type)13)
#define OACC_TYPE_DOUBLE_COMPLEX ((oacc_type)14)

/* The most constructors around a built-in type, not counting resized and dup, and the most
   dimensions of a subarray. */
enum { OACC_TYPE_MAX_DEPTH = 64, OACC_TYPE_MAX_DIMENSIONS = 32 };

typedef enum oacc_order { OACC_ORDER_C = 0, OACC_ORDER_FORTRAN = 1 } oacc_order;

/* The constructors of MPI, with its arguments.  Strides and displacements count extents of OLD, or
   bytes in the h forms and in a struct.  A new type needs no commit. */
oacc_status oacc_type_contiguous(size_t count, oacc_type old, oacc_type *made);
oacc_status oacc_type_vector(size_t count, size_t length, ptrdiff_t stride, oacc_type old,
                             oacc_type *made);
oacc_status oacc_type_hvector(size_t count, size_t length, ptrdiff_t stride, oacc_type old,
                              oacc_type *made);
oacc_status oacc_type_indexed(size_t count, const size_t *lengths, const ptrdiff_t *displacements,
                              oacc_type old, oacc_type *made);
oacc_status oacc_type_hindexed(size_t count, const size_t *lengths, const ptrdiff_t *displacements,
                               oacc_type old, oacc_type *made);
oacc_status oacc_type_indexed_block(size_t count, size_t length, const ptrdiff_t *displacements,
                                    oacc_type old, oacc_type *made);
oacc_status oacc_type_hindexed_block(size_t count, size_t length, const ptrdiff_t *displacements,
                                     oacc_type old, oacc_type *made);
oacc_status oacc_type_struct(size_t count, const size_t *lengths, const ptrdiff_t *displacements,
                             const oacc_type *types, oacc_type *made);
oacc_status oacc_type_subarray(size_t dimensions, const size_t *sizes, const size_t *subsizes,
                               const size_t *starts, oacc_order order, oacc_type old,
                               oacc_type *made);
oacc_status oacc_type_resized(oacc_type old, ptrdiff_t lower_bound, ptrdiff_t extent,
                              oacc_type *made);
oacc_status oacc_type_dup(oacc_type old, oacc_type *made);
/* Does nothing for OACC_TYPE_NULL and the built-in types. */
void oacc_type_free(oacc_type type);

/* The bytes of data in one item. */
oacc_status oacc_type_size(oacc_type type, size_t *size);
oacc_status oacc_type_extent(oacc_type type, ptrdiff_t *lower_bound, ptrdiff_t *extent);
oacc_status oacc_type_true_extent(oacc_type type, ptrdiff_t *lower_bound, ptrdiff_t *extent);
/* In COUNT items: the built-in elements, and the longest runs that are contiguous both in memory
   and in the packed stream. */
oacc_status oacc_type_elements(oacc_type type, size_t count, size_t *elements);
oacc_status oacc_type_segments(oacc_type type, size_t count, size_t *segments);

/* Pack COUNT items at IN into a stream of bytes at OUT, or unpack the stream at IN into COUNT items
   at OUT.  Either may be pageable, pinned, managed or device memory.  ASYNC is as in openacc.h:
   acc_async_sync blocks. */
oacc_status oacc_pack(const void *in, size_t count, oacc_type type, void *out, int async);
oacc_status oacc_unpack(const void *in, size_t count, oacc_type type, void *out, int async);

/* What the caller knows of each side, which saves asking the driver: at most one hint for IN, or-ed
   with one for OUT.  They speak of this thread's device.  PRESENT stands for the device's copy of
   data at that host address. */
enum {
  OACC_IN_PAGEABLE = 0x01,
  OACC_IN_PINNED = 0x02,
  OACC_IN_DEVICE = 0x03, /* or managed */
  OACC_IN_PRESENT = 0x04,
  OACC_OUT_PAGEABLE = 0x10,
  OACC_OUT_PINNED = 0x20,
  OACC_OUT_DEVICE = 0x30,
  OACC_OUT_PRESENT = 0x40
};

/* One queued pack or unpack.  Null is a request that is complete. */
typedef struct oacc_request_object *oacc_request;

#define OACC_TO_END ((size_t)-1)

/* The same for SIZE bytes from OFFSET in the stream; OACC_TO_END takes all the rest.  The packed
   buffer holds that range alone, and has room for CAPACITY bytes.  REQUEST may be null. */
oacc_status oacc_pack_range(const void *in, size_t count, oacc_type type, size_t offset,
                            size_t size, void *out, size_t capacity, unsigned hints, int async,
                            oacc_request *request);
oacc_status oacc_unpack_range(const void *in, size_t capacity, size_t count, oacc_type type,
                              size_t offset, size_t size, void *out, unsigned hints, int async,
                              oacc_request *request);

/* A request that is found complete, or that failed, is freed and set to null.  Every request must
   end in one of these calls, also after a wait for its queue. */
oacc_status oacc_request_test(oacc_request *request, int *done);
oacc_status oacc_request_wait(oacc_request *request);

/* For oacc/mpi.h: makes MESSAGE this thread's oacc_error_message, and returns STATUS. */
oacc_status oacc_type_refuse(oacc_status status, const char *message);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
