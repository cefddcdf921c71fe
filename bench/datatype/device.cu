// Packing doubles from device to device, queued: device floor|memcpy2d|liboacc...
// The floor is a gather kernel written for each shape.  All memory is the CUDA runtime's.
#include "timing.h"
#include <oacc/datatype.h>
#include <openacc.h>
#include <string.h>
#include <vector>
#define OK(call) require((call) == cudaSuccess, #call)
#define MUST(call) require((call) == OACC_SUCCESS, oacc_error_message())

enum { SIDE = 512, BLOCKS = 100000, GROUP = 256, QUEUE = 1, REPS = 1000 };

// ROWS runs of WIDTH doubles, PITCH apart; or with no rows, the doubles at `places`.
struct Shape {
  const char *name;
  int rows, width;
  long pitch;
};
static const Shape shapes[] = {{"face_contiguous", 1, SIDE *SIDE, SIDE *SIDE},
                               {"face_rows", SIDE, SIDE, SIDE *SIDE},
                               {"face_elements", SIDE *SIDE, 1, SIDE},
                               {"small_face", 32 * 32, 1, 32},
                               {"irregular", 0, 0, 0}};

static Shape shape;
static std::vector<int> places;
static int *device_places;
static double *cube, *packed, *pinned;
static oacc_type type;
static cudaStream_t stream;

__global__ void number(double *x) {
  long i = blockIdx.x * (long)GROUP + threadIdx.x;
  x[i] = i;
}
__global__ void gather_rows(double *to, const double *from, int count, int width, long pitch) {
  int i = blockIdx.x * GROUP + threadIdx.x;
  if (i < count) to[i] = from[i / width * pitch + i % width];
}
__global__ void gather(double *to, const double *from, int count, const int *places) {
  int i = blockIdx.x * GROUP + threadIdx.x;
  if (i < count) to[i] = from[places[i]];
}

static void by_floor() {
  int count = places.size(), groups = (count + GROUP - 1) / GROUP;
  if (shape.rows)
    gather_rows<<<groups, GROUP, 0, stream>>>(packed, cube, count, shape.width, shape.pitch);
  else
    gather<<<groups, GROUP, 0, stream>>>(packed, cube, count, device_places);
}
static void by_memcpy2d() {
  size_t width = shape.width * sizeof(double);
  cudaMemcpy2DAsync(packed, width, cube, shape.pitch * sizeof(double), width, shape.rows,
                    cudaMemcpyDeviceToDevice, stream);
}
static void by_liboacc() { MUST(oacc_pack(cube, 1, type, packed, QUEUE)); }
static void by_hints() {
  MUST(oacc_pack_range(cube, 1, type, 0, OACC_TO_END, packed, OACC_TO_END,
                       OACC_IN_DEVICE | OACC_OUT_DEVICE, QUEUE, NULL));
}
static void drain_stream() { OK(cudaStreamSynchronize(stream)); }
static void drain_queue() { acc_wait(QUEUE); }

static void prepare(const Shape &next) {
  shape = next;
  places.clear();
  oacc_type_free(type);
  if (shape.rows) {
    for (int i = 0; i < shape.rows * shape.width; i++)
      places.push_back(i / shape.width * shape.pitch + i % shape.width);
    MUST(oacc_type_vector(shape.rows, shape.width, shape.pitch, OACC_TYPE_DOUBLE, &type));
  } else {
    std::vector<size_t> lengths;
    std::vector<ptrdiff_t> starts;
    srand(1);
    for (int block = 0, at = 0; block < BLOCKS; block++, at += 1 + rand() % 16) {
      starts.push_back(at);
      lengths.push_back(1 + rand() % 16);
      for (size_t i = 0; i < lengths.back(); i++) places.push_back(at++);
    }
    MUST(oacc_type_indexed(BLOCKS, lengths.data(), starts.data(), OACC_TYPE_DOUBLE, &type));
  }
  OK(cudaMemcpy(device_places, places.data(), places.size() * sizeof(int), cudaMemcpyDefault));
  OK(cudaMemset(packed, 0xff, places.size() * sizeof(double)));
  OK(cudaDeviceSynchronize());
}

static void check(const double *result) {
  std::vector<double> found(places.size());
  OK(cudaMemcpy(found.data(), result, found.size() * sizeof(double), cudaMemcpyDefault));
  for (size_t i = 0; i < found.size(); i++) require(found[i] == places[i], shape.name);
}

static void new_type_and_pack() {
  static int stride = 2;
  oacc_type fresh;
  MUST(oacc_type_vector(1024, 1, stride++, OACC_TYPE_DOUBLE, &fresh));
  MUST(oacc_pack(cube, 1, fresh, packed, acc_async_sync));
  oacc_type_free(fresh);
}

static void time_new_types() {
  drain_queue();
  acc_wait(acc_async_sync);
  double start = now();
  new_type_and_pack();
  report("first_pack_of_process", 1e6 * (now() - start), "us");
  report("new_type", 1e6 * median_seconds(new_type_and_pack, NULL, 20), "us");
}

// What a halo exchange through pinned memory costs for each face, there and back.
static void pack_and_unpack_pinned() {
  MUST(oacc_pack(cube, 1, type, pinned, acc_async_sync));
  MUST(oacc_unpack(pinned, 1, type, cube, acc_async_sync));
}

static void time_halo() {
  char name[64];
  snprintf(name, sizeof name, "halo_%s", shape.name);
  report(name, 1e6 * median_seconds(pack_and_unpack_pinned, NULL, 20), "us");
  check(pinned);
}

static void time_column(const char *column) {
  bool hinted = !strcmp(column, "hinted"), ours = hinted || !strcmp(column, "liboacc");
  void (*step)() = hinted ? by_hints : ours ? by_liboacc : by_floor;
  if (!strcmp(column, "memcpy2d")) step = by_memcpy2d;
  if (step == by_liboacc) time_new_types();
  for (const Shape &each : shapes) {
    if (step == by_memcpy2d && !each.rows) continue;
    prepare(each);
    report(shape.name, 1e6 * median_seconds(step, ours ? drain_queue : drain_stream, REPS), "us");
    check(packed);
    if (step == by_liboacc && shape.rows) time_halo();
  }
}

int main(int argc, char **argv) {
  size_t cells = (size_t)SIDE * SIDE * SIDE, most = 16 * BLOCKS;
  OK(cudaMalloc(&cube, cells * sizeof(double)));
  OK(cudaMalloc(&packed, most * sizeof(double)));
  OK(cudaMalloc(&device_places, most * sizeof(int)));
  OK(cudaMallocHost(&pinned, most * sizeof(double)));
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  number<<<cells / GROUP, GROUP>>>(cube);
  OK(cudaDeviceSynchronize());
  for (int i = 1; i < argc; i++) time_column(argv[i]);
  oacc_type_free(type);
}
