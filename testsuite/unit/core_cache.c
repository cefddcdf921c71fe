/* The kernel cache, through program_build on a backend that counts its compilations. */
#include "core/cache.h"
#include "core/program.h"
#include "unit.h"
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BINARY_SIZE = 1000, PROCESSES = 32 };
static atomic_int *compilations; /* shared with child processes */
static const char *compiler = "version 1";
static void (*while_compiling)(void);
static int refused_loads;
static char loaded;

static struct error *identify(struct backend_device *device, enum source_language language,
                              struct text *text) {
  (void)device, (void)language;
  text_add_string(text, compiler);
  return NULL;
}

static struct error *compile(struct backend_device *device, const struct source *source,
                             struct text *binary) {
  (void)device;
  ++*compilations;
  if (while_compiling) while_compiling();
  memset(text_extend(binary, BINARY_SIZE), source->bytes[0], BINARY_SIZE);
  return NULL;
}

static struct error *load(struct backend_device *device, const void *binary, size_t size,
                          struct backend_module **module) {
  (void)device;
  if (refused_loads-- > 0) return error_new(OACC_ERROR_DEVICE, "refused");
  const char *bytes = binary;
  ck_assert(size == BINARY_SIZE && memcmp(bytes, bytes + 1, size - 1) == 0);
  loaded = bytes[0];
  *module = NULL;
  return NULL;
}

/* Builds TEXT, and returns how many compilations that took. */
static int build(const char *text) {
  static const struct backend backend = {
      .identify_compiler = identify, .compile = compile, .load = load};
  static struct device device = {.backend = &backend};
  struct source source = {.name = "test.cl", .bytes = text, .size = strlen(text)};
  struct program *program;
  int before = *compilations;
  ck_assert_ptr_null(program_build(&device, &source, &program));
  ck_assert_int_eq(loaded, text[0]);
  free(program); /* program_free would look for the device's queues */
  return *compilations - before;
}

