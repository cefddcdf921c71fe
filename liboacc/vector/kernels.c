/* Chooses the variant of a kernel and the shape of its launch. */
#include "vector/internal.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const unsigned char operations_source[] = {
#include "vector/embedded/operations.h.inc"
};
static const unsigned char sweep_source[] = {
#include "vector/embedded/sweep.cl.inc"
};
static const unsigned char stream_source[] = {
#include "vector/embedded/stream.cl.inc"
};
static const unsigned char reduce_source[] = {
#include "vector/embedded/reduce.cl.inc"
};

enum {
  GPU_GROUP = 256,
  CPU_LANES = 8,
  CPU_REDUCTION_LANES = 32, /* too many to unroll: GCC would then add them one at a time */
  CPU_RUN = 16384,          /* elements that are worth another thread */
  CPU_RUNS = 256,           /* at most; not the number of threads, on which no result may depend */
  SCRATCH = 4096,           /* reals of local memory at most */
  MOST_PARTIALS = 1 << 16
};

static const struct {
  const char *name;
  int width;     /* of a reduction, else 0 */
  int gpu_lanes; /* elements that a work-item takes at a time */
  int waves;     /* groups for each compute unit at most; 0 for as many as cover the vector */
} kernels[KERNEL_COUNT] = {
    [KERNEL_MAP] = {"map", 0, 2, 0},
    [KERNEL_COMBINE] = {"combine", 0, 2, 0},
    [KERNEL_SPREAD] = {"spread", 0, 2, 0},
    [KERNEL_REDUCE] = {"reduce", 1, 4, 4},
    [KERNEL_REDUCE_FEW] = {"reduce", 8, 4, 2},
    [KERNEL_REDUCE_MANY] = {"reduce", VECTOR_FUSED_MEMBERS, 1, 4},
};

/* By kernel, and by whether it is for doubles, contiguous, and of one pass. */
static struct variant {
  struct builtin_kernel builtin;
  char options[96];
} variants[KERNEL_COUNT][2][2][2];

static void define_variant(enum vector_kernel which, const char *source, unsigned choices) {
  bool is_double = choices & 1, contiguous = choices & 2, one_pass = choices & 4;
  struct variant *variant = &variants[which][is_double][contiguous][one_pass];
  int cpu_lanes = kernels[which].width ? CPU_REDUCTION_LANES : CPU_LANES;
  snprintf(variant->options, sizeof variant->options,
           "-DREAL=%s -DCONTIGUOUS=%d -DONE_PASS=%d -DLANES=%d -DWIDTH=%d",
           is_double ? "double" : "float", contiguous, one_pass,
           contiguous ? cpu_lanes : kernels[which].gpu_lanes, kernels[which].width);
  variant->builtin.source = source;
  variant->builtin.options = variant->options;
  variant->builtin.name = kernels[which].name;
}

static void define_variants(void) {
  enum { HEAD = sizeof operations_source + sizeof sweep_source };
  static char streaming[HEAD + sizeof stream_source], reducing[HEAD + sizeof reduce_source];
  snprintf(streaming, sizeof streaming, "%s%s%s", operations_source, sweep_source, stream_source);
  snprintf(reducing, sizeof reducing, "%s%s%s", operations_source, sweep_source, reduce_source);
  for (enum vector_kernel which = 0; which < KERNEL_COUNT; which++)
    for (unsigned choices = 0; choices < 8; choices++)
      define_variant(which, kernels[which].width ? reducing : streaming, choices);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t covering(size_t length, size_t each) { return (length + each - 1) / each; }

static size_t count_groups(const struct vector_traits *traits, enum vector_kernel which,
                           const struct vector_policy *policy, size_t group_size) {
  if (policy->schedule == SCHEDULE_DIRECT) return covering(traits->length, group_size);
  if (policy->schedule != SCHEDULE_BEST && policy->groups) return (size_t)policy->groups;
  size_t groups = covering(traits->length, group_size * (size_t)kernels[which].gpu_lanes);
  size_t resident = (size_t)kernels[which].waves * traits->device->properties.compute_units;
  return resident ? least(groups, resident) : groups;
}

/* A GPU pays for unused width in registers.  A CPU does not, and is spared a build. */
static enum vector_kernel reduction_for(int count, bool contiguous) {
  if (count == 1) return KERNEL_REDUCE;
  return count <= kernels[KERNEL_REDUCE_FEW].width && !contiguous ? KERNEL_REDUCE_FEW
                                                                  : KERNEL_REDUCE_MANY;
}

struct error *vector_plan(const struct vector_traits *traits, enum vector_kernel which, int count,
                          struct vector_plan *plan) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, define_variants);
  bool reduces = kernels[which].width != 0, is_double = traits->real_size == sizeof(double);
  const struct vector_policy *policy = reduces ? &traits->reducing : &traits->streaming;
  struct device *device = traits->device;
  plan->contiguous = policy->schedule == SCHEDULE_BEST && !device->properties.is_gpu;
  plan->one_pass = device->type != DEVICE_OPENCL;
  if (reduces) which = reduction_for(count, plan->contiguous);
  plan->width = (size_t)kernels[which].width;
  TRY(builtin_kernel_get(&variants[which][is_double][plan->contiguous][plan->one_pass].builtin,
                         device, &plan->kernel));
  if (plan->contiguous) {
    plan->group_size = 1;
    plan->groups = least(covering(traits->length, CPU_RUN), CPU_RUNS);
    return NULL;
  }
  size_t size = policy->schedule == SCHEDULE_BEST ? GPU_GROUP : (size_t)policy->group_size;
  size_t room = least(SCRATCH, device->properties.local_memory / traits->real_size / 3 * 2);
  while (size > plan->kernel->info->max_group_size || (reduces && size * (size_t)count > room))
    size /= 2;
  plan->group_size = size;
  plan->groups = count_groups(traits, which, policy, size);
  if (reduces) plan->groups = least(plan->groups, MOST_PARTIALS);
  return NULL;
}
