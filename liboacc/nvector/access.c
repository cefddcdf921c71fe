/* A vector's properties, arrays, queue and policies. */
#include "nvector/internal.h"
#include <float.h>
#include <stdlib.h>

/* The runtime's CALL on the vector inside V, as this function's return code. */
#define ON_VECTOR(v, call, ...)                                                                    \
  (nvector_unwrap(v)                                                                               \
       ? nvector_check((v)->sunctx, __func__, call(nvector_unwrap(v), ##__VA_ARGS__))              \
       : nvector_require(v, __func__))

struct vector *nvector_unwrap(const void *handle) {
  const struct _generic_N_Vector *v = handle;
  bool is_ours = v && v->ops && v->ops->nvgetvectorid == N_VGetVectorID_Oacc;
  return is_ours ? ((struct content *)v->content)->vector : NULL;
}

N_Vector_ID N_VGetVectorID_Oacc(N_Vector v) {
  (void)v;
  return SUNDIALS_NVEC_CUSTOM;
}

sunindextype N_VGetLength_Oacc(N_Vector v) {
  return nvector_require(v, __func__) ? -1 : content_of(v)->length;
}

sunbooleantype N_VIsManagedMemory_Oacc(N_Vector v) {
  return !nvector_require(v, __func__) && content_of(v)->managed;
}

void N_VSpace_Oacc(N_Vector v, sunindextype *reals, sunindextype *integers) {
  *reals = N_VGetLength_Oacc(v);
  *integers = 2;
}

sunrealtype *N_VGetHostArrayPointer_Oacc(N_Vector v) {
  void *array = NULL;
  return ON_VECTOR(v, oacc_private_vector_array, false, &array) ? NULL : array;
}

sunrealtype *N_VGetDeviceArrayPointer_Oacc(N_Vector v) {
  void *array = NULL;
  return ON_VECTOR(v, oacc_private_vector_array, true, &array) ? NULL : array;
}

void N_VSetHostArrayPointer_Oacc(sunrealtype *host, N_Vector v) {
  ON_VECTOR(v, oacc_private_vector_set_array, false, host);
}

void N_VSetDeviceArrayPointer_Oacc(sunrealtype *device, N_Vector v) {
  ON_VECTOR(v, oacc_private_vector_set_array, true, device);
}

void N_VCopyToDevice_Oacc(N_Vector v) { ON_VECTOR(v, oacc_private_vector_copy, true, NULL); }

void N_VCopyFromDevice_Oacc(N_Vector v) { ON_VECTOR(v, oacc_private_vector_copy, false, NULL); }

int N_VSetAsync_Oacc(N_Vector v, int async) {
  return ON_VECTOR(v, oacc_private_vector_set_async, async);
}

int N_VSetCudaStream_Oacc(N_Vector v, void *stream) {
  return ON_VECTOR(v, oacc_private_vector_set_stream, stream);
}

int N_VSynchronize_Oacc(N_Vector v) { return ON_VECTOR(v, oacc_private_vector_wait); }

_Static_assert((int)SUN_OACC_DEFAULT == SCHEDULE_BEST &&
                   (int)SUN_OACC_THREAD_DIRECT == SCHEDULE_DIRECT &&
                   (int)SUN_OACC_GRID_STRIDE == SCHEDULE_STRIDE &&
                   (int)SUN_OACC_BLOCK_REDUCE == SCHEDULE_BLOCK_REDUCE,
               "policy_of converts by number");

static struct vector_policy policy_of(const SUNOaccExecPolicy *policy) {
  if (!policy) return (struct vector_policy){.schedule = SCHEDULE_BEST};
  return (struct vector_policy){(enum vector_schedule)policy->kind, policy->block_size,
                                policy->grid_size};
}

int N_VSetKernelExecPolicy_Oacc(N_Vector v, const SUNOaccExecPolicy *streaming,
                                const SUNOaccExecPolicy *reducing) {
  return ON_VECTOR(v, oacc_private_vector_set_policies, policy_of(streaming), policy_of(reducing));
}

int N_VBufSize_Oacc(N_Vector v, sunindextype *size) {
  int failed = nvector_require(v, __func__);
  if (failed) return failed;
  sunindextype length = content_of(v)->length;
  if (!__builtin_mul_overflow(length, sizeof(sunrealtype), size)) return 0;
  return nvector_fail(v->sunctx, __func__, OACC_ERROR_OVERFLOW,
                      "the bytes of %lld elements are more than a sunindextype holds",
                      (long long)length);
}

static int copy_buffer(N_Vector v, bool to_device, void *buffer, const char *function) {
  int failed = nvector_require(v, function);
  if (failed || content_of(v)->length == 0) return failed;
  if (!buffer)
    return nvector_fail(v->sunctx, function, OACC_ERROR_INVALID_ARGUMENT, "the buffer is null");
  return nvector_check(v->sunctx, function,
                       oacc_private_vector_copy(content_of(v)->vector, to_device, buffer));
}

int N_VBufPack_Oacc(N_Vector v, void *buffer) { return copy_buffer(v, false, buffer, __func__); }

int N_VBufUnpack_Oacc(N_Vector v, void *buffer) { return copy_buffer(v, true, buffer, __func__); }

void N_VPrintFile_Oacc(N_Vector v, FILE *file) {
  if (nvector_require(v, __func__)) return;
  size_t length = (size_t)content_of(v)->length;
  int digits = sizeof(sunrealtype) == sizeof(double) ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
  sunrealtype *elements = calloc(length + 1, sizeof *elements);
  if (!elements) {
    nvector_fail(v->sunctx, __func__, OACC_ERROR_OUT_OF_MEMORY, "the host has no memory left");
  } else if (copy_buffer(v, false, elements, __func__) == 0) {
    for (size_t i = 0; i < length; i++) fprintf(file, "%.*g\n", digits, (double)elements[i]);
    fputc('\n', file);
  }
  free(elements);
}

void N_VPrint_Oacc(N_Vector v) { N_VPrintFile_Oacc(v, stdout); }
