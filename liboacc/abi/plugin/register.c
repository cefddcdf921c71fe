/* The entry points that an object file's constructor and destructor call. */
#include "abi/plugin/plugin.h"
#include "core/outside.h"
#include "core/stretch.h"
#include "entry/boundary.h"
#include "region/plugin/unit.h"

void oacc_plugin_register(const char *record, size_t size, void *const *addresses, size_t count,
                          const void *cuda_runtime) {
  if (cuda_runtime) outside_note_access();
  boundary_check(unit_add(record, size, addresses, count));
}

void oacc_plugin_unregister(void *const *addresses) {
  stretch_forget_functions();
  unit_remove(addresses);
}
