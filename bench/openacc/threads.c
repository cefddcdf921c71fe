/* How lookups scale over host threads, and whether another thread's copy or build holds them up.
   It also runs on libgomp, which has no builds. */
#include "timing.h"
#include <oacc/kernel.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

void GOACC_data_start(int, size_t, void **, size_t *, unsigned short *);
void GOACC_data_end(void);

#pragma weak oacc_program_from_string
#pragma weak oacc_program_free

enum { MAPPINGS = 10000, SLOT = 64, THREADS = 4, BATCH = 64, BIG = 256 << 20 };
static const double SAMPLE_SECONDS = 0.05;
static char *slots, *big;
static atomic_bool disturbing;

struct looker {
  pthread_t thread;
  unsigned seed;
  void (*look)(char *slot);
  double rate;
};

static void is_present(char *slot) { require(acc_is_present(slot, 8), "lookup"); }

/* `data present(slot[0:8])`, which takes a hold on the thread's own queue and drops it. */
static void hold(char *slot) {
  enum { ON_DEVICE = -1, MAP_PRESENT = 6 };
  GOACC_data_start(ON_DEVICE, 1, (void *[]){slot}, (size_t[]){8}, (unsigned short[]){MAP_PRESENT});
  GOACC_data_end();
}

static int by_address(const void *key, const void *slot) { return (key > slot) - (key < slot); }

/* A search that shares nothing, to show how far the machine itself scales. */
static void search(char *slot) {
  require(bsearch(slot, slots, MAPPINGS, SLOT, by_address) == slot, "search");
}

static void *look_up(void *argument) {
  struct looker *looker = argument;
  unsigned state = looker->seed, count = 0;
  looker->look(slots);
  double start = now(), end;
  do {
    for (int i = 0; i < BATCH; i++, count++) {
      state = state * 1664525U + 1013904223U;
      looker->look(slots + (size_t)((state >> 8) % MAPPINGS) * SLOT);
    }
  } while ((end = now()) - start < SAMPLE_SECONDS);
  looker->rate = count / (end - start);
  return NULL;
}

static void copy(void) { acc_update_device(big, BIG); }

/* Each source differs, so that no cache has it. */
static void build(void) {
  static int serial;
  char source[100];
  snprintf(source, sizeof source, "__kernel void k(__global long *a) { *a = %d + %d; }", getpid(),
           serial++);
  oacc_program program;
  require(oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, NULL, &program) == OACC_SUCCESS,
          "build");
  require(oacc_program_free(program) == OACC_SUCCESS, "build");
}

static void *disturb(void *work) {
  while (disturbing) ((void (*)(void))work)();
  return NULL;
}

/* Lookups a second, of all threads together, while another repeats DISTURBANCE. */
static double rate(int threads, void (*look)(char *), void (*disturbance)(void)) {
  pthread_t other;
  disturbing = 1;
  if (disturbance) pthread_create(&other, NULL, disturb, (void *)disturbance);
  double rates[SAMPLES] = {0};
  for (int sample = 0; sample < SAMPLES; sample++) {
    struct looker lookers[THREADS];
    for (int i = 0; i < threads; i++) {
      lookers[i] = (struct looker){.seed = 1 + (unsigned)i, .look = look};
      pthread_create(&lookers[i].thread, NULL, look_up, &lookers[i]);
    }
    for (int i = 0; i < threads; i++) {
      pthread_join(lookers[i].thread, NULL);
      rates[sample] += lookers[i].rate;
    }
  }
  disturbing = 0;
  if (disturbance) pthread_join(other, NULL);
  qsort(rates, SAMPLES, sizeof *rates, by_value);
  return rates[SAMPLES / 2];
}

int main(void) {
  slots = calloc(MAPPINGS, SLOT);
  big = malloc(BIG);
  require(slots && big, "memory");
  memset(big, 1, BIG);
  acc_copyin(big, BIG);
  for (size_t i = 0; i < MAPPINGS; i++) acc_create(slots + i * SLOT, SLOT / 2);

  double one = rate(1, is_present, NULL), four = rate(THREADS, is_present, NULL);
  report("lookups_1_thread", 1e-6 * one, "M/s");
  report("lookups_4_threads", 1e-6 * four, "M/s");
  report("lookup_scaling", four / one, "x");
  report("machine_scaling", rate(THREADS, search, NULL) / rate(1, search, NULL), "x");
  /* libgomp holds its one lock over a copy, so there the lookups all but never finish. */
  if (oacc_program_from_string) {
    report("lookups_during_copy", 1e-6 * rate(THREADS, is_present, copy), "M/s");
    report("lookups_during_build", 1e-6 * rate(THREADS, is_present, build), "M/s");
  }
  report("holds_1_thread", 1e-6 * rate(1, hold, NULL), "M/s");
  report("holds_4_threads", 1e-6 * rate(THREADS, hold, NULL), "M/s");
}
