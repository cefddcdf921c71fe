/* A record of format 1, as the first release's plugin wrote it, still runs. */
/* { dg-compiler cc } */
/* { dg-devices nvidia opencl multicore emulator } */
#include "expect.h"
#include <stddef.h>
#include <stdio.h>

void oacc_plugin_register(const char *, size_t, void *const *, size_t);
void GOACC_parallel_keyed(int, void (*)(void *), size_t, void **, size_t *, unsigned short *, ...);

enum { SIDE = 50, COPY = 3, IMPLICIT_COPY = 0x83, ALIGNED_4 = 2 << 8, ALIGNED_8 = 3 << 8 };

static void host_code(void *slots) { EXPECT(slots == NULL); }

int main(void) {
  static char record[20000];
  static void *const addresses[] = {(void *)host_code};
  FILE *file = fopen("fixtures/version1.record", "rb");
  EXPECT(file != NULL);
  oacc_plugin_register(record, fread(record, 1, sizeof record, file), addresses, 1);
  EXPECT(fclose(file) == 0);

  int cells[SIDE * SIDE], side = SIDE;
  long total = 100;
  for (int i = 0; i < SIDE * SIDE; i++) cells[i] = 2;
  GOACC_parallel_keyed(
      -1, host_code, 3, (void *[]){cells, &total, &side},
      (size_t[]){sizeof cells, sizeof total, sizeof side},
      (unsigned short[]){COPY | ALIGNED_4, IMPLICIT_COPY | ALIGNED_8, IMPLICIT_COPY | ALIGNED_4},
      0);
  EXPECT(total == 100 + 2 * SIDE * SIDE && cells[SIDE - 1] == 3 - SIDE);
  return 0;
}
