/* Each mapping gets a span of handle numbers as long as itself, handed out in rising order.  So an
   interior address needs no record of its own, and a stale number belongs to no span. */
#include "abi/compiler/buffers.h"
#include "abi/handles.h"
#include "base/lock.h"
#include "base/ranges.h"
#include <stdlib.h>

#define EMPTY_BUFFER ((uint64_t)HANDLE_BUFFER << HANDLE_KIND_SHIFT)
#define END_OF_NUMBERS ((uint64_t)(HANDLE_BUFFER + 1) << HANDLE_KIND_SHIFT)

struct span {
  uint64_t first, size;
  struct device *device;
  char *host;
  unsigned serial;
};

static struct lock spans_lock;
static struct ranges by_number, by_serial;
static uint64_t next_number = EMPTY_BUFFER + 1;
static unsigned last_serial;

static void forget_mapping(struct mapping *mapping) {
  lock_write(&spans_lock);
  struct span *span = ranges_find(&by_serial, mapping->handles);
  ranges_remove(&by_serial, span->serial);
  ranges_remove(&by_number, span->first);
  unlock_write(&spans_lock);
  free(span);
}

/* The numbers wrap after an exbibyte of mappings; spans that are still live are then skipped. */
static uint64_t take_numbers(uint64_t count) {
  for (;;) {
    if (count > END_OF_NUMBERS - next_number) next_number = EMPTY_BUFFER + 1;
    const struct span *below = ranges_floor(&by_number, next_number + count - 1);
    if (!below || below->first + below->size <= next_number) break;
    next_number = below->first + below->size;
  }
  next_number += count;
  return next_number - count;
}

static struct error *add_span(struct device *device, struct mapping *mapping) {
  if (mapping->handles) return NULL;
  if (!last_serial) present_set_handle_hook(forget_mapping);
  struct span *span = malloc(sizeof *span);
  if (!span) return error_no_host_memory();
  while (++last_serial == 0 || ranges_find(&by_serial, last_serial)) continue;
  *span =
      (struct span){take_numbers(mapping->size), mapping->size, device, mapping->host, last_serial};
  struct error *error = ranges_insert(&by_number, span->first, span);
  if (!error) {
    error = ranges_insert(&by_serial, span->serial, span);
    if (error) ranges_remove(&by_number, span->first);
  }
  if (error)
    free(span);
  else
    mapping->handles = span->serial;
  return error;
}

struct error *buffer_handle(struct device *device, struct mapping *mapping, const void *host,
                            oacc_buffer *handle) {
  *handle = handle_from_number(EMPTY_BUFFER);
  if (!mapping) return NULL;
  if (!mapping->handles) {
    lock_write(&spans_lock);
    struct error *error = add_span(device, mapping);
    unlock_write(&spans_lock);
    if (error) return error;
  }
  lock_read(&spans_lock);
  const struct span *span = ranges_find(&by_serial, mapping->handles);
  *handle = handle_from_number(span->first + (uint64_t)((const char *)host - span->host));
  unlock_read(&spans_lock);
  return NULL;
}

struct error *buffer_resolve(oacc_buffer handle, struct buffer *buffer) {
  uint64_t number = (uintptr_t)handle;
  *buffer = (struct buffer){.handle = handle};
  if (number == EMPTY_BUFFER) return NULL;
  lock_read(&spans_lock);
  const struct span *span = ranges_floor(&by_number, number);
  if (span && number - span->first < span->size)
    *buffer =
        (struct buffer){handle, span->device, span->host + (number - span->first), span->serial};
  unlock_read(&spans_lock);
  return buffer->device ? NULL : handle_error(HANDLE_BUFFER, handle);
}

struct error *buffer_acquire(const struct buffer *buffer, struct queue *queue,
                             struct mapping **mapping) {
  *mapping = NULL;
  if (!buffer->device) return NULL;
  struct present_request request = {
      .host = buffer->host, .hold = HOLD_ABI, .if_absent = ABSENT_SKIP};
  bool fresh;
  TRY(present_acquire(queue, &request, mapping, &fresh));
  if (*mapping && (*mapping)->handles == buffer->serial) return NULL;
  return handle_error(HANDLE_BUFFER, buffer->handle);
}
