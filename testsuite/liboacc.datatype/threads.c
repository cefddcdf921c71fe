/* Many threads make a type's first use at once, and then free their handles with work queued.
   { dg-additional-options "-pthread" }
   { dg-set-target-env-var OACC_EMULATOR_DELAY 200 } */
#include "../liboacc.array/support/expect_ok.h"
#include <oacc/datatype.h>
#include <openacc.h>
#include <pthread.h>

enum { THREADS = 6, ROUNDS = 20, BLOCKS = 500, SIZE = 4 * BLOCKS };

static pthread_barrier_t barrier;
static oacc_type handles[THREADS];
static ptrdiff_t places[BLOCKS];
static int *source;

static void make_handles(int round) {
  for (int i = 0; i < BLOCKS; i++) places[i] = (i * i + round) % SIZE;
  EXPECT_OK(oacc_type_indexed_block(BLOCKS, 1, places, OACC_TYPE_INT32, &handles[0]));
  for (int i = 1; i < THREADS; i++) EXPECT_OK(oacc_type_dup(handles[0], &handles[i]));
}

static void *work(void *argument) {
  oacc_type *handle = argument;
  int queue = (int)(handle - handles);
  for (int round = 0; round < ROUNDS; round++) {
    int packed[BLOCKS];
    oacc_request request;
    if (queue == 0) make_handles(round);
    pthread_barrier_wait(&barrier);
    EXPECT_OK(oacc_pack_range(source, 1, *handle, 0, OACC_TO_END, packed, sizeof packed, 0, queue,
                              &request));
    oacc_type_free(*handle);
    EXPECT_OK(oacc_request_wait(&request));
    for (int i = 0; i < BLOCKS; i++) EXPECT(packed[i] == places[i]);
    pthread_barrier_wait(&barrier);
  }
  return NULL;
}

int main(void) {
  int numbers[SIZE];
  for (int i = 0; i < SIZE; i++) numbers[i] = i;
  source = acc_malloc(sizeof numbers);
  acc_memcpy_to_device(source, numbers, sizeof numbers);
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, work, &handles[i]));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  acc_free(source);
  return 0;
}
