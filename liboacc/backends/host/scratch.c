/* Temporary files for the compiler and the dynamic loader. */
#include "backends/host/internal.h"
#include "base/settings.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool make_folder(struct text *folder, const char *parent) {
  text_printf(folder, "%s/liboacc-XXXXXX", parent);
  if (!folder->failed && mkdtemp(folder->bytes)) return true;
  text_free(folder);
  return false;
}

struct error *scratch_create(struct scratch *scratch) {
  static const char *const names[SCRATCH_FILES] = {"kernels.c", "kernels.so", "log"};
  const char *wanted = setting_string(SETTING_TMPDIR);
  if (!make_folder(&scratch->folder, wanted) && !make_folder(&scratch->folder, "/tmp"))
    return error_new(OACC_ERROR_SYSTEM,
                     "cannot make a temporary folder in %s: %s; set TMPDIR to a writable one",
                     wanted, strerror(errno));
  for (int i = 0; i < SCRATCH_FILES; i++) {
    text_printf(&scratch->files[i], "%s/%s", scratch->folder.bytes, names[i]);
    TRY(text_check(&scratch->files[i]));
  }
  return NULL;
}

bool write_whole(int descriptor, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) done += (size_t)written;
  }
  return true;
}

struct error *scratch_write(const struct scratch *scratch, enum scratch_file file,
                            const void *bytes, size_t size) {
  const char *path = scratch->files[file].bytes;
  int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
  struct error *error = NULL;
  if (descriptor < 0 || !write_whole(descriptor, bytes, size))
    error = error_new(OACC_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  return error;
}

void scratch_remove(struct scratch *scratch) {
  for (int i = 0; i < SCRATCH_FILES; i++) {
    if (scratch->files[i].size) unlink(scratch->files[i].bytes);
    text_free(&scratch->files[i]);
  }
  if (scratch->folder.size) rmdir(scratch->folder.bytes);
  text_free(&scratch->folder);
}
