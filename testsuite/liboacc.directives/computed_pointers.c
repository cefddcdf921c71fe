/* A clause takes a section of a pointer that is cast or computed. */
#include "expect.h"
#include <stdlib.h>

enum { N = 100 };
struct table {
  int count;
  double values[];
};
struct buffer {
  void *bytes;
};

static void cast_member(void) {
  struct buffer buffer = {calloc(N, sizeof(double))};
#pragma acc data copyin(buffer) copyout(((double *)buffer.bytes)[0 : N])
#pragma acc parallel loop present(buffer)
  for (int i = 0; i < N; i++) ((double *)buffer.bytes)[i] = i;
  EXPECT(((double *)buffer.bytes)[N - 1] == N - 1);
  free(buffer.bytes);
}

static void flexible_member(void) {
  size_t size = sizeof(struct table) + N * sizeof(double);
  struct table *table = calloc(1, size);
  table->count = N;
#pragma acc parallel loop copy(((char *)table)[0 : size])
  for (int i = 0; i < table->count; i++) table->values[i] = 2 * i;
  EXPECT(table->values[N - 1] == 2 * (N - 1));
  free(table);
}

static void offsets(void) {
  int *numbers = calloc(N, sizeof *numbers), *middle = numbers + 10, *end = numbers + 90;
#pragma acc data copy((numbers + 10)[0 : 20], (&numbers[90])[0 : 10])
#pragma acc parallel loop present(middle[0 : 20], end[0 : 10])
  for (int i = 0; i < 10; i++) {
    div_t small = div(-7 * i, 4);
    ldiv_t large = ldiv(5000000001L * i, 1000000000L);
    middle[i] = small.quot, middle[10 + i] = small.rem;
    end[i] = (int)(100 * large.quot + large.rem);
  }
  EXPECT(numbers[19] == -15 && numbers[29] == -3 && numbers[99] == 4509);
  free(numbers);
}

int main(void) {
  cast_member();
  flexible_member();
  offsets();
  return 0;
}
