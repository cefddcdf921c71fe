/* Launches the kernel of embedded/reduce.cl and fetches its results. */
#include "core/reduction.h"
#include "vector/internal.h"
#include <math.h>

#define VALUE(variable) ((struct argument){&(variable), sizeof(variable)})

/* The members FIRST up to FIRST + COUNT. */
static struct error *launch(const struct vector_work *work, const struct vector_plan *plan,
                            const struct reduction *reduction, int first, uint32_t count) {
  size_t width = plan->width;
  const struct vector_call *call = work->call;
  uint64_t length = work->traits->length, members[2 * VECTOR_FUSED_MEMBERS];
  uint64_t w = vector_member(call, call->w ? &call->w : call->x, 0); /* unused if there is none */
  for (size_t j = 0; j < width; j++) {
    members[j] = j < count ? vector_member(call, call->x, first + (int)j) : 0;
    members[width + j] = j < count ? vector_member(call, call->y, first + (int)j) : 0;
  }
  uint32_t operation = call->operation, earlier_groups = 0;
  struct argument arguments[] = {VALUE(length),
                                 VALUE(operation),
                                 VALUE(count),
                                 VALUE(w),
                                 {members, 2 * width * sizeof *members},
                                 VALUE(reduction->partials),
                                 VALUE(earlier_groups),
                                 {&reduction->counter, sizeof(void *)},
                                 VALUE(reduction->result),
                                 {&reduction->flag, sizeof(void *)},
                                 VALUE(reduction->ticket),
                                 {NULL, count * plan->group_size * work->traits->real_size}};
  struct launch range = {.dimensions = 1,
                         .global = {plan->groups * plan->group_size},
                         .group = {plan->group_size},
                         .arguments = arguments,
                         .argument_count = sizeof arguments / sizeof *arguments - plan->contiguous};
  TRY(kernel_launch(work->queue, plan->kernel, &range));
  if (plan->one_pass || plan->groups == 1) return NULL;
  length = 0;
  earlier_groups = (uint32_t)plan->groups;
  range.global[0] = plan->group_size;
  return kernel_launch(work->queue, plan->kernel, &range);
}

static struct error *reduce_members(const struct vector_work *work, int first, int count) {
  size_t real_size = work->traits->real_size, size = (size_t)count * real_size;
  struct vector_plan plan;
  TRY(vector_plan(work->traits, KERNEL_REDUCE, count, &plan));
  struct reduction *reduction;
  TRY(reduction_begin(work->queue, plan.groups * size, size, &reduction));
  struct error *error = launch(work, &plan, reduction, first, (uint32_t)count);
  if (!error)
    return reduction_finish(reduction, (char *)work->call->results + (size_t)first * real_size);
  reduction_abandon(reduction);
  return error;
}

static void reduce_nothing(const struct vector_work *work) {
  const struct vector_call *call = work->call;
  float nothing = call->operation < VECTOR_GREATEST_MAGNITUDE ? 0 : -INFINITY;
  for (int j = 0; j < call->count; j++)
    if (work->traits->real_size == sizeof(double))
      ((double *)call->results)[j] = nothing;
    else
      ((float *)call->results)[j] = nothing;
}

struct error *vector_reduce(const struct vector_work *work) {
  if (work->traits->length == 0) {
    reduce_nothing(work);
    return NULL;
  }
  for (int first = 0, left = work->call->count; left > 0;) {
    int count = left < VECTOR_FUSED_MEMBERS ? left : VECTOR_FUSED_MEMBERS;
    TRY(reduce_members(work, first, count));
    first += count;
    left -= count;
  }
  return NULL;
}
