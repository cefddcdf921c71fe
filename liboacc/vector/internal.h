/* What the files of vector/ share.  private.h states the rules. */
#ifndef LIBOACC_VECTOR_INTERNAL_H
#define LIBOACC_VECTOR_INTERNAL_H
#include "core/memory.h"
#include "core/program.h"
#include "vector/private.h"

#define INVALID(...) error_new(OACC_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* What clones inherit. */
struct vector_traits {
  struct device *device;
  size_t length, real_size;
  bool managed;
  int async;
  struct queue *stream; /* around the user's CUDA stream; replaces async */
  struct vector_policy streaming, reducing;
};

struct vector {
  struct vector_traits traits;
  char *elements;                  /* on the device; one of the following */
  char *given_host, *given_device; /* the user's */
  struct block *block;             /* our own, kept until the end: the user may come back to them */
  char *own_host;                  /* made when it is first asked for */
  char *mapped_host;               /* of the mapping that we made, if any */
  atomic_bool published;           /* the host array is present, or needs no mapping */
  _Atomic queue_mark last_use;
};

/* arrays.c */
/* Fails unless the vector can be an operand. */
MUST_USE struct error *vector_check(struct vector *);

/* The last use may have been on another thread's synchronous queue. */
MUST_USE static inline struct error *vector_follow_last_use(struct vector *vector,
                                                            struct queue *queue) {
  queue_mark mark = atomic_load_explicit(&vector->last_use, memory_order_relaxed);
  return mark && mark % MAX_QUEUES != queue->index ? queue_follow(queue, mark) : NULL;
}
static inline void vector_note_use(struct vector *vector, struct queue *queue) {
  atomic_store_explicit(&vector->last_use, queue_mark_now(queue), memory_order_relaxed);
}

/* queues.c */
MUST_USE struct error *vector_queue(const struct vector_traits *, struct queue **);
/* Around work on QUEUE: it follows the vector's earlier work, and its later work follows it. */
MUST_USE struct error *vector_begin_use(struct vector *, struct queue *);
MUST_USE struct error *vector_end_use(struct vector *, struct queue *);
/* The vector's queue, after vector_begin_use. */
MUST_USE struct error *vector_own_queue(struct vector *, struct queue **);
MUST_USE struct error *vector_wait(struct vector *);

/* A checked call, with what its operands have in common. */
struct vector_work {
  const struct vector_call *call;
  const struct vector_traits *traits; /* of the first operand */
  struct queue *queue;
  bool has_queues; /* some operand is not on the default one */
};

/* The device address of a member of one of the call's lists; 0 if there is no such list. */
uint64_t vector_member(const struct vector_call *, const void *list, int index);
/* stream.c and reduce.c */
MUST_USE struct error *vector_stream(const struct vector_work *);
MUST_USE struct error *vector_reduce(const struct vector_work *);

/* kernels.c */
enum vector_kernel {
  KERNEL_MAP,
  KERNEL_COMBINE,
  KERNEL_SPREAD,
  KERNEL_REDUCE,
  KERNEL_REDUCE_FEW, /* vector_plan chooses these for several members */
  KERNEL_REDUCE_MANY,
  KERNEL_COUNT
};

struct vector_plan {
  struct kernel *kernel;
  size_t groups, group_size;
  size_t width;    /* the members that a reduction kernel has room for */
  bool contiguous; /* see embedded/sweep.cl */
  bool one_pass;   /* see embedded/reduce.cl */
};
/* The kernel and the shape of its launch, for COUNT members. */
MUST_USE struct error *vector_plan(const struct vector_traits *, enum vector_kernel, int count,
                                   struct vector_plan *);
#endif
