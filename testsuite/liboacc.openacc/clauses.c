/* Reference counts, and the clauses that change what a directive does. */
/* { dg-devices nvidia emulator } */
#include "expect.h"
#include <openacc.h>
#include <stdint.h>

enum { N = 100 };
static int a[N], b[N];

static int on_device(int *host) {
  int value;
  acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
  return value;
}

static void counts(void) {
  a[0] = 1;
#pragma acc enter data copyin(a)
  a[0] = 2;
#pragma acc enter data copyin(a)
#pragma acc enter data copyin(a)
#pragma acc exit data copyout(a)
  EXPECT(a[0] == 2 && on_device(a) == 1);
#pragma acc data copy(a)
  {
#pragma acc exit data copyout(a) finalize
#pragma acc exit data delete (a)
    EXPECT(a[0] == 2 && acc_is_present(a, sizeof a));
  }
  EXPECT(a[0] == 1 && !acc_is_present(a, 1));
}

static void conditions(int no) {
  a[0] = 1;
#pragma acc enter data copyin(a) if (no)
#pragma acc update self(a) if_present
#pragma acc data copy(a) if (no)
  EXPECT(!acc_is_present(a, 1));
#pragma acc data copyin(a)
  {
#pragma acc serial present(a) if (no)
    a[0] = 2;
#pragma acc update self(a) if (no)
    EXPECT(a[0] == 2 && on_device(a) == 1);
  }
}

static void addresses(void) {
  int *p = a, *q = b;
  uintptr_t seen[2];
#pragma acc data copyin(a)
  {
#pragma acc serial no_create(p[0:N], q[0:N]) copyout(seen)
    seen[0] = (uintptr_t)p, seen[1] = (uintptr_t)q;
    EXPECT(seen[0] == (uintptr_t)acc_deviceptr(a) && seen[1] == (uintptr_t)b);
    int *address = acc_deviceptr(a);
#pragma acc host_data use_device(p, q) if_present
    EXPECT(p == address && q == b);
#pragma acc data deviceptr(address)
    for (int i = 0; i < 2; i++, address++) {
#pragma acc serial deviceptr(address)
      *address = 7 + i;
    }
    EXPECT(on_device(a) == 7 && on_device(a + 1) == 8);
  }
}

static void declared(void) {
  int twice[N];
#pragma acc declare create(twice)
  EXPECT(acc_is_present(twice, sizeof twice));
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++) a[i] = twice[i] = 2 * i;
}

static void empty_sections(int length) {
  int *p = a, *end = a + N;
  long distance = 0;
#pragma acc enter data copyin(p[0:length])
#pragma acc update device(p[0:length])
#pragma acc data copyin(a)
#pragma acc serial copy(p[0:length], end[0:length], distance)
  distance = end - p;
#pragma acc exit data copyout(p[0:length])
  EXPECT(distance == N && !acc_is_present(a, 1));
}

static void waits(void) {
#pragma acc enter data create(a, b) async(1)
#pragma acc parallel loop present(a) wait(1) async(2)
  for (int i = 0; i < N; i++) a[i] = i;
#pragma acc parallel loop present(a, b) wait async(70000)
  for (int i = 0; i < N; i++) b[i] = a[i] + 1;
#pragma acc wait(70000) async
#pragma acc update self(a) async
#pragma acc exit data copyout(b) delete (a) wait
  EXPECT(a[N - 1] == N - 1 && b[N - 1] == N);
}

int main(int argc, char **argv) {
  (void)argv;
  counts();
  conditions(argc - 1);
  addresses();
  acc_create(a, sizeof a);
  declared();
  acc_copyout(a, sizeof a);
  EXPECT(a[N - 1] == 2 * (N - 1) && !acc_is_present(a, 1));
  empty_sections(argc - 1);
  waits();
}
