/* Small data that travels with a launch is one copy, shared by all gangs, whatever its size and
   however the number of gangs changes from launch to launch.
   { dg-compiler stock }
   { dg-options "-O2 -w" } */
#include "expect.h"

enum { N = 100000, ROUNDS = 150 };
static int tickets[N];

static void take_tickets(int start, int count, int queue) {
  int next = start;
#pragma acc parallel loop copyin(next) present(tickets) async(queue)
  for (int i = 0; i < count; i++) {
    int ticket = 0;
#pragma acc atomic capture
    ticket = next++;
    tickets[ticket - start] = ticket;
  }
}

static long sum_of_many_scalars(long seed) {
  struct {
    long values[7];
  } a = {{seed}}, b = a, c = a, d = a, e = a, f = a, g = a, h = a, j = a, k = a;
  long sum = 0;
#pragma acc parallel loop copyin(a, b, c, d, e, f, g, h, j, k) reduction(+ : sum)
  for (int i = 0; i < 7; i++)
    sum += a.values[i] + b.values[i] + c.values[i] + d.values[i] + e.values[i] + f.values[i] +
           g.values[i] + h.values[i] + j.values[i] + k.values[i];
  return sum;
}

int main(void) {
#pragma acc enter data copyin(tickets)
  for (int round = 0; round < ROUNDS; round++) {
    int count = round % 3 ? 100 : N;
    take_tickets(1 << 30 | round, count, round % 2);
#pragma acc update self(tickets) wait(round % 2)
    for (int i = 0; i < count; i++) EXPECT(tickets[i] == (1 << 30 | round) + i);
    EXPECT(sum_of_many_scalars(round) == 10L * round);
  }
  return 0;
}
