/* What the standard says of the routines that choose and describe devices, and of default queues.
 */
/* { dg-compiler cc } */
/* { dg-set-target-env-var OACC_EMULATOR_DEVICES 3 } */
/* { dg-set-target-env-var OACC_EMULATOR_DELAY 2000 } */
/* { dg-case "" } */
/* { dg-case "OACC_MEMORY_LIMIT=1G" } */
#include "expect.h"
#include <acc_callback.h>

static int data[64], starts;

static void absent_devices_are_no_error_to_ask_about(acc_device_t type) {
  const acc_device_t absent[] = {acc_device_radeon, acc_device_none, (acc_device_t)99};
  for (int i = 0; i < 3; i++) {
    EXPECT(acc_get_num_devices(absent[i]) == 0 && acc_get_device_num(absent[i]) == -1);
    EXPECT(!acc_get_property(0, absent[i], acc_property_memory));
    EXPECT(!acc_get_property_string(0, absent[i], acc_property_name));
  }
  EXPECT(acc_get_property_string(-5, acc_device_current, acc_property_name));
  EXPECT(!acc_get_property_string(-1, type, acc_property_name));
  EXPECT(!acc_get_property(acc_get_num_devices(type), type, acc_property_free_memory));
}

static size_t free_memory(acc_device_t type) {
  return acc_get_property(0, type, acc_property_free_memory);
}

/* It counts the pool's idle memory, and so does not change when that goes back to the driver.  That
   takes too long to be seen on a GPU that IS_SHARED with other tests. */
static int free_memory_is_exact(acc_device_t type, size_t size, int is_shared) {
  void *block = acc_malloc(size);
  size_t less = free_memory(type);
  EXPECT(block && less + size <= acc_get_property(0, type, acc_property_memory));
  acc_free(block);
  size_t more = free_memory(type);
  if (is_shared) return more == less + size;
  acc_clear_freelists();
  return more == less + size && free_memory(type) == more;
}

/* Without a limit a GPU's figure also moves with other processes, so there any one try may show it.
 */
static void free_memory_follows_the_program(acc_device_t type) {
  int tries = type == acc_device_nvidia && !getenv("OACC_MEMORY_LIMIT") ? 200 : 1;
  for (size_t size = 1 << 20; size <= 64 << 20 && type != acc_device_host; size *= 64)
    for (int left = tries; !free_memory_is_exact(type, size, tries > 1);) EXPECT(--left > 0);
}

static void no_bytes_count_as_one(void) {
  int shared = acc_is_present(data, sizeof data);
  acc_create(data, sizeof data / 2);
  EXPECT(acc_is_present(&data[31], 0) && acc_is_present(&data[32], 0) == shared &&
         !acc_is_present(NULL, 0));
  acc_delete(data, sizeof data / 2);
}

static void the_first_default_queue_has_a_name(void) {
  int first = acc_get_default_async();
  acc_copyin(data, sizeof data);
  data[0] = 7;
  acc_update_device(data, sizeof data);
  acc_copyout_async(data, sizeof data, acc_async_noval);
  acc_set_default_async(5);
  EXPECT(acc_get_default_async() == 5);
  if (!acc_is_present(data, 1)) data[0] = 0;
  acc_wait(first);
  EXPECT(data[0] == 7);
  acc_set_default_async(first);
  EXPECT(acc_get_default_async() == first);
}

static void count_start(acc_prof_info *info, acc_event_info *event, acc_api_info *api) {
  (void)info, (void)event, (void)api;
  starts++;
}

static void a_device_starts_again_after_a_shutdown(acc_device_t type) {
  acc_callback_register(acc_ev_device_init_end, count_start, acc_reg);
  acc_init(type);
  EXPECT(starts == 0);
  acc_shutdown(type);
  acc_init(type);
  acc_init(type);
  EXPECT(starts == 1);
}

static void nvidia_means_the_named_device_where_there_is_none(acc_device_t type) {
  acc_set_device_type(acc_device_host);
  acc_init(acc_device_nvidia);
  EXPECT(acc_get_device_type() == type || acc_get_current_cuda_context());
  EXPECT(acc_get_num_devices(acc_device_nvidia) == acc_get_num_devices(acc_get_device_type()));
}

static void not_host_means_the_named_device(acc_device_t type) {
  if (type == acc_device_host || type == acc_device_multicore) return;
  acc_set_device_type(acc_device_host);
  acc_set_device_type(acc_device_not_host);
  EXPECT(acc_get_device_type() == type);
}

static void a_queue_waits_for_another_devices(void) {
  acc_init_device(2, acc_device_emulator);
  EXPECT(acc_get_device_type() == acc_device_emulator &&
         acc_get_device_num(acc_device_emulator) == 2);
  for (int round = 1; round <= 2; round++) {
    acc_set_device_num(2, acc_device_none);
    data[63] = round;
    acc_copyin(data, sizeof data);
    data[63] = 0;
    acc_copyout_async(data, sizeof data, 1);
    acc_set_device_num(0, acc_device_emulator);
    round == 1 ? acc_wait_device_async(1, 2, 2) : acc_wait_all_device_async(2, 2);
    acc_wait(2);
    EXPECT(data[63] == round);
  }
}

int main(void) {
  acc_device_t type = acc_get_device_type();
  absent_devices_are_no_error_to_ask_about(type);
  free_memory_follows_the_program(type);
  no_bytes_count_as_one();
  the_first_default_queue_has_a_name();
  a_device_starts_again_after_a_shutdown(type);
  nvidia_means_the_named_device_where_there_is_none(type);
  not_host_means_the_named_device(type);
  a_queue_waits_for_another_devices();
}
