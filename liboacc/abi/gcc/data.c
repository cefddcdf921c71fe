/* The entry points of the data, host_data, enter data, exit data, declare, update and wait
   directives. */
#include "abi/gcc/data.h"
#include "abi/gcc/clauses.h"
#include "abi/gcc/goacc.h"
#include "abi/openacc/entry.h"
#include "abi/openacc/wait.h"
#include "base/lock.h"
#include <alloca.h>
#include <stdlib.h>

struct data_region {
  struct data_region *outer;
  const void *caller;
  const struct site *site;
  struct clauses clauses; /* with no queue if its `if` was false */
  struct slot slots[];
};

static _Thread_local struct data_region *innermost;
/* Counted by queue, which is by thread, so that threads write to different cache lines. */
static struct { _Alignas(CACHE_LINE) atomic_uint by_device[MAX_DEVICES]; } open_regions[LOCK_LANES];

static atomic_uint *open_count(const struct queue *queue) {
  return &open_regions[queue->index % LOCK_LANES].by_device[queue->device->index];
}

_Thread_local const struct region_directive *region_next_directive;

static struct region_directive take_description(size_t slot_count) {
  struct region_directive described = {0};
  if (region_next_directive) described = *region_next_directive;
  region_next_directive = NULL;
  if (described.slot_count != slot_count) described.slots = NULL;
  return described;
}

bool data_regions_have_device_data(const void *address) {
  for (const struct data_region *region = innermost; region; region = region->outer)
    for (size_t i = 0;
         clauses_have(&region->clauses, ROLE_DEVICE_DATA) && i < region->clauses.count; i++)
      if (region->slots[i].role == ROLE_DEVICE_DATA && slot_contains(&region->slots[i], address, 1))
        return true;
  return false;
}

struct error *data_regions_check_closed(const struct device *device) {
  unsigned open = 0;
  for (unsigned lane = 0; lane < LOCK_LANES; lane++)
    open += open_regions[lane].by_device[device->index];
  if (open == 0) return NULL;
  return error_new(OACC_ERROR_INVALID_ARGUMENT,
                   "%s device %d cannot shut down inside a data region",
                   device_type_name(device->type), device->number);
}

/* GCC reads the device addresses back from HOSTS. */
static struct error *use_device(const struct clauses *clauses, void **hosts) {
  struct device *device = clauses->queue->device;
  for (size_t i = 0; i < clauses->count && !device->properties.shares_host_memory; i++) {
    const struct slot *slot = &clauses->slots[i];
    if (slot->role != ROLE_USE_DEVICE) continue;
    char *address = present_device_address(device, slot->host, 1);
    if (!address && (address = present_device_address(device, slot->host - 1, 1))) address++;
    if (address)
      hosts[i] = address;
    else if (slot->flags & SLOT_PRESENT)
      return error_prefix(present_absent_error(device, slot->host, 1, NULL), "use_device");
  }
  return NULL;
}

static struct error *check_present(const struct clauses *clauses) {
  struct device *device = clauses->queue->device;
  for (size_t i = 0; i < clauses->count && !device->properties.shares_host_memory; i++) {
    const struct slot *slot = &clauses->slots[i];
    if (slot->role == ROLE_DATA && slot->flags & SLOT_PRESENT && slot->size &&
        !present_device_address(device, slot->host, slot->size))
      return present_absent_error(device, slot->host, slot->size, slot->name);
  }
  return NULL;
}

static struct error *enter(struct clauses *clauses) {
  TRY(clauses_enter(clauses));
  if (clauses->hold == HOLD_DYNAMIC) TRY(check_present(clauses));
  return clauses_aim_pointers(clauses);
}

static enum construct construct_of(const struct data_region *region) {
  return clauses_have(&region->clauses, ROLE_USE_DEVICE) ? CONSTRUCT_HOST_DATA : CONSTRUCT_DATA;
}

void GOACC_data_start(int flags, size_t count, void **hosts, size_t *sizes, unsigned short *kinds) {
  struct data_region *region = malloc(sizeof *region + count * sizeof *region->slots);
  if (!region) boundary_fail(error_no_host_memory());
  struct region_directive described = take_description(count);
  *region = (struct data_region){.outer = innermost, .caller = CALLER, .site = described.site};
  if (!goacc_flag(flags, GOACC_IF_FALSE)) {
    struct queue *queue = entry_queue(entry_begin(CONSTRUCT_DATA, CALLER), ASYNC_SYNC);
    struct clauses *clauses = &region->clauses;
    *clauses = (struct clauses){.queue = queue, .count = count, .slots = region->slots};
    activity_context.site = described.site;
    boundary_check(clauses_read(clauses, hosts, sizes, kinds, described.slots));
    activity_context.construct = construct_of(region);
    struct activity activity;
    report_begin(&activity, ACTIVITY_ENTER_DATA, queue, false);
    ++*open_count(queue);
    boundary_check(enter(clauses));
    entry_finish(queue, &activity, use_device(clauses, hosts));
  }
  innermost = region;
}

