/* Helpers for unit tests of the core. */
#ifndef TESTSUITE_CORE_TEST_H
#define TESTSUITE_CORE_TEST_H
#include "core/queue.h"
#include "unit.h"
#include <stdlib.h>
#include <string.h>

/* Check reports each assertion that holds through a pipe, which is too slow for a model's loops. */
#define HOLDS(condition) ((condition) ? (void)0 : (void)ck_abort_msg("not so: %s", #condition))

#define OK(call)                                                                                   \
  do {                                                                                             \
    struct error *ok_error = (call);                                                               \
    if (ok_error) ck_abort_msg("%s: %s", #call, ok_error->message);                                \
  } while (0)

#define FAILS(call, wanted_status, words)                                                          \
  do {                                                                                             \
    struct error *fails_error = (call);                                                            \
    if (!fails_error)                                                                              \
      ck_abort_msg("%s succeeded", #call);                                                         \
    else if (fails_error->status != (wanted_status) || !strstr(fails_error->message, words))       \
      ck_abort_msg("%s: status %d, %s", #call, fails_error->status, fails_error->message);         \
    error_free(fails_error);                                                                       \
  } while (0)

/* A number below BOUND; *STATE starts as the seed. */
static inline size_t draw(uint64_t *state, size_t bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(*state >> 24) % bound;
}

static inline void fill_randomly(uint64_t *state, unsigned char *bytes, size_t size) {
  size_t start = draw(state, 251);
  for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)((start + i) % 251);
}

static inline struct queue *test_queue(int async) {
  struct queue *queue = NULL;
  OK(queue_current(async, &queue));
  return queue;
}

static inline struct device *test_device(void) { return test_queue(ASYNC_SYNC)->device; }

static inline Suite *suite_of(const char *name, TCase *tests) {
  Suite *suite = suite_create(name);
  tcase_set_timeout(tests, 100);
  suite_add_tcase(suite, tests);
  return suite;
}

#endif
