/* What queue.c (order and waits), queue_set.c (names and roles) and delivery.c share. */
#ifndef LIBOACC_CORE_QUEUE_STATE_H
#define LIBOACC_CORE_QUEUE_STATE_H
#include "base/lock.h"
#include "base/ranges.h"
#include "core/queue.h"
#include <pthread.h>

enum queue_role { ROLE_NAMED, ROLE_THREAD, ROLE_SPARE, ROLE_NATIVE, ROLE_JANITOR, ROLE_COUNT };

struct queue_state {
  struct queue queue;
  enum queue_role role;
  struct backend_stream *own_stream; /* kept when the user's takes its place */
  atomic_uint users;                 /* threads that own or have borrowed it */

  pthread_mutex_t lock;        /* for the members down to `follows` */
  struct backend_event *link;  /* that other queues wait for */
  struct backend_event *probe; /* that tells how far a busy queue has come */
  uint64_t probe_count;
  _Atomic uint64_t issued_at_follow;
  /* A vector clock: this queue's next work follows so many operations of each other queue. */
  _Atomic uint64_t follows[MAX_QUEUES];

  struct delivery *_Atomic first_delivery; /* delivery.c's, as are the next two */
  struct delivery *last_delivery;
  bool delivering;
};

struct queue_set {
  struct queue_state *_Atomic states[MAX_QUEUES];
  atomic_uint count;
  struct lock names_lock;
  struct ranges names; /* async number to queue_state */

  pthread_mutex_t growth_lock; /* for the rest, and for adding queues and names */
  unsigned role_counts[ROLE_COUNT], next_shared;
  struct ranges adopted; /* the user's native stream to our backend_stream */
  struct queue_state *_Atomic janitor;
};

static inline struct queue_state *queue_state(struct queue *queue) {
  return (struct queue_state *)queue;
}

/* The program's asynchronous queues, which a wait for everything covers. */
static inline bool queue_is_asynchronous(const struct queue_state *state) {
  return state->role == ROLE_NAMED || state->role == ROLE_SPARE;
}

/* Moves the queue to STREAM, where its later work follows the earlier. */
MUST_USE struct error *queue_change_stream(struct queue *, struct backend_stream *stream);
/* Asks the stream whether all its work is complete. */
bool queue_is_idle(struct queue *);

#endif
