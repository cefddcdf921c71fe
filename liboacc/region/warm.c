/* The short way through a compute construct whose data is all present, so that nothing moves. */
#include "core/delivery.h"
#include "region/clauses.h"
#include <alloca.h>

enum { IDLE_ROLES = 1U << ROLE_DATA | 1U << ROLE_VALUE | 1U << ROLE_NONE };

static bool list_data(const struct clauses *clauses, struct present_range *ranges, size_t *count) {
  for (const struct slot *slot = clauses->slots; slot < clauses->slots + clauses->count; slot++) {
    if (slot->role != ROLE_DATA) continue;
    if (slot->flags & (SLOT_ALWAYS_TO | SLOT_ALWAYS_FROM)) return false;
    bool may_be_absent =
        (slot->flags & (SLOT_NULL_IF_ABSENT | SLOT_PRESENT)) == SLOT_NULL_IF_ABSENT &&
        !slot_is_device_data(clauses, slot);
    ranges[(*count)++] = (struct present_range){
        slot->host, slot->flags & SLOT_INFERRED ? 1 : slot->size,
        may_be_absent || device_shares(clauses->queue->device, slot->host), NULL};
  }
  return true;
}

/* Another thread has let go meanwhile, which leaves the exit of the LEFT last ranges to this one.
 */
static struct error *leave_in_full(struct clauses *clauses, const struct present_range *end,
                                   size_t left) {
  for (size_t i = clauses->count; left && i-- > 0;) {
    struct slot *slot = &clauses->slots[i];
    if (slot->role != ROLE_DATA) continue;
    slot->mapping = (--end)->mapping;
    slot->size = end->size;
    left--;
  }
  return clauses_leave(clauses);
}

bool warm_region_run(struct region_code *code, struct region_call *call, struct clauses *clauses,
                     struct error **error) {
  if (clauses->roles & ~(unsigned)IDLE_ROLES || delivery_is_any_pending()) return false;
  struct present_range *ranges = alloca(clauses->count * sizeof *ranges);
  void **addresses = clauses->addresses;
  size_t count = 0;
  if (!list_data(clauses, ranges, &count) || !present_acquire_all(call->queue, ranges, count))
    return false;
  const struct present_range *range = ranges;
  for (size_t i = 0; i < clauses->count; i++) {
    addresses[i] = NULL;
    if (clauses->slots[i].role != ROLE_DATA) continue;
    if (range->mapping)
      addresses[i] = mapping_device_address(range->mapping, range->host);
    else if (device_shares(call->queue->device, range->host))
      addresses[i] = clauses->slots[i].host;
    range++;
  }
  call->addresses = addresses;
  *error = code->launch(code, call);
  size_t released = present_release_shared(call->queue, ranges, count);
  if (released < count)
    *error = error_first(*error, leave_in_full(clauses, ranges + count, count - released));
  return true;
}
