#include "abi/gcc/region.h"
#include "abi/gcc/host_globals.h"
#include "base/lock.h"
#include <pthread.h>
#include <stdlib.h>

struct registration {
  struct region_code *code;
  struct registration *next;
};

/* Regions and outgrown tables are never freed, so that lookups need no lock.  A library that is
   opened again at the same address reuses its regions. */
struct region {
  region_function *function;
  struct region_code *_Atomic codes[DEVICE_TYPE_COUNT];
  struct registration *registrations; /* the latest first */
};

struct table {
  struct table *outgrown;
  size_t mask, count;
  struct region *_Atomic places[];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct table *_Atomic regions;

/* The function's place, or the empty one where it belongs. */
static struct region *_Atomic *place_of(struct table *table, region_function *function) {
  for (size_t i = (uintptr_t)function * 0x9e3779b97f4a7c15U >> 32;; i++) {
    struct region *region = table->places[i & table->mask];
    if (!region || region->function == function) return &table->places[i & table->mask];
  }
}

static struct region *find(region_function *function) {
  struct table *table = regions;
  struct region *region = table ? *place_of(table, function) : NULL;
  /* Another function may just have taken the empty place. */
  return region && region->function == function ? region : NULL;
}

struct region_code *region_find(region_function *function, enum device_type type) {
  struct region *region = find(function);
  return region ? region->codes[type] : NULL;
}

static bool make_room(void) {
  struct table *old = regions;
  if (old && 2 * old->count < old->mask) return true;
  size_t places = old ? 4 * (old->mask + 1) : 64;
  struct table *table = calloc(1, sizeof *table + places * sizeof *table->places);
  if (!table) return false;
  table->outgrown = old;
  table->mask = places - 1;
  table->count = old ? old->count : 0;
  for (size_t i = 0; old && i <= old->mask; i++) {
    struct region *region = old->places[i];
    if (region) *place_of(table, region->function) = region;
  }
  regions = table;
  return true;
}

static struct region *find_or_add(region_function *function) {
  struct region *region = find(function);
  if (region || !make_room()) return region;
  region = calloc(1, sizeof *region);
  if (!region) return NULL;
  region->function = function;
  *place_of(regions, function) = region;
  regions->count++;
  return region;
}

static void choose_codes(struct region *region) {
  for (unsigned type = 0; type < DEVICE_TYPE_COUNT; type++) {
    struct registration *chosen = region->registrations;
    while (chosen && !(chosen->code->device_types & 1U << type)) chosen = chosen->next;
    region->codes[type] = chosen ? chosen->code : NULL;
  }
}

struct error *region_register(region_function *function, struct region_code *code) {
  pthread_mutex_lock(&mutex);
  struct region *region = find_or_add(function);
  struct registration *registration = region ? malloc(sizeof *registration) : NULL;
  if (registration) {
    *registration = (struct registration){code, region->registrations};
    region->registrations = registration;
    choose_codes(region);
  }
  pthread_mutex_unlock(&mutex);
  return registration ? NULL : error_no_host_memory();
}

void region_unregister(region_function *function, struct region_code *code) {
  pthread_mutex_lock(&mutex);
  struct region *region = find(function);
  if (region) {
    struct registration **at = &region->registrations;
    while (*at && (*at)->code != code) at = &(*at)->next;
    struct registration *registration = *at;
    if (registration) *at = registration->next;
    free(registration);
    choose_codes(region);
  }
  pthread_mutex_unlock(&mutex);
}

/* Units.  None is prepared under the mutex: preparing opens libraries, and a library's constructor
   registers units. */
static struct region_unit *units;
static struct region_unit *preparing[MAX_DEVICES];
static atomic_bool up_to_date[MAX_DEVICES];

void region_unit_register(struct region_unit *unit) {
  pthread_mutex_lock(&mutex);
  struct region_unit **end = &units;
  while (*end) end = &(*end)->next;
  *end = unit;
  unit->next = NULL;
  for (unsigned i = 0; i < MAX_DEVICES; i++) up_to_date[i] = unit->prepared[i] = false;
  pthread_mutex_unlock(&mutex);
}

static void pause_unlocked(unsigned *rounds) {
  pthread_mutex_unlock(&mutex);
  back_off(rounds);
  pthread_mutex_lock(&mutex);
}

static _Thread_local bool this_thread_prepares;

void region_unit_unregister(struct region_unit *unit) {
  pthread_mutex_lock(&mutex);
  struct region_unit **at = &units;
  while (*at && *at != unit) at = &(*at)->next;
  if (*at) *at = unit->next;
  unsigned rounds = 0;
  for (unsigned i = 0; i < MAX_DEVICES && !this_thread_prepares; i++)
    while (preparing[i] == unit) pause_unlocked(&rounds);
  pthread_mutex_unlock(&mutex);
}

static struct region_unit *next_unprepared(const struct device *device) {
  for (unsigned rounds = 0; preparing[device->index];) pause_unlocked(&rounds);
  for (struct region_unit *unit = units; unit; unit = unit->next)
    if (unit->prepare && unit->device_types & 1U << device->type && !unit->prepared[device->index])
      return unit;
  return NULL;
}

/* Last, since it takes the globals that no unit has claimed. */
static struct error *share_host_globals(struct device *device) {
  static struct region_unit marker;
  preparing[device->index] = &marker;
  pthread_mutex_unlock(&mutex);
  struct error *error = host_globals_share(device);
  pthread_mutex_lock(&mutex);
  preparing[device->index] = NULL;
  return error;
}

static __attribute__((noinline)) struct error *prepare_units(struct device *device) {
  if (this_thread_prepares) return NULL; /* a profiling callback has called back in */
  this_thread_prepares = true;
  pthread_mutex_lock(&mutex);
  struct error *error = NULL;
  struct region_unit *unit;
  while (!error && (unit = next_unprepared(device))) {
    preparing[device->index] = unit;
    pthread_mutex_unlock(&mutex);
    error = unit->prepare(unit, device);
    pthread_mutex_lock(&mutex);
    unit->prepared[device->index] = !error;
    preparing[device->index] = NULL;
  }
  if (!error && device->type == DEVICE_EMULATOR) error = share_host_globals(device);
  up_to_date[device->index] = !error && !next_unprepared(device);
  pthread_mutex_unlock(&mutex);
  this_thread_prepares = false;
  return error;
}

struct error *region_units_prepare(struct device *device) {
  return up_to_date[device->index] ? NULL : prepare_units(device);
}

unsigned region_units_device_types(void) {
  unsigned types = 0;
  pthread_mutex_lock(&mutex);
  for (struct region_unit *unit = units; unit; unit = unit->next) types |= unit->device_types;
  pthread_mutex_unlock(&mutex);
  return types;
}
