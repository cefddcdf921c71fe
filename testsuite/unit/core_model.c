/* Seeded random holds, copies and waits, against a model that is a plain list.  Each world has its
   own host bytes; several run at once on shared queues, pools and tables.
   { dg-devices nvidia opencl emulator } */
#include "core/present.h"
#include "core/transfer.h"
#include "core_test.h"
#include <pthread.h>

enum { ARENA = 1 << 16, MOST_ENTRIES = 40, QUEUES = 3, THREADS = 8 };

struct entry {
  size_t start, size;
  unsigned counts[2]; /* by enum hold */
  struct mapping *mapping;
  char *address;
};

struct world {
  uint64_t seed;
  int steps, device_number;
  struct queue *queue;
  struct entry entries[MOST_ENTRIES];
  size_t entry_count;
  unsigned char host[ARENA], host_model[ARENA], device_model[ARENA];
};

static struct entry *overlapping(struct world *world, size_t start, size_t size) {
  for (struct entry *entry = world->entries; entry < world->entries + world->entry_count; entry++)
    if (start < entry->start + entry->size && entry->start < start + size) return entry;
  return NULL;
}

static bool contains(const struct entry *entry, size_t start, size_t size) {
  return entry && start >= entry->start && start + size <= entry->start + entry->size;
}

static void upload(struct world *world, const struct entry *entry, size_t start, size_t size) {
  OK(transfer_to_device(world->queue, entry->address + (start - entry->start), world->host + start,
                        size));
  memcpy(world->device_model + start, world->host_model + start, size);
}

static void download(struct world *world, const struct entry *entry, size_t start, size_t size) {
  OK(transfer_to_host(world->queue, world->host + start, entry->address + (start - entry->start),
                      size));
  memcpy(world->host_model + start, world->device_model + start, size);
}

static void enter(struct world *world, size_t start, size_t size) {
  struct entry *entry = overlapping(world, start, size);
  struct present_request request = {.host = world->host + start,
                                    .size = size,
                                    .hold = (enum hold)draw(&world->seed, 2),
                                    .alignment = (size_t)1 << draw(&world->seed, 11)};
  struct mapping *mapping = NULL;
  bool fresh = false;
  if (entry && !contains(entry, start, size)) {
    FAILS(present_acquire(world->queue, &request, &mapping, &fresh), OACC_ERROR_PARTLY_PRESENT,
          "partly present");
    return;
  }
  if (!entry && world->entry_count == MOST_ENTRIES) return;
  OK(present_acquire(world->queue, &request, &mapping, &fresh));
  HOLDS(fresh == !entry);
  if (!entry) {
    HOLDS(((uintptr_t)mapping->device - (uintptr_t)mapping->host) % request.alignment == 0);
    entry = &world->entries[world->entry_count++];
    *entry = (struct entry){start, size, {0}, mapping, mapping->device};
    upload(world, entry, start, size);
    present_publish(world->queue, mapping);
  }
  HOLDS(mapping == entry->mapping);
  entry->counts[request.hold]++;
}

static void leave(struct world *world, struct entry *entry, enum hold hold, bool finalize) {
  bool last = false;
  OK(present_release(world->queue, entry->mapping, hold, finalize, &last));
  entry->counts[hold] = finalize || !entry->counts[hold] ? 0 : entry->counts[hold] - 1;
  HOLDS(last == (!entry->counts[0] && !entry->counts[1]));
  if (!last) return;
  download(world, entry, entry->start, entry->size);
  present_retire(world->queue, entry->mapping);
  *entry = world->entries[--world->entry_count];
}

static void look_up(struct world *world, size_t start, size_t size) {
  struct device *device = world->queue->device;
  const struct entry *entry = overlapping(world, start, 1);
  char *address = present_device_address(device, world->host + start, size);
  HOLDS(address == (contains(entry, start, size) ? entry->address + (start - entry->start) : NULL));
  void *host = NULL;
  if (address) OK(present_host_address(device, address, &host));
  HOLDS(!address || host == world->host + start);
}

