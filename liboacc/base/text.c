#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *text_extend(struct text *text, size_t size) {
  if (size >= SIZE_MAX / 2 - text->size) text->failed = true;
  if (text->failed) return NULL;
  size_t needed = text->size + size + 1;
  if (needed > text->capacity || !text->bytes) {
    size_t capacity = needed > 2 * text->capacity ? needed + 63 : 2 * text->capacity;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
      text->failed = true;
      return NULL;
    }
    text->bytes = bytes;
    text->capacity = capacity;
  }
  char *room = text->bytes + text->size;
  text->size += size;
  text->bytes[text->size] = 0;
  return room;
}

void text_add(struct text *text, const void *bytes, size_t size) {
  char *room = text_extend(text, size);
  if (room && size) memcpy(room, bytes, size);
}

void text_add_string(struct text *text, const char *string) {
  text_add(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments) {
  char brief[256];
  va_list again;
  va_copy(again, arguments);
  int size = vsnprintf(brief, sizeof brief, format, arguments);
  if (size < 0) {
    text->failed = true;
  } else if ((size_t)size < sizeof brief) {
    text_add(text, brief, (size_t)size);
  } else {
    char *room = text_extend(text, (size_t)size);
    if (room) (void)vsnprintf(room, (size_t)size + 1, format, again);
  }
  va_end(again);
}

void text_printf(struct text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(text, format, arguments);
  va_end(arguments);
}

void text_add_size(struct text *text, size_t size) {
  static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (size < 1024) {
    text_printf(text, "%zu byte%s", size, size == 1 ? "" : "s");
    return;
  }
  unsigned unit = 0;
  for (; size >= (size_t)1024 * 1024; size /= 1024) unit++;
  size_t tenths = (size * 10 + 512) / 1024;
  text_printf(text, "%zu", tenths / 10);
  if (tenths % 10) text_printf(text, ".%zu", tenths % 10);
  text_printf(text, " %s", units[unit]);
}

static struct error *file_error(const char *path, int cause) {
  return error_new(cause == ENOENT || cause == ENOTDIR ? OACC_ERROR_NOT_FOUND : OACC_ERROR_SYSTEM,
                   "cannot read '%s': %s", path, strerror(cause));
}

struct error *text_add_file(struct text *text, const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return file_error(path, errno);
  char chunk[16384];
  ssize_t size = 0;
  text_add(text, "", 0);
  while (!text->failed && (size = read(file, chunk, sizeof chunk)) != 0) {
    if (size > 0)
      text_add(text, chunk, (size_t)size);
    else if (errno != EINTR)
      break;
  }
  int cause = errno;
  close(file);
  return size < 0 ? file_error(path, cause) : text_check(text);
}

const char *text_string(const struct text *text) { return text->bytes ? text->bytes : ""; }

struct error *text_check(const struct text *text) {
  return text->failed ? error_no_host_memory() : NULL;
}

void text_free(struct text *text) {
  free(text->bytes);
  *text = (struct text){0};
}
