/* Up to WIDTH reductions in one sweep.  The order of every sum depends only on the length and the
   launch's shape, so a result has the same bits on every run.

   Each group leaves its partial results.  With ONE_PASS the group that finishes last joins them.
   OpenCL promises no order between groups, so there one more group is launched to do it. */
typedef struct {
  ulong x[WIDTH], y[WIDTH];
} reduce_members;

/* A GPU keeps its totals in registers, so its loops have constant bounds. */
#if CONTIGUOUS
#define COLUMNS LANES
#define EACH_ROW for (uint j = 0; j < (WIDTH == 1 ? 1 : count); j++)
#define IN_USE(j) true
#else
#define COLUMNS 1
#define EACH_ROW _Pragma("unroll") for (uint j = 0; j < WIDTH; j++)
#define IN_USE(j) (WIDTH == 1 || (j) < count)
#endif

#define ADD(a, b) ((a) + (b))
#define GREATER(a, b) (((b) > (a)) | ((b) != (b)) ? (b) : (a))
#define NOTHING (adds ? (real)0 : (real)-INFINITY)

static inline real join(bool adds, real a, real b) { return adds ? ADD(a, b) : GREATER(a, b); }

static inline bool violates(real x, real constraint) {
  real strength = fabs(constraint);
  return (strength > (real)1.5f && x * constraint <= 0) ||
         (strength > (real)0.5f && x * constraint < 0);
}

#define X (IN_USE(j) ? LOAD(ELEMENTS(members.x[j])) : (real)0)
#define Y (IN_USE(j) ? LOAD(ELEMENTS(members.y[j])) : (real)0)
#define ACCUMULATE(C, P, Q, JOIN, TERM, EFFECT)                                                    \
  EACH_LANE if (HAS(k)) {                                                                          \
    real c = C; real p = P; real q = Q; real term = TERM;                                          \
    totals[j][k % COLUMNS] = JOIN(totals[j][k % COLUMNS], term);                                   \
    EFFECT;                                                                                        \
  }
/* A CPU vectorises the loop over the lanes, and finds the common vector in its cache. */
#if CONTIGUOUS
#define REDUCE(OPERATION, C, P, Q, JOIN, TERM, EFFECT)                                             \
  case OPERATION:                                                                                  \
    SWEEP(EACH_ROW ACCUMULATE(C, P, Q, JOIN, TERM, EFFECT))                                        \
    break;
#else
#define REDUCE(OPERATION, C, P, Q, JOIN, TERM, EFFECT)                                             \
  case OPERATION:                                                                                  \
    SWEEP(real cs[LANES]; EACH_LANE cs[k] = C; EACH_ROW {                                          \
      real ps[LANES]; EACH_LANE ps[k] = P;                                                         \
      real qs[LANES]; EACH_LANE qs[k] = Q;                                                         \
      ACCUMULATE(cs[k], ps[k], qs[k], JOIN, TERM, EFFECT)                                          \
    })                                                                                             \
    break;
#endif
#define SQUARE ((p * q) * (p * q))

#if CONTIGUOUS
#define SHARE_IN_GROUP
#define TOTAL(j) scratch[j]
#define JOIN_GROUP                                                                                 \
  EACH_ROW {                                                                                       \
    scratch[j] = NOTHING;                                                                          \
    for (uint k = 0; k < COLUMNS; k++) scratch[j] = join(adds, scratch[j], totals[j][k]);          \
  }
#else
#define FAN 16
/* SCRATCH has a row for each reduction and a column for each work-item.  Joins each row into its
   first column, in two steps. */
