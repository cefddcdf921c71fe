/* { dg-devices nvidia opencl emulator } */
#include "core/delivery.h"
#include "core/memory.h"
#include "core/transfer.h"
#include "core_test.h"
#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KIB = 1024, MIB = KIB * KIB };

static unsigned char *allocate(enum memory_kind kind, size_t size) {
  void *address = NULL;
  if (kind == MEMORY_PAGEABLE)
    address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  else
    OK(memory_allocate_for_user(test_device(), kind, size, &address));
  return address;
}

/* Each upload reads what the download before it has yet to deliver. */
static void relay(struct queue *queue, enum memory_kind kind, size_t size) {
  uint64_t seed = size;
  unsigned char *hosts[3];
  for (int i = 0; i < 3; i++) hosts[i] = allocate(kind, size + 2) + 1;
  fill_randomly(&seed, hosts[0], size);
  hosts[2][-1] = hosts[2][size] = 254;
  for (int i = 0; i < 2; i++) {
    unsigned char *device = allocate(MEMORY_DEVICE, size + 3);
    OK(transfer_to_device(queue, device + 3, hosts[i], size));
    OK(transfer_to_host(queue, hosts[i + 1], device + 3, size));
    OK(memory_free_for_user(device));
  }
  OK(queue_wait(queue));
  ck_assert_msg(!memcmp(hosts[0], hosts[2], size), "%zu bytes differ", size);
  ck_assert(hosts[2][-1] == 254 && hosts[2][size] == 254);
}

START_TEST(every_route_keeps_queue_order) {
  static const size_t sizes[] = {1,           5000,        512 * KIB - 1, (size_t)512 * KIB,
                                 9 * MIB + 7, 65 * MIB + 1};
  setenv("OACC_THREADS", "3", 1);
  struct queue *queue = test_queue(_i % 2 ? 4 : ASYNC_SYNC);
  for (size_t i = 0; i < (_i < 2 ? 6 : 4); i++)
    relay(queue, _i < 2 ? MEMORY_PAGEABLE : MEMORY_PINNED, sizes[i]);
}

/* Enough of them to reach whatever way a backend keeps for frequent small copies. */
START_TEST(small_copies_have_exact_ends_at_any_alignment) {
  enum { ROOM = 40 * KIB };
  static unsigned char from[ROOM], wanted[ROOM], seen[ROOM];
  unsigned char *device = allocate(MEMORY_DEVICE, ROOM);
  struct queue *queue = test_queue(ASYNC_SYNC);
  uint64_t seed = 1;
  OK(transfer_to_device(queue, device, wanted, ROOM));
  for (int round = 0; round < 300; round++) {
    size_t size = 1 + draw(&seed, (size_t)1 << draw(&seed, 16));
    size_t start = draw(&seed, 64) * (round % 2 ? 16 : 1);
    fill_randomly(&seed, from, size);
    memcpy(wanted + start, from, size);
    OK(transfer_to_device(queue, device + start, from, size));
    OK(transfer_to_host(queue, seen + start, device + start, size));
    OK(queue_wait(queue));
    HOLDS(!memcmp(seen, wanted, ROOM));
    OK(transfer_to_host(queue, seen, device, ROOM));
    OK(queue_wait(queue));
    HOLDS(!memcmp(seen, wanted, ROOM));
  }
}

START_TEST(rows_leave_their_gaps_alone) {
  static const size_t shapes[][2] = {{7, 100}, {3000, 3000}, {(size_t)600 * KIB, 3}};
  size_t width = shapes[_i][0];
  size_t rows = shapes[_i][1];
  uint64_t seed = 1;
  unsigned char *from = allocate(MEMORY_PAGEABLE, rows * (width + 5));
  unsigned char *to = allocate(MEMORY_PAGEABLE, rows * (width + 1));
  unsigned char *device = allocate(MEMORY_DEVICE, rows * (width + 3));
  fill_randomly(&seed, from, rows * (width + 5));
  struct queue *queue = test_queue(1);
  OK(transfer_rows(
      queue, &(struct copy){COPY_TO_DEVICE, device, from, width, rows, width + 3, width + 5}));
  OK(transfer_rows(queue,
                   &(struct copy){COPY_TO_HOST, to, device, width, rows, width + 1, width + 3}));
  OK(queue_wait(queue));
  for (size_t row = 0; row < rows; row++)
    HOLDS(!memcmp(to + row * (width + 1), from + row * (width + 5), width) &&
          !to[row * (width + 1) + width]);
}

