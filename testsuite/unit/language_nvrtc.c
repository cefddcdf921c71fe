/* Every .cl file of the source tree compiles for an H100.  It needs NVRTC, but no GPU. */
/* { dg-require cuda } */
/* { dg-bundle no } */
#include "unit.h"
#ifdef HAVE_CUDA
#include "backends/cuda/internal.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TABLE "testsuite/unit/language_nvrtc.txt"
enum { MOST_BUILDS = 256, MOST_WORDS = 32, LONGEST_LINE = 1024, ARCHITECTURE = 90 };

/* Each as a line of the table. */
static char builds[MOST_BUILDS][LONGEST_LINE];
static int build_count;

static void add_build(const char *line) {
  if (build_count == MOST_BUILDS) abort();
  (void)snprintf(builds[build_count++], LONGEST_LINE, "%s", line);
}

static int add_if_unlisted(const char *path, const struct stat *status, int kind,
                           struct FTW *place) {
  (void)status;
  (void)place;
  size_t size = strlen(path);
  if (kind != FTW_F || size < 3 || strcmp(path + size - 3, ".cl") != 0) return 0;
  for (int i = 0; i < build_count; i++)
    if (!strncmp(builds[i], path, size) && builds[i][size] == ' ') return 0;
  add_build(path);
  return 0;
}

static void find_builds(void) {
  static const char *const folders[] = {"liboacc", "frontend", "examples",
                                        "bench",   "tools",    "testsuite"};
  FILE *table = chdir("../..") ? NULL : fopen(TABLE, "r");
  if (!table) abort();
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, table);)
    if (*line != '#') add_build(line);
  (void)fclose(table);
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    nftw(folders[i], add_if_unlisted, 16, FTW_PHYS);
}

static void add_file(struct text *text, const char *path) {
  add_line_directive(text, path, 1);
  ck_assert_msg(!text_add_file(text, path), "cannot read %s", path);
}

START_TEST(file_compiles) {
  const char *path = strtok(builds[_i], " \n"), *options[MOST_WORDS];
  struct source source = {SOURCE_OPENCL_C, path, .options = options};
  struct text text = {0}, kernels = {0}, ptx = {0}, cubin = {0};
  struct error *error = nvrtc_start();
  if (error) SKIP("%s", error->message);
  bool must_fail = false;
  for (const char *word; (word = strtok(NULL, " \n")) && source.option_count < MOST_WORDS;)
    if (!strcmp(word, "skip"))
      SKIP("%s: %s", path, strtok(NULL, "\n"));
    else if (!strcmp(word, "fails"))
      must_fail = true;
    else if (*word == '-')
      options[source.option_count++] = word;
    else
      add_file(&text, word);
  add_file(&text, path);
  source.bytes = text.bytes;
  source.size = text.size;
  error = cuda_run_nvrtc(&source, ARCHITECTURE, &kernels, &ptx, &cubin);
  if (must_fail)
    ck_assert_msg(error && error->status == OACC_ERROR_BUILD, "%s built", path);
  else
    ck_assert_msg(!error && cubin.size, "%.2000s\n(options go in " TABLE ")",
                  error ? error->message : path);
  error_free(error);
  text_free(&text);
  text_free(&kernels);
  text_free(&ptx);
  text_free(&cubin);
}
END_TEST
#endif

Suite *test_suite(void) {
  Suite *suite = suite_create("language_nvrtc");
#ifdef HAVE_CUDA
  TCase *tests = tcase_create("nvrtc");
  find_builds();
  tcase_add_loop_test(tests, file_compiles, 0, build_count);
  suite_add_tcase(suite, tests);
#endif
  return suite;
}
