#include "core/stretch.h"
#include "base/hash.h"
#include "base/settings.h"
#include "core/outside.h"
#include "core/queue_state.h"
#include <errno.h>

static atomic_bool is_forbidden;

static _Thread_local struct {
  bool is_open, uses_memory;
  struct queue *queue;      /* of its latest region */
  enum construct construct; /* and that region, to which the wait belongs */
  const struct site *site;
} stretch;

void stretch_forbid(void) { is_forbidden = true; }

static bool waits_are_asked_for(void) {
  return setting_number(SETTING_SYNCHRONOUS) ||
         (setting_is_set(SETTING_DEFER) && !setting_number(SETTING_DEFER));
}

void stretch_continue(bool uses_memory) {
  if (!stretch.is_open) stretch.is_open = !is_forbidden && !waits_are_asked_for();
  stretch.uses_memory = uses_memory;
}

bool stretch_covers(const struct queue *queue) { return stretch.queue == queue; }

static bool is_unfinished(const struct queue *queue) {
  return queue && queue->synchronous && queue->waited < queue->issued;
}

struct error *stretch_use_queue(struct queue *queue) {
  if (!stretch.is_open) return NULL;
  if (stretch.queue != queue) TRY(stretch_catch_up());
  if (is_unfinished(queue))
    atomic_store_explicit(&queue_state(queue)->issued_after_unwaited, queue->issued + 1,
                          memory_order_relaxed);
  stretch.queue = queue;
  stretch.construct = activity_context.construct;
  stretch.site = activity_context.site;
  return NULL;
}

bool stretch_may_write_shared_memory(void) {
  return is_unfinished(stretch.queue) && outside_may_share_memory(stretch.queue->device);
}

static bool has_only_unseen_work(struct queue *queue) {
  return device_has_own_memory(queue->device) && queue->visible <= queue->waited &&
         !queue_state(queue)->first_delivery && !queue->exposed;
}

/* The first thread to defer on a device is the only one, so that others have one queue to follow.
 */
static bool becomes_deferring(struct queue *queue) {
  struct queue *_Atomic *deferring = &queue->device->queues->deferring;
  return *deferring == queue ||
         atomic_compare_exchange_strong(deferring, &(struct queue *){NULL}, queue);
}

static bool may_defer(struct queue *queue) {
  return setting_number(SETTING_DEFER) && is_unfinished(queue) && has_only_unseen_work(queue) &&
         queue_state(queue)->users == 1 && !device_exit_has_begun() && becomes_deferring(queue) &&
         !outside_may_reach(queue->device);
}

static struct error *catch_up(struct queue *queue) {
  if (queue->synchronous) return may_defer(queue) ? NULL : queue_wait(queue);
  return outside_allows_holding(queue) ? NULL : queue_issue_held(queue);
}

struct error *stretch_catch_up(void) {
  if (!stretch.queue) return NULL;
  struct activity_context context = activity_context;
  activity_context = (struct activity_context){
      .construct = stretch.construct, .site = stretch.site, .queue = stretch.queue};
  TRY(catch_up(stretch.queue));
  activity_context = context;
  return NULL;
}

void stretch_abandon(void) {
  stretch.is_open = false;
  stretch.queue = NULL;
}

/* It may come between the program's setting and its reading of errno. */
struct error *stretch_end(void) {
  int programs_errno = errno;
  struct error *error = stretch_catch_up();
  stretch_abandon();
  errno = programs_errno;
  return error;
}

/* The host can follow the addresses of a device that is no GPU. */
struct error *stretch_use_memory(void) {
  const struct device *device = stretch.queue ? stretch.queue->device : NULL;
  bool may_meet = device && (outside_may_share_memory(device) ||
                             (!device->properties.is_gpu && outside_may_reach(device)));
  return may_meet ? stretch_catch_up() : NULL;
}

/* The functions that have entered, hashed.  One that finds no place is taken for unknown. */
enum { FUNCTION_BITS = 12, FUNCTION_PLACES = 1 << FUNCTION_BITS, PLACES_TRIED = 8 };
static const void *_Atomic functions[FUNCTION_PLACES + PLACES_TRIED];

/* The function's place, or else a free one, or else the last that it could have. */
static const void *_Atomic *place_of(const void *function) {
  const void *_Atomic *place = &functions[hash_mix(0, (uintptr_t)function) >> (64 - FUNCTION_BITS)];
  for (int tried = 1; tried < PLACES_TRIED && *place && *place != function; tried++) place++;
  return place;
}

struct error *stretch_call(const void *callee) {
  if (*place_of(callee) != callee) return stretch.is_open ? stretch_end() : NULL;
  stretch_continue(true);
  return NULL;
}

bool stretch_enter(const void *function) {
  const void *_Atomic *place = place_of(function);
  if (!*place) *place = function;
  return stretch.is_open;
}

void stretch_forget_functions(void) {
  for (size_t i = 0; i < FUNCTION_PLACES + PLACES_TRIED; i++)
    atomic_store_explicit(&functions[i], NULL, memory_order_relaxed);
}

static bool waits_at_end_of_stretch(struct queue *queue) {
  return stretch_covers(queue) && has_only_unseen_work(queue) &&
         !(stretch.uses_memory && outside_may_share_memory(queue->device));
}

struct error *queue_finish_construct(struct queue *queue) {
  return !queue->synchronous || waits_at_end_of_stretch(queue) ? NULL : catch_up(queue);
}
