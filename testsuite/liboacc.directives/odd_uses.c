/* Valid uses of data that each take a path of their own through the expansion. */
/* { dg-slow opencl } */
#include "expect.h"

enum { MODE = 1, COUNT = 8 };
static double *shared;

static void region_in_dead_code(void) {
  int a[COUNT] = {0};
  if (MODE == 2) {
#pragma acc parallel loop copy(a)
    for (int i = 0; i < COUNT; i++) a[i] = 1;
  }
  EXPECT(a[0] == 0);
}

static void reductions_imply_copy(void) {
  struct {
    int count;
    double sum;
  } unnamed = {1, 2};
#pragma acc kernels loop reduction(+ : unnamed)
  for (int i = 0; i < 9; i++) unnamed.count += i, unnamed.sum += 1;
  EXPECT(unnamed.count == 37 && unnamed.sum == 11);

  int bins[3] = {1, 2, 3};
#pragma acc parallel default(present) reduction(+ : bins)
#pragma acc loop reduction(+ : bins)
  for (int i = 0; i < 9; i++) bins[i % 3] += i;
  EXPECT(bins[0] == 10 && bins[2] == 18);
}

static void add_to_corners(int n, int m, double (*planes)[m + 1][n + 1]) {
#pragma acc kernels copy(planes[0:n][0:m + 1][0:n + 1])
  for (int i = 0; i < n; i++) planes[i][m][n] += 1;
}

static void fill_by_unsigned(int *cells, unsigned count) {
#pragma acc parallel loop
  for (unsigned j = 2; j < count + 2; j++) cells[j - 2] = 1;
}

static void reverse_by_declared_size(const int from[COUNT], int to[COUNT]) {
#pragma acc parallel loop
  for (int i = 0; i < COUNT; i++) to[i ^ (COUNT - 1)] = from[i];
}

static void parameters(void) {
  double planes[4][3][5] = {0};
  add_to_corners(4, 2, planes);
  EXPECT(planes[3][2][4] == 1 && planes[3][2][3] == 0);
  int cells[COUNT] = {0}, reversed[COUNT] = {0};
  fill_by_unsigned(cells, 3);
  reverse_by_declared_size(cells, reversed);
  EXPECT(reversed[COUNT - 3] == 1 && reversed[COUNT - 4] == 0);
}

static void pointer_into_small_clause(void) {
  int a[COUNT] = {0, 0, 1, 2}, sum = 0;
  const int *middle = a + 2;
#pragma acc parallel loop reduction(+ : sum) copyin(a)
  for (int i = 0; i < COUNT - 2; i++) sum += middle[i % COUNT];
  EXPECT(sum == 3);
}

static void present_names_target(void) {
  double values[COUNT] = {0};
  struct {
    int step;
    double *values;
  } apart = {3, values};
  shared = values;
#pragma acc data copy(values) copyin(apart.step)
  {
#pragma acc parallel loop present(shared)
    for (int i = 0; i < COUNT; i++) shared[i] = i;
#pragma acc parallel loop present(apart.step, apart.values)
    for (int i = 0; i < COUNT; i++) apart.values[i] += apart.step;
  }
  shared = NULL;
  EXPECT(values[5] == 8);
}

static void attach_elements(void) {
  int first = 2, second = 5, *both[2] = {&first, &second}, sum = 0;
#pragma acc data copyin(first, second, both)
  {
#pragma acc enter data attach(both[0], both[1])
#pragma acc serial copy(sum)
    sum = *both[0] + *both[1];
#pragma acc exit data detach(both[0], both[1])
  }
  EXPECT(sum == 7);
}

struct buffers {
  int *old, *new;
};

static void swap(struct buffers *both) {
  int *old = both->old;
  both->old = both->new;
  both->new = old;
}

static void routine_moves_members(void) {
  int first[1] = {0}, second[1] = {0};
  struct buffers both = {first, second};
#pragma acc serial copyin(both) copy(both.old[0 : 1], both.new[0 : 1])
  {
    both.new[0] = 1;
    swap(&both);
    both.new[0] = both.old[0] + 1;
  }
  EXPECT(first[0] == 2 && second[0] == 1);
}

int main(void) {
  routine_moves_members();
  region_in_dead_code();
  reductions_imply_copy();
  parameters();
  pointer_into_small_clause();
  present_names_target();
  attach_elements();
  return 0;
}
