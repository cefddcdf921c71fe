#include "region/estimates.h"
#include "core/transfer.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPARED_AT_ONCE = 256 };

/* The first stretch of readable memory that ends after PLACE; empty if there is none. */
static struct error *find_readable(uintptr_t place, uintptr_t *start, uintptr_t *end) {
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps)
    return error_new(OACC_ERROR_UNSUPPORTED, "cannot read /proc/self/maps: %s", strerror(errno));
  char *line = NULL, *rest;
  *start = *end = 0;
  for (size_t room = 0; getline(&line, &room, maps) > 0;) {
    uintptr_t first = strtoul(line, &rest, 16), last = strtoul(rest + 1, &rest, 16);
    if (rest[1] != 'r') continue;
    if (first > *end && *end > place) break;
    if (first > *end) *start = first;
    *end = last;
  }
  free(line);
  fclose(maps);
  return NULL;
}

struct error *estimate_narrow(struct device *device, struct slot *slot, char *pointer) {
  char *end = (char *)((uintptr_t)slot->host + slot->size);
  /* A loose estimate may start below address 0. */
  if (end < slot->host) slot->host = (char *)1, slot->size = (size_t)(end - slot->host);
  char *nearest = pointer < slot->host ? slot->host : pointer < end ? pointer : end - 1;
  if (!slot->size || device_shares(device, nearest) || present_device_address(device, nearest, 1) ||
      memory_classify(nearest).kind == MEMORY_DEVICE) {
    if (slot->size) slot->host = nearest, slot->size = (size_t)(end - nearest);
    slot->flags &= ~(unsigned)SLOT_MAY_EXCEED;
    return NULL;
  }
  /* Data that is present at its start is another array's. */
  slot->flags &= ~(unsigned)SLOT_INFERRED;
  uintptr_t first = (uintptr_t)slot->host, last = (uintptr_t)end, start, stop;
  TRY(find_readable((uintptr_t)nearest, &start, &stop));
  if (start > first) slot->host += start - first, first = start;
  if (stop < last) last = stop;
  slot->size = last > first ? last - first : 0;
  if (!slot->size) slot->host = pointer;
  return NULL;
}

static struct error *download(struct queue *queue, const struct slot *slot, char **bytes) {
  if (!(*bytes = malloc(slot->size))) return error_no_host_memory();
  TRY(transfer_to_host(queue, *bytes, mapping_device_address(slot->mapping, slot->host),
                       slot->size));
  return queue_wait(queue);
}

struct error *estimates_remember(struct clauses *clauses) {
  for (struct slot *slot = clauses->slots; slot < clauses->slots + clauses->count; slot++)
    if (slot->flags & SLOT_MAY_EXCEED && slot->flags & SLOT_FROM && slot->mapping) {
      clauses->owns_memory = true;
      TRY(download(clauses->queue, slot, &slot->before));
    }
  return NULL;
}

struct error *estimate_copy_out(struct queue *queue, const struct slot *slot) {
  char *after;
  struct error *error = download(queue, slot, &after);
  for (size_t at = 0; !error && at < slot->size; at += COMPARED_AT_ONCE) {
    size_t count = slot->size - at < COMPARED_AT_ONCE ? slot->size - at : COMPARED_AT_ONCE;
    if (memcmp(after + at, slot->before + at, count) == 0) continue;
    for (size_t i = at; i < at + count; i++)
      if (after[i] != slot->before[i]) slot->host[i] = after[i];
  }
  free(after);
  return error;
}
