/* Holds the data of a construct's clauses, and finds room for what is absent. */
#include "base/stack.h"
#include "core/attach.h"
#include "core/transfer.h"
#include "region/clauses.h"
#include "region/data.h"
#include "region/members.h"
#include "region/rows.h"
#include <alloca.h>

/* Past these, a transfer of its own is cheaper than a larger launch. */
enum { PARCEL_PIECE_LIMIT = 256, PARCEL_LIMIT = 3072 };

/* Absent slots, in address order, that must keep their distances on the device: they overlap, or
   are members of one struct. */
struct cluster {
  struct slot **slots;
  size_t count;
  char *start, *end;
  unsigned flags, roles; /* of all its slots together */
  size_t alignment;
};

static size_t alignment_of(const struct clauses *clauses, const struct slot *slot) {
  if (slot->flags & SLOT_MEMBER) slot = &clauses->slots[slot->parent];
  return (size_t)1 << slot->alignment_bits;
}

struct error *slot_acquire(struct queue *queue, struct slot *slot, enum hold hold,
                           enum if_absent if_absent) {
  struct present_request request = {.host = slot->host,
                                    .size = slot->size,
                                    .hold = hold,
                                    .if_absent = if_absent,
                                    .name = slot->name};
  bool fresh;
  slot_name_activity(slot);
  return present_acquire(queue, &request, &slot->mapping, &fresh);
}

/* Outside regions, a pointer to data gets no mapping of its own.  Each region brings its own, and
   one left behind on the stack would shadow whatever is there next. */
static bool needs_memory(const struct clauses *clauses, const struct slot *slot) {
  if (slot->role == ROLE_NONE) return false;
  if (slot->role == ROLE_DATA || (slot->flags & SLOT_VARIABLE && slot->host)) return true;
  return clauses->addresses && (slot->role == ROLE_DESCRIPTOR ||
                                (slot->role == ROLE_POINTER && !(slot->flags & SLOT_INNER)));
}

/* Likewise a local pointer through which `enter data` creates something: the data often outlives
   it.  A directive that creates nothing else must be meant for the pointer. */
static bool would_be_left_behind(const struct clauses *clauses, const struct slot *slot,
                                 size_t others_to_create) {
  return slot->flags & SLOT_VARIABLE && clauses->hold == HOLD_DYNAMIC && others_to_create > 0 &&
         stack_holds(slot->host);
}

static bool may_create(const struct slot *slot) {
  return slot->size && !(slot->flags & (SLOT_PRESENT | SLOT_NO_CREATE));
}

/* No exit ever matches `declare present`.  And a clause on a member's target must not change the
   count of the struct around the member. */
static bool leaves_count_alone(const struct clauses *clauses, const struct slot *slot) {
  if (clauses->hold != HOLD_DYNAMIC) return false;
  if (slot->size == 0 || slot->flags & SLOT_PRESENT) return true;
  if (!slot_only_holds_pointer(clauses, slot)) return false;
  struct device *device = clauses->queue->device;
  struct slot probe = *slot;
  if (device_shares(device, slot->host)) return true;
  error_free(slot_acquire(clauses->queue, &probe, HOLD_STRUCTURED, ABSENT_SKIP));
  bool in_struct = probe.mapping && probe.mapping->size > slot->size;
  error_free(mapping_let_go(clauses->queue, probe.mapping));
  return in_struct;
}

static void place_in_parcel(struct clauses *clauses, const struct cluster *cluster) {
  size_t alignment = cluster->alignment < PARCEL_HEADER ? cluster->alignment : PARCEL_HEADER;
  size_t offset = clauses->parcel_size;
  offset += ((uintptr_t)cluster->start - offset) & (alignment - 1);
  for (size_t i = 0; i < cluster->count; i++) {
    struct slot *slot = cluster->slots[i];
    slot->flags |= SLOT_IN_PARCEL;
    slot->parcel_offset = (unsigned)(offset + (size_t)(slot->host - cluster->start));
  }
  clauses->parcel_size = offset + (size_t)(cluster->end - cluster->start);
}

static bool fits_parcel(const struct clauses *clauses, const struct cluster *cluster) {
  if (!clauses->addresses) return false;
  if (!(cluster->roles & 1U << ROLE_DATA)) return true;
  size_t size = (size_t)(cluster->end - cluster->start);
  return !(cluster->flags & SLOT_FROM) && size <= PARCEL_PIECE_LIMIT &&
         clauses->parcel_size + size <= PARCEL_LIMIT && cluster->alignment <= PARCEL_HEADER &&
         transfer_may_read_now(clauses->queue, cluster->start);
}

static struct error *fill(const struct clauses *clauses, struct mapping *mapping,
                          struct slot *const *slots, size_t count) {
  for (size_t i = 0; i < count && mapping->device != mapping->host; i++)
    if (slots[i]->flags & SLOT_ZERO)
      TRY(transfer_fill(clauses->queue, mapping_device_address(mapping, slots[i]->host),
                        slots[i]->size, "", 1));
  char *filled = mapping->host;
  for (size_t i = 0; i < count; i++) {
    const struct slot *slot = slots[i];
    char *from = slot->host > filled ? slot->host : filled, *end = slot->host + slot->size;
    if ((slot->flags & (SLOT_TO | SLOT_VARIABLE)) != SLOT_TO || end <= from) continue;
    slot_name_activity(slot);
    TRY(mapping_upload(clauses->queue, mapping, from, (size_t)(end - from)));
    filled = end;
  }
  return NULL;
}

