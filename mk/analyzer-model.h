/* What clang-tidy's analyser cannot see from another file: which errors are null.  Version 14
   ignores returns_nonnull, and would follow paths on which a failure counts as success. */
#include "base/error.h"

#define MODEL_NULL_WHEN(condition, call)                                                           \
  ({                                                                                               \
    struct error *model_result = (call);                                                           \
    if (condition) {                                                                               \
      if (model_result) __builtin_unreachable();                                                   \
    } else if (!model_result) {                                                                    \
      __builtin_unreachable();                                                                     \
    }                                                                                              \
    model_result;                                                                                  \
  })
#define MODEL_PASSES_NULL(function, given, ...)                                                    \
  ({                                                                                               \
    struct error *model_given = (given);                                                           \
    MODEL_NULL_WHEN(!model_given, function(model_given, __VA_ARGS__));                             \
  })

#define error_new(...) MODEL_NULL_WHEN(0, error_new(__VA_ARGS__))
#define error_no_host_memory() MODEL_NULL_WHEN(0, error_no_host_memory())
#define error_prefix(...) MODEL_PASSES_NULL(error_prefix, __VA_ARGS__)
#define error_append(...) MODEL_PASSES_NULL(error_append, __VA_ARGS__)
#define error_first(first, second)                                                                 \
  ({                                                                                               \
    struct error *model_first = (first), *model_second = (second);                                 \
    MODEL_NULL_WHEN(!model_first && !model_second, error_first(model_first, model_second));        \
  })
