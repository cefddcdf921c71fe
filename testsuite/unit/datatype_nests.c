/* Seeded random nests against their type maps, between every two kinds of memory.
   { dg-devices all } */
#include "../liboacc.datatype/support/typemap.h"
#include "core/memory.h"
#include "core/transfer.h"
#include "unit.h"

enum { GUARD = 64, QUEUE = 5, NESTS = 700 };
enum place { PAGEABLE, PINNED, MANAGED, DEVICE, OTHER_DEVICE, PLACES };

static void must(struct error *error) { ck_assert_msg(!error, "%s", error ? error->message : ""); }

struct buffer {
  enum place place;
  struct device *device;
  char *address;
  size_t size;
};

static struct buffer buffer_new(enum place place, const char *contents, size_t size) {
  static const enum memory_kind kinds[PLACES] = {MEMORY_PAGEABLE, MEMORY_PINNED, MEMORY_MANAGED,
                                                 MEMORY_DEVICE, MEMORY_DEVICE};
  struct buffer buffer = {.place = place, .size = size};
  int devices;
  must(device_current(&buffer.device));
  must(device_count(buffer.device->type, &devices));
  if (place == MANAGED && !buffer.device->properties.has_managed_memory) buffer.place = DEVICE;
  if (place == OTHER_DEVICE && devices == 1) buffer.place = DEVICE;
  if (buffer.place == OTHER_DEVICE)
    must(device_open(buffer.device->type, (buffer.device->number + 1) % devices, &buffer.device));
  void *address = place == PAGEABLE ? malloc(size) : NULL;
  if (!address) must(memory_allocate_for_user(buffer.device, kinds[buffer.place], size, &address));
  buffer.address = address;
  struct queue *queue;
  must(queue_get(buffer.device, ASYNC_SYNC, &queue));
  if (buffer.place >= DEVICE)
    must(transfer_to_device(queue, address, contents, size));
  else
    memcpy(address, contents, size);
  must(queue_wait(queue));
  return buffer;
}

/* Frees the buffer, and tells whether it held EXPECTED. */
static bool buffer_ends_as(struct buffer buffer, const char *expected) {
  char *found = malloc(buffer.size);
  struct queue *queue;
  must(queue_get(buffer.device, ASYNC_SYNC, &queue));
  if (buffer.place >= DEVICE) {
    must(transfer_to_host(queue, found, buffer.address, buffer.size));
    must(queue_wait(queue));
  } else {
    memcpy(found, buffer.address, buffer.size);
  }
  bool equal = memcmp(found, expected, buffer.size) == 0;
  free(found);
  if (buffer.place == PAGEABLE)
    free(buffer.address);
  else
    must(memory_free_for_user(buffer.address));
  return equal;
}

static unsigned hint_for(struct buffer buffer) {
  static const unsigned hints[PLACES] = {OACC_IN_PAGEABLE, OACC_IN_PINNED, OACC_IN_DEVICE,
                                         OACC_IN_DEVICE, 0};
  return below(3) ? 0 : hints[buffer.place];
}

struct trial {
  oacc_type type;
  size_t count, offset, size;
  char *typed, *packed;
  unsigned typed_hint, packed_hint;
  bool unpack;
};

/* Blocking, on a queue, or with a request that is waited for or polled.  It frees the type as soon
   as the work is issued. */
static void run_trial(struct trial t) {
  size_t way = below(4);
  int async = way ? QUEUE : ASYNC_SYNC;
  oacc_request request = NULL;
  oacc_request *wanted = way >= 2 ? &request : NULL;
  if (t.unpack)
    EXPECT_OK(oacc_unpack_range(t.packed, t.size, t.count, t.type, t.offset, t.size, t.typed,
                                t.packed_hint | t.typed_hint << 4, async, wanted));
  else
    EXPECT_OK(oacc_pack_range(t.typed, t.count, t.type, t.offset, t.size, t.packed, t.size,
                              t.typed_hint | t.packed_hint << 4, async, wanted));
  oacc_type_free(t.type);
  struct queue *queue;
  must(queue_current(QUEUE, &queue));
  if (way == 1) must(queue_wait(queue));
  if (way == 2) EXPECT_OK(oacc_request_wait(&request));
  for (int done = way != 3; !done;) EXPECT_OK(oacc_request_test(&request, &done));
  ck_assert_ptr_null(request);
}

