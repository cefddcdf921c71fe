/* For targets that run a gang as a work-group, after common.h.  Its first axis has the lanes of a
   worker, and its second the workers; in a kernel over a grid, all its lanes are one worker. */
#define OACC_BEGIN_AT(gang_at, gang_count, worker_at, worker_count, lane_at, lane_count)           \
  oacc_context state, *const context = &state;                                                     \
  OACC_DEVICE_BEGIN                                                                                \
  state.launch = launch;                                                                           \
  state.gang = gang_at;                                                                            \
  state.gangs = gang_count;                                                                        \
  state.worker = OACC_WARP > 1 ? (worker_at) : 0;                                                  \
  state.workers = OACC_WARP > 1 ? (worker_count) : 1;                                              \
  state.vector_lane = OACC_MOST_LANES > 1 ? (lane_at) : 0;                                         \
  state.vector_length = OACC_MOST_LANES > 1 ? (lane_count) : 1;                                    \
  state.lane = state.worker * state.vector_length + state.vector_lane;                             \
  state.lanes = state.workers * state.vector_length;                                               \
  OACC_INPUTS
#define OACC_BEGIN()                                                                               \
  OACC_BEGIN_AT(OACC_GANG_AT(x), OACC_GANGS_AT(x), 0, 1, OACC_LANE_AT(x), OACC_LANES_AT(x))
/* The remainder changes nothing, but tells the compiler how often a short loop goes round. */
#define OACC_BEGIN_WORKERS()                                                                       \
  OACC_BEGIN_AT(OACC_GANG_AT(x), OACC_GANGS_AT(x), OACC_LANE_AT(y), OACC_LANES_AT(y),              \
                OACC_LANE_AT(x) % (OACC_VECTOR_LENGTH ? OACC_VECTOR_LENGTH : OACC_MOST_LANES),     \
                OACC_VECTOR_LENGTH ? OACC_VECTOR_LENGTH : OACC_LANES_AT(x))
#define OACC_FLAT(at, count) (at(x) + count(x) * (at(y) + count(y) * at(z)))
#define OACC_VOLUME(count) (count(x) * count(y) * count(z))
#define OACC_BEGIN_GRID()                                                                          \
  OACC_BEGIN_AT(OACC_FLAT(OACC_GANG_AT, OACC_GANGS_AT), OACC_VOLUME(OACC_GANGS_AT), 0, 1,          \
                OACC_FLAT(OACC_LANE_AT, OACC_LANES_AT), OACC_VOLUME(OACC_LANES_AT))
#define OACC_ADD_IN_GANG(cell, addend) oacc_atomic_add_u32(context, (ptr) & (cell), addend)
#define OACC_AXIS_x 0
#define OACC_AXIS_y 1
#define OACC_AXIS_z 2

/* Devices swap whole words, so a narrower swap carries its neighbours along. */
#define OACC_NARROW_ATOMICS(type)                                                                  \
  OACC_INLINE type oacc_atomic_load_##type(oacc_context *context, ptr at) {                        \
    u32 spare = (u32)((u64)at & 3);                                                                \
    return (type)(oacc_atomic_load_u32(context, at - spare) >> 8 * spare);                         \
  }                                                                                                \
  OACC_INLINE type oacc_atomic_swap_if_##type(oacc_context *context, ptr at, type expected,        \
                                              type wanted) {                                       \
    u32 spare = (u32)((u64)at & 3), word = oacc_atomic_load_u32(context, at - spare);              \
    while ((type)(word >> 8 * spare) == expected) {                                                \
      u32 changed = word ^ (u32)(expected ^ wanted) << 8 * spare;                                  \
      u32 seen = oacc_atomic_swap_if_u32(context, at - spare, word, changed);                      \
      if (seen == word) break;                                                                     \
      word = seen;                                                                                 \
    }                                                                                              \
    return (type)(word >> 8 * spare);                                                              \
  }

/* NVIDIA's compiler regroups the terms of a subscript in 32 bits, even where a new group overflows.
   That takes a huge term, so it sees only the result of a sum that has one. */
#if defined __CUDACC__ || defined __NV_CL_C_VERSION
OACC_INLINE i32 oacc_whole_sum_i32(i32 sum) {
  asm("mov.b32 %0, %0;" : "+r"(sum));
  return sum;
}
OACC_INLINE i64 oacc_whole_sum_i64(i64 sum) {
  asm("mov.b64 %0, %0;" : "+l"(sum));
  return sum;
}
#else
#define oacc_whole_sum_i32(sum) (sum)
#define oacc_whole_sum_i64(sum) (sum)
#endif
