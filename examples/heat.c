/* Heat spreads over a plate with cold edges.  One queue computes while another brings snapshots
   home.  The snapshots are checked against the same steps on the host, and drawn side by side.
   Usage: heat [PICTURE.bmp] */
#include <limits.h>
#include <math.h>
#include <oacc/kernel.h>
#include <openacc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 256, HEIGHT = 256, FRAMES = 4 };
enum { COMPUTE_QUEUE = 1, DOWNLOAD_QUEUE = 2 };
typedef float plate[HEIGHT][WIDTH];

static const float rate = 0.24F; /* stable up to 0.25 */
static const int frame_steps[FRAMES] = {8, 100, 400, 1600};
static plate plates[2]; /* step n reads plates[n % 2] and writes the other */

static void check(oacc_status status) {
  if (status == OACC_SUCCESS) return;
  fprintf(stderr, "heat: %s\n", oacc_error_message());
  exit(1);
}

/* A hot ring around a warm square, and a hot bar below. */
static void set_start(void) {
  memset(plates, 0, sizeof plates);
  for (int y = 1; y < HEIGHT - 1; y++) {
    for (int x = 1; x < WIDTH - 1; x++) {
      if (fabs(hypot(x - 110, y - 100) - 60) < 12) plates[0][y][x] = 1;
      if (abs(x - 110) < 20 && abs(y - 100) < 20) plates[0][y][x] = 0.6F;
      if (abs(x - 170) < 60 && abs(y - 210) < 14) plates[0][y][x] = 1;
    }
  }
}

/* heat.cl lies beside the program. */
static oacc_program build_kernels(void) {
  char path[PATH_MAX + sizeof ".cl"] = "", options[64];
  ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
  memcpy(path + (length > 0 ? length : 0), ".cl", sizeof ".cl");
  snprintf(options, sizeof options, "-DWIDTH=%d -DRATE=%#.9gf", WIDTH, rate);
  oacc_program program;
  check(oacc_program_from_file(path, options, &program));
  return program;
}

static void solve_on_device(plate *frames) {
  oacc_program program = build_kernels();
  oacc_grid inner = oacc_grid_2d(WIDTH - 2, HEIGHT - 2),
            cells = oacc_grid_1d((size_t)WIDTH * HEIGHT);
  inner.offset[0] = inner.offset[1] = 1;

  acc_copyin_async(plates, sizeof plates, COMPUTE_QUEUE);
  acc_create(frames, FRAMES * sizeof(plate));
  for (int frame = 0, step = 0; frame < FRAMES; frame++) {
    for (; step < frame_steps[frame]; step++) {
      oacc_arg args[] = {oacc_arg_present(plates[step % 2], sizeof(plate)),
                         oacc_arg_present(plates[1 - step % 2], sizeof(plate))};
      check(oacc_launch(program, "diffuse", inner, args, 2, COMPUTE_QUEUE));
    }
    oacc_arg args[] = {oacc_arg_present(plates[step % 2], sizeof(plate)),
                       oacc_arg_present(frames[frame], sizeof(plate))};
    check(oacc_launch(program, "snapshot", cells, args, 2, COMPUTE_QUEUE));
    /* The download waits for the snapshot; the next steps do not wait for the download. */
    acc_wait_async(COMPUTE_QUEUE, DOWNLOAD_QUEUE);
    acc_update_self_async(frames[frame], sizeof(plate), DOWNLOAD_QUEUE);
  }
  acc_wait_all();
  acc_delete(frames, FRAMES * sizeof(plate));
  acc_delete(plates, sizeof plates);
  check(oacc_program_free(program));
}

static void step_on_host(plate now, plate next) {
  for (int y = 1; y < HEIGHT - 1; y++) {
    for (int x = 1; x < WIDTH - 1; x++) {
      float around = now[y][x - 1] + now[y][x + 1] + now[y - 1][x] + now[y + 1][x];
      next[y][x] = now[y][x] + rate * (around - 4 * now[y][x]);
      if (next[y][x] < 1e-30F) next[y][x] = 0; /* denormal numbers are slow */
    }
  }
}

static int count_wrong_cells(plate *frames) {
  int wrong = 0;
  set_start();
  for (int frame = 0, step = 0; frame < FRAMES; frame++) {
    for (; step < frame_steps[frame]; step++) step_on_host(plates[step % 2], plates[1 - step % 2]);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++)
        wrong += !(fabsf(frames[frame][y][x] - plates[step % 2][y][x]) < 1e-5F);
  }
  return wrong;
}

/* From black through red and yellow to white. */
static void put_glow(float heat, FILE *file) {
  for (int channel = 2; channel >= 0; channel--)
    fputc((int)(255 * fminf(1, fmaxf(0, 3 * heat - (float)channel))), file);
}

static int write_picture(const char *path, plate *frames) {
  enum { HEADER = 54, BYTES = 3 * FRAMES * WIDTH * HEIGHT, PLANES_AND_DEPTH = 1 | 24 << 16 };
  const uint32_t header[13] = {HEADER + BYTES, 0,      HEADER,          40,
                               FRAMES * WIDTH, HEIGHT, PLANES_AND_DEPTH};
  FILE *file = fopen(path, "wb");
  if (!file) return -1;
  fputs("BM", file);
  for (int i = 0; i < HEADER - 2; i++) fputc((int)(header[i / 4] >> i % 4 * 8 & 255), file);
  for (int y = HEIGHT - 1; y >= 0; y--)
    for (int x = 0; x < FRAMES * WIDTH; x++) put_glow(frames[x / WIDTH][y][x % WIDTH], file);
  int failed = ferror(file);
  return fclose(file) || failed ? -1 : 0;
}

int main(int argc, char **argv) {
  const char *picture = argc > 1 ? argv[1] : "heat.bmp";
  void *frames; /* pinned, so that the downloads overlap the kernels */
  check(oacc_pinned_alloc(FRAMES * sizeof(plate), &frames));
  set_start();
  solve_on_device(frames);

  acc_device_t type = acc_get_device_type();
  int wrong = count_wrong_cells(frames);
  printf("heat: %d steps of %d x %d cells on %s\n", frame_steps[FRAMES - 1], WIDTH, HEIGHT,
         acc_get_property_string(acc_get_device_num(type), type, acc_property_name));
  if (wrong)
    printf("heat: WRONG: %d cells differ from the host's answer\n", wrong);
  else
    printf("heat: the answer agrees with the host's\n");

  int unwritten = write_picture(picture, frames);
  if (unwritten)
    perror(picture);
  else
    printf("heat: the picture is %s\n", picture);
  check(oacc_pinned_free(frames));
  return wrong || unwritten;
}
