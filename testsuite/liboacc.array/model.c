/* Seeded random updates, fills, views and resizes, against a model that holds both sides.
   { dg-set-target-env-var OACC_EMULATOR_DELAY 100 } */
#include "support/expect_ok.h"
#include <oacc/array.h>
#include <openacc.h>
#include <stdint.h>

enum { MOST = 9, QUEUE = 3 };

static unsigned seed;
static size_t below(size_t limit) { return (size_t)rand_r(&seed) % limit; }

static size_t size_of(oacc_type type) {
  size_t size;
  EXPECT_OK(oacc_type_size(type, &size));
  return size;
}

#define ELEMENTS(X)                                                                                \
  X(INT8, int8_t)                                                                                  \
  X(UINT8, uint8_t)                                                                                \
  X(INT16, int16_t)                                                                                \
  X(UINT16, uint16_t)                                                                              \
  X(INT32, int32_t)                                                                                \
  X(UINT32, uint32_t) X(INT64, int64_t) X(UINT64, uint64_t) X(FLOAT, float) X(DOUBLE, double)

static void store(oacc_type type, void *values, size_t i, int value) {
#define STORE(name, c_type)                                                                        \
  if (type == OACC_TYPE_##name) ((c_type *)values)[i] = (c_type)value;
  ELEMENTS(STORE)
}

static int load(oacc_type type, const void *values, size_t i) {
#define LOAD(name, c_type)                                                                         \
  if (type == OACC_TYPE_##name) return (int)((const c_type *)values)[i];
  ELEMENTS(LOAD)
  return -1;
}

static oacc_array array;
static oacc_type types[2];
static int model[2][MOST][MOST]; /* the host side, then the device side; -1 is undefined */
static int aliased;

static void model_set(size_t side, size_t i, size_t j, int value) {
  model[side][i][j] = value;
  if (aliased) model[!side][i][j] = value;
}

static void write_both_sides(void) {
  size_t columns = oacc_array_columns(array);
  size_t count = oacc_array_rows(array) * columns;
  double device[MOST * MOST];
  for (size_t side = 0; side < 2; side++)
    for (size_t n = 0; n < count; n++) {
      model_set(side, n / columns, n % columns, (int)below(128));
      store(types[side], side ? device : oacc_array_host(array), n,
            model[side][n / columns][n % columns]);
    }
  if (count) acc_memcpy_to_device(oacc_array_device(array), device, count * size_of(types[1]));
}

static void compare_both_sides(void) {
  size_t columns = oacc_array_columns(array);
  size_t count = oacc_array_rows(array) * columns;
  double device[MOST * MOST];
  if (count) acc_memcpy_from_device(device, oacc_array_device(array), count * size_of(types[1]));
  for (size_t side = 0; side < 2; side++)
    for (size_t n = 0; n < count; n++) {
      int expected = model[side][n / columns][n % columns];
      EXPECT(expected < 0 ||
             load(types[side], side ? device : oacc_array_host(array), n) == expected);
    }
}

/* One update or fill of a view, which is freed while the work is queued. */
static void change_a_block(int async) {
  size_t all_rows = oacc_array_rows(array);
  size_t all_columns = oacc_array_columns(array);
  int whole = below(2) == 0;
  size_t top = whole ? 0 : below(all_rows / 2 + 1);
  size_t left = whole ? 0 : below(all_columns / 2 + 1);
  size_t rows = whole ? all_rows : below(all_rows - top + 1);
  size_t columns = whole ? all_columns : below(all_columns - left + 1);
  oacc_array view = array;
  if (!whole) EXPECT_OK(oacc_array_view(array, top, left, rows, columns, &view));
  size_t to = below(2);
  size_t count = rows * columns;
  oacc_array_side side = to ? OACC_ARRAY_DEVICE : OACC_ARRAY_HOST;
  size_t operation = below(5);
  int value = (int)below(3) * 50;
  double element;
  store(types[0], &element, 0, value);
  if (operation == 0) EXPECT_OK(oacc_array_update(view, side, async));
  if (operation == 1)
    EXPECT_OK(oacc_array_update_first(view, side, count = below(count + 1), async));
  if (operation == 2) {
    rows = below(rows + 1);
    columns = below(columns + 1);
    count = rows * columns;
    EXPECT_OK(oacc_array_update_block(view, side, rows, columns, async));
  }
  if (operation >= 3)
    EXPECT_OK(oacc_array_fill(view, operation == 3 ? side : OACC_ARRAY_BOTH,
                              value ? &element : NULL, async));
  for (size_t n = 0; n < count; n++) {
    size_t i = top + n / columns;
    size_t j = left + n % columns;
    model_set(to, i, j, operation >= 3 ? value : model[!to][i][j]);
    if (operation == 4) model_set(!to, i, j, value);
  }
  if (!whole) EXPECT_OK(oacc_array_free(view));
}

static void reshape(void) {
  size_t rows = below(MOST + 1);
  size_t columns = below(MOST + 1);
  size_t old_rows = oacc_array_rows(array);
  size_t old_columns = oacc_array_columns(array);
  void *old_host = oacc_array_host(array);
  if (below(3)) {
    EXPECT_OK(oacc_array_resize(array, rows, columns));
  } else {
    EXPECT_OK(oacc_array_grow(array, rows, columns));
    if (rows <= old_rows && columns <= old_columns) EXPECT(oacc_array_host(array) == old_host);
    rows = rows > old_rows ? rows : old_rows;
    columns = columns > old_columns ? columns : old_columns;
  }
  EXPECT(oacc_array_rows(array) == rows && oacc_array_columns(array) == columns);
  EXPECT(!rows || !columns || (oacc_array_host(array) == oacc_array_device(array)) == aliased);
  for (size_t i = 0; i < MOST; i++)
    for (size_t j = 0; j < MOST; j++)
      if (i >= old_rows || j >= old_columns) model[0][i][j] = model[1][i][j] = -1;
}

static void try_an_array(int shares_memory) {
  static const unsigned memories[] = {OACC_ARRAY_PINNED, OACC_ARRAY_WRITE_COMBINED,
                                      OACC_ARRAY_PAGEABLE};
  aliased = shares_memory && types[0] == types[1];
  EXPECT_OK(oacc_array_create(below(MOST + 1), 1 + below(MOST), types[0], types[1],
                              memories[below(3)], QUEUE, &array));
  for (int round = 0; round < 3; round++) {
    write_both_sides();
    int async = (int[]){acc_async_noval, acc_async_sync, QUEUE + 1}[below(3)];
    for (size_t n = 1 + below(4); n > 0; n--) change_a_block(async);
    if (below(3) == 0) reshape();
    if (async == acc_async_noval) EXPECT_OK(oacc_array_wait(array));
    if (async == QUEUE + 1) acc_wait(async);
    compare_both_sides();
  }
  EXPECT_OK(oacc_array_free(array));
}

int main(void) {
#define HANDLE(name, c_type) OACC_TYPE_##name,
  const oacc_type all[] = {ELEMENTS(HANDLE)};
  size_t count = sizeof all / sizeof *all;
  int shares_memory = acc_is_present(&seed, sizeof seed);
  for (size_t trial = 0; trial < 2 * count * count; trial++) {
    seed = (unsigned)trial;
    types[0] = all[trial % count];
    types[1] = trial < count * count ? all[trial / count] : types[0];
    try_an_array(shares_memory);
  }
  return 0;
}
