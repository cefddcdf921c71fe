/* What a statement of the host's optimized code could see of a region that has not finished. */
#ifndef OACC_GCC_EFFECTS_H
#define OACC_GCC_EFFECTS_H
#include "gcc/gcc.h"

namespace oacc {

enum class Effect {
  None,
  UsesMemory, /* which might be managed */
  Region,
  MovesData, /* the runtime waits there if anything moves */
  Call,      /* of a function that may have directives, which only the run tells */
  Return,
  MayLook
};

Effect effect_of(gimple *);

} // namespace oacc
#endif
