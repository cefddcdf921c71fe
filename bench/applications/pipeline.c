/* Upload, compute and download overlapped on three queues: from malloc's memory, and where the
   runtime is liboacc from its pinned memory. */
#include "pipeline.h"
#ifdef BUILT_FOR_LIBOACC
#include <oacc/kernel.h>
#endif

static long chunk, n;
static double *memory;

static void pipeline(void) {
  long m = chunk;
  for (int c = 0; c < CHUNKS; c++) {
    double *restrict in = memory + c * m, *restrict out = memory + n + c * m;
    int queue = c % QUEUES;
#pragma acc update device(in[0:m]) async(queue)
#pragma acc parallel loop present(in[0:m], out[0:m]) async(queue)
    for (long i = 0; i < m; i++) {
      double value = in[i];
      for (int round = 0; round < ROUNDS; round++) value = 0.999 * value + 0.5;
      out[i] = value;
    }
#pragma acc update self(out[0:m]) async(queue)
  }
#pragma acc wait
}

static void run(const char *name, void *both_arrays) {
  memory = both_arrays;
#pragma acc data create(memory[0:2 * n])
  run_pipeline(name, pipeline, memory, memory + n, n);
}

int main(int argc, char **argv) {
  (void)argv;
  chunk = argc > 1 ? CHUNK / 1024 : CHUNK, n = chunk * CHUNKS;
  run("pipeline", malloc(2 * n * sizeof *memory));
#ifdef BUILT_FOR_LIBOACC
  void *pinned;
  require(oacc_pinned_alloc(2 * n * sizeof *memory, &pinned) == 0, "oacc_pinned_alloc");
  run("pipeline_pinned", pinned);
#endif
  return 0;
}
