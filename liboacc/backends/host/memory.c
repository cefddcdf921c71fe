/* Allocation, copies and fills. */
#include "backends/host/checkers.h"
#include "backends/host/internal.h"
#include "base/team.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A NaN as a float and as a double, and large as an integer, so that using it shows. */
static const uint32_t junk = 0x7ff5a5a5;
enum { JUNK_TILE = 4 << 20, FILL_BLOCK = 4096, BYTES_FOR_A_THREAD = 1 << 20 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void repeat(char *to, size_t size, const void *pattern, size_t pattern_size) {
  if (!memcmp(pattern, (const char *)pattern + 1, pattern_size - 1)) {
    memset(to, *(const unsigned char *)pattern, size);
    return;
  }
  size_t done = least(size, pattern_size);
  memcpy(to, pattern, done);
  while (done < size) {
    size_t part = least(least(done, FILL_BLOCK), size - done);
    memcpy(to + done, to, part);
    done += part;
  }
}

/* Large blocks are private views of one tile of junk, so untouched pages cost nothing.  The memory
   checkers know only malloc's bounds. */
static bool is_tiled(size_t size) {
  return size >= (size_t)4 * JUNK_TILE && !host_under_asan() && !host_under_valgrind();
}

static bool lay_tiles(char *block, size_t size) {
  size_t tile = JUNK_TILE;
  while (size / tile > 4096) tile *= 2; /* a process may have only so many mappings */
  int file = memfd_create("liboacc-junk", MFD_CLOEXEC);
  if (file < 0) return false;
  char part[16 * FILL_BLOCK];
  repeat(part, sizeof part, &junk, sizeof junk);
  bool laid = true;
  for (size_t at = 0; laid && at < tile; at += sizeof part)
    laid = write_whole(file, part, sizeof part);
  for (size_t at = 0; laid && at < size; at += tile)
    laid = mmap(block + at, least(tile, size - at), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                file, 0) != MAP_FAILED;
  close(file);
  return laid;
}

static void *allocate_plain(size_t size) {
  void *block;
  return posix_memalign(&block, MEMORY_ALIGNMENT, size ? size : 1) ? NULL : block;
}

static void *allocate_junk(size_t size) {
  bool tiled = is_tiled(size);
  char *block = tiled ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : allocate_plain(size);
  if (!block || block == MAP_FAILED) return NULL;
  if (!tiled || !lay_tiles(block, size)) repeat(block, size, &junk, sizeof junk);
  (void)VALGRIND_MAKE_MEM_UNDEFINED(block, size);
  return block;
}

static bool is_counted(const struct host_device *device, enum memory_kind kind) {
  return device->kind == HOST_EMULATOR && (kind == MEMORY_DEVICE || kind == MEMORY_MANAGED);
}

static bool reserve(struct host_device *device, size_t size) {
  size_t used = atomic_load(&device->used);
  while (size <= device->memory - used)
    if (atomic_compare_exchange_weak(&device->used, &used, used + size)) return true;
  return false;
}

struct error *host_allocate(struct backend_device *handle, enum memory_kind kind, size_t size,
                            void **result) {
  struct host_device *device = (struct host_device *)handle;
  bool counted = is_counted(device, kind);
  if (counted ? !reserve(device, size) : size > device->memory)
    return error_new(OACC_ERROR_OUT_OF_MEMORY,
                     "out of memory: %zu bytes do not fit in the device's %zu", size,
                     device->memory);
  *result = device->kind == HOST_EMULATOR ? allocate_junk(size) : allocate_plain(size);
  if (*result) return NULL;
  if (counted) atomic_fetch_sub(&device->used, size);
  return error_new(OACC_ERROR_OUT_OF_MEMORY, "out of memory: the system refused %zu bytes", size);
}

void host_release(struct backend_device *handle, enum memory_kind kind, void *block, size_t size) {
  struct host_device *device = (struct host_device *)handle;
  if (device->kind == HOST_EMULATOR && is_tiled(size))
    munmap(block, size);
  else
    free(block);
  if (is_counted(device, kind)) atomic_fetch_sub(&device->used, size);
}

struct error *host_free_memory(struct backend_device *handle, size_t *bytes) {
  struct host_device *device = (struct host_device *)handle;
  *bytes = device->memory - atomic_load(&device->used);
  return NULL;
}

/* A copy, or a fill of copy.width bytes at copy.to, cut into parts for several threads. */
struct move {
  struct step step;
  struct copy copy;
  char pattern[16];
  size_t pattern_size; /* 0 for a copy */
  unsigned parts;
};

static void move_part(void *context, unsigned part) {
  const struct move *move = context;
  const struct copy *copy = &move->copy;
  char *to = copy->to;
  const char *from = copy->from;
  if (copy->rows > 1) {
    size_t end = copy->rows * (part + 1) / move->parts;
    for (size_t row = copy->rows * part / move->parts; row < end; row++)
      memmove(to + row * copy->to_pitch, from + row * copy->from_pitch, copy->width);
    return;
  }
  size_t share = copy->width / move->parts / FILL_BLOCK * FILL_BLOCK, start = share * part;
  size_t size = part + 1 == move->parts ? copy->width - start : share;
  if (move->pattern_size)
    repeat(to + start, size, move->pattern, move->pattern_size);
  else
    memmove(to + start, from + start, size);
}

static struct error *run_move(struct step *step) {
  struct move *move = (struct move *)step;
  if (move->parts > 1)
    team_run(move->parts, move_part, move);
  else
    move_part(move, 0);
  return NULL;
}

static bool overlaps(const struct copy *copy) {
  uintptr_t to = (uintptr_t)copy->to, from = (uintptr_t)copy->from;
  return to < from + (copy->rows - 1) * copy->from_pitch + copy->width &&
         from < to + (copy->rows - 1) * copy->to_pitch + copy->width;
}

static struct error *issue_move(struct backend_stream *stream, struct move *move) {
  size_t size = move->copy.width * move->copy.rows;
  if (!size) return NULL;
  move->step.run = run_move;
  move->parts = 1;
  if (size / BYTES_FOR_A_THREAD > 1 && (move->pattern_size || !overlaps(&move->copy)))
    move->parts = (unsigned)least(size / BYTES_FOR_A_THREAD, host_stream_threads(stream));
  return host_stream_issue(stream, &move->step, sizeof *move);
}

struct error *host_copy(struct backend_stream *stream, const struct copy *copy) {
  return issue_move(stream, &(struct move){.copy = *copy});
}

struct error *host_fill(struct backend_stream *stream, void *address, size_t size,
                        const void *pattern, size_t pattern_size) {
  struct move move = {.copy = {.to = address, .width = size, .rows = 1},
                      .pattern_size = pattern_size};
  memcpy(move.pattern, pattern, pattern_size);
  return issue_move(stream, &move);
}
