/* The order of work on and between queues, and the program's waits. */
#include "core/activity.h"
#include "core/delivery.h"
#include "core/queue_state.h"

static uint64_t count_of(queue_mark mark) { return mark / MAX_QUEUES; }

static void raise_to(_Atomic uint64_t *counter, uint64_t value) {
  uint64_t seen = atomic_load(counter);
  while (seen < value && !atomic_compare_exchange_weak(counter, &seen, value)) continue;
}

struct queue *queue_of_mark(struct device *device, queue_mark mark) {
  return &device->queues->states[mark % MAX_QUEUES]->queue;
}

bool queue_mark_reached(struct device *device, queue_mark mark) {
  return !count_of(mark) || queue_of_mark(device, mark)->completed >= count_of(mark);
}

bool queue_mark_waited(struct device *device, queue_mark mark) {
  return !count_of(mark) || queue_of_mark(device, mark)->waited >= count_of(mark);
}

/* A failed poll counts as "not yet": the program's next wait meets the same fault and reports it.
 */
static bool succeeded(struct error *error) {
  error_free(error);
  return !error;
}

bool queue_is_idle(struct queue *queue) {
  uint64_t issued = queue->issued;
  bool idle = queue->completed >= issued;
  if (idle) return true;
  if (!succeeded(QUEUE_COMMAND(queue, stream_test, &idle)) || !idle) return false;
  raise_to(&queue->completed, issued);
  return true;
}

struct error *queue_record(struct queue *queue, bool timed, struct backend_event **event) {
  const struct backend *backend = queue->device->backend;
  if (!*event) TRY(backend->event_create(queue->device->handle, timed, event));
  TRY(queue_issue_held(queue));
  return backend->event_record(*event, queue->stream);
}

/* An event for each operation would cost as much as a launch, so a busy queue has just one in
   flight, recorded when somebody asks. */
static struct error *probe(struct queue_state *state) {
  struct queue *queue = &state->queue;
  if (state->probe_count > queue->completed) {
    bool done = false;
    TRY(queue->device->backend->event_test(state->probe, &done));
    if (!done) return NULL;
    raise_to(&queue->completed, state->probe_count);
  }
  uint64_t issued = queue->issued;
  TRY(queue_record(queue, false, &state->probe));
  state->probe_count = issued;
  return NULL;
}

bool queue_mark_poll(struct device *device, queue_mark mark) {
  if (queue_mark_reached(device, mark)) return true;
  struct queue_state *state = queue_state(queue_of_mark(device, mark));
  if (!queue_is_idle(&state->queue) && pthread_mutex_trylock(&state->lock) == 0) {
    error_free(probe(state));
    pthread_mutex_unlock(&state->lock);
  }
  return queue_mark_reached(device, mark);
}

static struct error *drain(struct queue *queue) {
  uint64_t issued = queue->issued;
  TRY(QUEUE_COMMAND(queue, stream_wait));
  raise_to(&queue->completed, issued);
  return NULL;
}

struct error *queue_mark_block(struct device *device, queue_mark mark) {
  return queue_mark_reached(device, mark) ? NULL : drain(queue_of_mark(device, mark));
}

void queue_read_clock_locked(struct queue_state *state, struct clock *clock) {
  clock->own = state->queue.issued;
  bool has_news = state->issued_at_follow > state->queue.waited;
  clock->size = has_news ? state->queue.device->queues->count : 0;
  for (unsigned i = 0; i < clock->size; i++) clock->others[i] = state->follows[i];
}

static void read_clock(struct queue_state *state, struct clock *clock) {
  clock->own = state->queue.issued;
  clock->size = 0;
  if (state->issued_at_follow <= state->queue.waited) return;
  pthread_mutex_lock(&state->lock);
  queue_read_clock_locked(state, clock);
  pthread_mutex_unlock(&state->lock);
}

static struct error *link_to(struct queue *queue, struct queue *other) {
  struct queue_state *leader = queue_state(other);
  struct clock clock;
  pthread_mutex_lock(&leader->lock);
  queue_read_clock_locked(leader, &clock);
  struct error *error = queue_record(other, false, &leader->link);
  if (!error) error = QUEUE_COMMAND(queue, stream_follow, leader->link);
  pthread_mutex_unlock(&leader->lock);
  if (error) return error;

