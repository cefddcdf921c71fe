/* What ten times as many mappings, async numbers, operations or datatype blocks cost: the ratio of
   the times, and of the resident memory where it grows.  Each size runs in a process of its own. */
#include "timing.h"
#include <oacc/datatype.h>
#include <openacc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FEW = 100000, SLOT = 64 };
static char byte;

static void mappings(size_t count) {
  char *slots = calloc(count, SLOT);
  for (size_t i = 0; i < count; i++) acc_create(slots + i * SLOT, SLOT / 2);
  for (size_t i = 0; i < count; i++) acc_delete(slots + i * SLOT, SLOT / 2);
  free(slots);
}

static void queues(size_t count) {
  for (size_t i = 0; i < count; i++) acc_update_device_async(&byte, 1, (int)i);
}

static void operations(size_t count) {
  for (size_t i = 0; i < count; i++) acc_update_device_async(&byte, 1, 1);
}

static void blocks(size_t count) {
  ptrdiff_t *starts = malloc(count * sizeof *starts);
  char *data = calloc(count, 5);
  oacc_type type = NULL;
  for (size_t i = 0; i < count; i++) starts[i] = (ptrdiff_t)(4 * i + i * i % 7 % 3);
  require(!oacc_type_indexed_block(count, 1, starts, OACC_TYPE_BYTE, &type) &&
              !oacc_pack(data, 1, type, data + 4 * count, acc_async_sync),
          "packing");
  oacc_type_free(type);
  free(data);
  free(starts);
}

struct cost {
  double seconds, kibibytes;
};

static struct cost so_far(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (struct cost){now(), (double)usage.ru_maxrss};
}

static struct cost cost_of(void (*work)(size_t), size_t count) {
  struct cost cost = {0};
  int ends[2];
  require(pipe(ends) == 0, "pipe");
  if (fork() == 0) {
    acc_copyin(&byte, 1);
    work(1000);
    struct cost before = so_far();
    work(count);
    acc_wait_all();
    cost = (struct cost){so_far().seconds - before.seconds, so_far().kibibytes - before.kibibytes};
    _exit(write(ends[1], &cost, sizeof cost) != sizeof cost);
  }
  close(ends[1]);
  require(read(ends[0], &cost, sizeof cost) == sizeof cost && wait(NULL) > 0, "the child");
  close(ends[0]);
  return cost;
}

static void compare(const char *time_name, const char *memory_name, void (*work)(size_t)) {
  struct cost few = cost_of(work, FEW);
  struct cost many = cost_of(work, (size_t)10 * FEW);
  report(time_name, many.seconds / few.seconds, "x");
  if (memory_name) report(memory_name, many.kibibytes / few.kibibytes, "x");
}

int main(void) {
  compare("mappings_time", "mappings_memory", mappings);
  compare("queues_time", NULL, queues);
  compare("operations_time", NULL, operations);
  compare("blocks_time", "blocks_memory", blocks);
  return 0;
}
