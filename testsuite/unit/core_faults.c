/* Fails each backend call and each host allocation of a scenario in turn.  Every run must end in a
   status with a message or in the right answer, leave the host's data whole, and hold no memory.
   { dg-devices emulator } */
#include "core/memory.h"
#include "core_test.h"
#include <liboacc.h>
#include <oacc/array.h>
#include <oacc/kernel.h>
#include <openacc.h>
#include <sys/wait.h>
#include <unistd.h>

enum fault_kind { BACKEND_CALL, ALLOCATION };
static enum fault_kind armed_kind;
static _Thread_local long calls_until_fault; /* 0 when none is due */

static bool is_due(enum fault_kind kind) {
  return kind == armed_kind && calls_until_fault && !--calls_until_fault;
}

/* Under a sanitizer the allocator beneath these is its own, so it still finds leaks. */
#define INTERPOSE(name, parameters, ...)                                                           \
  void *libc_##name parameters __asm__("__libc_" #name);                                           \
  void *sanitized_##name parameters __asm__("__interceptor_" #name) __attribute__((weak));         \
  __attribute__((visibility("hidden"))) void *failing_##name parameters __asm__(#name);            \
  void *failing_##name parameters {                                                                \
    if (is_due(ALLOCATION)) return NULL;                                                           \
    return sanitized_##name ? sanitized_##name(__VA_ARGS__) : libc_##name(__VA_ARGS__);            \
  }
INTERPOSE(malloc, (size_t size), size)
INTERPOSE(calloc, (size_t count, size_t size), count, size)
INTERPOSE(realloc, (void *old, size_t size), old, size)

#define FALLIBLE_CALLS(X)                                                                          \
  X(allocate, (struct backend_device * a, enum memory_kind b, size_t c, void **d), a, b, c, d)     \
  X(stream_create, (struct backend_device * a, bool b, struct backend_stream **c), a, b, c)        \
  X(stream_wait, (struct backend_stream * a), a)                                                   \
  X(stream_test, (struct backend_stream * a, bool *b), a, b)                                       \
  X(stream_follow, (struct backend_stream * a, struct backend_event * b), a, b)                    \
  X(event_create, (struct backend_device * a, bool b, struct backend_event **c), a, b, c)          \
  X(event_record, (struct backend_event * a, struct backend_stream * b), a, b)                     \
  X(event_wait, (struct backend_event * a), a)                                                     \
  X(event_test, (struct backend_event * a, bool *b), a, b)                                         \
  X(copy, (struct backend_stream * a, const struct copy *b), a, b)                                 \
  X(fill, (struct backend_stream * a, void *b, size_t c, const void *d, size_t e), a, b, c, d, e)  \
  X(identify_compiler, (struct backend_device * a, enum source_language b, struct text * c), a, b, \
    c)                                                                                             \
  X(compile, (struct backend_device * a, const struct source *b, struct text *c), a, b, c)         \
  X(load, (struct backend_device * a, const void *b, size_t c, struct backend_module **d), a, b,   \
    c, d)                                                                                          \
  X(find_kernel, (struct backend_module * a, const char *b, const struct kernel_info **c), a, b,   \
    c)                                                                                             \
  X(launch, (struct backend_stream * a, struct backend_kernel * b, const struct launch *c), a, b, c)

#define DEFINE_FAILING(name, parameters, ...)                                                      \
  static struct error *failing_##name parameters {                                                 \
    if (is_due(BACKEND_CALL)) return error_new(OACC_ERROR_DEVICE, "planted fault in " #name);      \
    return emulator_backend.name(__VA_ARGS__);                                                     \
  }
FALLIBLE_CALLS(DEFINE_FAILING)

static void make_backend_fallible(void) {
  static struct backend failing;
  struct device *device = NULL;
  OK(device_current(&device));
  failing = emulator_backend;
#define USE_FAILING(name, ...) failing.name = failing_##name;
  FALLIBLE_CALLS(USE_FAILING)
  device->backend = &failing;
}

enum { SMALL = 100, LARGE = 300000, ORIGINAL = 21 };
enum { COMPLETED = 0, FATAL = 1, REPORTED = 20, NO_FAULT_WAS_LEFT = 21, WRONG = 22 };
static const char source[] = "__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }";
static const char *source_path;
static int data[LARGE];

#define STEP(call)                                                                                 \
  if (status == OACC_SUCCESS) status = (call)

static oacc_status launch_kernels(void) {
  oacc_status status = OACC_SUCCESS;
  oacc_program program = NULL;
  oacc_arg small = oacc_arg_copy(data, SMALL * sizeof *data);
  oacc_arg rest = oacc_arg_copy(data + SMALL, (LARGE - SMALL) * sizeof *data);
  STEP(oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, NULL, &program));
  STEP(oacc_launch(program, "twice", oacc_grid_1d(SMALL), &small, 1, 1));
  STEP(oacc_launch(program, "twice", oacc_grid_1d(LARGE - SMALL), &rest, 1, OACC_SYNC));
  STEP(oacc_wait(1));
  calls_until_fault = -calls_until_fault;
  oacc_program_free(program);
  return status;
}

