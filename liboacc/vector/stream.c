/* Launches the kernels of embedded/stream.cl, as many members at a time as they take. */
#include "vector/internal.h"
#include <string.h>

/* Any of the kernels' structs: lists of addresses, then reals, all of `room` members. */
struct members {
  uint64_t words[3 * VECTOR_FUSED_MEMBERS];
  size_t room, lists, real_size;
};

static void start_members(struct members *members, const struct vector_work *work, size_t room,
                          size_t lists) {
  members->room = room;
  members->lists = lists;
  members->real_size = work->traits->real_size;
  memset(members->words, 0, (lists + 1) * room * sizeof *members->words);
}

static void store_real(void *to, double value, size_t real_size) {
  if (real_size == sizeof value)
    memcpy(to, &value, sizeof value);
  else
    memcpy(to, &(float){(float)value}, sizeof(float));
}

static void set_factor(struct members *members, size_t place, double value) {
  char *factors = (char *)(members->words + members->lists * members->room);
  store_real(factors + place * members->real_size, value, members->real_size);
}

/* Puts the call's member INDEX at PLACE. */
static void set_member(struct members *members, size_t place, const struct vector_call *call,
                       const void *const *lists, int index) {
  for (size_t list = 0; list < members->lists; list++)
    members->words[list * members->room + place] = vector_member(call, lists[list], index);
  if (!call->a) return;
  size_t at = (size_t)index * call->a_step;
  set_factor(members, place,
             members->real_size == sizeof(double) ? ((const double *)call->a)[at]
                                                  : ((const float *)call->a)[at]);
}

/* All three kernels take the length, a number, one more argument and their members. */
static struct error *launch(const struct vector_work *work, enum vector_kernel which, size_t rows,
                            uint32_t number, struct argument third, const struct members *members) {
  struct vector_plan plan;
  TRY(vector_plan(work->traits, which, 1, &plan));
  uint64_t length = work->traits->length;
  size_t size = members->room * (members->lists * sizeof *members->words + members->real_size);
  struct argument arguments[] = {
      {&length, sizeof length}, {&number, sizeof number}, third, {members->words, size}};
  return kernel_launch(work->queue, plan.kernel,
                       &(struct launch){.dimensions = 2,
                                        .global = {plan.groups * plan.group_size, rows},
                                        .group = {plan.group_size, 1},
                                        .arguments = arguments,
                                        .argument_count = 4});
}

static struct error *map(const struct vector_work *work) {
  const struct vector_call *call = work->call;
  const void *lists[] = {call->x, call->y, call->z};
  char b[sizeof(double)];
  store_real(b, call->b, work->traits->real_size);
  struct members members;
  start_members(&members, work, VECTOR_MAP_MEMBERS, 3);
  for (int next = 0; next < call->count;) {
    size_t taken = 0;
    while (taken < members.room && next < call->count)
      set_member(&members, taken++, call, lists, next++);
    TRY(launch(work, KERNEL_MAP, taken, call->operation, (struct argument){b, members.real_size},
               &members));
  }
  return NULL;
}

/* A combination of more members than one launch takes goes on from its own result. */
static struct error *fuse(const struct vector_work *work, enum vector_kernel which,
                          const void *const *lists, size_t list_count) {
  const struct vector_call *call = work->call;
  uint64_t w = vector_member(call, &call->w, 0);
  struct members members;
  start_members(&members, work, VECTOR_FUSED_MEMBERS, list_count);
  for (int next = 0; next < call->count;) {
    uint32_t taken = 0;
    if (which == KERNEL_COMBINE && next > 0) {
      members.words[0] = w;
      set_factor(&members, taken++, 1);
    }
    while (taken < members.room && next < call->count)
      set_member(&members, taken++, call, lists, next++);
    TRY(launch(work, which, 1, taken, (struct argument){&w, sizeof w}, &members));
  }
  return NULL;
}

struct error *vector_stream(const struct vector_work *work) {
  const struct vector_call *call = work->call;
  if (work->traits->length == 0) return NULL;
  if (call->operation == VECTOR_COMBINE) return fuse(work, KERNEL_COMBINE, &call->x, 1);
  if (call->operation == VECTOR_SPREAD)
    return fuse(work, KERNEL_SPREAD, (const void *[]){call->y, call->z}, 2);
  return map(work);
}
