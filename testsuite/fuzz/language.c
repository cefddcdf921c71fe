/* A libFuzzer target for the translator of OpenCL C: "make fuzz-language".
   It opens no file: every #include gets the text after the input's first form feed. */
#include "language/translate.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
struct error *add_included(struct text *, const char *path) __asm__("__wrap_text_add_file");

static const char *included;

struct error *add_included(struct text *text, const char *path) {
  if (!included) return error_new(OACC_ERROR_NOT_FOUND, "no file %s", path);
  text_add_string(text, included + 1);
  return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct text text = {0};
  text_add(&text, data, size);
  struct source source = {SOURCE_OPENCL_C, "fuzz.cl", text_string(&text), text.size, NULL, 0};
  included = strchr(source.bytes, '\f');
  if (included) source.size = (size_t)(included - source.bytes);
  struct translation translation;
  struct error *error = translate(&source, size % 2 ? TARGET_HOST : TARGET_CUDA, &translation);
  if (error && error->status != OACC_ERROR_BUILD) abort();
  error_free(error);
  translation_free(&translation);
  text_free(&text);
  return 0;
}
