/* How work-items share a vector.  Each takes LANES elements at a time.  Loading them all before
   storing any keeps loads in flight, or fills SIMD registers, even if the vectors are the same.

   With CONTIGUOUS, for a CPU, a work-item has one run of the vector.  Otherwise neighbouring
   work-items have neighbouring elements.  SWEEP(BODY) covers the elements below `n`; in BODY, lane k
   is element AT(k) and exists if HAS(k). */
typedef REAL real;

#define ELEMENTS(address) ((__global real *)(address))
#define LOAD(vector) (HAS(k) ? (vector)[AT(k)] : (real)0)

#if CONTIGUOUS
#define AT(k) (i + (k))
#define HAS(k) true
#define EACH_LANE for (uint k = 0; k < lanes; k++)
#define SWEEP(BODY)                                                                                \
  {                                                                                                \
    ulong share = (n / LANES / get_global_size(0) + 1) * LANES, i = share * get_global_id(0);      \
    ulong end = i + share < n ? i + share : n;                                                     \
    for (; i + LANES <= end; i += LANES) {                                                         \
      const uint lanes = LANES;                                                                    \
      BODY                                                                                         \
    }                                                                                              \
    for (; i < end; i++) {                                                                         \
      const uint lanes = 1;                                                                        \
      BODY                                                                                         \
    }                                                                                              \
  }
#else
#define AT(k) (i + (k) * get_global_size(0))
#define HAS(k) (AT(k) < n)
#define EACH_LANE for (uint k = 0; k < LANES; k++)
#define SWEEP(BODY)                                                                                \
  for (ulong i = get_global_id(0); i < n; i += LANES * get_global_size(0)) {                       \
    BODY                                                                                           \
  }
#endif
