#include "array/sweep.h"
#include "base/team.h"
#include "core/delivery.h"
#include <stdlib.h>

enum { TASK_ELEMENTS = 16 << 10 }; /* the fewest that repay waking a thread */

struct shares {
  const struct sweep *sweep;
  size_t size; /* elements in each but the last */
};

static void sweep_share(void *context, unsigned index) {
  const struct shares *shares = context;
  const struct sweep *sweep = shares->sweep;
  size_t first = index * shares->size;
  size_t left = sweep->rows * sweep->columns - first;
  if (left > shares->size) left = shares->size;
  size_t column = first % sweep->columns;
  for (size_t row = first / sweep->columns; left; row++, column = 0) {
    size_t count = sweep->columns - column < left ? sweep->columns - column : left;
    const char *from = sweep->value;
    if (sweep->from) from = sweep->from + (row * sweep->from_pitch + column) * sweep->from_size;
    sweep->loop(sweep->to + (row * sweep->to_pitch + column) * sweep->to_size, from, count);
    left -= count;
  }
}

void sweep_now(const struct sweep *sweep) {
  size_t count = sweep->rows * sweep->columns;
  size_t tasks = count / TASK_ELEMENTS;
  if (tasks <= 1) {
    sweep_share(&(struct shares){sweep, count}, 0);
    return;
  }
  if (tasks > team_size()) tasks = team_size();
  struct shares shares = {sweep, (count / tasks | 63) + 1};
  team_run((unsigned)((count - 1) / shares.size + 1), sweep_share, &shares);
}

struct later {
  struct delivery delivery;
  struct sweep sweep;
  struct block *staging; /* or null */
};

static void later_run(void *context) {
  struct later *later = context;
  if (!later->delivery.abandoned) sweep_now(&later->sweep);
  if (later->staging) memory_release(later->delivery.device, later->staging, 0);
  free(later);
}

static void deliver(struct delivery *delivery) { later_run(delivery); }

static struct later *later_new(const struct sweep *sweep, struct block *staging) {
  struct later *later = malloc(sizeof *later);
  size_t size = block_span(sweep->rows, sweep->columns, sweep->to_pitch) * sweep->to_size;
  if (later)
    *later = (struct later){{.host = sweep->to, .size = size, .deliver = deliver}, *sweep, staging};
  return later;
}

struct error *sweep_on_queue(struct queue *queue, const struct sweep *sweep) {
  struct later *later = later_new(sweep, NULL);
  if (!later) return error_no_host_memory();
  struct error *error = queue_call(queue, later_run, later);
  if (error) free(later);
  return error;
}

struct error *sweep_on_delivery(struct queue *queue, const struct sweep *sweep,
                                struct block *staging) {
  struct later *later = later_new(sweep, staging);
  if (later) return delivery_add(queue, &later->delivery);
  memory_release(queue->device, staging, queue_mark_now(queue));
  return error_no_host_memory();
}
