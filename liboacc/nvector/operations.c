/* SUNDIALS' operations, in terms of those of vector/embedded/operations.h. */
#include "nvector/internal.h"
#include <stdlib.h>
#include <tgmath.h>

static SUNContext context_of(const struct vector_call *call) {
  const N_Vector *list = call->x ? call->x : call->z;
  const struct _generic_N_Vector *v = list && call->count > 0 && *list ? *list : call->w;
  return v ? v->sunctx : NULL;
}

static int apply(struct vector_call *call, const char *function) {
  call->unwrap = nvector_unwrap;
  oacc_status status = oacc_private_vector_apply(call);
  return status == OACC_SUCCESS ? 0 : nvector_check(context_of(call), function, status);
}

static sunrealtype reduce(struct vector_call call, const char *function) {
  sunrealtype result = NAN;
  call.results = &result;
  return apply(&call, function) ? (sunrealtype)NAN : result;
}

#define CALL(which, members, ...)                                                                  \
  ((struct vector_call){.operation = VECTOR_##which, .count = (members), __VA_ARGS__})
#define APPLY(which, members, ...) apply(&CALL(which, members, __VA_ARGS__), __func__)
#define REDUCE(which, ...) reduce(CALL(which, 1, __VA_ARGS__), __func__)

/* A difference quotient a x - a y must subtract first, or the rounding of a x swamps it. */
static int linear_sum(int count, sunrealtype a, N_Vector *x, sunrealtype b, N_Vector *y,
                      N_Vector *z, const char *function) {
  struct vector_call call = CALL(LINEAR_SUM, count, .a = &a, .x = x, .b = b, .y = y, .z = z);
  if (a != 0 && fabs(a) == fabs(b)) {
    call.operation = VECTOR_SCALED_SUM;
    call.b = a == b ? 1 : -1;
  }
  return apply(&call, function);
}

void N_VLinearSum_Oacc(sunrealtype a, N_Vector x, sunrealtype b, N_Vector y, N_Vector z) {
  linear_sum(1, a, &x, b, &y, &z, __func__);
}

void N_VConst_Oacc(sunrealtype c, N_Vector z) { APPLY(CONSTANT, 1, .b = c, .z = &z); }

void N_VProd_Oacc(N_Vector x, N_Vector y, N_Vector z) {
  APPLY(PRODUCT, 1, .x = &x, .y = &y, .z = &z);
}

void N_VDiv_Oacc(N_Vector x, N_Vector y, N_Vector z) {
  APPLY(QUOTIENT, 1, .x = &x, .y = &y, .z = &z);
}

void N_VScale_Oacc(sunrealtype c, N_Vector x, N_Vector z) {
  APPLY(SCALE, 1, .a = &c, .x = &x, .z = &z);
}

void N_VAbs_Oacc(N_Vector x, N_Vector z) { APPLY(ABSOLUTE, 1, .x = &x, .z = &z); }

void N_VInv_Oacc(N_Vector x, N_Vector z) { APPLY(INVERSE, 1, .x = &x, .z = &z); }

void N_VAddConst_Oacc(N_Vector x, sunrealtype b, N_Vector z) {
  APPLY(ADD_CONSTANT, 1, .x = &x, .b = b, .z = &z);
}

void N_VCompare_Oacc(sunrealtype c, N_Vector x, N_Vector z) {
  APPLY(COMPARE, 1, .b = c, .x = &x, .z = &z);
}

sunrealtype N_VDotProd_Oacc(N_Vector x, N_Vector y) { return REDUCE(DOT, .x = &x, .w = y); }

sunrealtype N_VL1Norm_Oacc(N_Vector x) { return REDUCE(MAGNITUDES, .x = &x); }

sunrealtype N_VMaxNorm_Oacc(N_Vector x) {
  sunrealtype greatest = REDUCE(GREATEST_MAGNITUDE, .x = &x);
  return greatest < 0 ? 0 : greatest;
}

/* SUNDIALS takes the least of nothing to be the greatest finite number. */
sunrealtype N_VMin_Oacc(N_Vector x) {
  sunrealtype least = -REDUCE(GREATEST_NEGATION, .x = &x);
  return least > SUN_BIG_REAL && content_of(x)->length == 0 ? SUN_BIG_REAL : least;
}

sunrealtype N_VMinQuotient_Oacc(N_Vector numerator, N_Vector denominator) {
  sunrealtype least = -REDUCE(GREATEST_NEGATED_QUOTIENT, .x = &numerator, .y = &denominator);
  return least > SUN_BIG_REAL ? SUN_BIG_REAL : least;
}

sunbooleantype N_VInvTest_Oacc(N_Vector x, N_Vector z) {
  return REDUCE(TESTED_INVERSE, .x = &x, .w = z) <= 0;
}

sunbooleantype N_VConstrMask_Oacc(N_Vector c, N_Vector x, N_Vector m) {
  return REDUCE(VIOLATIONS, .x = &x, .y = &c, .w = m) <= 0;
}

sunrealtype N_VWSqrSumLocal_Oacc(N_Vector x, N_Vector w) {
  return REDUCE(SQUARES, .x = &x, .y = &w);
}

sunrealtype N_VWSqrSumMaskLocal_Oacc(N_Vector x, N_Vector w, N_Vector id) {
  return REDUCE(MASKED_SQUARES, .x = &x, .y = &w, .w = id);
}

sunrealtype N_VWL2Norm_Oacc(N_Vector x, N_Vector w) {
  return sqrt(REDUCE(SQUARES, .x = &x, .y = &w));
}

/* A sum above 0 shows that X is a vector, and not an empty one. */
static sunrealtype root_mean(sunrealtype squares, N_Vector x) {
  return squares > 0 ? sqrt(squares / (sunrealtype)content_of(x)->length) : squares;
}

sunrealtype N_VWrmsNorm_Oacc(N_Vector x, N_Vector w) {
  return root_mean(REDUCE(SQUARES, .x = &x, .y = &w), x);
}

sunrealtype N_VWrmsNormMask_Oacc(N_Vector x, N_Vector w, N_Vector id) {
  return root_mean(REDUCE(MASKED_SQUARES, .x = &x, .y = &w, .w = id), x);
}

int N_VLinearCombination_Oacc(int count, sunrealtype *c, N_Vector *x, N_Vector z) {
  return APPLY(COMBINE, count, .a = c, .a_step = 1, .x = x, .w = z);
}

int N_VScaleAddMulti_Oacc(int count, sunrealtype *c, N_Vector x, N_Vector *y, N_Vector *z) {
  return APPLY(SPREAD, count, .a = c, .a_step = 1, .w = x, .y = y, .z = z);
}

int N_VDotProdMulti_Oacc(int count, N_Vector x, N_Vector *y, sunrealtype *products) {
  return APPLY(DOT, count, .w = x, .x = y, .results = products);
}

int N_VLinearSumVectorArray_Oacc(int count, sunrealtype a, N_Vector *x, sunrealtype b, N_Vector *y,
                                 N_Vector *z) {
  return linear_sum(count, a, x, b, y, z, __func__);
}

int N_VScaleVectorArray_Oacc(int count, sunrealtype *c, N_Vector *x, N_Vector *z) {
  return APPLY(SCALE, count, .a = c, .a_step = 1, .x = x, .z = z);
}

int N_VConstVectorArray_Oacc(int count, sunrealtype c, N_Vector *z) {
  return APPLY(CONSTANT, count, .b = c, .z = z);
}

static int root_means(int failed, int count, N_Vector *x, sunrealtype *norms) {
  for (int j = 0; !failed && j < count; j++) norms[j] = root_mean(norms[j], x[j]);
  return failed;
}

int N_VWrmsNormVectorArray_Oacc(int count, N_Vector *x, N_Vector *w, sunrealtype *norms) {
  return root_means(APPLY(SQUARES, count, .x = x, .y = w, .results = norms), count, x, norms);
}

int N_VWrmsNormMaskVectorArray_Oacc(int count, N_Vector *x, N_Vector *w, N_Vector id,
                                    sunrealtype *norms) {
  int failed = APPLY(MASKED_SQUARES, count, .x = x, .y = w, .w = id, .results = norms);
  return root_means(failed, count, x, norms);
}

static void take_column(N_Vector *column, N_Vector **rows, int sums, int index) {
  for (int sum = 0; sum < sums; sum++) column[sum] = rows[sum] ? rows[sum][index] : NULL;
}

/* Runs CALL, which has a member for each sum, once for each of the COUNT vectors of SINGLES.
   Its lists are columns of INPUTS and, if it has such a list, of OUTPUTS. */
static int apply_by_column(struct vector_call call, int count, N_Vector *singles, N_Vector **inputs,
                           N_Vector **outputs, const char *function) {
  bool spreads = call.operation == VECTOR_SPREAD;
  int sums = call.count, failed = 0;
  SUNContext context = count > 0 && singles && *singles ? (*singles)->sunctx : NULL;
  if (count < 1 || sums < 1 || !singles || !inputs || (spreads && !outputs))
    return nvector_fail(context, function, OACC_ERROR_INVALID_ARGUMENT,
                        "an array is null or empty: %d vectors, %d sums", count, sums);
  N_Vector *columns = calloc((size_t)sums, 2 * sizeof(N_Vector));
  if (!columns)
    return nvector_fail(context, function, OACC_ERROR_OUT_OF_MEMORY, "the host has no memory left");
  *(spreads ? &call.y : &call.x) = columns;
  call.z = spreads ? columns + sums : NULL;
  for (int index = 0; !failed && index < count; index++) {
    take_column(columns, inputs, sums, index);
    if (spreads) take_column(columns + sums, outputs, sums, index);
    call.w = singles[index];
    failed = apply(&call, function);
  }
  free(columns);
  return failed;
}

int N_VScaleAddMultiVectorArray_Oacc(int count, int sums, sunrealtype *a, N_Vector *x, N_Vector **y,
                                     N_Vector **z) {
  return apply_by_column(CALL(SPREAD, sums, .a = a, .a_step = 1), count, x, y, z, __func__);
}

int N_VLinearCombinationVectorArray_Oacc(int count, int sums, sunrealtype *c, N_Vector **x,
                                         N_Vector *z) {
  return apply_by_column(CALL(COMBINE, sums, .a = c, .a_step = 1), count, z, x, NULL, __func__);
}