static void set_up(void) {
  char folder[] = "cacheXXXXXX";
  const char *scratch = getenv("TMPDIR");
  ck_assert(chdir(scratch ? scratch : "/tmp") == 0 && mkdtemp(folder) && chdir(folder) == 0);
  setenv("OACC_CACHE_DIR", "new/cache", 1);
  compilations =
      mmap(NULL, sizeof *compilations, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

/* Counts the cache's files, and gives the first one's path. */
static size_t list(char path[PATH_MAX]) {
  glob_t found;
  if (glob("new/cache/*", 0, NULL, &found) != 0) return 0;
  size_t count = found.gl_pathc;
  if (path) snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
  globfree(&found);
  return count;
}

START_TEST(source_and_compiler_decide) {
  ck_assert_int_eq(build("a"), 1);
  ck_assert_int_eq(build("a"), 0);
  ck_assert_int_eq(build("b"), 1);
  compiler = "version 2";
  ck_assert_int_eq(build("a"), 1);
  struct stat status;
  ck_assert(stat("new/cache", &status) == 0 && (status.st_mode & 0777) == 0700);
}
END_TEST

START_TEST(damage_is_a_miss_and_is_repaired) {
  char path[PATH_MAX];
  struct stat status;
  build("a");
  ck_assert(list(path) == 1 && stat(path, &status) == 0);
  for (off_t at = 0; at < status.st_size; at += at < 128 ? 1 : 61) {
    int file = open(path, O_WRONLY);
    ck_assert(_i ? ftruncate(file, at) == 0 : pwrite(file, "\xa5", 1, at) == 1);
    close(file);
    ck_assert_int_eq(build("a"), 1);
    ck_assert_int_eq(build("a"), 0);
  }
}
END_TEST

START_TEST(a_binary_that_does_not_load_is_built_again) {
  build("a");
  refused_loads = 2;
  ck_assert_int_eq(build("a"), 1);
}
END_TEST

START_TEST(what_others_can_write_is_refused) {
  char path[PATH_MAX];
  build("a");
  ck_assert(list(path) == 1 && chmod(path, 0666) == 0);
  ck_assert_int_eq(build("a"), 1);
  ck_assert(chmod("new/cache", 0770) == 0);
  ck_assert_int_eq(build("a"), 1);
  ck_assert_int_eq(build("b"), 1);
  ck_assert_uint_eq(list(NULL), 1);
}
END_TEST

START_TEST(it_works_without_room) {
  if (_i == 0) setenv("OACC_CACHE_DIR", "/dev/null/cache", 1);
  if (_i == 1) setenv("OACC_CACHE", "off", 1);
  if (_i == 2) setenv("OACC_CACHE_SIZE", "100", 1);
  if (_i == 3) setrlimit(RLIMIT_FSIZE, &(struct rlimit){BINARY_SIZE, BINARY_SIZE});
  ck_assert_int_eq(build("a") + build("a"), 2);
  ck_assert_uint_eq(list(NULL), 0);
}
END_TEST

START_TEST(a_full_disk_leaves_nothing_behind) {
  struct text key = {0};
  struct cache_entry entry;
  text_add_string(&key, "key");
  ck_assert(cache_open(&entry, &key));
  cache_claim(&entry);
  int full = open("/dev/full", O_WRONLY);
  ck_assert(list(NULL) == 1 && dup2(full, entry.draft) >= 0);
  cache_write(&entry, &key);
  cache_close(&entry);
  ck_assert_uint_eq(list(NULL), 0);
  text_free(&key);
}
END_TEST

static void pause_briefly(void) { usleep(20000); }

START_TEST(the_least_recently_used_go_first) {
  setenv("OACC_CACHE_SIZE", "2500", 1);
  while_compiling = pause_briefly;
  build("a");
  close(creat("new/cache/the user's own", S_IRUSR));
  build("b");
  pause_briefly();
  build("a");
  build("c");
  ck_assert_uint_eq(list(NULL), 3);
  ck_assert_int_eq(build("a") + build("c"), 0);
  ck_assert_int_eq(build("b"), 1);
}
END_TEST

static void build_in_child(void) {
  if (fork() != 0) return;
  build("a");
  _exit(0);
}

START_TEST(many_processes_build_once) {
  while_compiling = pause_briefly;
  for (int i = 0; i < PROCESSES; i++) build_in_child();
  for (int i = 0, status = 0; i < PROCESSES; i++) ck_assert(wait(&status) > 0 && status == 0);
  ck_assert_int_eq(*compilations, 1);
  ck_assert_uint_eq(list(NULL), 1);
}
END_TEST

static void die_with_a_half_written_draft(void) {
  char path[PATH_MAX];
  if (list(path) == 1 && truncate(path, 5000) == 0) raise(SIGKILL);
}

START_TEST(a_killed_builder_blocks_nobody) {
  int status = 0;
  while_compiling = die_with_a_half_written_draft;
  build_in_child();
  ck_assert(wait(&status) > 0 && WIFSIGNALED(status));
  while_compiling = NULL;
  ck_assert_int_eq(build("a") + build("a"), 1);
  ck_assert_uint_eq(list(NULL), 1);
}
END_TEST

static void add_header(void) { close(creat("late.h", S_IRUSR)); }

START_TEST(a_header_that_changes_meanwhile_is_not_trusted) {
  while_compiling = add_header;
  build("#include \"late.h\"");
  ck_assert_uint_eq(list(NULL), 0);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("cache");
  TCase *tests = tcase_create("cache");
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, source_and_compiler_decide);
  tcase_add_loop_test(tests, damage_is_a_miss_and_is_repaired, 0, 2);
  tcase_add_test(tests, a_binary_that_does_not_load_is_built_again);
  tcase_add_test(tests, what_others_can_write_is_refused);
  tcase_add_loop_test(tests, it_works_without_room, 0, 4);
  tcase_add_test(tests, a_full_disk_leaves_nothing_behind);
  tcase_add_test(tests, the_least_recently_used_go_first);
  tcase_add_test(tests, many_processes_build_once);
  tcase_add_test(tests, a_killed_builder_blocks_nobody);
  tcase_add_test(tests, a_header_that_changes_meanwhile_is_not_trusted);
  suite_add_tcase(suite, tests);
  return suite;
}
