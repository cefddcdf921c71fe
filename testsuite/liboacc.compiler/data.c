/* What is copied when, and the rules for settled data. */
#include "support/region.h"

enum { N = 1024, BYTES = N * sizeof(int) };
static int a[N];
static bool own_memory;

static void start_afresh(int value) {
  acc_delete(a, BYTES);
  fill(a, N, value);
}

/* Both memories are one on some devices. */
static bool copied_out_is(int on_device, int on_host) {
  OACC_copyout(a, BYTES, 1, NULL, 0);
  return all_are(a, N, own_memory ? on_device : on_host);
}

static void check_present_decides_about_the_copy(void) {
  start_afresh(1);
  OACC_copyin(a, BYTES, 1, NULL, 0);
  fill(a, N, 2);
  OACC_copyin(a, BYTES, 1, NULL, 0);
  OACC_create_on_device(a, BYTES, 0, NULL, 0);
  EXPECT(copied_out_is(1, 2));
  OACC_check_present(a);
  fill(a, N, 3);
  OACC_copyin(a, BYTES, 0, NULL, 0);
  fill(a, N, 4);
  EXPECT(copied_out_is(3, 4));
}

static void unmapped_data_is_left_alone(void) {
  static int unmapped[N];
  fill(unmapped, N, 9);
  OACC_copyout(unmapped, BYTES, 0, NULL, 0);
  EXPECT(all_are(unmapped, N, 9));
}

static void the_host_may_change_data_between_regions(void) {
  start_afresh(0);
  for (int round = 0; round < 3; round++) {
    fill(a, N, 10 * round);
    increment(a, N);
    EXPECT(all_are(a, N, 10 * round + 1));
  }
}

static void settled_data_gives_way_to_other_ranges(void) {
  static const unsigned ranges[][2] = {{0, 256}, {256, 256}, {128, 256},
                                       {0, N},   {256, 256}, {0, N}};
  for (int i = 0; i < 6; i++) {
    fill(a, N, i);
    increment(a + ranges[i][0], ranges[i][1]);
    for (unsigned j = 0; j < N; j++) EXPECT(a[j] == i + (j - ranges[i][0] < ranges[i][1]));
  }
}

static void settled_data_is_absent_to_acc(void) {
  increment(a, N);
  EXPECT(acc_is_present(a, BYTES) == !own_memory);
  fill(a, N, 7);
  acc_copyin(a, BYTES);
  OACC_wait_events(issue_region("increment", a, N, N, false));
  acc_copyout(a, BYTES);
  EXPECT(all_are(a, N, 8) && acc_is_present(a, BYTES) == !own_memory);
}

static void handles_outlast_a_copyout_and_unsettle(void) {
  start_afresh(0);
  increment(a, N);
  fill(a, N, 50);
  OACC_start_kernel(OACC_get_kernel(KERNELS, "increment"), N, 0, 0, NULL, 0);
  EXPECT(acc_is_present(a, BYTES));
  OACC_copyin(a, BYTES, 1, NULL, 0);
  EXPECT(copied_out_is(2, 51));
}

static void only_a_whole_copy_that_was_waited_for_settles(void) {
  start_afresh(0);
  OACC_copyin(a, BYTES, 1, NULL, 0);
  OACC_copyout(a, BYTES / 2, 1, NULL, 0);
  EXPECT(acc_is_present(a, BYTES));
  OACC_add_named_async(3, issue_region("increment", a, N, N, true));
  EXPECT(acc_is_present(a, BYTES));
  acc_wait(3);
  EXPECT(all_are(a, N, 1) && acc_is_present(a, BYTES) == !own_memory);
}

static void data_stays_until_acc_delete(void) {
  start_afresh(0);
  for (int i = 0; i < 5; i++) OACC_wait_events(issue_region("increment", a, N, N, false));
  EXPECT(acc_is_present(a, BYTES) && all_are(a, N, own_memory ? 0 : 5));
  acc_update_self(a, BYTES);
  EXPECT(all_are(a, N, 5));
  acc_delete(a, BYTES);
  EXPECT(acc_is_present(a, BYTES) == !own_memory);
}

static void data_that_acc_holds_never_settles(void) {
  start_afresh(1);
  acc_copyin(a, BYTES);
  EXPECT(OACC_check_present(a + 1) == OACC_copyin(a + 1, sizeof *a, 1, NULL, 0));
  increment(a, N);
  fill(a, N, 20);
  increment(a, N);
  EXPECT(all_are(a, N, own_memory ? 3 : 21));
  acc_delete(a, BYTES);
  EXPECT(acc_is_present(a, BYTES) == !own_memory);
}

int main(void) {
  own_memory = has_own_memory();
  check_present_decides_about_the_copy();
  unmapped_data_is_left_alone();
  the_host_may_change_data_between_regions();
  settled_data_gives_way_to_other_ranges();
  settled_data_is_absent_to_acc();
  handles_outlast_a_copyout_and_unsettle();
  only_a_whole_copy_that_was_waited_for_settles();
  data_stays_until_acc_delete();
  data_that_acc_holds_never_settles();
  return 0;
}
