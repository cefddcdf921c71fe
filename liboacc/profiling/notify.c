/* OACC_NOTIFY: a line for each thing that the runtime does, as it begins. */
#include "base/settings.h"
#include "profiling/tool.h"
#include "profiling/words.h"

/* As NVIDIA's compiler numbers them. */
enum { LAUNCHES = 1, TRANSFERS = 2, CONSTRUCTS = 4, WAITS = 8, ALLOCATIONS = 16 };

static const unsigned classes[] = {
    [ACTIVITY_COMPUTE] = CONSTRUCTS,   [ACTIVITY_ENTER_DATA] = CONSTRUCTS,
    [ACTIVITY_EXIT_DATA] = CONSTRUCTS, [ACTIVITY_UPDATE] = CONSTRUCTS,
    [ACTIVITY_LAUNCH] = LAUNCHES,      [ACTIVITY_UPLOAD] = TRANSFERS,
    [ACTIVITY_DOWNLOAD] = TRANSFERS,   [ACTIVITY_WAIT] = WAITS,
    [ACTIVITY_ALLOCATE] = ALLOCATIONS, [ACTIVITY_FREE] = ALLOCATIONS};
static uint64_t shown;

static void print_line(const struct span *span, enum activity_kind kind) {
  const struct activity *activity = span->activity;
  if (!(classes[kind] & shown)) return;
  struct text line = {0};
  add_report_start(&line);
  text_printf(&line, "%s: %s", span->place->label, activity_name(kind));
  if (activity->name || activity->host) {
    text_add_string(&line, " ");
    add_variable_name(&line, activity->name, activity->host);
  }
  if (activity->size) text_printf(&line, ", %zu bytes", activity->size);
  if (activity->launch) {
    text_add_string(&line, ", ");
    add_shape(&line, activity->launch);
  }
  text_add_string(&line, " (");
  if (activity->queue)
    add_queue_name(&line, activity->queue);
  else
    text_printf(&line, "%s %d", device_type_name(activity->device->type), activity->device->number);
  text_add_string(&line, ")\n");
  print_and_free(&line);
}

static void begin(struct span *span) { print_line(span, span->activity->kind); }

static void end(struct span *span) {
  if (span->ran_in_place) print_line(span, ACTIVITY_LAUNCH);
}

static struct error *start(bool *wanted) {
  shown = setting_number(SETTING_NV_NOTIFY) | setting_number(SETTING_NVCOMPILER_NOTIFY);
  if (setting_number(SETTING_NOTIFY)) shown |= LAUNCHES | TRANSFERS | WAITS | ALLOCATIONS;
  *wanted = shown != 0;
  return NULL;
}

const struct tool notify_tool = {.start = start, .begin = begin, .end = end};