  struct queue_state *follower = queue_state(queue);
  pthread_mutex_lock(&follower->lock);
  /* In this order: a thread that finds the link made also sees its count, and one that sees the
     count takes the lock. */
  follower->issued_at_follow = UINT64_MAX;
  queue_note_work(queue);
  raise_to(&follower->follows[other->index], clock.own);
  for (unsigned i = 0; i < clock.size; i++) raise_to(&follower->follows[i], clock.others[i]);
  follower->issued_at_follow = queue->issued;
  pthread_mutex_unlock(&follower->lock);
  return NULL;
}

bool queue_follows(struct queue *queue, queue_mark mark) {
  unsigned index = mark % MAX_QUEUES;
  return index == queue->index || queue_state(queue)->follows[index] >= count_of(mark) ||
         queue_mark_waited(queue->device, mark);
}

struct error *queue_follow(struct queue *queue, queue_mark mark) {
  return queue_follows(queue, mark) ? NULL : link_to(queue, queue_of_mark(queue->device, mark));
}

struct error *queue_follow_queue(struct queue *queue, struct queue *other) {
  /* The user may have issued work that we have not counted.  Asking is cheaper than an event. */
  bool idle = true;
  if (other->exposed && other != queue) TRY(QUEUE_COMMAND(other, stream_test, &idle));
  if (!idle) return link_to(queue, other);
  return queue_follow(queue, queue_mark_now(other));
}

struct error *queue_follow_all(struct queue *queue) {
  struct queue *other = NULL;
  for (unsigned i = 0; (other = queue_at(queue->device, i)); i++)
    if (queue_is_asynchronous(queue_state(other))) TRY(queue_follow_queue(queue, other));
  return NULL;
}

struct error *queue_follow_unfinished(struct queue *queue) {
  struct queue *other = NULL;
  for (unsigned i = 0; (other = queue_at(queue->device, i)); i++)
    if (other->completed < other->issued) TRY(queue_follow(queue, queue_mark_now(other)));
  return NULL;
}

struct error *queue_change_stream(struct queue *queue, struct backend_stream *stream) {
  struct queue_state *state = queue_state(queue);
  struct error *error = NULL;
  pthread_mutex_lock(&state->lock);
  if (queue->completed < queue->issued && queue->stream != stream) {
    error = queue_record(queue, false, &state->link);
    if (!error) error = queue->device->backend->stream_follow(stream, state->link);
  }
  if (!error) queue->stream = stream;
  pthread_mutex_unlock(&state->lock);
  return error;
}

struct error *queue_call(struct queue *queue, void (*function)(void *), void *argument) {
  if (!queue->device->backend->call)
    return error_new(OACC_ERROR_UNSUPPORTED, "the %s device cannot run host code",
                     device_type_name(queue->device->type));
  TRY(QUEUE_COMMAND(queue, call, function, argument));
  queue_note_work(queue);
  return NULL;
}

static void deliver_up_to(struct queue *queue, uint64_t count) {
  if (queue->waited >= count) return;
  raise_to(&queue->completed, count);
  if (queue_state(queue)->first_delivery) delivery_collect_queue(queue);
}

/* All downloads come first: a thread that sees any of these queues as waited for looks no further
   at what that queue follows. */
void queue_note_clock_waited(struct queue *queue, const struct clock *clock) {
  for (unsigned i = 0; i < clock->size; i++)
    deliver_up_to(queue_at(queue->device, i), clock->others[i]);
  deliver_up_to(queue, clock->own);
  for (unsigned i = 0; i < clock->size; i++)
    raise_to(&queue_at(queue->device, i)->waited, clock->others[i]);
  raise_to(&queue->waited, clock->own);
}

