/* Sizes, bounds and counts; what types simplify to; and refusals.  None of it needs a device. */
#include "../liboacc.datatype/support/typemap.h"
#include "core/queue.h"
#include "datatype/type.h"
#include "unit.h"

static size_t segments_in(const struct typemap *map) {
  size_t segments = map->count;
  for (size_t i = 1; i < map->count; i++)
    segments -= map->entries[i - 1].at + map->entries[i - 1].size == map->entries[i].at;
  return segments;
}

START_TEST(numbers_follow_the_type_map) {
  for (size_t seed = 0; seed < 3000; seed++) {
    random_state = seed;
    struct recipe *recipe = recipe_new(1 + below(4));
    struct typemap one = typemap_of(recipe);
    struct typemap three = typemap_of_items(recipe, 3);
    size_t size, elements, segments;
    ptrdiff_t low, extent, true_low, true_extent;
    EXPECT_OK(oacc_type_size(recipe->type, &size));
    EXPECT_OK(oacc_type_extent(recipe->type, &low, &extent));
    EXPECT_OK(oacc_type_true_extent(recipe->type, &true_low, &true_extent));
    EXPECT_OK(oacc_type_elements(recipe->type, 3, &elements));
    EXPECT_OK(oacc_type_segments(recipe->type, 3, &segments));
    ck_assert_msg(size == one.size && low == one.low && low + extent == one.high &&
                      true_low == one.true_low && true_low + true_extent == one.true_high &&
                      elements == three.count && segments == segments_in(&three),
                  "seed %zu", seed);
    free(one.entries);
    free(three.entries);
    recipe_free(recipe);
  }
}
END_TEST

/* Frees the type. */
static void expect_one_loop(oacc_type type, size_t count, ptrdiff_t stride, size_t size) {
  const struct layout *layout = type->layout;
  EXPECT(layout->kind == LAYOUT_LOOP && layout->loop.child->kind == LAYOUT_RUN);
  EXPECT(layout->loop.count == count && layout->loop.stride == stride);
  EXPECT(layout->loop.child->size == size);
  oacc_type_free(type);
}

START_TEST(regular_shapes_become_one_loop) {
  oacc_type type;
  EXPECT_OK(oacc_type_subarray(3, (size_t[]){8, 8, 8}, (size_t[]){8, 8, 1}, (size_t[]){0, 0, 7},
                               OACC_ORDER_C, OACC_TYPE_DOUBLE, &type));
  expect_one_loop(type, 64, 64, 8);
  EXPECT_OK(oacc_type_indexed(4, (size_t[]){1, 1, 2, 2}, (ptrdiff_t[]){3, 4, 8, 13},
                              OACC_TYPE_FLOAT, &type));
  expect_one_loop(type, 3, 20, 8);
  oacc_type pair;
  EXPECT_OK(oacc_type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, 8},
                             (oacc_type[]){OACC_TYPE_DOUBLE, OACC_TYPE_INT32}, &pair));
  EXPECT_OK(oacc_type_contiguous(10, pair, &type));
  oacc_type_free(pair);
  expect_one_loop(type, 10, 16, 12);
}
END_TEST

START_TEST(host_memory_opens_no_device) {
  int in[6] = {1, 2, 3, 4, 5, 6};
  int out[3];
  oacc_type type;
  oacc_request request;
  EXPECT_OK(oacc_type_vector(3, 1, -2, OACC_TYPE_INT32, &type));
  EXPECT_OK(oacc_pack(in + 5, 1, type, out, 7));
  EXPECT(out[0] == 6 && out[1] == 4 && out[2] == 2);
  EXPECT_OK(oacc_unpack_range(out, sizeof out, 1, type, 0, OACC_TO_END, in + 4,
                              OACC_IN_PINNED | OACC_OUT_PAGEABLE, ASYNC_NOVAL, &request));
  EXPECT(!request && in[4] == 6 && in[2] == 4 && in[0] == 2);
  oacc_type_free(type);
  ck_assert_ptr_null(device_at(0));
  struct text maps = {0};
  EXPECT(!text_add_file(&maps, "/proc/self/maps"));
  EXPECT(!strstr(maps.bytes, "libcuda") && !strstr(maps.bytes, "libOpenCL"));
  text_free(&maps);
}
END_TEST

