/* Large converting updates, the ends of each conversion's range, and printing. */
#include "support/expect_ok.h"
#include <math.h>
#include <oacc/array.h>
#include <openacc.h>
#include <stdint.h>

static oacc_array make(size_t rows, size_t columns, oacc_type host, oacc_type device) {
  oacc_array array;
  EXPECT_OK(oacc_array_create(rows, columns, host, device, 0, 1, &array));
  return array;
}

/* Enough elements for several chunks and threads, with or without gaps between the rows. */
static void round_trip(size_t margin, int async) {
  const size_t rows = 1031, columns = 777;
  oacc_array array = make(rows, columns, OACC_TYPE_DOUBLE, OACC_TYPE_FLOAT);
  oacc_array view;
  EXPECT_OK(oacc_array_view(array, 0, margin, rows, columns - margin, &view));
  double *host = oacc_array_host(array);
  for (size_t i = 0; i < rows * columns; i++) host[i] = 1.0 / (double)(i + 1);
  EXPECT_OK(oacc_array_update(view, OACC_ARRAY_DEVICE, async));
  EXPECT_OK(oacc_array_fill(array, OACC_ARRAY_HOST, NULL, async));
  EXPECT_OK(oacc_array_update(view, OACC_ARRAY_HOST, async));
  acc_wait(async);
  EXPECT_OK(oacc_array_free(array));
  for (size_t i = 0; i < rows * columns; i++)
    EXPECT(host[i] == (i % columns < margin ? 0 : (float)(1.0 / (double)(i + 1))));
  EXPECT_OK(oacc_array_free(view));
}

/* Frees the array. */
static void expect_print(oacc_array array, oacc_array_side side, const char *expected) {
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  EXPECT_OK(oacc_array_print(array, side, file));
  EXPECT(fclose(file) == 0);
  fputs(text, stdout);
  EXPECT(strcmp(text, expected) == 0);
  free(text);
  EXPECT_OK(oacc_array_free(array));
}

static void expect_conversion(oacc_type from, const void *values, size_t size, oacc_type to,
                              const char *expected) {
  oacc_array array = make(2, 3, from, to);
  memcpy(oacc_array_host(array), values, size);
  EXPECT_OK(oacc_array_update(array, OACC_ARRAY_DEVICE, acc_async_noval));
  expect_print(array, OACC_ARRAY_DEVICE, expected);
}

static void expect_fill(oacc_type type, const void *value, oacc_array_side side,
                        const char *expected) {
  oacc_array array = make(1, 2, type, type);
  EXPECT_OK(oacc_array_fill(array, side, value, acc_async_noval));
  expect_print(array, side, expected);
}

int main(void) {
  for (size_t margin = 0; margin < 2; margin++) {
    round_trip(margin, acc_async_sync);
    round_trip(margin, 2);
  }
  double reals[] = {-2.75, 0.1, NAN, 0x1p63, -1e300, INFINITY};
  expect_conversion(OACC_TYPE_DOUBLE, reals, sizeof reals, OACC_TYPE_INT32,
                    "-2 0 0\n2147483647 -2147483648 2147483647\n");
  expect_conversion(OACC_TYPE_DOUBLE, reals, sizeof reals, OACC_TYPE_INT64,
                    "-2 0 0\n9223372036854775807 -9223372036854775808 9223372036854775807\n");
  expect_conversion(OACC_TYPE_DOUBLE, reals, sizeof reals, OACC_TYPE_UINT64,
                    "0 0 0\n9223372036854775808 0 18446744073709551615\n");
  expect_conversion(OACC_TYPE_DOUBLE, reals, sizeof reals, OACC_TYPE_FLOAT,
                    "-2.75 0.100000001 nan\n9.22337204e+18 -inf inf\n");
  int64_t integers[] = {-1, 0, INT32_MAX, 1L << 31, (1L << 32) + 5, INT64_MIN};
  expect_conversion(OACC_TYPE_INT64, integers, sizeof integers, OACC_TYPE_INT32,
                    "-1 0 2147483647\n-2147483648 5 0\n");
  expect_fill(OACC_TYPE_DOUBLE_COMPLEX, (double[]){1.5, -2}, OACC_ARRAY_DEVICE, "1.5-2i 1.5-2i\n");
  expect_fill(OACC_TYPE_FLOAT_COMPLEX, (float[]){0, 3}, OACC_ARRAY_HOST, "0+3i 0+3i\n");
  expect_fill(OACC_TYPE_LONG_DOUBLE, &(long double){0.25L}, OACC_ARRAY_HOST, "0.25 0.25\n");
  expect_fill(OACC_TYPE_BYTE, "\xa7", OACC_ARRAY_DEVICE, "a7 a7\n");
  return 0;
}
