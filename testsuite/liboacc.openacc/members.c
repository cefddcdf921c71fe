/* Struct members, and the pointers among them. */
/* { dg-devices nvidia emulator } */
/* { dg-set-target-env-var OACC_EMULATOR_DELAY 200 } */
#include "expect.h"
#include <openacc.h>

enum { N = 100 };
struct box {
  short tag;
  int *values;
  double gap[N], sum;
};
static int first[N], second[N];

static void *device_pointer(struct box *box) {
  void *value;
  acc_memcpy_from_device(&value, acc_deviceptr(&box->values), sizeof value);
  return value;
}

static void members_are_counted_apart(void) {
  struct box box = {.tag = 1};
#pragma acc enter data copyin(box.tag, box.sum)
  EXPECT(!acc_is_present(box.gap, 1));
#pragma acc serial present(box.tag, box.sum)
  box.sum = box.tag++;
#pragma acc exit data copyout(box.tag)
  EXPECT(box.tag == 2 && box.sum == 0);
  acc_copyin(first, sizeof first); /* must not be given the members' memory */
#pragma acc exit data copyout(box.sum) delete (first)
  EXPECT(box.sum == 1);
}

static void attachments_are_counted(void) {
  struct box box = {.values = first};
#pragma acc enter data copyin(box)
  acc_attach((void **)&box.values);
  EXPECT(device_pointer(&box) == first); /* its target is absent */
#pragma acc enter data copyin(box.values[0:N])
  acc_attach((void **)&box.values);
  acc_attach((void **)&box.values);
  acc_detach((void **)&box.values);
  EXPECT(device_pointer(&box) == acc_deviceptr(first));
  acc_detach_finalize((void **)&box.values);
  acc_detach((void **)&box.values);
  EXPECT(device_pointer(&box) == first);
#pragma acc exit data delete (box.values[0:N]) finalize
  EXPECT(acc_is_present(&box, sizeof box) && !acc_is_present(first, 1));
#pragma acc exit data delete (box)
  EXPECT(!acc_is_present(&box, 1));
}

static void each_side_keeps_its_pointer(void) {
  struct box box = {.values = first};
#pragma acc enter data copyin(box, first, second)
#pragma acc enter data attach(box.values)
  box.tag = 5;
#pragma acc update device(box)
#pragma acc serial present(box)
  box.sum = box.values[0] = box.tag;
#pragma acc update self(box, first) async
#pragma acc wait
  EXPECT(box.values == first && box.sum == 5 && first[0] == 5);
  box.values = second;
#pragma acc enter data attach(box.values)
  EXPECT(device_pointer(&box) == acc_deviceptr(second));
#pragma acc exit data copyout(box) delete (first, second)
  EXPECT(box.values == second);
}

static void sections_through_a_pointer(struct box *box, int length) {
  for (int i = 0; i < N; i++) box->values[i] = i;
#pragma acc parallel loop copyin(box[0:1]) copy(box->values[10:length])
  for (int i = 10; i < 10 + length; i++) box->values[i] += box->tag;
  EXPECT(box->values == first && first[9] == 9 && first[10] == 13);
  int last = 0;
#pragma acc serial copyin(box[0:1], box->values[10:length]) copyout(last)
  last = box->values[9 + length];
  EXPECT(last == 12 + length);
}

/* Each region attaches and detaches the same pointer, on a queue of its own. */
static void queues_share_a_pointer(void) {
  struct box box = {.values = first};
  int *seen = second;
  first[0] = 1;
#pragma acc enter data copyin(box, first) create(second)
  first[0] = 2;
  for (int i = 0; i < N; i++) {
#pragma acc parallel num_gangs(1) attach(box.values) present(seen[i:1]) async(i % 4)
    seen[i] = box.values[0];
  }
#pragma acc exit data delete(box, first) copyout(second) wait
  for (int i = 0; i < N; i++) EXPECT(second[i] == 1);
}

int main(void) {
  queues_share_a_pointer();
  members_are_counted_apart();
  attachments_are_counted();
  each_side_keeps_its_pointer();
  sections_through_a_pointer(&(struct box){.tag = 3, .values = first}, 2);
  sections_through_a_pointer(&(struct box){.tag = 3, .values = first}, 90);
}