static void join_rows(__local real *scratch, uint count, bool adds) {
  uint me = (uint)get_local_id(0), size = (uint)get_local_size(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint task = me; task < count * FAN; task += size) {
    __local real *row = scratch + task / FAN * size;
    uint first = task % FAN;
    real total = NOTHING;
    for (uint column = first; column < size; column += FAN) total = join(adds, total, row[column]);
    if (first < size) row[first] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint task = me; task < count; task += size) {
    __local real *row = scratch + task * size;
    real total = NOTHING;
    for (uint column = 0; column < FAN; column++)
      if (column < size) total = join(adds, total, row[column]);
    row[0] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
#define SHARE_IN_GROUP barrier(CLK_LOCAL_MEM_FENCE)
#define TOTAL(j) scratch[(j) * size]
#define JOIN_GROUP                                                                                 \
  EACH_ROW if (IN_USE(j)) scratch[j * size + me] = totals[j][0];                                   \
  join_rows(scratch, count, adds);
#endif

#define CLEAR EACH_ROW for (uint k = 0; k < COLUMNS; k++) totals[j][k] = NOTHING;
#define GATHER(GROUPS)                                                                             \
  for (uint g = me; g < GROUPS; g += size) {                                                       \
    real part[WIDTH];                                                                              \
    EACH_ROW part[j] = IN_USE(j) ? partials[(ulong)j * GROUPS + g] : (real)0;                      \
    EACH_ROW totals[j][0] = join(adds, totals[j][0], part[j]);                                     \
  }

/* A launch that only joins partial results is told how many groups left them. */
__kernel void reduce(ulong n, uint operation, uint count, __global real *w, reduce_members members,
                     volatile __global real *partials, uint earlier_groups,
                     volatile __global uint *counter, volatile __global real *results,
                     volatile __global uint *flag, uint ticket
#if !CONTIGUOUS
                     , __local real *scratch
#endif
) {
#if CONTIGUOUS
  const uint me = 0, size = 1;
  uint group = (uint)get_global_id(0), groups = (uint)get_global_size(0), is_last;
  real scratch[WIDTH];
#else
  uint me = (uint)get_local_id(0), size = (uint)get_local_size(0);
  uint group = (uint)get_group_id(0), groups = (uint)get_num_groups(0);
  __local uint is_last;
#endif
  bool adds = WIDTH > 1 || operation < VECTOR_GREATEST_MAGNITUDE;
  real totals[WIDTH][COLUMNS];
  CLEAR
  switch (operation) {
    REDUCE(VECTOR_DOT, LOAD(w), X, 0, ADD, c * p, )
    REDUCE(VECTOR_SQUARES, 0, X, Y, ADD, SQUARE, )
    REDUCE(VECTOR_MASKED_SQUARES, LOAD(w), X, Y, ADD, c > 0 ? SQUARE : (real)0, )
#if WIDTH == 1
    REDUCE(VECTOR_MAGNITUDES, 0, X, 0, ADD, fabs(p), )
    REDUCE(VECTOR_GREATEST_MAGNITUDE, 0, X, 0, GREATER, fabs(p), )
    REDUCE(VECTOR_GREATEST_NEGATION, 0, X, 0, GREATER, -p, )
    REDUCE(VECTOR_GREATEST_NEGATED_QUOTIENT, 0, X, Y, GREATER,
           q != 0 ? -p / q : (real)-INFINITY, )
    REDUCE(VECTOR_TESTED_INVERSE, 0, X, 0, GREATER, p == 0 ? (real)1 : (real)0,
           if (p != 0) w[AT(k)] = 1 / p)
    REDUCE(VECTOR_VIOLATIONS, 0, X, Y, GREATER, violates(p, q) ? (real)1 : (real)0,
           w[AT(k)] = term)
#endif
  }
#if !ONE_PASS
  GATHER(earlier_groups)
#endif
  JOIN_GROUP
  if (groups > 1) {
    if (me == 0)
      for (uint j = 0; j < count; j++) partials[(ulong)j * groups + group] = TOTAL(j);
#if ONE_PASS
    if (me == 0) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      is_last = atomic_inc(counter) == groups - 1;
      if (is_last) *counter = 0;
#ifndef __OACC_CUDA__ /* where the volatile loads below pass by the multiprocessor's cache */
      mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
    }
    SHARE_IN_GROUP;
    if (!is_last) return;
    CLEAR
    GATHER(groups)
    JOIN_GROUP
#else
    return;
#endif
  }
  if (me == 0) {
    for (uint j = 0; j < count; j++) results[j] = TOTAL(j);
#if ONE_PASS
    oacc_system_fence();
#endif
    *flag = ticket;
  }
}
