/* A host kernel, for a shared object. */
#include <stddef.h>

void scale(void *const *arguments, size_t first, size_t end, size_t count) {
  (void)count;
  int *a = *(int **)arguments[0], factor = *(int *)arguments[1];
  for (size_t i = first; i < end; i++) a[i] *= factor;
}
