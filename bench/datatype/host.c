/* Packing and unpacking in host memory: host loop|mpi|liboacc...
   "loop" is written by hand for each shape.  Set OACC_THREADS=1 to compare core with core. */
#include "timing.h"
#include <oacc/mpi.h>
#include <string.h>

enum { SIDE = 256, SMALL = 32, BLOCKS = 100000, PARTICLES = 50000, SYNC = -2 };

struct particle {
  double position[3], velocity[3];
  int kind, cell;
  double charge;
};

static double *cube, *stream;
static int starts[BLOCKS], lengths[BLOCKS];

/* Defines pack_NAME and unpack_NAME from one BODY, in which MOVE(address, size) copies a run. */
#define MOVE(address, size)                                                                        \
  (memcpy(unpack ? (void *)(address) : next, unpack ? next : (void *)(address), size),             \
   next += (size))
#define LOOPS(name, body)                                                                          \
  static inline void move_##name(int unpack, double *restrict x, char *restrict next) { body; }    \
  static void pack_##name(void) { move_##name(0, cube, (char *)stream); }                          \
  static void unpack_##name(void) { move_##name(1, cube, (char *)stream); }

LOOPS(face_contiguous, MOVE(x, 8L * SIDE * SIDE))
LOOPS(face_rows, for (long i = 0; i < SIDE; i++) MOVE(x + i * SIDE * SIDE, 8L * SIDE))
LOOPS(face_elements, for (long i = 0; i < 1L * SIDE * SIDE; i++) MOVE(x + i * SIDE, 8))
LOOPS(small_face, for (long i = 0; i < 1L * SMALL * SMALL; i++) MOVE(x + i * (SMALL + 2), 8))
LOOPS(inner_face, for (long i = 0; i < SMALL; i++) for (long j = 0; j < SMALL; j++)
                      MOVE(x + (i * (SMALL + 2) + j) * (SMALL + 2), 8))
LOOPS(triples, for (long i = 0; i < 10000; i++) MOVE(x + 4 * i, 24))
LOOPS(irregular, for (long i = 0; i < BLOCKS; i++) MOVE(x + starts[i], 8L * lengths[i]))
LOOPS(gather, for (long i = 0; i < BLOCKS; i++) MOVE(x + starts[i], 8))
LOOPS(particles, for (struct particle *p = (void *)x; p < (struct particle *)x + PARTICLES;
                      p++)(MOVE(p->position, 24), MOVE(&p->kind, 4), MOVE(&p->charge, 8)))

static MPI_Datatype datatype;
static oacc_type type;
static int count, size;

static void pack_mpi(void) {
  MPI_Pack(cube, count, datatype, stream, size, &(int){0}, MPI_COMM_SELF);
}
static void unpack_mpi(void) {
  MPI_Unpack(stream, size, &(int){0}, cube, count, datatype, MPI_COMM_SELF);
}
static void pack_liboacc(void) { require(!oacc_pack(cube, count, type, stream, SYNC), "pack"); }
static void unpack_liboacc(void) {
  require(!oacc_unpack(stream, count, type, cube, SYNC), "unpack");
}

/* Times ITEMS of `datatype`, and frees it. */
static void time_shape(const char *column, const char *name, int items, void (*pack_loop)(void),
                       void (*unpack_loop)(void)) {
  int by_loop = !strcmp(column, "loop");
  int by_mpi = !strcmp(column, "mpi");
  void (*pack)(void) = by_loop ? pack_loop : by_mpi ? pack_mpi : pack_liboacc;
  void (*unpack)(void) = by_loop ? unpack_loop : by_mpi ? unpack_mpi : unpack_liboacc;
  MPI_Type_commit(&datatype);
  require(!oacc_type_from_mpi(datatype, &type), oacc_error_message());
  MPI_Pack_size(count = items, datatype, MPI_COMM_SELF, &size);
  char *expected = malloc(size);
  pack_loop();
  memcpy(expected, stream, size);
  memset(stream, 0, size);
  int reps = 4 + (16 << 20) / size;
  char label[64];
  snprintf(label, sizeof label, "pack_%s", name);
  report(label, 1e6 * median_seconds(pack, NULL, reps), "us");
  require(!memcmp(expected, stream, size), label);
  memset(stream, 0, size);
  unpack_loop();
  memcpy(stream, expected, size);
  snprintf(label, sizeof label, "unpack_%s", name);
  report(label, 1e6 * median_seconds(unpack, NULL, reps), "us");
  pack_loop();
  require(!memcmp(expected, stream, size), label);
  free(expected);
  oacc_type_free(type);
  MPI_Type_free(&datatype);
}
#define TIME(name, items) time_shape(column, #name, items, pack_##name, unpack_##name)

static void make_subarray(int side, int a, int b, int c) {
  MPI_Type_create_subarray(3, (int[]){side, side, side}, (int[]){a, b, c}, (int[]){0, 0, 0},
                           MPI_ORDER_C, MPI_DOUBLE, &datatype);
}

static void time_column(const char *column) {
  make_subarray(SIDE, 1, SIDE, SIDE);
  TIME(face_contiguous, 1);
  make_subarray(SIDE, SIDE, 1, SIDE);
  TIME(face_rows, 1);
  make_subarray(SIDE, SIDE, SIDE, 1);
  TIME(face_elements, 1);
  MPI_Type_vector(SMALL * SMALL, 1, SMALL + 2, MPI_DOUBLE, &datatype);
  TIME(small_face, 1);
  make_subarray(SMALL + 2, SMALL, SMALL, 1);
  TIME(inner_face, 1);
  MPI_Type_vector(10000, 3, 4, MPI_DOUBLE, &datatype);
  TIME(triples, 1);
  MPI_Type_indexed(BLOCKS, lengths, starts, MPI_DOUBLE, &datatype);
  TIME(irregular, 1);
  MPI_Type_create_indexed_block(BLOCKS, 1, starts, MPI_DOUBLE, &datatype);
  TIME(gather, 1);
  MPI_Aint offsets[] = {0, offsetof(struct particle, kind), offsetof(struct particle, charge)};
  MPI_Type_create_struct(3, (int[]){3, 1, 1}, offsets,
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_DOUBLE}, &datatype);
  TIME(particles, PARTICLES);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  size_t cells = (size_t)SIDE * SIDE * SIDE;
  cube = aligned_alloc(4096, cells * sizeof *cube);
  stream = aligned_alloc(4096, sizeof *stream * 32 * BLOCKS);
  require(cube && stream, "allocation");
  for (size_t i = 0; i < cells; i++) cube[i] = (double)i + 0.1;
  unsigned seed = 1;
  for (int i = 0, at = 0; i < BLOCKS; i++) {
    starts[i] = at;
    lengths[i] = 1 + rand_r(&seed) % 16;
    at += lengths[i] + 1 + rand_r(&seed) % 16;
  }
  for (int i = 1; i < argc; i++) time_column(argv[i]);
  MPI_Finalize();
  return 0;
}
