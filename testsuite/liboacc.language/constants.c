/* The translator works out integer constants and their types itself.  Random expressions must give
   the same value and type when the device computes them from variables. */
#include "launch.h"
#include <stdint.h>

enum { EXPRESSIONS = 150, DEPTH = 3 };

static unsigned pick(unsigned choices) {
  static uint64_t state = 20250101;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(state >> 33) % choices;
}
#define PICK(...)                                                                                  \
  ((const char *[]){__VA_ARGS__})[pick(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

/* Sums and products are made unsigned or small, and divisors positive, so that all is defined. */
static void write_expression(FILE *file, int depth) {
  const char *pattern =
      !depth ? PICK("(Z+3)", "(Z-7)", "(Z+200u)", "(Z+0xffffffff)", "(Z-5000000000)", "(Z+'a')",
                    "(Z+0x8000000000000001)", "(char)(Z+130)", "(ushort)(Z-2)", "(bool)(Z+4)", "Z")
             : PICK("(@&@)", "(@|@)", "(@^@)", "(@<@)", "(@>=@)", "(@==@)", "(@!=@)", "(@>@)",
                    "(@<=@)", "(@&&@)", "(@||@)", "(@>>@)", "((@|0ul)<<@)", "((uint)@<<@)",
                    "(@?@:@)", "~@", "!@", "-(short)@", "((uint)@+(char)@)", "((ulong)@*@)",
                    "((short)@-(uchar)@)", "(@/(@&127|1))", "(@%(@&127|1))", "(long)@", "(uchar)@",
                    "(int)@");
  for (; *pattern; pattern++)
    if (*pattern == '@')
      write_expression(file, depth - 1);
    else
      fputc(*pattern, file);
}

int main(void) {
  char *source = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&source, &size);
  fputs("#define ALL(Z)", file);
  for (int i = 0; i < EXPRESSIONS; i++) {
    fputs(" ONE(", file);
    write_expression(file, DEPTH);
    fputs(")", file);
  }
  /* The second value differs for signed types, uint and ulong. */
  fputs("\n#define ONE(e) e, ((e) & 0) - 1 >> 20,\n"
        "constant long folded[] = {ALL(0)};\n"
        "kernel void k(global long *out, int zero) {\n"
        "  long computed[] = {ALL(zero)};\n"
        "  for (int i = 0; i < sizeof folded / sizeof *folded; i++)\n"
        "    out[2 * i] = folded[i], out[2 * i + 1] = computed[i];\n"
        "}\n",
        file);
  EXPECT(fclose(file) == 0);
  oacc_program program = NULL;
  succeed(oacc_program_from_string(source, OACC_LANGUAGE_OPENCL_C, "-w", &program));
  static int64_t out[2 * EXPRESSIONS][2];
  int zero = 0, large = 0;
  LAUNCH(program, "k", oacc_grid_1d(1), ARRAY(out), OACC_VALUE(zero));
  for (int i = 0; i < 2 * EXPRESSIONS; i++) {
    if (out[i][0] != out[i][1]) printf("expression %d of:\n%s", i / 2, source);
    EXPECT(out[i][0] == out[i][1]);
    large += i % 2 == 0 && (out[i][0] < 0 || out[i][0] > 1);
  }
  EXPECT(large > EXPRESSIONS / 4);
  succeed(oacc_program_free(program));
  free(source);
}