struct error *queue_wait_by(struct queue *queue, struct error *(*wait)(void *), void *context) {
  struct activity activity = {.kind = ACTIVITY_WAIT,
                              .device = queue->device,
                              .queue = queue,
                              .implicit = queue->synchronous};
  activity_begin(&activity);
  struct clock clock;
  read_clock(queue_state(queue), &clock);
  struct error *error = queue_issue_held(queue);
  if (!error) error = wait(context);
  if (!error) queue_note_clock_waited(queue, &clock);
  activity_end(&activity);
  return error;
}

static struct error *wait_for_stream(void *context) {
  struct queue *queue = context;
  bool has_output = queue->may_hold_output && atomic_exchange(&queue->may_hold_output, false);
  if (queue->completed >= queue->issued && !queue->exposed && !has_output) return NULL;
  return QUEUE_COMMAND(queue, stream_wait);
}

struct error *queue_wait(struct queue *queue) {
  if (queue->synchronous && queue->waited >= queue->issued && !queue->exposed) return NULL;
  return queue_wait_by(queue, wait_for_stream, queue);
}

struct error *queue_test(struct queue *queue, bool *done) {
  struct clock clock;
  read_clock(queue_state(queue), &clock);
  *done = queue->completed >= clock.own && !queue->exposed;
  if (!*done) TRY(QUEUE_COMMAND(queue, stream_test, done));
  if (!*done) return NULL;
  if (queue->may_hold_output && queue->issued == clock.own) TRY(wait_for_stream(queue));
  queue_note_clock_waited(queue, &clock);
  return NULL;
}

static bool needs_wait(struct queue *queue) {
  return (queue->waited < queue->issued || queue->exposed) &&
         (queue_is_asynchronous(queue_state(queue)) ||
          queue == queue_find(queue->device, ASYNC_SYNC));
}

struct error *queue_wait_all(struct device *device) {
  struct queue *queue = NULL;
  for (unsigned i = 0; (queue = queue_at(device, i)); i++)
    if (needs_wait(queue)) TRY(queue_wait(queue));
  return NULL;
}

struct error *queue_test_all(struct device *device, bool *done) {
  *done = true;
  struct queue *queue = NULL;
  for (unsigned i = 0; *done && (queue = queue_at(device, i)); i++)
    if (needs_wait(queue)) TRY(queue_test_own(queue, done));
  return NULL;
}

/* The program may have destroyed a stream of its own. */
static bool is_left_to_finish(struct queue *queue) {
  const struct queue_state *state = queue_state(queue);
  return (queue_is_asynchronous(state) || queue == queue->device->queues->deferring) &&
         queue->stream == state->own_stream &&
         (queue->waited < queue->issued || queue->may_hold_output);
}

struct error *queue_finish_at_exit(struct device *device) {
  if (!delivery_begin_exit()) return NULL;
  struct error *error = NULL;
  struct queue *queue = NULL;
  for (unsigned i = 0; !error && (queue = queue_at(device, i)); i++)
    if (is_left_to_finish(queue)) error = queue_wait(queue);
  delivery_end_exit();
  return error;
}

static struct error *blame_queue(struct error *error, struct queue *queue) {
  const struct site *site = queue->latest_site;
  if (!site || queue->completed >= queue->issued) return error;
  struct text place = {0};
  site_describe(site, &place);
  if (queue == queue->device->queues->deferring ||
      queue_state(queue)->issued_after_unwaited > queue->waited)
    error = error_append(
        error,
        "\n  the latest region: %s (OACC_DEFER=0 tells whether it or an earlier one is at fault)",
        text_string(&place));
  else if (queue->synchronous)
    error = error_append(error, "\n  the region that was running: %s", text_string(&place));
  else
    error = error_append(error,
                         "\n  the latest region of an unfinished queue: %s (OACC_SYNCHRONOUS=1 "
                         "tells whether it or an earlier one is at fault)",
                         text_string(&place));
  text_free(&place);
  return error;
}

struct error *queue_blame(struct error *error) {
  if (error->status != OACC_ERROR_DEVICE) return error;
  struct device *device = NULL;
  struct queue *queue = NULL;
  for (unsigned d = 0; (device = device_at(d)); d++)
    for (unsigned q = 0; (queue = queue_at(device, q)); q++) error = blame_queue(error, queue);
  return error;
}
