#include "profiling/shadow.h"
#include "base/ranges.h"
#include "core/delivery.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* A NaN both as a float and as a double, and an unlikely integer. */
static const unsigned char pattern[4] = {0xc3, 0xa5, 0xfd, 0xff};

static struct ranges shadows[MAX_DEVICES]; /* by host address */
static struct backend_stream *streams[MAX_DEVICES];

/* On a stream of its own, past the queues and the observer. */
static struct error *copy_now(struct device *device, struct copy copy) {
  struct backend_stream **stream = &streams[device->index];
  if (!*stream) TRY(device->backend->stream_create(device->handle, false, stream));
  copy.rows = 1;
  TRY(device->backend->copy(*stream, &copy));
  return device->backend->stream_wait(*stream);
}

struct error *read_device(struct device *device, const void *address, size_t size,
                          struct text *bytes) {
  text_free(bytes);
  char *to = text_extend(bytes, size);
  TRY(text_check(bytes));
  return copy_now(device, (struct copy){COPY_TO_HOST, to, address, .width = size});
}

/* The kernel's copy fails where memcpy would crash. */
static bool copy_host(void *to, const void *host, size_t size) {
  error_free(delivery_flush(host, size));
  for (size_t done = 0; done < size;) {
    struct iovec local = {(char *)to + done, size - done},
                 remote = {(char *)host + done, size - done};
    ssize_t count = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (count < 0 && errno != EFAULT) return memcpy(to, host, size) != NULL;
    if (count <= 0) return false;
    done += (size_t)count;
  }
  return true;
}

bool read_host(const void *host, size_t size, struct text *bytes) {
  text_free(bytes);
  char *to = text_extend(bytes, size);
  return to && copy_host(to, host, size);
}

static unsigned char pattern_at(const void *address, size_t offset) {
  return pattern[((uintptr_t)address + offset) % sizeof pattern];
}

bool is_unwritten(const unsigned char *bytes, const void *address) {
  for (size_t i = 0; i < sizeof pattern; i++)
    if (bytes[i] != pattern_at(address, i)) return false;
  return true;
}

static struct error *write_pattern(struct device *device, char *address, size_t size) {
  unsigned char *bytes = malloc(size);
  if (!bytes) return error_no_host_memory();
  for (size_t i = 0; i < size; i++) bytes[i] = pattern_at(address, i);
  struct error *error =
      copy_now(device, (struct copy){COPY_TO_DEVICE, address, bytes, .width = size});
  free(bytes);
  return error;
}

static struct error *search_guard(const struct shadow *shadow, ptrdiff_t start, bool *found,
                                  ptrdiff_t *offset) {
  char *address = shadow->mapping->device + start;
  struct text guard = {0};
  struct error *error = read_device(shadow->device, address, GUARD_BYTES, &guard);
  size_t i = 0;
  while (!error && i < GUARD_BYTES && (unsigned char)guard.bytes[i] == pattern_at(address, i)) i++;
  text_free(&guard);
  if (error || i == GUARD_BYTES) return error;
  *found = true;
  *offset = start + (ptrdiff_t)i;
  return write_pattern(shadow->device, address, GUARD_BYTES);
}

struct error *shadow_find_overrun(const struct shadow *shadow, bool *found, ptrdiff_t *offset) {
  *found = false;
  if (!shadow->has_guards) return NULL;
  TRY(search_guard(shadow, -GUARD_BYTES, found, offset));
  return search_guard(shadow, (ptrdiff_t)shadow->mapping->size, found, offset);
}

static struct error *watch_contents(struct shadow *shadow) {
  const struct mapping *mapping = shadow->mapping;
  shadow->seen = calloc(2, mapping->size);
  if (!shadow->seen) return error_no_host_memory();
  shadow->states = shadow->seen + mapping->size;
  copy_host(shadow->seen, mapping->host, mapping->size);
  if (mapping->flags & MAPPING_DECLARED) memset(shadow->states, BYTE_COPIED, mapping->size);
  if (!mapping->block) return NULL;
  /* Members of a struct have one another where the guards would be. */
  size_t guard = mapping->flags & MAPPING_SHARES_BLOCK ? 0 : GUARD_BYTES;
  TRY(write_pattern(shadow->device, mapping->device - guard, mapping->size + 2 * guard));
  shadow->has_guards = guard != 0;
  return NULL;
}

struct error *shadow_add(struct device *device, const struct mapping *mapping,
                         const struct place *place) {
  /* Another thread may not yet have reported that it deleted the mapping before this one. */
  struct shadow *shadow = ranges_find(&shadows[device->index], (uintptr_t)mapping->host);
  if (shadow) shadow_remove(shadow);
  shadow = malloc(sizeof *shadow);
  if (!shadow) return error_no_host_memory();
  *shadow = (struct shadow){.device = device, .mapping = mapping, .mapped_at = place};
  struct error *error = mapping->device == mapping->host ? NULL : watch_contents(shadow);
  if (!error) error = ranges_insert(&shadows[device->index], (uintptr_t)mapping->host, shadow);
  if (error) {
    free(shadow->seen);
    free(shadow);
  }
  return error;
}

void shadow_remove(struct shadow *shadow) {
  ranges_remove(&shadows[shadow->device->index], (uintptr_t)shadow->mapping->host);
  free(shadow->seen);
  free(shadow);
}

struct shadow *shadow_around(const struct device *device, const void *host) {
  struct shadow *shadow = ranges_floor(&shadows[device->index], (uintptr_t)host);
  bool inside =
      shadow && (uintptr_t)host - (uintptr_t)shadow->mapping->host < shadow->mapping->size;
  return inside ? shadow : NULL;
}

struct shadow *shadow_from(const struct device *device, const void *host) {
  return ranges_ceiling(&shadows[device->index], (uintptr_t)host);
}