START_TEST(displacements_may_be_addresses) {
  static int first = 7;
  static int second = 9;
  int out[2];
  oacc_type type;
  EXPECT_OK(oacc_type_hindexed_block(2, 1, (ptrdiff_t[]){(ptrdiff_t)&second, (ptrdiff_t)&first},
                                     OACC_TYPE_INT32, &type));
  EXPECT_OK(oacc_pack(NULL, 1, type, out, ASYNC_SYNC));
  EXPECT(out[0] == 9 && out[1] == 7);
  oacc_type_free(type);
}
END_TEST

START_TEST(bad_types_are_refused) {
  oacc_type type = OACC_TYPE_NULL;
  oacc_type real = OACC_TYPE_DOUBLE;
  size_t ones[] = {1, 1};
  size_t huge[] = {1UL << 31, 1UL << 31};
  const oacc_status overflow = OACC_ERROR_OVERFLOW;
  const oacc_status invalid = OACC_ERROR_INVALID_ARGUMENT;
  EXPECT_REFUSAL(oacc_type_contiguous(SIZE_MAX / 8, real, &type), overflow, "size");
  EXPECT_REFUSAL(oacc_type_contiguous((size_t)-1, OACC_TYPE_BYTE, &type), overflow, "size");
  EXPECT_REFUSAL(oacc_type_vector(2, 1, PTRDIFF_MAX / 4, real, &type), overflow, "stride");
  EXPECT_REFUSAL(oacc_type_hvector(3, 1, PTRDIFF_MIN / 2, real, &type), overflow, "extent");
  EXPECT_REFUSAL(oacc_type_indexed(2, ones, (ptrdiff_t[]){0, PTRDIFF_MAX / 2}, real, &type),
                 overflow, "block 1");
  EXPECT_REFUSAL(oacc_type_hindexed(2, ones, (ptrdiff_t[]){PTRDIFF_MIN, 0}, real, &type), overflow,
                 "extent");
  EXPECT_REFUSAL(oacc_type_resized(real, PTRDIFF_MAX, 1, &type), overflow, "upper bound");
  EXPECT_REFUSAL(oacc_type_subarray(2, huge, ones, ones, OACC_ORDER_C, real, &type), overflow,
                 "extent");
  EXPECT_REFUSAL(oacc_type_subarray(33, ones, ones, ones, OACC_ORDER_C, real, &type), overflow,
                 "limit of 32");
  EXPECT_REFUSAL(oacc_type_subarray(2, ones, ones, ones, OACC_ORDER_C, real, &type),
                 OACC_ERROR_OUT_OF_RANGE, "dimension 0");
  EXPECT_REFUSAL(oacc_type_subarray(2, huge, ones, ones, (oacc_order)2, real, &type), invalid,
                 "order");
  EXPECT_REFUSAL(oacc_type_indexed(2, ones, NULL, real, &type), invalid, "null");
  EXPECT_REFUSAL(oacc_type_dup(OACC_TYPE_NULL, &type), invalid, "OACC_TYPE_NULL");
  EXPECT_REFUSAL(oacc_type_dup((oacc_type)99, &type), invalid, "built-in");
  EXPECT_REFUSAL(oacc_type_dup(real, NULL), invalid, "null");
  EXPECT_REFUSAL(oacc_type_size(real, NULL), invalid, "null");
  ck_assert_ptr_null(type);
}
END_TEST

