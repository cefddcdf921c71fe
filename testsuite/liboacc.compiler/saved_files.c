/* A kernel file and its header as Windows saves them, in a folder with blanks and shell syntax. */
#include "support/region.h"
#include <sys/stat.h>

static const char *save(const char *folder, const char *name, const char *text) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "wb");
  EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
  return path;
}

int main(void) {
  char folder[2048];
  snprintf(folder, sizeof folder, "%s/my kernels; $(it's) \xc3\xa9", getenv("TMPDIR"));
  EXPECT(mkdir(folder, S_IRWXU) == 0);
  save(folder, "the answer.h", "\xef\xbb\xbf#define ANSWER \\\r\n 42\r\n");
  const char *path = save(folder, "Set It.CL",
                          "\xef\xbb\xbf#include \"the answer.h\"\r\n"
                          "#define FIRST(a) \\\r\n  a[0]\r\n"
                          "__kernel void set(__global int *a) { // \xb5s\r\n"
                          "  FIRST(a) = ANSWER;\r\n"
                          "  a[1] = __LINE__;\r\n"
                          "}");
  int a[2] = {0, 0};
  oacc_kernel kernel = OACC_get_kernel(path, "set");
  OACC_set_kernel_arg(kernel, 0, OACC_create_on_device(a, sizeof a, 1, NULL, 0));
  OACC_start_kernel(kernel, 1, 0, 0, NULL, 0);
  OACC_copyout(a, sizeof a, 1, NULL, 0);
  EXPECT(a[0] == 42 && a[1] == 6);
  return 0;
}
