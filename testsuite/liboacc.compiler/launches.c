/* Lookups, bindings and ranges of work-items. */
#include "support/region.h"

enum { N = 1024, PRIME = 100003, BYTES = N * sizeof(int) };
static int a[N], b[N], wide[PRIME + N];

static void lookups_repeat(void) {
  char path[] = KERNELS;
  oacc_kernel kernel = OACC_get_kernel(path, "increment");
  EXPECT(kernel == OACC_get_kernel(KERNELS, "increment"));
  EXPECT(kernel == OACC_get_kernel("./kernels/../" KERNELS, "increment"));
  EXPECT(kernel != OACC_get_kernel(path, "add"));
}

static void each_id_runs_once(unsigned worksize, unsigned offset, int groupsize) {
  oacc_kernel kernel = OACC_get_kernel(KERNELS, "increment");
  fill(wide, PRIME + N, 0);
  OACC_set_kernel_arg(kernel, 0, OACC_copyin(wide, sizeof wide, 0, NULL, 0));
  OACC_start_kernel(kernel, worksize, offset, groupsize, NULL, 0);
  OACC_copyout(wide, sizeof wide, 0, NULL, 0);
  for (unsigned i = 0; i < PRIME + N; i++)
    EXPECT(wide[i] == (i >= offset && i < offset + worksize));
}

static void groups_have_the_size_asked_for(void) {
  oacc_kernel kernel = OACC_get_kernel(KERNELS, "group_size");
  OACC_set_kernel_arg(kernel, 0, OACC_create_on_device(a, BYTES, 1, NULL, 0));
  OACC_start_kernel(kernel, N, 0, 32, NULL, 0);
  OACC_copyout(a, BYTES, 0, NULL, 0);
  EXPECT(all_are(a, N, 32));
  OACC_start_kernel(kernel, 3 * 331, 0, 0, NULL, 0);
  OACC_copyout(a, BYTES, 0, NULL, 0);
  EXPECT(all_are(a, 3 * 331, a[0]) && 3 * 331 % a[0] == 0 && a[3 * 331] == 32);
}

static void bindings_last_and_point_inside(void) {
  oacc_kernel kernel = OACC_get_kernel(KERNELS, "add");
  fill(a, N, 3);
  fill(b, N, 0);
  OACC_set_kernel_arg(kernel, 0, OACC_copyin(a, BYTES, 0, NULL, 0));
  oacc_buffer whole = OACC_copyin(b, BYTES, 0, NULL, 0), half = OACC_check_present(b + N / 2);
  EXPECT(whole == OACC_check_present(b) && half != whole);
  EXPECT(half == OACC_copyin(b + N / 2, BYTES / 4, 1, NULL, 0));
  OACC_set_kernel_arg(kernel, 1, half);
  OACC_start_kernel(kernel, N / 2, 0, 0, NULL, 0);
  OACC_start_kernel(kernel, N / 2, 0, 0, NULL, 0);
  OACC_copyout(b, BYTES, 0, NULL, 0);
  EXPECT(all_are(b, N / 2, 0) && all_are(b + N / 2, N / 2, 6));
}

static void nulls_and_empty_arrays_do_nothing(void) {
  OACC_set_kernel_arg(NULL, 99, NULL);
  OACC_start_kernel(NULL, N, 0, 0, NULL, 99);
  OACC_enqueue_events(NULL, 1, 1);
  OACC_advance_events(NULL);
  OACC_wait_events(NULL);
  OACC_add_named_async(1, NULL);
  OACC_add_nameless_async(NULL);
  int untouched = 5;
  increment(NULL, 0);
  increment(&untouched, 0);
  EXPECT(untouched == 5);
}

int main(void) {
  lookups_repeat();
  each_id_runs_once(PRIME, 0, 0);
  each_id_runs_once(PRIME, 5, -1);
  each_id_runs_once(1, 7, 0);
  each_id_runs_once(0, 7, 0);
  each_id_runs_once(N, 3, 256);
  groups_have_the_size_asked_for();
  bindings_last_and_point_inside();
  nulls_and_empty_arrays_do_nothing();
  return 0;
}
