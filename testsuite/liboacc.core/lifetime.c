/* The runtime works at the edges of a process's and a thread's life.
   { dg-compiler stock plugin }
   { dg-libraries "-pthread" }
   { dg-case "constructor" }
   { dg-case "atexit" }
   { dg-case "destructor" }
   { dg-case "last_destructor" }
   { dg-case "in_flight" }
   { dg-case "threads" }
   { dg-case "exit_from_thread" }
   { dg-case "failure_during_exit" }
   { dg-output "all is well" } */
#include "expect.h"
#include <oacc/kernel.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { N = 1000 };
static const char *when = "";
static bool main_has_begun;
static oacc_program program;

/* Doubles X, by a kernel and a region. */
static void issue(int *x, int async) {
  static const char source[] = "__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }";
  if (!program) EXPECT(!oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, NULL, &program));
  int *rest = x + N / 2;
  /* Stock GCC registers its PTX after the program's own constructors. */
  size_t count = main_has_begun || acc_get_device_type() != acc_device_nvidia ? N / 2 : N;
  oacc_arg data = oacc_arg_copy(x, count * sizeof *x);
  if (oacc_launch(program, "twice", oacc_grid_1d(count), &data, 1, async))
    EXPECT(strcmp(when, "exit_from_thread") == 0 &&
           strstr(oacc_error_message(), "the process is exiting"));
  if (count == N) return;
#pragma acc parallel loop copy(rest[0:N / 2]) async(async)
  for (int i = 0; i < N / 2; i++) rest[i] *= 2;
}

static void work(void) {
  static int x[N];
  x[0] = x[N - 1] = 3;
  issue(x, 1);
  acc_wait(1);
  issue(x, OACC_SYNC);
  EXPECT(x[0] == 12 && x[N - 1] == 12);
}

static void work_and_tell(void) {
  work();
  puts("all is well");
}

/* A GPU's driver may have shut itself down by now.  Then data can still be released. */
static void work_late(void) {
  static int x[N];
  oacc_arg data = oacc_arg_copy(x, sizeof x);
  acc_create(x, sizeof x);
  acc_delete(x, sizeof x);
  if (oacc_launch(program, "twice", oacc_grid_1d(N), &data, 1, OACC_SYNC) == OACC_SUCCESS)
    work();
  else
    EXPECT(strstr(oacc_error_message(), "the process is exiting"));
  puts("all is well");
}

static bool is(const char *name) { return strcmp(when, name) == 0; }

/* The C library hands constructors the program's arguments. */
__attribute__((constructor)) static void at_start(int argc, char **argv) {
  if (argc > 1) when = argv[1];
  if (is("constructor")) work_and_tell();
}

__attribute__((destructor)) static void at_end(void) {
  if (is("destructor")) work_late();
}

/* It comes after those by which the compilers withdraw the regions. */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((destructor(1))) static void at_very_end(void) {
  if (is("last_destructor")) work_late();
}

static void *leave_work_behind(void *x) {
  issue(x, OACC_SYNC);
  issue(x, 7);
  return NULL;
}

static void *exit_soon(void *unused) {
  usleep(20000);
  puts("all is well");
  exit(0);
  return unused;
}

/* The main thread fails meanwhile, as it does when a GPU's driver shuts down under it. */
static atomic_bool is_exiting;
static void linger(void) {
  if (!is("failure_during_exit")) return;
  is_exiting = true;
  usleep(100000);
}

int main(void) {
  static int rows[200][N];
  pthread_t thread;
  main_has_begun = true;
  /* Registered before the driver's own handlers, it runs after them. */
  if (is("atexit")) EXPECT(!atexit(work_late));
  EXPECT(!atexit(linger));
  work();
  if (is("in_flight")) {
    for (int i = 0; i < 200; i++) issue(rows[i], i % 5);
    puts("all is well");
  }
  if (is("threads")) {
    for (int i = 0; i < 200; i++) {
      rows[i][0] = rows[i][N - 1] = i;
      EXPECT(!pthread_create(&thread, NULL, leave_work_behind, rows[i]) &&
             !pthread_join(thread, NULL));
    }
    acc_wait(7);
    for (int i = 0; i < 200; i++) EXPECT(rows[i][0] == 4 * i && rows[i][N - 1] == 4 * i);
    puts("all is well");
  }
  if (is("exit_from_thread")) {
    EXPECT(!pthread_create(&thread, NULL, exit_soon, NULL));
    for (int i = 0; i < 200; i++) issue(rows[i], i % 5);
    pthread_join(thread, NULL);
  }
  if (is("failure_during_exit")) {
    EXPECT(!pthread_create(&thread, NULL, exit_soon, NULL));
    while (!is_exiting) usleep(1000);
    acc_set_device_num(1000, acc_get_device_type());
  }
  return 0;
}
