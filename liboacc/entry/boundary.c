#include "entry/boundary.h"
#include "core/activity.h"
#include "core/device.h"
#include "core/stretch.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void (*_Atomic error_hook)(const struct error *);

static atomic_bool process_is_exiting;
static _Thread_local bool in_hook;

bool boundary_has_failed(void) { return in_hook || process_is_exiting; }

void boundary_set_error_hook(void (*hook)(const struct error *)) { error_hook = hook; }

static void print(const struct error *error, struct activity_context context) {
  struct text place = {0};
  struct site caller = {.code = context.caller};
  if (context.site || context.caller) {
    site_describe(context.site ? context.site : &caller, &place);
    text_add_string(&place, ": ");
  }
  (void)fflush(stdout);
  (void)fprintf(stderr, "liboacc: %s%s\n", text_string(&place), error->message);
  text_free(&place);
}

void boundary_fail(struct error *error) {
  static _Thread_local bool thread_is_exiting;
  enum { SECONDS_FOR_ANOTHER_THREADS_EXIT = 5 };
  struct activity_context context = activity_context;
  error = queue_blame(error);
  stretch_abandon();
  void (*hook)(const struct error *) = error_hook;
  if (hook && !in_hook && !thread_is_exiting) {
    in_hook = true;
    hook(error);
    in_hook = false;
  }
  /* exit may run once.  An exit handler can fail too, and can wait for a thread that has failed. */
  bool first = !device_exit_is_another_threads() && !atomic_exchange(&process_is_exiting, true);
  if (!first && !thread_is_exiting) sleep(SECONDS_FOR_ANOTHER_THREADS_EXIT);
  print(error, context);
  error_free(error);
  thread_is_exiting = true;
  if (first) exit(1);
  (void)fflush(NULL);
  _exit(1);
}

static pthread_key_t latest_key;
static pthread_once_t latest_once = PTHREAD_ONCE_INIT;

static void free_latest(void *error) { error_free(error); }
static void create_latest_key(void) { pthread_key_create(&latest_key, free_latest); }

static struct error *latest_error(void) {
  pthread_once(&latest_once, create_latest_key);
  return pthread_getspecific(latest_key);
}

oacc_status boundary_status(struct error *error) {
  if (!error) return OACC_SUCCESS;
  error = queue_blame(error);
  oacc_status status = error->status;
  struct error *previous = latest_error();
  error_free(pthread_setspecific(latest_key, error) == 0 ? previous : error);
  return status;
}

const char *oacc_error_message(void) {
  const struct error *error = latest_error();
  return error ? error->message : "";
}
