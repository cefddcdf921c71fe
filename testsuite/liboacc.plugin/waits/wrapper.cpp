#include "callees.h"
#include <dlfcn.h>

void advance(unsigned number) {
  reinterpret_cast<void (*)(unsigned)>(dlsym(RTLD_NEXT, "advance"))(number);
}
