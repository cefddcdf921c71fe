/* Heat flow in a cube, over any number of MPI ranks:  mpiexec -n 4 heat_mpi [SIDE [STEPS]]

   Each rank keeps a block of the grid on its device, inside one layer of halo cells.  In a step,
   one queue relaxes the cells that need no halo.  Meanwhile another packs the block's faces, MPI
   exchanges them, and that queue unpacks them and relaxes the outermost cells. */
#include <inttypes.h>
#include <math.h>
#include <oacc/kernel.h>
#include <oacc/mpi.h>
#include <stdio.h>
#include <string.h>

enum { INTERIOR_QUEUE = 1, HALO_QUEUE = 2 };

struct face {
  int neighbour, tag;
  oacc_type outermost, halo;
  size_t size;
  void *sent, *received; /* pinned, so that neither the device nor MPI needs a further copy */
  oacc_request packing;
};

static MPI_Comm grid;
static int side, cells[3], origin[3]; /* this rank's block, without the halo */
static size_t volume;                 /* with it */
static struct face faces[6];
static int face_count;

static void require(int holds, const char *otherwise) {
  if (holds) return;
  fprintf(stderr, "heat_mpi: %s\n", otherwise);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void check(oacc_status status) { require(status == OACC_SUCCESS, oacc_error_message()); }

/* One layer of the block across AXIS. */
static oacc_type layer(int axis, int index) {
  int sizes[3] = {cells[0] + 2, cells[1] + 2, cells[2] + 2};
  int subsizes[3] = {cells[0], cells[1], cells[2]};
  int starts[3] = {1, 1, 1};
  subsizes[axis] = 1;
  starts[axis] = index;
  MPI_Datatype datatype;
  oacc_type type = OACC_TYPE_NULL;
  MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &datatype);
  check(oacc_type_from_mpi(datatype, &type));
  MPI_Type_free(&datatype);
  return type;
}

static void add_face(int axis, int upper, int neighbour) {
  if (neighbour == MPI_PROC_NULL) return;
  struct face *face = &faces[face_count++];
  face->neighbour = neighbour;
  face->tag = axis;
  face->outermost = layer(axis, upper ? cells[axis] : 1);
  face->halo = layer(axis, upper ? cells[axis] + 1 : 0);
  check(oacc_type_size(face->halo, &face->size));
  check(oacc_pinned_alloc(face->size, &face->sent));
  check(oacc_pinned_alloc(face->size, &face->received));
}

static void divide_grid(void) {
  int ranks;
  int shape[3] = {0, 0, 0};
  int periodic[3] = {0, 0, 0};
  int place[3];
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 3, shape);
  MPI_Cart_create(MPI_COMM_WORLD, 3, shape, periodic, 0, &grid);
  MPI_Cart_get(grid, 3, shape, periodic, place);
  require(side >= 3 * shape[0], "SIDE must give each rank at least 3 cells along each axis");
  volume = 1;
  for (int axis = 0; axis < 3; axis++) {
    origin[axis] = side * place[axis] / shape[axis];
    cells[axis] = side * (place[axis] + 1) / shape[axis] - origin[axis];
    volume *= (size_t)cells[axis] + 2;
  }
  for (int axis = 0; axis < 3; axis++) {
    int lower;
    int upper;
    MPI_Cart_shift(grid, axis, 1, &lower, &upper);
    add_face(axis, 0, lower);
    add_face(axis, 1, upper);
  }
}

/* The cells from LOW up to and including HIGH.  Both products are exact, so the result does not
   depend on whether a compiler fuses them with the sum. */
static void relax(double *restrict next, const double *restrict u, const int low[3],
                  const int high[3], int queue) {
  long row = cells[2] + 2;
  long plane = row * (cells[1] + 2);
  (void)queue; /* GCC does not count the clause as a use */
  int i0 = low[0], i1 = high[0], j0 = low[1], j1 = high[1], k0 = low[2], k1 = high[2];
#pragma acc parallel loop collapse(3) present(next[0:volume], u[0:volume]) async(queue)
  for (int i = i0; i <= i1; i++)
    for (int j = j0; j <= j1; j++)
      for (int k = k0; k <= k1; k++) {
        long c = i * plane + j * row + k;
        double around = u[c - plane] + u[c + plane] + u[c - row] + u[c + row] + u[c - 1] + u[c + 1];
        next[c] = 0.25 * u[c] + 0.125 * around;
      }
}

static void relax_outermost(double *next, const double *u) {
  int low[3] = {1, 1, 1};
  int high[3] = {cells[0], cells[1], cells[2]};
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = high[axis] = 1;
    relax(next, u, low, high, HALO_QUEUE);
    low[axis] = high[axis] = cells[axis];
    relax(next, u, low, high, HALO_QUEUE);
    low[axis] = 2;
    high[axis] = cells[axis] - 1;
  }
}