static struct error *attach_members(struct queue *queue, const struct mapping *mapping) {
  struct attach_request member;
  for (const char *at = mapping->host;
       member_find_next(queue->device, &at, mapping->host + mapping->size, &member);)
    TRY(attach_pointer(queue, &member));
  return NULL;
}

/* One mapping for SLOTS, which overlap.  Each of them takes a hold. */
static struct error *create(const struct clauses *clauses, const struct present_request *request,
                            struct slot *const *slots, size_t count) {
  bool fresh;
  slot_name_activity(slots[0]);
  TRY(present_acquire(clauses->queue, request, &slots[0]->mapping, &fresh));
  struct mapping *mapping = slots[0]->mapping;
  if (mapping && fresh) {
    struct error *error = fill(clauses, mapping, slots, count);
    present_publish(clauses->queue, mapping);
    TRY(error);
    TRY(attach_members(clauses->queue, mapping));
  }
  for (size_t i = 1; i < count; i++)
    TRY(slot_acquire(clauses->queue, slots[i], clauses->hold, ABSENT_SKIP));
  return NULL;
}

/* Members that do not overlap get a mapping each, since they are counted and copied apart. */
static struct error *place_in_table(const struct clauses *clauses, const struct cluster *cluster) {
  for (size_t first = 0, next; first < cluster->count; first = next) {
    struct slot *leader = cluster->slots[first];
    char *end = leader->host + leader->size;
    for (next = first + 1; next < cluster->count && cluster->slots[next]->host < end; next++) {
      char *its_end = cluster->slots[next]->host + cluster->slots[next]->size;
      if (its_end > end) end = its_end;
    }
    struct present_request request = {.host = leader->host,
                                      .size = (size_t)(end - leader->host),
                                      .hold = clauses->hold,
                                      .if_absent = ABSENT_CREATE,
                                      .alignment = cluster->alignment,
                                      .name = leader->name,
                                      .wants_margins = true};
    if (first > 0)
      request.beside = cluster->slots[0]->mapping;
    else if (next < cluster->count)
      request.room = (size_t)(cluster->end - cluster->start);
    TRY(create(clauses, &request, cluster->slots + first, next - first));
  }
  return NULL;
}

static bool has_member_of(const struct cluster *cluster, unsigned parent) {
  for (size_t i = 0; i < cluster->count; i++)
    if (cluster->slots[i]->flags & SLOT_MEMBER && cluster->slots[i]->parent == parent) return true;
  return false;
}

/* Whether SLOTS[INDEX] belongs to the cluster, itself or because a later member does. */
static bool continues(const struct cluster *cluster, struct slot *const *slots, size_t index,
                      size_t count) {
  if (index == 0 || slots[index]->host < cluster->end) return true;
  for (size_t i = index; i < count && cluster->flags & SLOT_MEMBER; i++)
    if (slots[i]->flags & SLOT_MEMBER && has_member_of(cluster, slots[i]->parent)) return true;
  return false;
}

static struct cluster first_cluster(const struct clauses *clauses, struct slot **slots,
                                    size_t count) {
  struct cluster cluster = {.slots = slots, .start = slots[0]->host, .end = slots[0]->host};
  for (; cluster.count < count && continues(&cluster, slots, cluster.count, count);
       cluster.count++) {
    const struct slot *slot = slots[cluster.count];
    size_t alignment = alignment_of(clauses, slot);
    if (slot->host + slot->size > cluster.end) cluster.end = slot->host + slot->size;
    if (alignment > cluster.alignment) cluster.alignment = alignment;
    cluster.flags |= slot->flags;
    cluster.roles |= 1U << slot->role;
  }
  return cluster;
}

static void insert_by_address(struct slot **slots, size_t count, struct slot *slot) {
  for (; count > 0 && slots[count - 1]->host > slot->host; count--) slots[count] = slots[count - 1];
  slots[count] = slot;
}

static bool find_in_parcel(const struct clauses *clauses, struct slot *slot) {
  for (const struct slot *other = clauses->slots; other < clauses->slots + clauses->count; other++)
    if (other->flags & SLOT_IN_PARCEL && other->role != ROLE_PRIVATE &&
        slot_contains(other, slot->host, slot->size)) {
      slot->flags |= SLOT_IN_PARCEL;
      slot->parcel_offset = other->parcel_offset + (unsigned)(slot->host - other->host);
      return true;
    }
  return false;
}

