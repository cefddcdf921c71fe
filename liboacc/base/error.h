/* Errors as values.  A function that can fail returns `struct error *`, null for success.
   The receiver owns the error: it passes it on or frees it.  Any thread may call these. */
#ifndef LIBOACC_BASE_ERROR_H
#define LIBOACC_BASE_ERROR_H
#include <oacc/status.h>

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function if CALL fails. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    struct error *try_error = (call);                                                              \
    if (__builtin_expect(try_error != 0, 0)) return try_error;                                     \
  } while (0)

struct error {
  oacc_status status;
  char *message; /* what failed, why, and the likely remedy; no closing newline */
};

MUST_USE __attribute__((returns_nonnull))
PRINTF_LIKE(2) struct error *error_new(oacc_status, const char *format, ...);
/* For a failed malloc.  It allocates nothing. */
MUST_USE __attribute__((returns_nonnull)) struct error *error_no_host_memory(void);
/* Put "CONTEXT: " before the message, or text after it.  Null passes through. */
MUST_USE PRINTF_LIKE(2) struct error *error_prefix(struct error *, const char *format, ...);
MUST_USE PRINTF_LIKE(2) struct error *error_append(struct error *, const char *format, ...);
/* FIRST if there is one, else SECOND; frees the other.  For clean-up that may itself fail. */
MUST_USE struct error *error_first(struct error *first, struct error *second);
void error_free(struct error *);

/* Prints "liboacc: warning: ..." for a fault that the runtime works around. */
PRINTF_LIKE(1) void error_warn(const char *format, ...);

#endif