void GOACC_data_end(void) {
  struct data_region *region = innermost;
  if (!region)
    boundary_fail(error_new(OACC_ERROR_INVALID_ARGUMENT,
                            "a data construct ends on a thread that did not start one"));
  innermost = region->outer;
  struct queue *queue = region->clauses.queue;
  if (queue) {
    activity_context = (struct activity_context){
        .construct = construct_of(region), .site = region->site, .caller = region->caller};
    struct activity activity;
    report_begin(&activity, ACTIVITY_EXIT_DATA, queue, false);
    entry_finish(queue, &activity, clauses_leave(&region->clauses));
    --*open_count(queue);
  }
  free(region);
}

void goacc_wait_list(struct device *device, int async, int count, va_list *waits) {
  for (int i = 0; i < count; i++) {
    int wait = va_arg(*waits, int); // NOLINT(clang-analyzer-valist.Uninitialized): callers start it
    boundary_check(wait == GOACC_EVERY_QUEUE ? wait_for_all(device, async)
                                             : wait_for_one(device, wait, async));
  }
}

void GOACC_wait(int async, int wait_count, ...) {
  struct device *device = entry_begin(CONSTRUCT_WAIT, CALLER);
  va_list waits;
  va_start(waits, wait_count);
  goacc_wait_list(device, async, wait_count, &waits);
  va_end(waits);
  if (wait_count == 0) boundary_check(wait_for_all(device, async));
  entry_end();
}

enum direction { ENTERS, EXITS, UPDATES, AS_ITS_KINDS_SAY };

static const struct {
  struct error *(*run)(struct clauses *);
  enum activity_kind activity;
  enum construct construct;
} directions[] = {
    [ENTERS] = {enter, ACTIVITY_ENTER_DATA, CONSTRUCT_ENTER_DATA},
    [EXITS] = {clauses_exit, ACTIVITY_EXIT_DATA, CONSTRUCT_EXIT_DATA},
    [UPDATES] = {clauses_update, ACTIVITY_UPDATE, CONSTRUCT_UPDATE},
};

static enum direction direction_of(const struct clauses *clauses) {
  for (size_t i = 0; i < clauses->count; i++) {
    unsigned flags = clauses->slots[i].flags;
    if (flags & SLOT_EXIT || (flags & (SLOT_TO | SLOT_FROM)) == SLOT_FROM) return EXITS;
  }
  return ENTERS;
}

/* A directive that stands alone, as GCC passed it. */
struct directive {
  enum direction direction;
  enum construct construct;
  const void *caller;
  int flags;
  size_t count;
  void **hosts;
  size_t *sizes;
  unsigned short *kinds;
  int async, wait_count;
};

static void run_directive(const struct directive *directive, va_list *waits) {
  struct region_directive described = take_description(directive->count);
  if (goacc_flag(directive->flags, GOACC_IF_FALSE)) return;
  struct device *device = entry_begin(directive->construct, directive->caller);
  activity_context.site = described.site;
  struct clauses clauses = {.queue = entry_queue(device, directive->async),
                            .count = directive->count,
                            .slots = alloca((directive->count + 1) * sizeof(struct slot)),
                            .hold = HOLD_DYNAMIC};
  boundary_check(clauses_read(&clauses, directive->hosts, directive->sizes, directive->kinds,
                              described.slots));
  enum direction direction = directive->direction;
  if (direction == AS_ITS_KINDS_SAY) direction = direction_of(&clauses);
  if (directive->construct != CONSTRUCT_DECLARE)
    activity_context.construct = directions[direction].construct;
  struct activity activity;
  report_begin(&activity, directions[direction].activity, clauses.queue, false);
  goacc_wait_list(device, directive->async, directive->wait_count, waits);
  entry_finish(clauses.queue, &activity, directions[direction].run(&clauses));
}

#define DIRECTIVE_ENTRY(name, direction, construct)                                                \
  void name(int flags, size_t count, void **hosts, size_t *sizes, unsigned short *kinds,           \
            int async, int wait_count, ...) {                                                      \
    va_list waits;                                                                                 \
    va_start(waits, wait_count);                                                                   \
    run_directive(&(struct directive){direction, construct, CALLER, flags, count, hosts, sizes,    \
                                      kinds, async, wait_count},                                   \
                  &waits);                                                                         \
    va_end(waits);                                                                                 \
  }

DIRECTIVE_ENTRY(GOACC_enter_data, ENTERS, CONSTRUCT_ENTER_DATA)
DIRECTIVE_ENTRY(GOACC_exit_data, EXITS, CONSTRUCT_EXIT_DATA)
DIRECTIVE_ENTRY(GOACC_update, UPDATES, CONSTRUCT_UPDATE)
DIRECTIVE_ENTRY(GOACC_enter_exit_data, AS_ITS_KINDS_SAY, CONSTRUCT_ENTER_DATA)

/* A function calls this for its `declare` when it starts, and with other kinds when it returns. */
void GOACC_declare(int flags, size_t count, void **hosts, size_t *sizes, unsigned short *kinds) {
  run_directive(&(struct directive){AS_ITS_KINDS_SAY, CONSTRUCT_DECLARE, CALLER, flags, count,
                                    hosts, sizes, kinds, ASYNC_SYNC, 0},
                NULL);
}
