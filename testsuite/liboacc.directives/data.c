/* What the data clauses move, and when: modifiers, repeated names, members, rows and declare. */
/* { dg-slow opencl } */
#include "expect.h"
#include <openacc.h>

enum { N = 24, ROWS = 5 };

static int has_own_memory(void) { return !acc_is_present(&(int){0}, sizeof(int)); }

static int *ramp(int length) {
  int *values = malloc(length * sizeof *values);
  for (int i = 0; i < length; i++) values[i] = i;
  return values;
}

static void repeated_names(void) {
  int both[N] = {7}, *twice = ramp(N);
#pragma acc parallel loop copyout(both) copyin(twice[0:N], both, twice[0:N])
  for (int i = 0; i < N; i++) both[i] += twice[i];
  for (int i = 0; i < N; i++) EXPECT(both[i] == (i ? i : 7));
  free(twice);
}

static void modifiers(void) {
  int *in = ramp(N), *out = ramp(N), held[2] = {5, 6}, separate = has_own_memory();
#pragma acc parallel loop copyin(readonly : in[0:N]) copyout(zero : out[0:N])
  for (int i = 0; i < N; i += 2) out[i] = 3 * in[i];
  for (int i = 0; i < N; i += 2) EXPECT(out[i] == 3 * i && out[i + 1] == (separate ? 0 : i + 1));

#pragma acc data copy(held)
#pragma acc serial create(zero : held)
  held[0] += held[1];
  EXPECT(held[0] == 11 && held[1] == 6);

#pragma acc data copyin(held)
  {
    held[1] = 20;
#pragma acc serial copy(always : held)
    held[0] += held[1];
    EXPECT(held[0] == 31);
  }
  free(in);
  free(out);
}

static void queues(void) {
  int first[N], second[N];
#pragma acc parallel loop copyout(first) async(1)
  for (int i = 0; i < N; i++) first[i] = i * i;
#pragma acc data copyin(first) copyout(second) wait(queues : 1) async(2)
#pragma acc parallel loop async(2)
  for (int i = 0; i < N; i++) second[i] = first[i] + 1;
#pragma acc wait(devnum : 0 : queues : 1, 2) if (N > 0)
  for (int i = 0; i < N; i++) EXPECT(second[i] == i * i + 1);
}

static void on_the_local_device(int stay) {
  int cell[1] = {1}, separate = has_own_memory();
#pragma acc data copyin(cell)
#pragma acc serial self(stay)
  cell[0] = 2;
  EXPECT(cell[0] == (stay || !separate ? 2 : 1));
}

static void sections(void) {
  int a[N] = {0}, *inside = &a[8];
#pragma acc data copy(a[8:4])
#pragma acc parallel loop
  for (int i = 8; i < 12; i++) a[i] = 1;
#pragma acc parallel loop copy(a)
  for (int i = 0; i < 2; i++) inside[i] += 2;
  for (int i = 0; i < N; i++) EXPECT(a[i] == (i >= 8 && i < 12) + 2 * (i == 8 || i == 9));
}

/* The parameter is a pointer, but its declaration gives the extent. */
static void add_products(int grid[ROWS][N]) {
#pragma acc parallel loop collapse(2) copy(grid)
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < N; i++) grid[row][i] += row * i;
}

static void array_parameter(void) {
  int grid[ROWS][N] = {{9}};
  add_products(grid);
  EXPECT(grid[0][0] == 9 && grid[ROWS - 1][N - 1] == (ROWS - 1) * (N - 1));
}

struct series {
  int length, *values;
};

static void members(void) {
  struct series alone = {N, ramp(N)}, *through = &alone;
  int *values = alone.values;
#pragma acc data copy(alone.values[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++) alone.values[i] += alone.length;
#pragma acc data copy(through->values[2:N - 2])
#pragma acc parallel loop present(values[2:N - 2])
  for (int i = 2; i < N; i++) values[i] *= 2;
#pragma acc parallel loop copy(through->values[0:N]) copyin(through[0:1])
  for (int i = 0; i < N; i++) through->values[i] -= through->length;
  EXPECT(alone.values == values);
  for (int i = 0; i < N; i++) EXPECT(values[i] == (i < 2 ? i : 2 * i + N));
  free(values);
}

static void rows(int width) {
  int *kept[ROWS], **table = malloc(sizeof kept);
  for (int row = 0; row < ROWS; row++) kept[row] = table[row] = ramp(width);
#pragma acc parallel loop collapse(2) copy(table[0:ROWS][0:width])
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < width; i++) table[row][i] += 100 * row;

#pragma acc enter data copyin(table[1:2][0:width])
#pragma acc parallel loop present(table[1:2][0:width])
  for (int i = 0; i < width; i++) table[2][i] += table[1][i];
#pragma acc exit data copyout(table[1:2][0:width])
  for (int row = 0; row < ROWS; row++) {
    EXPECT(table[row] == kept[row]);
    EXPECT(!has_own_memory() || !acc_is_present(kept[row], sizeof(int)));
    for (int i = 0; i < width; i++)
      EXPECT(kept[row][i] == (row == 2 ? 300 + 2 * i : 100 * row + i));
    free(kept[row]);
  }
  free(table);
}

static const int *negate_then_maybe_clear(int *values, int length, int clear) {
#pragma acc declare copy(values[0:length])
#pragma acc parallel loop present(values[0:length])
  for (int i = 0; i < length; i++) values[i] = -values[i];
  if (!clear) return values;
#pragma acc serial present(values[0:length])
  values[1] = 0;
  return values;
}

static void declared(void) {
  int *values = ramp(N);
  EXPECT(negate_then_maybe_clear(values, N, 0)[1] == -1);
  EXPECT(negate_then_maybe_clear(values, N, 1)[1] == 0 && values[N - 1] == N - 1);
  EXPECT(!has_own_memory() || !acc_is_present(values, sizeof *values));
  free(values);
}

int main(void) {
  repeated_names();
  modifiers();
  queues();
  on_the_local_device(0);
  on_the_local_device(1);
  sections();
  array_parameter();
  members();
  rows(7);
  declared();
}
