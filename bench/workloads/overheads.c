/* What an OpenACC runtime costs per construct.  Standard OpenACC only.
   Usage: overheads [MiB moved by the transfer cases, default 256] */
#include "timing.h"
#include <openacc.h>
#include <string.h>

enum { N = 1024, REPS = 300, MAPPINGS = 100000, SLOT = 64 };
static double *a, *b, *c, *scratch, total;
static char *big, *slots;
static size_t big_bytes;
static long steps;

static void region(int queue) {
  double *x = a, *y = b, *z = c, s = 2;
#pragma acc parallel loop present(x [0:N], y [0:N], z [0:N]) async(queue)
  for (int i = 0; i < N; i++) x[i] += y[i] + s * z[i];
  steps++;
}
static void region_sync(void) { region(acc_async_sync); }
static void region_async(void) { region(1); }
static void drain(void) { acc_wait_all(); }

static void reduction(void) {
  double *y = b, sum = 0;
#pragma acc parallel loop present(y [0:N]) reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += y[i];
  total = sum;
}

static void region_with_copies(void) {
  double *in = scratch, *out = scratch + N;
#pragma acc parallel loop copyin(in [0:N]) copyout(out [0:N])
  for (int i = 0; i < N; i++) out[i] = in[i] + 1;
}

static void create_delete(void) {
  acc_create(big, big_bytes / 4);
  acc_delete(big, big_bytes / 4);
}
static void to_device(void) { acc_update_device(big, big_bytes); }
static void to_host(void) { acc_update_self(big, big_bytes); }

static void lookup(void) {
  static unsigned state = 1;
  state = state * 1664525u + 1013904223u;
  require(acc_is_present(slots + (size_t)((state >> 8) % MAPPINGS) * SLOT, 8), "lookup");
}

int main(int argc, char **argv) {
  big_bytes = (size_t)(argc > 1 ? atoi(argv[1]) : 256) << 20;
  a = calloc(N, sizeof *a), b = calloc(N, sizeof *b), c = calloc(N, sizeof *c);
  scratch = calloc(2 * N, sizeof *scratch);
  big = malloc(big_bytes), slots = calloc(MAPPINGS, SLOT);
  for (int i = 0; i < N; i++) b[i] = 1, c[i] = 3, scratch[i] = i;
  for (size_t i = 0; i < big_bytes; i++) big[i] = (char)(i * 31 >> 3);

  double start = now();
  acc_copyin(a, N * sizeof *a), acc_copyin(b, N * sizeof *b), acc_copyin(c, N * sizeof *c);
  region_sync();
  report("first_region", 1e3 * (now() - start), "ms");
  report("region_sync", 1e6 * median_seconds(region_sync, NULL, REPS), "us");
  report("region_async", 1e6 * median_seconds(region_async, drain, REPS), "us");
  acc_update_self(a, N * sizeof *a);
  require(a[0] == 7.0 * steps && a[N - 1] == 7.0 * steps, "regions");
  report("region_reduction", 1e6 * median_seconds(reduction, NULL, REPS), "us");
  require(total == N, "reduction");
  report("region_with_copies", 1e6 * median_seconds(region_with_copies, NULL, REPS), "us");
  require(scratch[2 * N - 1] == N, "copies");
  report("create_delete", 1e6 * median_seconds(create_delete, NULL, 20), "us");

  acc_create(big, big_bytes);
  report("update_device", 1e-9 * big_bytes / median_seconds(to_device, NULL, 2), "GB/s");
  if (acc_deviceptr(big) != big) memset(big, 0, big_bytes);
  report("update_self", 1e-9 * big_bytes / median_seconds(to_host, NULL, 2), "GB/s");
  for (size_t i = 0; i < big_bytes; i += 4099) require(big[i] == (char)(i * 31 >> 3), "update");

  start = now();
  for (size_t i = 0; i < MAPPINGS; i++) acc_create(slots + i * SLOT, SLOT / 2);
  report("map_small", 1e6 * (now() - start) / MAPPINGS, "us");
  report("lookup_100k", 1e9 * median_seconds(lookup, NULL, 100000), "ns");
  return 0;
}
