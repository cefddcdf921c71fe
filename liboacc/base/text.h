/* A growing string of bytes, always followed by a NUL.  Start from {0}; end with text_free.
   A failed allocation is remembered, so build the whole text and call text_check once. */
#ifndef LIBOACC_BASE_TEXT_H
#define LIBOACC_BASE_TEXT_H
#include "base/error.h"
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct text {
  char *bytes; /* from malloc; null while nothing was added */
  size_t size, capacity;
  bool failed;
};

void text_add(struct text *, const void *bytes, size_t size);
void text_add_string(struct text *, const char *);
PRINTF_LIKE(2) void text_printf(struct text *, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(struct text *, const char *format, va_list);
/* Adds SIZE bytes for the caller to fill, and returns them; null on failure. */
char *text_extend(struct text *, size_t size);
/* Adds a size as people read it: "512 bytes", "1.5 GiB". */
void text_add_size(struct text *, size_t size);
/* Adds a file's bytes.  OACC_ERROR_NOT_FOUND if there is no such file. */
MUST_USE struct error *text_add_file(struct text *, const char *path);
/* Never null. */
const char *text_string(const struct text *);
MUST_USE struct error *text_check(const struct text *);
void text_free(struct text *);

#endif