static oacc_status pack_arrays(void) {
  const double doubled = 2 * ORIGINAL;
  oacc_status status = OACC_SUCCESS;
  oacc_array array = NULL;
  oacc_type strided = NULL;
  STEP(oacc_array_create(1, LARGE, OACC_TYPE_DOUBLE, OACC_TYPE_INT32, 0, 1, &array));
  STEP(oacc_array_fill(array, OACC_ARRAY_HOST, &doubled, OACC_SYNC));
  STEP(oacc_array_update(array, OACC_ARRAY_DEVICE, OACC_SYNC));
  STEP(oacc_array_resize(array, 2, LARGE));
  STEP(oacc_type_vector(LARGE / 2, 1, 2, OACC_TYPE_INT32, &strided));
  STEP(oacc_pack(oacc_array_device(array), 1, strided, data, OACC_SYNC));
  STEP(oacc_pack(oacc_array_device(array), 1, strided, data + LARGE / 2, 2));
  STEP(oacc_wait(2));
  calls_until_fault = -calls_until_fault;
  oacc_type_free(strided);
  oacc_array_free(array);
  return status;
}

/* These calls end the program when they fail. */
static oacc_status run_regions(void) {
  acc_copyin_async(data, sizeof data, 1);
  oacc_kernel kernel = OACC_get_kernel(source_path, "twice");
  oacc_event region = OACC_create_events(__FILE__, __LINE__);
  OACC_enqueue_events(region, 1, 2);
  OACC_set_kernel_arg(kernel, 0, OACC_check_present(data));
  OACC_start_kernel(kernel, LARGE, 0, -1, region, 0);
  OACC_add_named_async(2, region);
  acc_wait_async(2, 3);
  acc_update_self_async(data, SMALL * sizeof *data, 3);
  acc_wait_all();
  acc_copyout(data, sizeof data);
  calls_until_fault = -calls_until_fault;
  return OACC_SUCCESS;
}

static bool all_are(int either, int other) {
  for (int i = 0; i < LARGE; i++)
    if (data[i] != either && data[i] != other) return false;
  return true;
}

static void check_data_at_exit(void) {
  calls_until_fault = 0;
  if (!all_are(ORIGINAL, 2 * ORIGINAL)) _exit(WRONG);
}

static int outcome_of(oacc_status (*scenario)(void), long fault) {
  for (int i = 0; i < LARGE; i++) data[i] = ORIGINAL;
  (void)atexit(check_data_at_exit);
  if (armed_kind == BACKEND_CALL) make_backend_fallible();
  calls_until_fault = fault;
  oacc_status status = scenario();
  bool was_planted = !calls_until_fault;
  calls_until_fault = 0;
  if (status ? !was_planted || !*oacc_error_message() : !all_are(2 * ORIGINAL, 2 * ORIGINAL))
    return WRONG;
  /* The runtime must still work. */
  acc_wait_all();
  for (int i = 0; i < LARGE; i++) data[i] = ORIGINAL;
  if (status && (scenario() || !all_are(2 * ORIGINAL, 2 * ORIGINAL))) return WRONG;
  struct memory_usage usage;
  OK(memory_usage(test_device(), &usage));
  if (usage.in_use) return WRONG;
  if (!was_planted) return NO_FAULT_WAS_LEFT;
  return status ? REPORTED : COMPLETED;
}

static int run_child(oacc_status (*scenario)(void), long fault) {
  int ends[2];
  HOLDS(pipe(ends) == 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    exit(outcome_of(scenario, fault));
  }
  close(ends[1]);
  char said[4096] = "";
  FILE *stream = fdopen(ends[0], "r");
  size_t size = fread(said, 1, sizeof said - 1, stream);
  while (fgetc(stream) != EOF) continue;
  (void)fclose(stream);
  int status = 0;
  HOLDS(waitpid(child, &status, 0) == child);
  int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  bool is_clear = size && strstr(said, "liboacc: ") && !strstr(said, "Sanitizer");
  ck_assert_msg(outcome == COMPLETED || outcome == REPORTED || outcome == NO_FAULT_WAS_LEFT ||
                    (outcome == FATAL && scenario == run_regions && is_clear),
                "fault %ld: outcome %d: %s", fault, outcome, said);
  return outcome;
}

START_TEST(each_fault_in_turn) {
  static oacc_status (*const scenarios[])(void) = {launch_kernels, pack_arrays, run_regions};
  struct text path = {0};
  text_printf(&path, "%s/twice.cl", getenv("TMPDIR"));
  FILE *file = fopen(source_path = path.bytes, "w");
  ck_assert(file && fputs(source, file) >= 0 && !fclose(file));
  setenv("OACC_THREADS", "1", 1);
  armed_kind = (enum fault_kind)(_i % 2);
  ck_assert_int_eq(run_child(scenarios[_i / 2], 1000000), NO_FAULT_WAS_LEFT);
  long fault = 1;
  long failures = 0;
  for (int outcome = 0; (outcome = run_child(scenarios[_i / 2], fault)) != NO_FAULT_WAS_LEFT;
       fault++)
    failures += outcome != COMPLETED;
  ck_assert_int_ge(failures, 10);
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("faults");
  tcase_add_loop_test(tests, each_fault_in_turn, 0, 6);
  return suite_of("faults", tests);
}
