/* Arrays and packs share the present table and the queues with directives.
   { dg-compiler stock plugin }
   { dg-set-target-env-var OACC_EMULATOR_DELAY 2000 } */
#include "support/expect_ok.h"
#include <oacc/array.h>
#include <openacc.h>

enum { N = 1000, QUEUE = 4 };

static void add_one(double *x) {
#pragma acc parallel loop present(x[0:N]) async(QUEUE)
  for (int i = 0; i < N; i++) x[i] += 1;
}

static void array_is_present(int shares_memory) {
  oacc_array array;
  EXPECT_OK(oacc_array_create(1, N / 2, OACC_TYPE_DOUBLE, OACC_TYPE_DOUBLE, 0, QUEUE, &array));
  EXPECT_OK(oacc_array_grow(array, 1, N));
  double *x = oacc_array_host(array);
  EXPECT(acc_deviceptr(x) == oacc_array_device(array));
  for (int i = 0; i < N; i++) x[i] = i;
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_DEVICE, acc_async_noval));
  add_one(x);
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_HOST, acc_async_sync));
  for (int i = 0; i < N; i++) EXPECT(x[i] == i + 1);
#pragma acc data present(x[0:N])
  if (!shares_memory) {
    EXPECT(oacc_array_resize(array, 1, 1) != OACC_SUCCESS &&
           oacc_array_free(array) != OACC_SUCCESS);
    EXPECT(oacc_array_host(array) == x && acc_is_present(x, N * sizeof *x));
  }
  EXPECT_OK(oacc_array_free(array));
  EXPECT(shares_memory || !acc_is_present(x, 1));
}

/* The download must catch the device side between the two kernels. */
static void conversions_keep_queue_order(void) {
  oacc_array array;
  EXPECT_OK(oacc_array_create(1, N, OACC_TYPE_DOUBLE, OACC_TYPE_FLOAT, 0, QUEUE, &array));
  double *x = oacc_array_host(array);
  float *y = oacc_array_device(array);
  for (int i = 0; i < N; i++) x[i] = i;
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_DEVICE, QUEUE));
  for (int pass = 0; pass < 2; pass++) {
#pragma acc parallel loop deviceptr(y) async(QUEUE)
    for (int i = 0; i < N; i++) y[i] *= 2;
    if (pass == 0) EXPECT_OK(oacc_array_update(array, OACC_ARRAY_HOST, QUEUE));
  }
#pragma acc wait(QUEUE)
  for (int i = 0; i < N; i++) EXPECT(x[i] == 2 * i);
  EXPECT_OK(oacc_array_free(array));
}

static void wrap_holds_a_mapping(int shares_memory) {
  static double x[N];
  oacc_array array;
#pragma acc data copyin(x)
  EXPECT_OK(oacc_array_wrap(x, 10, N / 10, OACC_TYPE_DOUBLE, QUEUE, &array));
  add_one(x);
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_HOST, acc_async_sync));
  EXPECT(x[0] == 1 && x[N - 1] == 1);
  EXPECT_OK(oacc_array_free(array));
  EXPECT(shares_memory || !acc_is_present(x, 1));
}

/* The even elements go from the device, and from the host's copy, to the odd places. */
static void packs_keep_queue_order(int shares_memory) {
  static double x[N], stream[N / 2], again[N / 2];
  oacc_type evens;
  EXPECT_OK(oacc_type_vector(N / 2, 1, 2, OACC_TYPE_DOUBLE, &evens));
  for (int i = 0; i < N; i++) x[i] = i;
#pragma acc data copy(x)
  {
    add_one(x);
    EXPECT_OK(oacc_pack_range(x, 1, evens, 0, OACC_TO_END, stream, sizeof stream, OACC_IN_PRESENT,
                              QUEUE, NULL));
#pragma acc host_data use_device(x)
    EXPECT_OK(oacc_unpack(stream, 1, evens, x + 1, QUEUE));
    add_one(x);
#pragma acc update self(x) async(QUEUE)
    EXPECT_OK(oacc_pack(x + 1, 1, evens, again, QUEUE));
#pragma acc wait(QUEUE)
  }
  for (int i = 0; i < N / 2; i++) EXPECT(stream[i] == 2 * i + 1 && again[i] == 2 * i + 2);
  oacc_status absent = oacc_pack_range(x, 1, evens, 0, OACC_TO_END, stream, sizeof stream,
                                       OACC_IN_PRESENT, acc_async_sync, NULL);
  EXPECT(absent == (shares_memory ? OACC_SUCCESS : OACC_ERROR_NOT_PRESENT));
  void *small = acc_malloc(256);
  if (!shares_memory)
    EXPECT_REFUSAL(oacc_pack(x, 1, evens, small, QUEUE), OACC_ERROR_OUT_OF_RANGE, "too short");
  acc_free(small);
  oacc_type_free(evens);
}

int main(void) {
  int local;
  int shares_memory = acc_is_present(&local, sizeof local);
  array_is_present(shares_memory);
  conversions_keep_queue_order();
  wrap_holds_a_mapping(shares_memory);
  packs_keep_queue_order(shares_memory);
  return 0;
}
