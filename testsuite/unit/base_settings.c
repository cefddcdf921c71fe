#include "base/cores.h"
#include "base/ranks.h"
#include "base/settings.h"
#include "core_test.h"

static uint64_t parsed(enum setting_id id, const char *value) {
  uint64_t number = 0;
  OK(setting_parse(&settings[id], value, &number));
  return number;
}

static void refused(enum setting_id id, const char *value, const char *words) {
  uint64_t number = 0;
  FAILS(setting_parse(&settings[id], value, &number), OACC_ERROR_SETTING, words);
}

START_TEST(sizes_take_units) {
  ck_assert_uint_eq(parsed(SETTING_CACHE_SIZE, "12"), 12);
  ck_assert_uint_eq(parsed(SETTING_CACHE_SIZE, "3k"), 3072);
  ck_assert_uint_eq(parsed(SETTING_CACHE_SIZE, "2 MiB"), 2097152);
  ck_assert_uint_eq(parsed(SETTING_CACHE_SIZE, "5G"), 5368709120);
  const char *bad[] = {"-1", "1.5G", "G", "3X", "99999999999999999999", "17179869184G"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    refused(SETTING_CACHE_SIZE, bad[i], "K, M or G");
}

START_TEST(bad_values_name_the_choices) {
  refused(SETTING_DEVICE_TYPE, "cuda",
          "ACC_DEVICE_TYPE=cuda is not valid: it takes one of: nvidia");
  refused(SETTING_DEVICE_TYPE, "nvidia opencl", "one of");
  refused(SETTING_THREADS, "0", "from 1 to 4096");
  refused(SETTING_THREADS, "2x", "from 1 to 4096");
  refused(SETTING_CACHE, "maybe", "1 or 0");
}

START_TEST(case_and_blanks_are_ignored) {
  setenv("ACC_DEVICE_TYPE", " EmuLator\t\r\n", 1);
  setenv("OACC_CACHE", "Off ", 1);
  setenv("OACC_THREADS", "  ", 1);
  OK(settings_check());
  ck_assert_str_eq(setting_string(SETTING_DEVICE_TYPE), "emulator");
  ck_assert_uint_eq(setting_number(SETTING_DEVICE_TYPE), DEVICE_EMULATOR);
  ck_assert_uint_eq(setting_number(SETTING_CACHE), 0);
  ck_assert(!setting_is_set(SETTING_THREADS));
  ck_assert_uint_eq(setting_number(SETTING_CACHE_SIZE), 512 << 20);
}

START_TEST(a_bad_value_stops_the_first_device) {
  struct device *device = NULL;
  setenv("OACC_MEMORY_LIMIT", "lots", 1);
  FAILS(device_open(DEVICE_HOST, 0, &device), OACC_ERROR_SETTING, "OACC_MEMORY_LIMIT=lots");
}

START_TEST(slurm_lists_are_unfolded) {
  static const char *const nodes[] = {"0", "1", "2", "3"};
  static const int wanted[] = {4, 4, 3, -1};
  setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3", 1);
  setenv("SLURM_NODEID", nodes[_i], 1);
  ck_assert_int_eq(ranks_on_node(), wanted[_i]);
}

START_TEST(more_ranks_than_cores_get_one_each) {
  setenv("MPI_LOCALNRANKS", "100000", 1);
  ck_assert_uint_eq(cores_available(), 1);
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("settings");
  tcase_add_test(tests, sizes_take_units);
  tcase_add_test(tests, bad_values_name_the_choices);
  tcase_add_test(tests, case_and_blanks_are_ignored);
  tcase_add_test(tests, a_bad_value_stops_the_first_device);
  tcase_add_loop_test(tests, slurm_lists_are_unfolded, 0, 4);
  tcase_add_test(tests, more_ranks_than_cores_get_one_each);
  return suite_of("settings", tests);
}
