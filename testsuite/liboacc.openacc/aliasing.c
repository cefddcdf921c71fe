/* Random clauses on one array combine whatever their kinds, order and overlaps.  The test calls
   GCC's entry points itself, since a compiler allows only a few of these. */
/* { dg-compiler cc } */
/* { dg-devices emulator } */
#include "expect.h"
#include <openacc.h>
#include <string.h>

void GOACC_parallel_keyed(int, void (*)(void *), size_t, void **, size_t *, unsigned short *, ...);
void GOACC_data_start(int, size_t, void **, size_t *, unsigned short *);
void GOACC_data_end(void);

enum { SIZE = 600, MOST = 5, TO = 1, FROM = 2, PRESENT = 6, ON_DEVICE = -1 };
static unsigned char bytes[SIZE];
static void *hosts[MOST];
static size_t count, sizes[MOST];
static unsigned short kinds[MOST];

static size_t below(size_t limit) {
  static unsigned state = 2024;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % limit;
}

static size_t start_of(size_t clause) { return (size_t)((unsigned char *)hosts[clause] - bytes); }

static int is_named(size_t at, unsigned way) {
  for (size_t i = 0; i < count; i++)
    if (kinds[i] != PRESENT && kinds[i] & way && at - start_of(i) < sizes[i]) return 1;
  return 0;
}

/* Reads through every clause, then writes through those that do not copy out. */
static void region(void *argument) {
  unsigned char **slots = argument;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < sizes[i]; j++)
      EXPECT(!is_named(start_of(i) + j, TO) || slots[i][j] == (start_of(i) + j) % 100);
  for (size_t i = 0; i < count; i++) memset(slots[i], 200, sizes[i]);
  for (size_t i = 0; i < count; i++)
    if (!(kinds[i] & FROM) || kinds[i] == PRESENT) memset(slots[i], 201, sizes[i]);
}

static int expected(size_t at) {
  if (!is_named(at, FROM)) return (int)(at % 100);
  for (size_t i = 0; i < count; i++)
    if ((!(kinds[i] & FROM) || kinds[i] == PRESENT) && at - start_of(i) < sizes[i]) return 201;
  return 200;
}

static void choose_clauses(void) {
  count = 2 + below(MOST - 1);
  for (size_t i = 0; i < count; i++) {
    sizes[i] = 1 + below(below(2) ? 40 : SIZE / 2);
    hosts[i] = bytes + below(SIZE / 2);
    kinds[i] = (unsigned short)below(4);
  }
  if (below(2)) return;
  hosts[0] = hosts[1];
  sizes[0] = 1 + below(sizes[1]);
  kinds[0] = PRESENT;
}

int main(void) {
  for (int round = 0; round < 2000; round++) {
    for (size_t at = 0; at < SIZE; at++) bytes[at] = at % 100;
    choose_clauses();
    if (round % 2) GOACC_data_start(ON_DEVICE, count, hosts, sizes, kinds);
    GOACC_parallel_keyed(ON_DEVICE, region, count, hosts, sizes, kinds, 0);
    if (round % 2) GOACC_data_end();
    for (size_t at = 0; at < SIZE; at++)
      EXPECT(bytes[at] == expected(at) && !acc_is_present(bytes + at, 1));
  }
}
