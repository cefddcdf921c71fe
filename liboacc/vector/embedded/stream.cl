/* The operations that store a vector.  One kernel holds many, so that a solver waits for one build.
   Addresses travel in structs, as numbers; vector/stream.c lays out the same structs. */
typedef struct {
  ulong x[VECTOR_MAP_MEMBERS], y[VECTOR_MAP_MEMBERS], z[VECTOR_MAP_MEMBERS];
  real a[VECTOR_MAP_MEMBERS];
} map_members;

typedef struct {
  ulong x[VECTOR_FUSED_MEMBERS];
  real a[VECTOR_FUSED_MEMBERS];
} combine_members;

typedef struct {
  ulong y[VECTOR_FUSED_MEMBERS], z[VECTOR_FUSED_MEMBERS];
  real a[VECTOR_FUSED_MEMBERS];
} spread_members;

#define MAP(OPERATION, P, Q, VALUE)                                                                \
  case OPERATION:                                                                                  \
    SWEEP(real p[LANES]; real q[LANES]; EACH_LANE p[k] = P; EACH_LANE q[k] = Q;                    \
          EACH_LANE if (HAS(k)) z[AT(k)] = VALUE;)                                                 \
    break;

/* The second dimension counts the members. */
__kernel void map(ulong n, uint operation, real b, map_members members) {
  uint j = (uint)get_global_id(1);
  __global real *x = ELEMENTS(members.x[j]);
  __global real *y = ELEMENTS(members.y[j]);
  __global real *z = ELEMENTS(members.z[j]);
  real a = members.a[j];
  switch (operation) {
    MAP(VECTOR_LINEAR_SUM, LOAD(x), LOAD(y), a * p[k] + b * q[k])
    MAP(VECTOR_SCALED_SUM, LOAD(x), LOAD(y), a * (p[k] + b * q[k]))
    MAP(VECTOR_CONSTANT, b, 0, p[k])
    MAP(VECTOR_PRODUCT, LOAD(x), LOAD(y), p[k] * q[k])
    MAP(VECTOR_QUOTIENT, LOAD(x), LOAD(y), p[k] / q[k])
    MAP(VECTOR_SCALE, LOAD(x), 0, a * p[k])
    MAP(VECTOR_ABSOLUTE, LOAD(x), 0, fabs(p[k]))
    MAP(VECTOR_INVERSE, LOAD(x), 0, 1 / p[k])
    MAP(VECTOR_ADD_CONSTANT, LOAD(x), 0, p[k] + b)
    MAP(VECTOR_COMPARE, LOAD(x), 0, fabs(p[k]) >= b ? (real)1 : (real)0)
  }
}

/* A GPU takes several members at once, so that their loads overlap. */
#define BUNCH (CONTIGUOUS ? 1 : 4)
#define EACH_IN_BUNCH for (uint m = 0; m < BUNCH; m++)
#define LOAD_BUNCH(list)                                                                           \
  real p[BUNCH][LANES];                                                                            \
  EACH_IN_BUNCH EACH_LANE p[m][k] = j + m < count ? LOAD(ELEMENTS(list[j + m])) : (real)0;

__kernel void combine(ulong n, uint count, __global real *w, combine_members members) {
  SWEEP(real sum[LANES]; EACH_LANE sum[k] = 0;
        for (uint j = 0; j < count; j += BUNCH) {
          LOAD_BUNCH(members.x)
          EACH_IN_BUNCH if (j + m < count) EACH_LANE sum[k] += members.a[j + m] * p[m][k];
        }
        EACH_LANE if (HAS(k)) w[AT(k)] = sum[k];)
}

__kernel void spread(ulong n, uint count, __global real *w, spread_members members) {
  SWEEP(real common[LANES]; EACH_LANE common[k] = LOAD(w);
        for (uint j = 0; j < count; j += BUNCH) {
          LOAD_BUNCH(members.y)
          EACH_IN_BUNCH if (j + m < count) EACH_LANE if (HAS(k))
            ELEMENTS(members.z[j + m])[AT(k)] = members.a[j + m] * common[k] + p[m][k];
        })
}
