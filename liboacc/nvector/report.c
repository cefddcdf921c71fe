/* Reports failures as this version of SUNDIALS does. */
#include "nvector/internal.h"
#include <stdarg.h>

#if SUNDIALS_SINCE(7, 0)
#include <sundials/priv/sundials_errors_impl.h>

static SUNErrCode code_of(oacc_status status) {
  switch (status) {
  case OACC_ERROR_INVALID_ARGUMENT:
  case OACC_ERROR_NOT_PRESENT:
  case OACC_ERROR_PARTLY_PRESENT:
  case OACC_ERROR_UNSUPPORTED:
    return SUN_ERR_ARG_INCOMPATIBLE;
  case OACC_ERROR_OUT_OF_RANGE:
    return SUN_ERR_ARG_DIMSMISMATCH;
  case OACC_ERROR_OVERFLOW:
    return SUN_ERR_ARG_OUTOFRANGE;
  case OACC_ERROR_OUT_OF_MEMORY:
    return SUN_ERR_MALLOC_FAIL;
  default:
    return SUN_ERR_EXT_FAIL;
  }
}
#else
static int code_of(oacc_status status) {
  (void)status;
  return -1;
}
#endif

static void deliver(SUNContext context, const char *function, const char *message, int code) {
#if SUNDIALS_SINCE(7, 0)
  if (context) {
    SUNHandleErrWithMsg(0, function, "liboacc-nvector", message, code, context);
    return;
  }
#endif
  (void)context;
  (void)code;
  fprintf(stderr, "\n[NVECTOR_OACC ERROR]  %s\n  %s\n\n", function, message);
}

int nvector_fail(SUNContext context, const char *function, oacc_status status, const char *format,
                 ...) {
  char message[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  deliver(context, function, message, code_of(status));
  return code_of(status);
}

int nvector_require(N_Vector v, const char *function) {
  if (nvector_unwrap(v)) return 0;
  return nvector_fail(v ? v->sunctx : NULL, function, OACC_ERROR_INVALID_ARGUMENT,
                      "the vector is null, or is another kind of vector");
}
