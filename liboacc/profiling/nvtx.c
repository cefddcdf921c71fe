/* NVTX ranges around constructs and waits, whenever a tool such as Nsight is listening. */
#include "base/settings.h"
#include "profiling/tool.h"

#ifdef HAVE_NVTX
#include <nvtx3/nvToolsExt.h>

static bool has_range(const struct activity *activity) {
  return (activity->kind <= ACTIVITY_UPDATE || activity->kind == ACTIVITY_WAIT) &&
         !activity->implicit;
}

static void begin(struct span *span) {
  if (!has_range(span->activity)) return;
  struct text name = {0};
  if (span->activity->kind != ACTIVITY_COMPUTE)
    text_printf(&name, "%s at ", activity_name(span->activity->kind));
  text_add_string(&name, span->place->label);
  nvtxRangePushA(text_string(&name));
  text_free(&name);
}

static void end(struct span *span) {
  if (has_range(span->activity)) nvtxRangePop();
}

static struct error *start(bool *wanted) {
  *wanted = setting_is_set(SETTING_NVTX_INJECTION);
  return NULL;
}

const struct tool nvtx_tool = {.start = start, .begin = begin, .end = end};
#else
const struct tool nvtx_tool = {0};
#endif