/* Takes the type and the map. */
static void check_move(oacc_type type, size_t count, struct typemap map, size_t seed) {
  bool overlaps;
  size_t *places = typemap_places(&map, &overlaps);
  struct trial t = {.type = type, .count = count, .size = map.size};
  t.unpack = !overlaps && below(2);
  if (below(2)) {
    size_t step = below(2) ? 8 : 1;
    t.offset = below(map.size / step + 1) * step;
    t.size = below((map.size - t.offset) / step + 1) * step;
  }
  size_t typed_at = GUARD + (below(4) ? (size_t)map.true_low % 16 : below(16));
  size_t packed_at = GUARD + (below(4) ? 0 : below(16));
  size_t typed_size = typed_at + (size_t)(map.true_high - map.true_low) + GUARD;
  size_t packed_size = packed_at + t.size + GUARD;
  char *typed = malloc(typed_size);
  char *packed = malloc(packed_size);
  scramble(typed, typed_size);
  scramble(packed, packed_size);
  struct buffer typed_buffer = buffer_new(below(2) ? DEVICE : below(PLACES), typed, typed_size);
  struct buffer packed_buffer = buffer_new(below(PLACES), packed, packed_size);
  t.typed = typed_buffer.address + typed_at - map.true_low;
  t.packed = packed_buffer.address + packed_at;
  t.typed_hint = hint_for(typed_buffer);
  t.packed_hint = hint_for(packed_buffer);
  run_trial(t);
  for (size_t i = 0; i < t.size; i++)
    if (t.unpack)
      typed[typed_at + places[t.offset + i]] = packed[packed_at + i];
    else
      packed[packed_at + i] = typed[typed_at + places[t.offset + i]];
  bool typed_is_right = buffer_ends_as(typed_buffer, typed);
  bool packed_is_right = buffer_ends_as(packed_buffer, packed);
  ck_assert_msg(typed_is_right && packed_is_right, "seed %zu: unpack %d, typed in %d, packed in %d",
                seed, t.unpack, typed_buffer.place, packed_buffer.place);
  free(typed);
  free(packed);
  free(places);
  free(map.entries);
}

static void use_two_devices(void) { setenv("OACC_EMULATOR_DEVICES", "2", 1); }

START_TEST(random_nests_move_their_bytes_and_no_others) {
  for (size_t seed = 0; seed < NESTS; seed++) {
    random_state = seed;
    struct recipe *recipe = recipe_new(1 + below(4));
    size_t count = below(5) ? below(4) + (seed % 50 != 0) : 1 + below(40);
    if (labs(extent_of(recipe->type)) > 2048) count = count % 3 + 1;
    struct typemap map = typemap_of_items(recipe, count);
    oacc_type type;
    EXPECT_OK(oacc_type_dup(recipe->type, &type));
    recipe_free(recipe);
    check_move(type, count, map, seed);
  }
}
END_TEST

/* Long runs make a tree in place of a table. */
START_TEST(nests_of_long_runs_do_too) {
  for (size_t seed = 0; seed < 60; seed++) {
    random_state = seed;
    struct recipe element = {.kind = BUILTIN, .count = below(2)};
    struct recipe run = {.kind = CONTIGUOUS, .count = 545 + below(16)};
    struct recipe inner = {INDEXED, 3, {1, 2, 1}, .displacements = {0, 5, 2}};
    struct recipe loop = {VECTOR, 3, {1, 1, 1}, .displacements = {-2}};
    struct recipe outer = inner;
    struct recipe *chain[] = {&element, &run, &inner, &loop, &outer};
    size_t last = seed % 3 ? 4 : 2;
    for (size_t i = 0; i <= last; i++) {
      chain[i]->parts[0] = i ? chain[i - 1] : NULL;
      EXPECT_OK(recipe_construct(chain[i]));
    }
    for (size_t i = 0; i < last; i++) oacc_type_free(chain[i]->type);
    size_t count = 1 + below(2);
    check_move(chain[last]->type, count, typemap_of_items(chain[last], count), seed);
  }
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("datatype nests");
  TCase *tcase = tcase_create("moves");
  tcase_set_timeout(tcase, 100);
  tcase_add_checked_fixture(tcase, use_two_devices, NULL);
  tcase_add_test(tcase, random_nests_move_their_bytes_and_no_others);
  tcase_add_test(tcase, nests_of_long_runs_do_too);
  suite_add_tcase(suite, tcase);
  return suite;
}