/* For a slot that creates nothing, but whose data another clause may have brought. */
static struct error *look_again(const struct clauses *clauses, struct slot *slot) {
  if (!(slot->flags & SLOT_FROM) && find_in_parcel(clauses, slot)) return NULL;
  bool required = slot->flags & SLOT_PRESENT && slot->size;
  if (slot->flags & SLOT_UNSIZED) slot->size = 0;
  TRY(slot_acquire(clauses->queue, slot, clauses->hold, required ? ABSENT_FAIL : ABSENT_SKIP));
  if (slot->mapping || slot->size || slot->flags & SLOT_UNSIZED) return NULL;
  /* An empty section may lie just past the end of its array. */
  struct slot before = {.host = slot->host - 1};
  TRY(slot_acquire(clauses->queue, &before, clauses->hold, ABSENT_SKIP));
  slot->mapping = before.mapping;
  return NULL;
}

static struct error *place_absent(struct clauses *clauses, struct slot **absent, size_t count) {
  while (count > 0) {
    struct cluster cluster = first_cluster(clauses, absent, count);
    if (fits_parcel(clauses, &cluster))
      place_in_parcel(clauses, &cluster);
    else
      TRY(place_in_table(clauses, &cluster));
    absent += cluster.count;
    count -= cluster.count;
  }
  return NULL;
}

bool slot_is_device_data(const struct clauses *clauses, const struct slot *slot) {
  if (data_regions_have_device_data(slot->host)) return true;
  if (!(slot->flags & SLOT_IMPLICIT) || stack_holds(slot->host) ||
      device_shares(clauses->queue->device, slot->host))
    return false;
  enum memory_kind kind = memory_classify(slot->host).kind;
  return kind != MEMORY_PAGEABLE && kind != MEMORY_PINNED;
}

/* The slot keeps the array's range, so its device address may lie outside the mapping. */
static struct error *hold_present_section(const struct clauses *clauses, struct slot *slot) {
  struct present_part part;
  if (!present_find_part(clauses->queue->device, slot->host, slot->size, &part) ||
      !present_part_lies_in(&part, slot->host, slot->size))
    return NULL;
  struct slot section = *slot;
  section.host = part.host;
  section.size = part.size;
  TRY(slot_acquire(clauses->queue, &section, clauses->hold, ABSENT_SKIP));
  if ((slot->mapping = section.mapping)) slot->flags &= ~(unsigned)SLOT_FROM;
  return NULL;
}

static struct error *hold_if_present(struct clauses *clauses, struct slot *slot) {
  if (slot->flags & SLOT_INFERRED && present_device_address(clauses->queue->device, slot->host, 1))
    slot->size = 1;
  else if (slot->flags & SLOT_ANY_SECTION)
    TRY(hold_present_section(clauses, slot));
  if (!slot->mapping) TRY(slot_acquire(clauses->queue, slot, clauses->hold, ABSENT_SKIP));
  if (slot->mapping && slot->flags & SLOT_ALWAYS_TO)
    return slot_copy(clauses->queue, slot, COPY_TO_DEVICE);
  if (!slot->mapping && slot_is_device_data(clauses, slot)) slot->role = ROLE_DEVICE_DATA;
  return NULL;
}

struct error *clauses_enter(struct clauses *clauses) {
  /* Those to create fill this from the start, and those to look for again from the end. */
  struct slot **absent = alloca((clauses->count + 1) * sizeof(struct slot *));
  size_t to_create = 0, again = clauses->count;
  for (struct slot *slot = clauses->slots; slot < clauses->slots + clauses->count; slot++) {
    if (slot->role == ROLE_PRIVATE && clauses->addresses)
      place_in_parcel(clauses, &(struct cluster){.slots = &slot,
                                                 .count = 1,
                                                 .start = slot->host,
                                                 .end = slot->host + slot->size,
                                                 .alignment = alignment_of(clauses, slot)});
    if (!needs_memory(clauses, slot) || leaves_count_alone(clauses, slot)) continue;
    TRY(hold_if_present(clauses, slot));
    if (slot->mapping || slot->role == ROLE_DEVICE_DATA ||
        would_be_left_behind(clauses, slot, to_create))
      continue;
    if (may_create(slot))
      insert_by_address(absent, to_create++, slot);
    else
      absent[--again] = slot;
  }
  TRY(place_absent(clauses, absent, to_create));
  for (; again < clauses->count; again++) TRY(look_again(clauses, absent[again]));
  slot_name_activity(NULL);
  return NULL;
}

/* Stock GCC's `declare present` takes no hold. */
static struct error *check_present(const struct clauses *clauses) {
  struct device *device = clauses->queue->device;
  for (const struct slot *slot = clauses->slots; slot < clauses->slots + clauses->count; slot++)
    if (slot->role == ROLE_DATA && slot->flags & SLOT_PRESENT && slot->size &&
        !device_shares(device, slot->host) &&
        !present_device_address(device, slot->host, slot->size))
      return present_absent_error(device, slot->host, slot->flags & SLOT_UNSIZED ? 0 : slot->size,
                                  slot->name);
  return NULL;
}

struct error *clauses_start(struct clauses *clauses) {
  TRY(clauses_enter(clauses));
  if (clauses->hold == HOLD_DYNAMIC) TRY(check_present(clauses));
  TRY(clauses_aim_pointers(clauses));
  return rows_apply(clauses, clauses_start, OUTSIDE_IN);
}
