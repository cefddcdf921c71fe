/* The routines of openacc.h on one device. */
/* { dg-compiler cc } */
#include "expect.h"
#include <openacc.h>
#include <stdint.h>
#include <string.h>

enum { N = 1000 };
static int a[N], b[N];
static acc_device_t type;
static int number, shared;

static void devices(void) {
  type = acc_get_device_type();
  number = acc_get_device_num(type);
  shared = type == acc_device_host || type == acc_device_multicore;
  EXPECT(acc_get_num_devices(type) > number && acc_get_num_devices(acc_device_radeon) == 0);
  EXPECT(acc_get_property(number, type, acc_property_shared_memory_support) == (size_t)shared);
  EXPECT(*acc_get_property_string(0, acc_device_current, acc_property_name));
  EXPECT(!acc_get_property_string(number, type, acc_property_memory));
  EXPECT(acc_get_property(number, type, acc_property_free_memory) <=
         acc_get_property(number, type, acc_property_memory));
  EXPECT(acc_on_device(acc_device_host) && !acc_on_device(acc_device_not_host));
}

static void copies(void) {
  int *x = acc_malloc(sizeof a), *y = acc_malloc(sizeof a);
  EXPECT(x && y && !acc_malloc(0) && !acc_malloc(SIZE_MAX / 2));
  for (int i = 0; i < N; i++) a[i] = i;
  acc_memcpy_to_device_async(x, a, sizeof a, 1);
  acc_wait_device_async(1, 2, number);
  acc_memcpy_device_async(y, x, sizeof a, 2);
  acc_wait_all_device_async(3, number);
  acc_memcpy_from_device_async(b, y, sizeof b, 3);
  int waits[] = {acc_async_sync, 3};
  EXPECT(acc_wait_any(2, waits) == 1 && acc_wait_any_device(1, waits, number) == -1);
  EXPECT(memcmp(a, b, sizeof a) == 0 && acc_async_test_device(3, number));
  acc_wait_all_device(number);
  EXPECT(acc_async_test_all_device(number) && acc_async_test(12345));
  if (!shared) {
    acc_map_data(b, y, sizeof b);
    EXPECT(acc_deviceptr(b + 1) == y + 1 && acc_hostptr(y + 2) == b + 2);
    acc_memcpy_device(y, x + 5, sizeof *x);
    acc_delete(b, sizeof b); /* not its to end */
    acc_update_self(b, sizeof b);
    acc_unmap_data(b);
    EXPECT(b[0] == 5 && !acc_deviceptr(b) && !acc_hostptr(y));
  }
  acc_free(x);
  acc_free(y);
}

static void default_queue(void) {
  int initial = acc_get_default_async();
  acc_set_default_async(7);
  EXPECT(acc_get_default_async() == 7);
  a[0] = 42;
  acc_copyin_async(a, sizeof a, acc_async_noval);
  acc_wait(7);
  if (!shared) a[0] = 0;
  acc_copyout_async(a, sizeof a, acc_async_noval);
  acc_wait_device(7, number);
  EXPECT(a[0] == 42);
  acc_set_default_async(acc_async_default);
  EXPECT(acc_get_default_async() == initial);
}

static void nothing_to_do(void) {
  EXPECT(!acc_copyin(NULL, 0));
  acc_update_self(a, 0);
  acc_copyout(a, sizeof a);
  acc_memcpy_to_device(NULL, NULL, 0);
  acc_free(NULL);
  EXPECT(acc_is_present(a, sizeof a) == shared);
}

static void restarts(void) {
  acc_init(type);
  acc_init_device(number, type);
  acc_copyin(a, sizeof a);
  acc_shutdown(type);
  acc_shutdown_device(number, type);
  EXPECT(acc_is_present(a, sizeof a) == shared);
}

int main(void) {
  devices();
  for (int round = 0; round < 2; round++) {
    copies();
    default_queue();
    nothing_to_do();
    restarts();
  }
}