static void change_on_device(struct world *world, const struct entry *entry, size_t start,
                             size_t size) {
  unsigned char byte = (unsigned char)draw(&world->seed, 256);
  OK(transfer_fill(world->queue, entry->address + (start - entry->start), size, &byte, 1));
  memset(world->device_model + start, byte, size);
}

static void wait_and_compare(struct world *world) {
  OK(queue_wait(world->queue));
  HOLDS(memcmp(world->host, world->host_model, ARENA) == 0);
}

static void change_queue(struct world *world) {
  size_t choice = draw(&world->seed, QUEUES + 1);
  struct queue *next = test_queue(choice == QUEUES ? ASYNC_SYNC : (int)choice);
  OK(queue_follow_queue(next, world->queue));
  world->queue = next;
}

static void take_step(struct world *world) {
  uint64_t *seed = &world->seed;
  size_t size = 1 + draw(seed, (size_t)1 << draw(seed, 13));
  size_t start = draw(seed, ARENA - size);
  struct entry *entry = world->entry_count ? &world->entries[draw(seed, world->entry_count)] : NULL;
  size_t inner_size = entry ? 1 + draw(seed, entry->size) : 0;
  size_t inner = entry ? entry->start + draw(seed, entry->size - inner_size + 1) : 0;
  switch (draw(seed, entry ? 12 : 4)) {
  case 0:
    enter(world, start, size);
    break;
  case 1:
    look_up(world, start, size);
    break;
  case 2:
    change_queue(world);
    break;
  case 3:
    if (draw(seed, 4)) break;
    wait_and_compare(world);
    fill_randomly(seed, world->host + start, size);
    memcpy(world->host_model + start, world->host + start, size);
    break;
  case 4:
    enter(world, inner, inner_size);
    break;
  case 5:
    look_up(world, inner, inner_size + draw(seed, 2));
    break;
  case 6:
    upload(world, entry, inner, inner_size);
    break;
  case 7:
    download(world, entry, inner, inner_size);
    break;
  case 8:
    change_on_device(world, entry, inner, inner_size);
    break;
  default:
    leave(world, entry, (enum hold)draw(seed, 2), !draw(seed, 8));
  }
}

static void *live(void *context) {
  struct world *world = context;
  OK(device_select(test_device()->type, world->device_number));
  world->queue = test_queue(0);
  for (int step = 0; step < world->steps; step++) take_step(world);
  while (world->entry_count) leave(world, world->entries, (enum hold)draw(&world->seed, 2), true);
  wait_and_compare(world);
  return NULL;
}

static void expect_nothing_in_use(void) {
  struct device *device = NULL;
  for (unsigned i = 0; (device = device_at(i)); i++) {
    struct memory_usage usage;
    OK(device_shut_down(device));
    OK(memory_usage(device, &usage));
    ck_assert_uint_eq(usage.in_use, 0);
    ck_assert_uint_eq(usage.reserved, 0);
  }
}

static struct world worlds[THREADS];

START_TEST(one_thread) {
  setenv("OACC_POOL", "1", 1);
  worlds[0].seed = (uint64_t)_i;
  worlds[0].steps = 6000;
  live(worlds);
  expect_nothing_in_use();
}

START_TEST(eight_threads_on_delayed_queues) {
  setenv("OACC_POOL", "1", 1);
  setenv("OACC_EMULATOR_DEVICES", "2", 1);
  setenv("OACC_EMULATOR_DELAY", "20", 1);
  pthread_t threads[THREADS];
  int devices = test_device()->type == DEVICE_EMULATOR ? 2 : 1;
  for (int i = 0; i < THREADS; i++) {
    worlds[i].seed = 100 + (uint64_t)i;
    worlds[i].steps = 2500;
    worlds[i].device_number = i % devices;
    pthread_create(&threads[i], NULL, live, &worlds[i]);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  expect_nothing_in_use();
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("model");
  tcase_add_loop_test(tests, one_thread, 0, 2);
  tcase_add_test(tests, eight_threads_on_delayed_queues);
  return suite_of("model", tests);
}
