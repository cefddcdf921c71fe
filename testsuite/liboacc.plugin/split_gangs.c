/* Too few gangs for the GPU are split, if they have no state and their iterations are long. */
/* { dg-devices emulator nvidia } */
/* { dg-set-target-env-var OACC_EMULATOR_LANES 1 } */
#include "expect.h"
#include <acc_prof.h>

enum { ROWS = 1000, COLUMNS = 20, LANES = 128 };
static int table[COLUMNS][ROWS];
static size_t gangs;

static void note_launch(acc_prof_info *info, acc_event_info *event, acc_api_info *api) {
  gangs = event->launch_event.num_gangs;
}

static long running_sums(int count) {
  long total = 0;
#pragma acc parallel loop gang vector num_gangs(count) num_workers(1) vector_length(LANES)         \
    reduction(+ : total) copy(table)
  for (int i = 0; i < ROWS; i++) {
    for (int j = 1; j < COLUMNS; j++) table[j][i] = table[j - 1][i] + i;
    total += table[COLUMNS - 1][i];
  }
  return total;
}

static void short_body(void) {
#pragma acc parallel loop gang vector num_gangs(1) vector_length(LANES) copy(table)
  for (int i = 0; i < ROWS; i++) table[0][i] = 1;
}

/* The lanes of the one gang count together. */
static void with_state(void) {
  int next[1] = {0};
#pragma acc parallel loop gang vector num_gangs(1) vector_length(LANES) firstprivate(next)         \
    copy(table)
  for (int i = 0; i < ROWS; i++) {
    int place;
#pragma acc atomic capture
    place = next[0]++;
    for (int j = 1; j < COLUMNS; j++) table[j][place] = -table[j - 1][place];
  }
}

int main(void) {
  acc_prof_register(acc_ev_enqueue_launch_start, note_launch, acc_reg);
  long expected = (COLUMNS - 1L) * ROWS * (ROWS - 1) / 2;
  EXPECT(running_sums(1) == expected && gangs > 1);
  EXPECT(running_sums(1000) == expected && gangs == 1000);
  short_body();
  EXPECT(gangs == 1);
  with_state();
  EXPECT(gangs == 1);
  for (int i = 0; i < ROWS; i++) EXPECT(table[COLUMNS - 1][i] == -1);
  return 0;
}
