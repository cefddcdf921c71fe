/* Memory that the program got from the CUDA driver itself is recognised, on either side.
   { dg-devices nvidia }
   { dg-libraries "-ldl" } */
#include "../liboacc.array/support/expect_ok.h"
#include <dlfcn.h>
#include <oacc/datatype.h>
#include <openacc.h>

enum { COUNT = 4096, SIZE = 2 * COUNT * sizeof(int), KINDS = 4, ATTACH_GLOBAL = 1, PAGE = 4096 };

static void *driver;

#define DRIVER(name, parameters, ...)                                                              \
  do {                                                                                             \
    int(*call) parameters = (int(*) parameters)dlsym(driver, name);                                \
    EXPECT(call &&call(__VA_ARGS__) == 0);                                                         \
  } while (0)

static void allocate(void *buffers[KINDS]) {
  DRIVER("cuMemAlloc_v2", (void **, size_t), &buffers[0], SIZE);
  DRIVER("cuMemAllocManaged", (void **, size_t, unsigned), &buffers[1], SIZE, ATTACH_GLOBAL);
  DRIVER("cuMemAllocHost_v2", (void **, size_t), &buffers[2], SIZE);
  buffers[3] = aligned_alloc(PAGE, SIZE);
}

static void copy(void *to, const void *from, size_t size) {
  DRIVER("cuMemcpy", (void *, const void *, size_t), to, from, size);
}

/* The first half of the packed buffer goes through the typed one into its second half. */
static void round_trip(oacc_type evens, int *typed, void *packed, int salt) {
  static int numbers[2 * COUNT];
  for (int i = 0; i < 2 * COUNT; i++) numbers[i] = i + salt;
  EXPECT_OK(oacc_unpack(numbers, COUNT, OACC_TYPE_INT64, packed, acc_async_sync));
  EXPECT_OK(oacc_unpack(packed, 1, evens, typed, 1));
  EXPECT_OK(oacc_pack(typed, 1, evens, (int *)packed + COUNT, 1));
  acc_wait(1);
  copy(numbers, packed, SIZE);
  for (int i = 0; i < 2 * COUNT; i++) EXPECT(numbers[i] == i % COUNT + salt);
}

int main(void) {
  void *typed[KINDS], *packed[KINDS], *context;
  driver = dlopen("libcuda.so.1", RTLD_NOW);
  EXPECT(driver);
  DRIVER("cuInit", (unsigned), 0);
  DRIVER("cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
  DRIVER("cuCtxSetCurrent", (void *), context);
  allocate(typed);
  allocate(packed);
  oacc_type evens;
  EXPECT_OK(oacc_type_vector(COUNT, 1, 2, OACC_TYPE_INT32, &evens));
  for (int i = 0; i < KINDS * KINDS; i++) round_trip(evens, typed[i / KINDS], packed[i % KINDS], i);
  /* A kernel would fault past the one page that is pinned. */
  DRIVER("cuMemHostRegister_v2", (void *, size_t, unsigned), typed[3], PAGE, 0);
  round_trip(evens, typed[3], packed[0], -1);
  DRIVER("cuMemHostUnregister", (void *), typed[3]);
  oacc_type_free(evens);
  free(typed[3]);
  free(packed[3]);
  return 0;
}
