/* The operations on vectors, for the host and for the kernels: both compile this file.
   X, Y and Z are lists of vectors, W is one vector, A has a number for each member, B is one. */
enum vector_operation {
  /* Z[j] becomes: */
  VECTOR_LINEAR_SUM, /* A[j] X[j] + B Y[j] */
  VECTOR_SCALED_SUM, /* A[j] (X[j] + B Y[j]) */
  VECTOR_CONSTANT,   /* B */
  VECTOR_PRODUCT,
  VECTOR_QUOTIENT,
  VECTOR_SCALE, /* A[j] X[j] */
  VECTOR_ABSOLUTE,
  VECTOR_INVERSE,
  VECTOR_ADD_CONSTANT, /* X[j] + B */
  VECTOR_COMPARE,      /* |X[j]| >= B */
  VECTOR_SPREAD,       /* A[j] W + Y[j] */

  VECTOR_COMBINE, /* W becomes the sum of A[j] X[j] */

  /* Result j is the sum of: */
  VECTOR_DOT,            /* W X[j] */
  VECTOR_SQUARES,        /* (X[j] Y[j])^2 */
  VECTOR_MASKED_SQUARES, /* the same where W > 0 */
  /* These take one member only. */
  VECTOR_MAGNITUDES, /* |X| */
  /* The result is the greatest, a NaN if there is one, or for no elements minus infinity, of: */
  VECTOR_GREATEST_MAGNITUDE,
  VECTOR_GREATEST_NEGATION,         /* -X */
  VECTOR_GREATEST_NEGATED_QUOTIENT, /* -X / Y where Y is not 0 */
  VECTOR_TESTED_INVERSE,            /* X == 0; elsewhere W becomes 1 / X */
  VECTOR_VIOLATIONS,                /* whether X breaks the constraint Y; W becomes that too */
  VECTOR_OPERATION_COUNT
};

/* How many members one launch takes. */
enum { VECTOR_MAP_MEMBERS = 8, VECTOR_FUSED_MEMBERS = 32 };
