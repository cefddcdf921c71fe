/* Kernels' descriptions, on their way through the disk cache. */
#include "language/translate.h"
#include <stdlib.h>
#include <string.h>

void kernels_write(const struct text *kernels, struct text *binary) {
  text_add(binary, &kernels->size, sizeof kernels->size);
  text_add(binary, text_string(kernels), kernels->size);
}

struct error *kernels_read(const void **binary, size_t *size, struct translated_kernel **kernels,
                           size_t *count) {
  size_t bytes = 0;
  if (*size >= sizeof bytes) memcpy(&bytes, *binary, sizeof bytes);
  if (*size < sizeof bytes || bytes > *size - sizeof bytes || bytes % sizeof **kernels)
    return error_new(OACC_ERROR_BUILD, "the program's list of kernels is damaged");
  *kernels = malloc(bytes + 1);
  if (!*kernels) return error_no_host_memory();
  const char *start = (const char *)*binary + sizeof bytes;
  memcpy(*kernels, start, bytes);
  *count = bytes / sizeof **kernels;
  *binary = start + bytes;
  *size -= sizeof bytes + bytes;
  return NULL;
}

void kernel_describe(const struct translated_kernel *kernel, struct kernel_info *info) {
  info->name = kernel->name;
  info->parameter_count = (int)kernel->parameter_count;
  info->parameters = kernel->parameters;
  memcpy(info->required_group, kernel->required_group, sizeof info->required_group);
  info->local_memory = kernel->local_memory;
  info->allows_ragged_groups = kernel->allows_ragged_groups;
}

void add_line_directive(struct text *code, const char *file, unsigned line) {
  text_printf(code, "#line %u \"", line);
  for (const char *at = file ? file : "source"; *at; at++) {
    if (*at == '"' || *at == '\\' || *at == '?') text_add(code, "\\", 1);
    text_add(code, (unsigned char)*at < ' ' ? " " : at, 1);
  }
  text_add_string(code, "\"\n");
}