START_TEST(nesting_has_a_limit) {
  oacc_type type = OACC_TYPE_BYTE;
  for (int level = 0; level < OACC_TYPE_MAX_DEPTH; level++) {
    oacc_type inner = type;
    EXPECT_OK(oacc_type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){2, 0},
                               (oacc_type[]){inner, OACC_TYPE_BYTE}, &type));
    oacc_type_free(inner);
  }
  char in[2 * OACC_TYPE_MAX_DEPTH + 1];
  char out[OACC_TYPE_MAX_DEPTH + 1];
  scramble(in, sizeof in);
  EXPECT_OK(oacc_pack(in, 1, type, out, ASYNC_SYNC));
  for (size_t i = 0; i < sizeof out; i++) EXPECT(out[i] == in[sizeof in - 1 - 2 * i]);
  oacc_type deeper = OACC_TYPE_NULL;
  EXPECT_REFUSAL(oacc_type_contiguous(1, type, &deeper), OACC_ERROR_OVERFLOW, "limit of 64");
  ck_assert_ptr_null(deeper);
  oacc_type_free(type);
}
END_TEST

START_TEST(bad_moves_write_nothing) {
  double in[4] = {1, 2, 3, 4};
  double out[4] = {0};
  oacc_type real = OACC_TYPE_DOUBLE;
  oacc_type wide;
  const oacc_status range = OACC_ERROR_OUT_OF_RANGE;
  const oacc_status invalid = OACC_ERROR_INVALID_ARGUMENT;
  const int sync = ASYNC_SYNC;
  EXPECT_OK(oacc_type_resized(real, 0, PTRDIFF_MAX / 2, &wide));
  EXPECT_REFUSAL(oacc_pack(in, SIZE_MAX / 4, real, out, sync), OACC_ERROR_OVERFLOW, "overflow");
  EXPECT_REFUSAL(oacc_unpack(in, 4, wide, out, sync), OACC_ERROR_OVERFLOW, "overflow");
  EXPECT_REFUSAL(oacc_pack_range(in, 4, real, 33, OACC_TO_END, out, 32, 0, sync, NULL), range,
                 "past the end");
  EXPECT_REFUSAL(oacc_pack_range(in, 4, real, 8, SIZE_MAX - 1, out, 32, 0, sync, NULL), range,
                 "past the end");
  EXPECT_REFUSAL(oacc_pack_range(in, 4, real, 0, OACC_TO_END, out, 31, 0, sync, NULL), range,
                 "too short");
  EXPECT_REFUSAL(oacc_unpack_range(in, 15, 4, real, 8, 16, out, 0, sync, NULL), range, "too short");
  EXPECT_REFUSAL(oacc_pack_range(in, 4, real, 0, 32, out, 32, 0x50, sync, NULL), invalid, "hints");
  EXPECT_REFUSAL(oacc_pack(NULL, 4, real, out, sync), invalid, "typed buffer is null");
  EXPECT_REFUSAL(oacc_pack(in, 4, real, NULL, sync), invalid, "packed buffer is null");
  EXPECT_REFUSAL(oacc_pack(in, 4, OACC_TYPE_NULL, out, sync), invalid, "OACC_TYPE_NULL");
  EXPECT_REFUSAL(oacc_request_wait(NULL), invalid, "null");
  EXPECT_OK(oacc_pack(NULL, 0, real, NULL, sync));
  for (size_t i = 0; i < 4; i++) EXPECT(out[i] == 0);
  oacc_type_free(wide);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("datatype rules");
  TCase *tcase = tcase_create("rules");
  tcase_set_timeout(tcase, 60);
  tcase_add_test(tcase, numbers_follow_the_type_map);
  tcase_add_test(tcase, regular_shapes_become_one_loop);
  tcase_add_test(tcase, host_memory_opens_no_device);
  tcase_add_test(tcase, displacements_may_be_addresses);
  tcase_add_test(tcase, bad_types_are_refused);
  tcase_add_test(tcase, nesting_has_a_limit);
  tcase_add_test(tcase, bad_moves_write_nothing);
  suite_add_tcase(suite, tcase);
  return suite;
}
