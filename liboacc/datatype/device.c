/* Turns a move into one launch of a kernel of pack.cl. */
#include "core/program.h"
#include "datatype/description.h"
#include "datatype/move.h"

enum { MAX_LOOPS = 3, GROUP_SIZE = 256 };

/* As in pack.cl. */
struct shape {
  uint64_t first, count;
  uint64_t radices[MAX_LOOPS], inverses[MAX_LOOPS];
  int64_t strides[MAX_LOOPS + 1];
  int64_t origin;
  uint32_t unit, granule_bits, unpack, unused;
};

static const unsigned char source[] = {
#include "datatype/pack.cl.inc"
};
static struct builtin_kernel strided_kernel = {.source = (const char *)source,
                                               .name = "pack_strided"};
static struct builtin_kernel described_kernels[] = {
    [DESCRIPTION_TABLE] = {.source = (const char *)source, .name = "pack_by_table"},
    [DESCRIPTION_TREE] = {.source = (const char *)source, .name = "pack_by_tree"},
};

struct nest {
  unsigned count;
  struct repeat loops[MAX_LOOPS]; /* the outermost first */
  struct layout *core;            /* null for a run */
  size_t core_size;
  size_t bits; /* all of their sizes and strides, or-ed */
};

static void find_nest(struct repeat repeat, struct nest *nest) {
  nest->count = 0;
  if (repeat_is_contiguous(repeat)) {
    nest->core = NULL;
    nest->bits = nest->core_size = repeat.count * repeat.child->size;
    return;
  }
  nest->bits = repeat.child->granule | (size_t)repeat.stride;
  if (repeat.count > 1) nest->loops[nest->count++] = repeat;
  struct layout *core = repeat.child;
  for (; core->kind == LAYOUT_LOOP && nest->count < MAX_LOOPS; core = core->loop.child)
    nest->loops[nest->count++] = core->loop;
  nest->core = core->kind == LAYOUT_RUN ? NULL : core;
  nest->core_size = core->size;
}

static void find_shape(const struct move *move, const struct nest *nest, struct shape *shape) {
  unsigned unit = granule_of(nest->bits | (uintptr_t)move->typed | (uintptr_t)move->packed |
                             move->offset | move->size);
  int unit_bits = __builtin_ctz(unit);
  *shape = (struct shape){.first = move->offset >> unit_bits,
                          .count = move->size >> unit_bits,
                          .strides = {unit},
                          .origin = -move->span.low,
                          .unit = unit,
                          .granule_bits = nest->core ? __builtin_ctz(nest->core->granule) : 0,
                          .unpack = move->unpack};
  size_t radix = nest->core_size >> unit_bits;
  unsigned digit = 0;
  for (unsigned i = nest->count; i-- > 0;) {
    /* A run of one unit needs no digit of its own. */
    if (radix > 1) {
      shape->radices[digit] = radix;
      shape->inverses[digit++] = UINT64_MAX / radix;
    }
    shape->strides[digit] = nest->loops[i].stride;
    radix = nest->loops[i].count;
  }
}

struct error *move_on_device(struct queue *queue, const struct move *move) {
  struct nest nest;
  struct shape shape;
  find_nest(move->items, &nest);
  find_shape(move, &nest, &shape);
  const struct description *description = NULL;
  if (nest.core) TRY(description_get(nest.core, queue->device, &description));
  struct kernel *kernel;
  TRY(builtin_kernel_get(description ? &described_kernels[description->form] : &strided_kernel,
                         queue->device, &kernel));

  char *typed = move_span_start(move);
  struct argument arguments[] = {{&typed, sizeof typed},
                                 {&move->packed, sizeof move->packed},
                                 {&shape, sizeof shape},
                                 {description ? &description->address : NULL, sizeof(void *)}};
  size_t group = GROUP_SIZE;
  while (group > kernel->info->max_group_size) group /= 2;
  struct launch launch = {.dimensions = 1,
                          .global = {((shape.count + 1) / 2 + group - 1) & ~(group - 1), 1, 1},
                          .group = {group, 1, 1},
                          .arguments = arguments,
                          .argument_count = description ? 4 : 3};
  return kernel_launch(queue, kernel, &launch);
}
