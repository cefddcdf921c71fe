/* What the backend conformance units share.  They check the rules of backends/backend.h on the
   backend that ACC_DEVICE_TYPE names, through its table alone. */
#ifndef TESTSUITE_BACKEND_FIXTURE_H
#define TESTSUITE_BACKEND_FIXTURE_H
#include "backends/backend.h"
#include "base/settings.h"
#include "unit.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OK(call)                                                                                   \
  do {                                                                                             \
    struct error *failure = (call);                                                                \
    if (failure) ck_abort_msg("%s: %.2000s", #call, failure->message);                             \
  } while (0)
/* CALL fails with STATUS, and its message holds WORDS. */
#define FAILS(call, status, words) check_failure(call, status, words, #call)
#define VALUE(variable) ((struct argument){&(variable), sizeof(variable)})
#define ARGUMENTS(...)                                                                             \
  .arguments = (struct argument[]){__VA_ARGS__},                                                   \
  .argument_count = COUNT(((struct argument[]){__VA_ARGS__}))

static const struct backend *backend;
static struct device_properties properties;
static struct backend_device *device;
static struct backend_stream *stream;
static struct backend_module *module;
static struct text shared_binary;

static inline void check_failure(struct error *error, oacc_status status, const char *words,
                                 const char *call) {
  ck_assert_msg(error != NULL, "%s did not fail", call);
  ck_assert_msg(error->status == status && strstr(error->message, words),
                "%s gave status %d: %.2000s", call, error->status, error->message);
  error_free(error);
}

static inline bool device_is(const char *type) {
  return strcmp(setting_string(SETTING_DEVICE_TYPE), type) == 0;
}

static inline bool runs_on_host_cores(void) { return !device_is("nvidia") && !device_is("opencl"); }

static inline void open_device(void) {
#ifdef HAVE_CUDA
  if (device_is("nvidia")) backend = &cuda_backend;
#endif
#ifdef HAVE_OPENCL
  if (device_is("opencl")) backend = &opencl_backend;
#endif
  if (device_is("multicore")) backend = &multicore_backend;
  if (device_is("emulator")) backend = &emulator_backend;
  if (device_is("host")) backend = &host_backend;
  ck_assert_msg(backend != NULL, "ACC_DEVICE_TYPE names no backend");
  int count;
  OK(backend->count(&count));
  ck_assert_int_gt(count, 0);
  OK(backend->describe(0, &properties));
  OK(backend->open(0, &device));
  OK(backend->stream_create(device, false, &stream));
}

static inline void close_device(void) {
  OK(backend->stream_wait(stream));
  if (module) backend->unload(module);
  module = NULL;
  backend->stream_destroy(stream);
}

static inline struct source source_of(enum source_language language, const char *text) {
  return (struct source){language, "my kernels.cl", text, strlen(text), NULL, 0};
}

/* In a process of its own, since drivers do not survive the fork before each test.  So every test
   also shows that a binary holds all that loading needs. */
static inline void compile_apart(const char *text) {
  FILE *file = tmpfile();
  ck_assert_ptr_nonnull(file);
  pid_t child = fork();
  if (child == 0) {
    open_device();
    struct source source = source_of(SOURCE_OPENCL_C, text);
    struct error *error = backend->compile(device, &source, &shared_binary);
    if (error) fprintf(stderr, "%s\n", error->message);
    _exit(error || fwrite(shared_binary.bytes, shared_binary.size, 1, file) != 1 || fflush(file));
  }
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_msg(status == 0, "the kernels do not compile");
  rewind(file);
  char chunk[4096];
  for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));)
    text_add(&shared_binary, chunk, size);
  fclose(file);
}

static inline void open_and_load(void) {
  open_device();
  OK(backend->load(device, shared_binary.bytes, shared_binary.size, &module));
}

static inline const struct kernel_info *kernel_named(const char *name) {
  const struct kernel_info *info;
  OK(backend->find_kernel(module, name, &info));
  return info;
}

/* Sizes left at 0 become 1, as the core would make them. */
static inline void launch_on(struct backend_stream *on, const char *name, struct launch launch) {
  if (!launch.dimensions) launch.dimensions = 1;
  for (int d = 0; d < 3; d++) {
    if (!launch.global[d]) launch.global[d] = 1;
    if (!launch.group[d]) launch.group[d] = 1;
  }
  OK(backend->launch(on, kernel_named(name)->handle, &launch));
}
#define LAUNCH(on, name, ...) launch_on(on, name, (struct launch){__VA_ARGS__})

static inline void copy_on(struct backend_stream *on, enum copy_direction direction, void *to,
                           const void *from, size_t size) {
  OK(backend->copy(on, &(struct copy){direction, to, from, size, 1, 0, 0}));
}

static inline void upload(void *to, const void *from, size_t size) {
  copy_on(stream, COPY_TO_DEVICE, to, from, size);
  OK(backend->stream_wait(stream));
}

static inline void download(void *to, const void *from, size_t size) {
  copy_on(stream, COPY_TO_HOST, to, from, size);
  OK(backend->stream_wait(stream));
}

static inline uint32_t word_at(const uint32_t *address) {
  uint32_t word = 0xdead;
  download(&word, address, sizeof word);
  return word;
}

static inline void *allocate(enum memory_kind kind, size_t size) {
  void *address;
  OK(backend->allocate(device, kind, size, &address));
  ck_assert_uint_eq((uintptr_t)address % MEMORY_ALIGNMENT, 0);
  return address;
}

static inline void *zeros_on_device(size_t size) {
  void *address = allocate(MEMORY_DEVICE, size);
  OK(backend->fill(stream, address, size, "", 1));
  OK(backend->stream_wait(stream));
  return address;
}

static inline void release(void *address, size_t size) {
  backend->release(device, MEMORY_DEVICE, address, size);
}

static inline double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* With COMPILE, which calls compile_apart, each test finds those kernels in `module`. */
static inline Suite *suite_of(const char *name, void (*compile)(void), const TTest *const *tests,
                              size_t count) {
  Suite *suite = suite_create(name);
  TCase *all = tcase_create(name);
  tcase_set_timeout(all, 100);
  if (compile) tcase_add_unchecked_fixture(all, compile, NULL);
  tcase_add_checked_fixture(all, compile ? open_and_load : open_device, close_device);
  for (size_t i = 0; i < count; i++) tcase_add_test(all, tests[i]);
  suite_add_tcase(suite, all);
  return suite;
}

#endif
