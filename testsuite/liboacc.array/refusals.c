/* A call that fails names the cause and leaves the array as it was.
   { dg-set-target-env-var OACC_MEMORY_LIMIT 64M } */
#include "support/expect_ok.h"
#include <oacc/array.h>
#include <openacc.h>
#include <stdint.h>

static const oacc_status invalid = OACC_ERROR_INVALID_ARGUMENT;
static const oacc_status range = OACC_ERROR_OUT_OF_RANGE;

static void refuse_to_make(void) {
  oacc_array array = NULL;
  oacc_type real = OACC_TYPE_DOUBLE;
  oacc_type derived;
  EXPECT_OK(oacc_type_dup(real, &derived));
  EXPECT_REFUSAL(oacc_array_create(SIZE_MAX / 2, 3, real, real, 0, 1, &array), OACC_ERROR_OVERFLOW,
                 "overflow");
  EXPECT_REFUSAL(oacc_array_create(1, 1UL << 50, real, real, 0, 1, &array),
                 OACC_ERROR_OUT_OF_MEMORY, "memory");
  EXPECT_REFUSAL(oacc_array_create(1, 1, real, derived, 0, 1, &array), invalid, "built-in");
  EXPECT_REFUSAL(oacc_array_create(1, 1, real, OACC_TYPE_FLOAT_COMPLEX, 0, 1, &array), invalid,
                 "OACC_TYPE_DOUBLE and OACC_TYPE_FLOAT_COMPLEX");
  EXPECT_REFUSAL(oacc_array_create(1, 1, real, real, 3, 1, &array), invalid, "flags");
  EXPECT_REFUSAL(oacc_array_create(1, 1, real, real, 0x30, 1, &array), invalid, "flags");
  EXPECT_REFUSAL(oacc_array_create(1, 1, real, real, 0, 1, NULL), invalid, "null");
  EXPECT_REFUSAL(oacc_array_create_like(NULL, 1, 1, real, real, 0, &array), invalid, "null");
  EXPECT_REFUSAL(oacc_array_wrap(NULL, 1, 1, real, 1, &array), invalid, "null");
  EXPECT_REFUSAL(oacc_array_update(NULL, OACC_ARRAY_HOST, 1), invalid, "null");
  EXPECT(!array);
  oacc_type_free(derived);
}

static void refuse_to_change(oacc_type device_type) {
  oacc_array array;
  oacc_array other = NULL;
  EXPECT_OK(oacc_array_create(2, 3, OACC_TYPE_DOUBLE, device_type, 0, 7, &array));
  EXPECT_OK(oacc_array_fill(array, OACC_ARRAY_BOTH, &(double){4}, acc_async_sync));
  double *host = oacc_array_host(array);
  void *device = oacc_array_device(array);
  EXPECT_REFUSAL(oacc_array_resize(array, 1 << 20, 1 << 30), OACC_ERROR_OUT_OF_MEMORY, "memory");
  EXPECT_REFUSAL(oacc_array_grow(array, SIZE_MAX, 1), OACC_ERROR_OVERFLOW, "overflow");
  EXPECT_REFUSAL(oacc_array_update_first(array, OACC_ARRAY_HOST, 7, 1), range, "past the end");
  EXPECT_REFUSAL(oacc_array_update_block(array, OACC_ARRAY_HOST, 1, 4, 1), range, "past the end");
  EXPECT_REFUSAL(oacc_array_update(array, OACC_ARRAY_BOTH, 1), invalid, "side");
  EXPECT_REFUSAL(oacc_array_view(array, 1, 0, SIZE_MAX, 1, &other), range, "past the end");
  EXPECT_REFUSAL(oacc_array_print(array, OACC_ARRAY_HOST, NULL), invalid, "null");
  EXPECT_OK(oacc_array_view(array, 1, 1, 1, 2, &other));
  EXPECT_REFUSAL(oacc_array_resize(other, 1, 1), invalid, "view");
  EXPECT_OK(oacc_array_free(other));

  EXPECT(oacc_array_rows(array) == 2 && oacc_array_columns(array) == 3);
  EXPECT(oacc_array_host(array) == host && oacc_array_device(array) == device);
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_HOST, acc_async_sync));
  for (size_t i = 0; i < 6; i++) EXPECT(host[i] == 4);

  EXPECT_OK(oacc_array_create_like(array, 1, 1, OACC_TYPE_INT32, OACC_TYPE_INT32,
                                   OACC_ARRAY_READ_ONLY | OACC_ARRAY_WRITE_COMBINED, &other));
  EXPECT(oacc_array_async(other) == 7);
  EXPECT_OK(oacc_array_resize(other, 2, 2));
  EXPECT_REFUSAL(oacc_array_update(other, OACC_ARRAY_HOST, 1), invalid, "read-only");
  EXPECT_OK(oacc_array_free(other));
  EXPECT_OK(oacc_array_create_like(array, 1, 1, OACC_TYPE_INT32, OACC_TYPE_INT32,
                                   OACC_ARRAY_WRITE_ONLY, &other));
  EXPECT_REFUSAL(oacc_array_update(other, OACC_ARRAY_DEVICE, 1), invalid, "write-only");
  EXPECT_OK(oacc_array_free(other));
  EXPECT_OK(oacc_array_free(array));
}

/* More than the limit passes through, in arrays that are freed and in resizes. */
static void give_memory_back(void) {
  for (size_t i = 0; i < 24; i++) {
    oacc_array array;
    EXPECT_OK(oacc_array_create(1, 1 << 20, OACC_TYPE_DOUBLE, OACC_TYPE_FLOAT, 0, 1, &array));
    EXPECT_OK(oacc_array_resize(array, 1 << 20, 1));
    EXPECT_OK(oacc_array_free(array));
  }
}

int main(void) {
  refuse_to_make();
  refuse_to_change(OACC_TYPE_DOUBLE);
  refuse_to_change(OACC_TYPE_FLOAT);
  give_memory_back();
  return 0;
}