START_TEST(unchanged_data_is_not_written_to_read_only_memory) {
  size_t size = _i ? 3 * MIB : 100;
  uint64_t seed = 1;
  unsigned char *host = allocate(MEMORY_PAGEABLE, size);
  unsigned char *device = allocate(MEMORY_DEVICE, size);
  struct queue *queue = test_queue(ASYNC_SYNC);
  fill_randomly(&seed, host, size);
  mprotect(host, size, PROT_READ);
  OK(transfer_to_device(queue, device, host, size));
  OK(transfer_changes_to_host(queue, host, device, size));
  OK(queue_wait(queue));
  mprotect(host, size, PROT_READ | PROT_WRITE);
  OK(transfer_fill(queue, device + size - 1, 1, "\xff", 1));
  OK(transfer_changes_to_host(queue, host, device, size));
  OK(queue_wait(queue));
  ck_assert_int_eq(host[size - 1], 255);
}

START_TEST(a_copy_back_spares_dead_frames_and_newer_scalars) {
  static int global = 5;
  int local = 0;
  unsigned char *device = allocate(MEMORY_DEVICE, sizeof global);
  struct queue *queue = test_queue(1);
  OK(transfer_to_device(queue, device, &global, sizeof global));
  OK(transfer_changes_to_host(queue, &global, device, sizeof global));
  global = 6;
  OK(queue_wait(queue));
  ck_assert_int_eq(global, 6);
  OK(transfer_changes_to_host(queue, &local, device, sizeof local));
  ck_assert_int_eq(local, 5);
}

/* Far more names than there are queues. */
START_TEST(a_wait_delivers_the_downloads_of_the_queues_that_it_follows) {
  enum { NAMES = 400 };
  static int numbers[NAMES];
  int *device = (int *)allocate(MEMORY_DEVICE, sizeof numbers);
  struct queue *previous = test_queue(INT_MIN);
  for (int i = 0; i < NAMES; i++) {
    struct queue *queue = test_queue(INT_MAX - 9973 * i);
    OK(queue_follow_queue(queue, previous));
    OK(transfer_fill(queue, device + i, sizeof i, &i, sizeof i));
    OK(transfer_to_host(queue, numbers + i, device + i, sizeof i));
    previous = queue;
  }
  ck_assert_ptr_null(queue_find(test_device(), 12345));
  OK(queue_wait(previous));
  for (int i = 0; i < NAMES; i++) HOLDS(numbers[i] == i);
}

static atomic_bool delivery_has_begun, delivery_has_ended;

static void deliver_slowly(struct delivery *delivery) {
  (void)delivery;
  delivery_has_begun = true;
  usleep(50000);
  delivery_has_ended = true;
}

static void *wait_for(void *queue) {
  OK(queue_wait(queue));
  return NULL;
}

START_TEST(a_wait_outlasts_a_download_that_another_thread_is_delivering) {
  struct queue *middle = test_queue(1), *first = test_queue(2), *last = test_queue(3);
  struct delivery delivery = {.deliver = deliver_slowly};
  OK(delivery_add(first, &delivery));
  OK(queue_follow_queue(middle, first));
  OK(queue_follow_queue(last, middle));
  pthread_t other;
  pthread_create(&other, NULL, wait_for, last);
  while (!delivery_has_begun) usleep(100);
  OK(queue_wait(middle));
  HOLDS(delivery_has_ended);
  pthread_join(other, NULL);
}

START_TEST(on_an_exposed_queue_the_stream_alone_tells_arrival) {
  static char bytes[2];
  char *device = (char *)allocate(MEMORY_DEVICE, 1);
  struct queue *queue = test_queue(1);
  void *native = NULL;
  OK(transfer_fill(queue, device, 1, "a", 1));
  OK(transfer_to_host(queue, &bytes[0], device, 1));
  OK(queue_expose(queue, &native));
  if (!native) SKIP("the device has no native streams");
  OK(transfer_to_host(queue, &bytes[1], device, 1));
  OK(queue->device->backend->stream_wait(queue->stream));
  ck_assert_mem_eq(bytes, "aa", 2);
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("transfer");
  tcase_add_loop_test(tests, every_route_keeps_queue_order, 0, 4);
  tcase_add_test(tests, small_copies_have_exact_ends_at_any_alignment);
  tcase_add_loop_test(tests, rows_leave_their_gaps_alone, 0, 3);
  tcase_add_loop_test(tests, unchanged_data_is_not_written_to_read_only_memory, 0, 2);
  tcase_add_test(tests, a_copy_back_spares_dead_frames_and_newer_scalars);
  tcase_add_test(tests, a_wait_delivers_the_downloads_of_the_queues_that_it_follows);
  tcase_add_test(tests, a_wait_outlasts_a_download_that_another_thread_is_delivering);
  tcase_add_test(tests, on_an_exposed_queue_the_stream_alone_tells_arrival);
  return suite_of("transfer", tests);
}
