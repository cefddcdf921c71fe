/* OACC_TRACE: a timeline in the Trace Event format.

   Events go to disk in pieces.  Each piece is written with the file's closing brackets, which the
   next one overwrites, so the file is valid JSON however the process ends. */
#include "base/clock.h"
#include "base/ranks.h"
#include "base/settings.h"
#include "profiling/tool.h"
#include "profiling/words.h"
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, PIECE_BYTES = 1 << 16, PIECE_NANOSECONDS = 1000000000 };
enum { FIRST_THREAD_LANE = 1, FIRST_QUEUE_LANE = 1000000 };
static const char closing[] = "\n]}\n";

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* over all of these */
static int file = -1, process;
static off_t written; /* without the closing; -1 for a pipe, which gets that once, at exit */
static struct text piece;
static uint64_t piece_began;
static bool queue_is_named[MAX_DEVICES][MAX_QUEUES];
static size_t device_memory[MAX_DEVICES];
static _Thread_local bool thread_is_named;

static bool write_fully(const char *bytes, size_t size) {
  for (ssize_t count; size; bytes += count, size -= (size_t)count) {
    while ((count = write(file, bytes, size)) < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
  }
  return true;
}

static void give_up(void) {
  error_warn("OACC_TRACE: the trace in %s ends early: %s", setting_string(SETTING_TRACE),
             piece.failed ? "out of memory" : strerror(errno));
  if (written > 0 && ftruncate(file, written) == 0 && lseek(file, written, SEEK_SET) >= 0)
    write_fully(closing, strlen(closing));
  close(file);
  file = -1;
}

static void write_piece(void) {
  off_t size = (off_t)piece.size;
  if (written >= 0) text_add_string(&piece, closing);
  if (file >= 0 && (piece.failed || (written >= 0 && lseek(file, written, SEEK_SET) < 0) ||
                    !write_fully(piece.bytes, piece.size)))
    give_up();
  if (written >= 0) written += size;
  text_free(&piece);
  piece_began = clock_nanoseconds();
}

static void write_if_due(uint64_t now) {
  if (piece.size >= PIECE_BYTES || piece.failed || now > piece_began + PIECE_NANOSECONDS)
    write_piece();
}

/* In microseconds, without a floating-point format that the program's locale could change. */
static void add_time(const char *key, uint64_t nanoseconds) {
  text_printf(&piece, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
              (unsigned)(nanoseconds % 1000));
}

static void open_event(char phase, int lane, const char *name, uint64_t time) {
  text_printf(&piece, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", phase, process, lane);
  add_json_string(&piece, name);
  add_time("ts", time);
}

static void add_text_argument(const char *key, struct text *value) {
  text_printf(&piece, ",\"%s\":", key);
  add_json_string(&piece, text_string(value));
  text_free(value);
}

static void name_lane(int lane, struct text *name) {
  open_event('M', lane, "thread_name", 0);
  text_printf(&piece, ",\"args\":{\"lane\":%d", lane);
  add_text_argument("name", name);
  text_add_string(&piece, "}}");
}

static int thread_lane(int thread) {
  if (!thread_is_named) {
    struct text name = {0};
    text_printf(&name, "host thread %d", thread);
    name_lane(FIRST_THREAD_LANE + thread, &name);
  }
  thread_is_named = true;
  return FIRST_THREAD_LANE + thread;
}

static int queue_lane(const struct queue *queue) {
  int lane = FIRST_QUEUE_LANE + (int)(queue->device->index * MAX_QUEUES + queue->index);
  if (!queue_is_named[queue->device->index][queue->index]) {
    struct text name = {0};
    add_queue_name(&name, queue);
    name_lane(lane, &name);
  }
  queue_is_named[queue->device->index][queue->index] = true;
  return lane;
}

/* An arrow's ends lie at the starts of their slices.  Perfetto takes only a number as its id, which
   must differ among the arrows in flight, also once the ranks' files are merged. */
static void add_arrow_end(char phase, int lane, uint64_t time, int thread, uint64_t serial) {
  open_event(phase, lane, "issue", time);
  text_printf(&piece, ",\"cat\":\"issue\",\"bp\":\"e\",\"id\":\"0x%x%04x%08x\"}", (uint16_t)process,
              (uint16_t)thread, (uint32_t)serial);
}

/* Leaves the slice's arguments open. */
static void open_slice(int lane, const char *name, enum activity_kind kind,
                       const struct place *place, uint64_t start, uint64_t duration) {
  open_event('X', lane, name, start);
  add_time("dur", duration ? duration : 1);
  text_printf(&piece, ",\"cat\":\"%s\",\"args\":{\"place\":", activity_name(kind));
  add_json_string(&piece, place->label);
}

static void add_host_slice(const struct span *span, struct text *subject) {
  const struct activity *activity = span->activity;
  int lane = thread_lane(span->thread);
  const char *name =
      activity->kind == ACTIVITY_COMPUTE ? span->place->label : activity_name(activity->kind);
  open_slice(lane, name, activity->kind, span->place, span->began, span->ended - span->began);
  if (subject->size) add_text_argument("name", subject);
  if (activity->size) text_printf(&piece, ",\"bytes\":%zu", activity->size);
  if (activity->launch) {
    struct text shape = {0};
    add_shape(&shape, activity->launch);
    add_text_argument("work-items", &shape);
  }
  text_add_string(&piece, "}}");
  if (span->timing) add_arrow_end('s', lane, span->began, span->thread, span->serial);
}

static void count_memory(const struct span *span) {
  const struct device *device = span->activity->device;
  size_t *bytes = &device_memory[device->index], size = span->activity->size;
  *bytes = span->activity->kind == ACTIVITY_ALLOCATE ? *bytes + size : *bytes - size;
  struct text name = {0};
  text_printf(&name, "memory of %s %d", device_type_name(device->type), device->number);
  open_event('C', thread_lane(span->thread), text_string(&name), clock_nanoseconds());
  text_printf(&piece, ",\"args\":{\"bytes\":%zu}}", *bytes);
  text_free(&name);
}

static void end(struct span *span) {
  const struct activity *activity = span->activity;
  bool counts = activity->kind == ACTIVITY_ALLOCATE || activity->kind == ACTIVITY_FREE;
  if (activity->kind >= ACTIVITY_CREATE && !counts) return;
  struct text subject = {0};
  if (!counts && (activity->name || activity->host))
    add_variable_name(&subject, activity->name, activity->host);
  pthread_mutex_lock(&mutex);
  if (counts)
    count_memory(span);
  else
    add_host_slice(span, &subject);
  write_if_due(span->ended);
  pthread_mutex_unlock(&mutex);
  text_free(&subject);
}

static void executed(const struct execution *execution) {
  enum activity_kind kind = execution->kind;
  pthread_mutex_lock(&mutex);
  int lane = queue_lane(execution->queue);
  open_slice(lane, kind == ACTIVITY_LAUNCH ? execution->place->label : activity_name(kind), kind,
             execution->place, execution->start, execution->duration);
  if (execution->bytes) text_printf(&piece, ",\"bytes\":%zu", execution->bytes);
  text_add_string(&piece, "}}");
  add_arrow_end('f', lane, execution->start, execution->thread, execution->serial);
  write_if_due(0);
  pthread_mutex_unlock(&mutex);
}

static void fail(const struct error *error) {
  struct span span = span_of(NULL);
  pthread_mutex_lock(&mutex);
  open_event('i', thread_lane(span.thread), "fatal error", clock_nanoseconds());
  text_add_string(&piece, ",\"s\":\"p\",\"args\":{\"message\":");
  add_json_string(&piece, error->message);
  text_add_string(&piece, "}}");
  write_piece();
  pthread_mutex_unlock(&mutex);
}

static void finish(void) {
  pthread_mutex_lock(&mutex);
  if (written < 0) text_add_string(&piece, closing);
  write_piece();
  if (file >= 0) close(file);
  file = -1;
  pthread_mutex_unlock(&mutex);
}

static struct error *start(bool *wanted) {
  if (!setting_is_set(SETTING_TRACE)) return NULL;
  TRY(create_output_file(SETTING_TRACE, &file));
  written = lseek(file, 0, SEEK_CUR);
  process = rank_in_job() >= 0 ? rank_in_job() + 1 : (int)getpid();
  struct text name = {0};
  text_add_string(&name, program_invocation_short_name);
  if (rank_in_job() >= 0) text_printf(&name, ", rank %d", rank_in_job());
  text_printf(&piece,
              "{\"otherData\":{\"liboacc_trace_version\":%d},\"traceEvents\":[\n"
              "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"rank\":%d",
              FORMAT_VERSION, process, rank_in_job());
  add_text_argument("name", &name);
  text_add_string(&piece, "}}");
  write_piece();
  *wanted = true;
  return NULL;
}

const struct tool trace_tool = {
    .start = start, .end = end, .executed = executed, .fail = fail, .finish = finish};
