/* Whatever acc_get_cuda_stream answers is the queue's stream, the null stream included. */
/* { dg-compiler cc } */
/* { dg-devices nvidia } */
/* { dg-libraries "-ldl" } */
#include "expect.h"
#include <dlfcn.h>
#include <openacc.h>

static int (*fill)(void *, unsigned, size_t, void *), (*synchronize)(void *);

static void fill_on(void *stream, int async, unsigned value) {
  enum { N = 1 << 22 };
  static unsigned a[N];
  acc_copyin_async(a, sizeof a, async);
  EXPECT(fill(acc_deviceptr(a), value, N, stream) == 0);
  acc_copyout_async(a, sizeof a, async);
  EXPECT(synchronize(stream) == 0 && a[0] == value && a[N - 1] == value);
}

int main(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL, *own = NULL;
  EXPECT(driver);
  fill = dlsym(driver, "cuMemsetD32Async");
  synchronize = dlsym(driver, "cuStreamSynchronize");
  acc_init(acc_device_nvidia);
  ((int (*)(void **))dlsym(driver, "cuCtxGetCurrent"))(&context);
  EXPECT(context && context == acc_get_current_cuda_context());
  EXPECT(*(int *)acc_get_current_cuda_device() == acc_get_device_num(acc_device_nvidia));

  EXPECT(!acc_get_cuda_stream(1));
  fill_on(NULL, 1, 5);
  acc_wait_all_async(2);
  EXPECT(acc_get_cuda_stream(2));
  fill_on(acc_get_cuda_stream(2), 2, 6);
  ((int (*)(void **, unsigned))dlsym(driver, "cuStreamCreate"))(&own, 1);
  EXPECT(acc_set_cuda_stream(3, own) == 1 && acc_get_cuda_stream(3) == own);
  fill_on(own, 3, 7);
}
