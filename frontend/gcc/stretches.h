/* Finds the host code between compute regions that cannot tell whether they have finished, and says
   so to the runtime, which then need not wait after each.  liboacc/core/stretch.h is the other
   side. */
#ifndef OACC_GCC_STRETCHES_H
#define OACC_GCC_STRETCHES_H

namespace oacc {

void register_stretch_pass(const char *plugin_name);
/* Says that the file has a record.  Only then does the runtime hear when its functions go, and so
   may trust their addresses. */
void let_stretches_enter();

} // namespace oacc
#endif
