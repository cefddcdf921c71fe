/* Launches: the range is cut into chunks, and each chunk is one call of the kernel's entry. */
#include "backends/host/internal.h"
#include "base/team.h"
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Work-items may differ in cost, so a thread that finishes early finds more chunks. */
enum { CHUNKS_FOR_A_THREAD = 4, SMALL_JOB = 1024, CACHE_LINE_OF_ITEMS = 64 };

struct job {
  struct step step;
  struct loaded_kernel *kernel;
  struct oacc_range range;
  size_t units; /* indices, work-items or work-groups */
  unsigned chunks;
  struct error *_Atomic error;
  size_t *sizes;
  void *values[]; /* then the sizes, then the bytes that the values point at */
};

static size_t chunk_start(const struct job *job, unsigned index) {
  if (index == job->chunks) return job->units;
  size_t share = job->units / job->chunks, rest = job->units % job->chunks;
  size_t start = share * index + (index < rest ? index : rest);
  /* Long runs start on a whole vector and cache line of any element type. */
  return share / CACHE_LINE_OF_ITEMS >= CACHE_LINE_OF_ITEMS ? start - start % CACHE_LINE_OF_ITEMS
                                                            : start;
}

static struct error *call_translated(struct job *job, struct oacc_chunk *chunk) {
  const struct translated_kernel *kernel = job->kernel->translated;
  if (kernel->has_barriers) TRY(fibers_prepare(chunk, kernel->private_memory));
  void *values[MAX_KERNEL_PARAMETERS + 1], *locals[MAX_KERNEL_PARAMETERS];
  unsigned local_count = 0;
  struct error *error = NULL;
  values[0] = &chunk;
  for (unsigned i = 0; i < kernel->parameter_count && !error; i++) {
    values[i + 1] = kernel->forms[i] == FORM_AGGREGATE ? &job->values[i] : job->values[i];
    if (kernel->parameters[i].kind != PARAMETER_LOCAL) continue;
    /* A block for each, so that a memory checker sees an overrun. */
    if (posix_memalign(&locals[local_count], LOCAL_ALIGNMENT, job->sizes[i]))
      error = error_no_host_memory();
    else
      values[i + 1] = &locals[local_count++];
  }
  if (!error) ffi_call(&job->kernel->call, job->kernel->entry, NULL, values);
  while (local_count) free(locals[--local_count]);
  return error;
}

static void run_chunk(void *context, unsigned index) {
  struct job *job = context;
  size_t first = chunk_start(job, index), end = chunk_start(job, index + 1);
  if (!job->kernel->translated) {
    ((host_kernel *)job->kernel->entry)(job->values, first, end, job->units);
    return;
  }
  struct oacc_chunk chunk = {.range = job->range, .first = first, .end = end};
  struct error *error = call_translated(job, &chunk);
  if (error) error_free(atomic_exchange(&job->error, error));
}

static struct error *run_job(struct step *step) {
  struct job *job = (struct job *)step;
  if (job->chunks > 1)
    team_run(job->chunks, run_chunk, job);
  else if (job->chunks)
    run_chunk(job, 0);
  return job->error;
}

static size_t padded(size_t size) {
  return (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
}

static size_t head_size(const struct launch *launch) {
  return padded(sizeof(struct job) + launch->argument_count * (sizeof(void *) + sizeof(size_t)));
}

static void take_arguments(struct job *job, const struct launch *launch) {
  char *bytes = (char *)job + head_size(launch);
  job->sizes = (size_t *)&job->values[launch->argument_count];
  for (unsigned i = 0; i < launch->argument_count; i++) {
    const struct argument *argument = &launch->arguments[i];
    job->sizes[i] = argument->size;
    job->values[i] = argument->value ? memcpy(bytes, argument->value, argument->size) : NULL;
    if (argument->value) bytes += padded(argument->size);
  }
}

static struct error *measure(const struct loaded_kernel *kernel, const struct launch *launch,
                             struct oacc_range *range, size_t *units) {
  *units = launch->global[0];
  if (!kernel->translated) return NULL;
  *units = 1;
  range->dimensions = launch->dimensions;
  for (int d = 0; d < 3; d++) {
    range->size[d] = launch->global[d];
    range->offset[d] = launch->offset[d];
    range->group[d] = launch->group[d];
    range->groups[d] = launch->global[d] / launch->group[d];
    size_t count = kernel->info.allows_ragged_groups ? range->size[d] : range->groups[d];
    if (__builtin_mul_overflow(*units, count, units))
      return error_new(OACC_ERROR_OVERFLOW, "the range has more than 2^64 work-items");
  }
  return NULL;
}

struct error *host_launch(struct backend_stream *stream, struct backend_kernel *handle,
                          const struct launch *launch) {
  struct job head = {.step.run = run_job, .kernel = (struct loaded_kernel *)handle};
  TRY(measure(head.kernel, launch, &head.range, &head.units));
  head.chunks = host_stream_threads(stream);
  if (head.kernel->translated && head.chunks > 1) head.chunks *= CHUNKS_FOR_A_THREAD;
  if (head.chunks > head.units) head.chunks = (unsigned)head.units;

  size_t size = head_size(launch);
  for (unsigned i = 0; i < launch->argument_count; i++)
    if (launch->arguments[i].value) size += padded(launch->arguments[i].size);
  alignas(max_align_t) char small[SMALL_JOB];
  bool direct = host_stream_is_direct(stream), on_stack = direct && size <= sizeof small;
  struct job *job = on_stack ? (void *)small : malloc(size);
  if (!job) return error_no_host_memory();
  memcpy(job, &head, sizeof head);
  take_arguments(job, launch);
  if (!direct) return host_stream_queue(stream, &job->step);
  struct error *error = run_job(&job->step);
  if (!on_stack) free(job);
  return error;
}
