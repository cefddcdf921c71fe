/* A libFuzzer target for what reads outside bytes on the way to a build: "make fuzz-cache".
   Each input is tried as saved text, as options and as a cache entry.  It opens no file.
 */
#include "core/cache.h"
#include "core/cache_key.h"
#include "core/source.h"
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
struct error *read_no_file(struct text *, const char *path) __asm__("__wrap_text_add_file");

struct error *read_no_file(struct text *text, const char *path) {
  text_printf(text, "#include \"%s\"", path);
  return NULL;
}

static void try_as_entry(const uint8_t *data, size_t size) {
  struct text key = {0};
  text_add_string(&key, "key");
  size_t binary_size = 0;
  const char *binary = cache_parse((const char *)data, size, &key, &binary_size);
  if (binary && binary + binary_size != (const char *)data + size) abort();
  text_free(&key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try_as_entry(data, size);
  struct text text = {0}, key = {0};
  struct owned_source owned = {0};
  text_add(&text, data, size);
  struct error *error = source_clean_text(&text);
  const char *clean = text_string(&text);
  if (!error && (strlen(clean) != text.size || strchr(clean, '\r'))) abort();
  if (!error) error = source_from_string(&owned, SOURCE_OPENCL_C, "a/fuzz.cl", clean, clean);
  if (!error) cache_key_add_source(&key, &owned.source);
  error_free(error);
  source_free(&owned);
  text_free(&key);
  text_free(&text);
  return 0;
}