static void step(double *next, double *u) {
  MPI_Request sends[6];
  MPI_Request receives[6];
  MPI_Status statuses[6];
  for (int f = 0; f < face_count; f++) {
    struct face *face = &faces[f];
    MPI_Irecv(face->received, (int)face->size, MPI_BYTE, face->neighbour, face->tag, grid,
              &receives[f]);
    check(oacc_pack_range(u, 1, face->outermost, 0, OACC_TO_END, face->sent, face->size,
                          OACC_IN_PRESENT | OACC_OUT_PINNED, HALO_QUEUE, &face->packing));
  }
  relax(next, u, (int[]){2, 2, 2}, (int[]){cells[0] - 1, cells[1] - 1, cells[2] - 1},
        INTERIOR_QUEUE);
  for (int f = 0; f < face_count; f++) {
    struct face *face = &faces[f];
    check(oacc_request_wait(&face->packing));
    MPI_Isend(face->sent, (int)face->size, MPI_BYTE, face->neighbour, face->tag, grid, &sends[f]);
  }
  for (int arrived = 0; arrived < face_count; arrived++) {
    int f;
    MPI_Waitany(face_count, receives, &f, statuses);
    check(oacc_unpack_range(faces[f].received, faces[f].size, 1, faces[f].halo, 0, OACC_TO_END, u,
                            OACC_IN_PINNED | OACC_OUT_PRESENT, HALO_QUEUE, NULL));
  }
  relax_outermost(next, u);
  MPI_Waitall(face_count, sends, statuses);
#pragma acc wait(INTERIOR_QUEUE, HALO_QUEUE)
}

/* The start is a standing wave that is zero on the walls.  Each step only scales it. */
static double angle(int axis) { return (axis + 1) * M_PI / (side + 1); }

static double decay(void) { return 0.25 * (1 + cos(angle(0)) + cos(angle(1)) + cos(angle(2))); }

/* Cell N of the block, counting no halo: its index with the halo, its index in the whole grid, and
   the wave's value there. */
static size_t locate(size_t n, uint64_t *global, double *wave) {
  size_t local = 0;
  size_t stride = (size_t)cells[0] * cells[1] * cells[2];
  *global = 0;
  *wave = 1;
  for (int axis = 0; axis < 3; axis++) {
    stride /= (size_t)cells[axis];
    int index = (int)(n / stride % (size_t)cells[axis]);
    local = local * (size_t)(cells[axis] + 2) + (size_t)index + 1;
    *global = *global * (uint64_t)side + (uint64_t)(origin[axis] + index);
    *wave *= sin(angle(axis) * (origin[axis] + index + 1));
  }
  return local;
}

/* The checksum adds integers, so it does not depend on how the grid is divided. */
static void report(const double *u, int steps, double seconds) {
  uint64_t checksum = 0;
  double error = 0;
  double scale = pow(decay(), steps);
  for (size_t n = 0; n < (size_t)cells[0] * cells[1] * cells[2]; n++) {
    uint64_t global;
    uint64_t bits;
    double wave;
    double value = u[locate(n, &global, &wave)];
    memcpy(&bits, &value, sizeof bits);
    checksum += bits * (2 * global + 1);
    error = isnan(value) ? INFINITY : fmax(error, fabs(value - scale * wave));
  }
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, grid);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, grid);
  int rank;
  int ranks;
  MPI_Comm_rank(grid, &rank);
  MPI_Comm_size(grid, &ranks);
  if (rank == 0)
    printf("ranks %d\nchecksum %016" PRIx64 "\nerror %.1e\nstep %.1f us\n", ranks, checksum, error,
           1e6 * seconds / steps);
  require(error < 1e-12, "the answer differs from the exact one");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  side = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 96;
  int steps = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 50;
  require(side > 0 && side <= 16000 && steps > 0, "SIDE must be 3 to 16000, and STEPS above 0");
  divide_grid();
  double *fields[2] = {calloc(volume, sizeof(double)), calloc(volume, sizeof(double))};
  double *u = fields[0];
  double *next = fields[1];
  require(u && next, "out of memory");
  for (size_t n = 0; n < (size_t)cells[0] * cells[1] * cells[2]; n++) {
    uint64_t global;
    double wave;
    size_t local = locate(n, &global, &wave);
    u[local] = wave;
  }

  double seconds;
#pragma acc data copy(u[0:volume], next[0:volume])
  {
    step(next, u); /* builds the kernels; the first timed step repeats it */
    seconds = -MPI_Wtime();
    for (int s = 0; s < steps; s++) step(fields[(s + 1) % 2], fields[s % 2]);
    seconds += MPI_Wtime();
  }
  report(fields[steps % 2], steps, seconds);

  for (int f = 0; f < face_count; f++) {
    oacc_type_free(faces[f].outermost);
    oacc_type_free(faces[f].halo);
    check(oacc_pinned_free(faces[f].sent));
    check(oacc_pinned_free(faces[f].received));
  }
  free(u);
  free(next);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return 0;
}
