/* NVIDIA's driver binds a pointer parameter only to an address inside an allocation: it refuses a
   biased pointer, and for null it keeps the previous address.  Its binaries are PTX, in which a
   pointer differs from a ulong by an annotation alone.  Without that, any address can be given. */
#include "backends/opencl/internal.h"
#include <string.h>

void opencl_ptx_make_pointers_plain(char *ptx, size_t size) {
  static const char declaration[] = ".param .u64 .ptr .global .align ";
  const size_t length = strlen(declaration), kept = strlen(".param .u64 ");
  char *end = ptx + size;
  for (char *at = ptx; (at = memmem(at, (size_t)(end - at), declaration, length));) {
    memset(at + kept, ' ', length - kept);
    for (at += length; at < end && *at >= '0' && *at <= '9'; at++) *at = ' ';
  }
}

/* Only the blanks left above come in pairs before a parameter's name. */
bool opencl_ptx_is_plain(const char *ptx, size_t size, const char *kernel, int index) {
  struct text name = {0};
  text_printf(&name, "  %s_param_%d,", kernel, index);
  bool is_plain = !name.failed && memmem(ptx, size, name.bytes, name.size);
  if (!name.failed && !is_plain) {
    name.bytes[name.size - 1] = '\n';
    is_plain = memmem(ptx, size, name.bytes, name.size);
  }
  text_free(&name);
  return is_plain;
}
