/* The scan errs towards too much: it ignores conditions and comments around a directive, and takes
   every file of that name on the search path, not only the first.  System headers are left to the
   compiler's version. */
#include "core/cache_key.h"
#include <string.h>
#include <sys/stat.h>

enum { MAX_INCLUDED_FILES = 1024, MAX_INCLUDE_DEPTH = 64 };

struct file_identity {
  dev_t device;
  ino_t inode;
};

struct scan {
  struct text *key;
  const struct source *source;
  struct text seen; /* of struct file_identity */
  unsigned depth;
};

static bool scan_text(struct scan *, const char *path, const char *bytes, size_t size);

static void add_field(struct text *key, const void *bytes, size_t size) {
  text_add(key, &size, sizeof size);
  text_add(key, bytes, size);
}

static bool first_sight(struct scan *scan, const struct stat *status) {
  const struct file_identity *seen = (const void *)scan->seen.bytes;
  for (size_t i = 0; i < scan->seen.size / sizeof *seen; i++)
    if (seen[i].device == status->st_dev && seen[i].inode == status->st_ino) return false;
  struct file_identity identity = {status->st_dev, status->st_ino};
  text_add(&scan->seen, &identity, sizeof identity);
  return true;
}

static bool add_file(struct scan *scan, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || S_ISDIR(status.st_mode)) return true;
  add_field(scan->key, path, strlen(path));
  if (!first_sight(scan, &status)) return true;
  if (!S_ISREG(status.st_mode) || scan->depth == MAX_INCLUDE_DEPTH || scan->seen.failed ||
      scan->seen.size > MAX_INCLUDED_FILES * sizeof(struct file_identity))
    return false;
  struct text file = {0};
  struct error *error = text_add_file(&file, path);
  scan->depth++;
  bool known = !error && scan_text(scan, path, text_string(&file), file.size);
  scan->depth--;
  error_free(error);
  text_free(&file);
  return known;
}

static bool add_candidate(struct scan *scan, const char *folder, size_t folder_size,
                          const char *name, size_t name_size) {
  struct text path = {0};
  text_add(&path, folder, folder_size);
  if (folder_size) text_add_string(&path, "/");
  text_add(&path, name, name_size);
  bool known = !path.failed && add_file(scan, text_string(&path));
  text_free(&path);
  return known;
}

static bool add_included(struct scan *scan, const char *includer, const char *name, size_t size) {
  if (!add_candidate(scan, "", 0, name, size)) return false;
  if (name[0] == '/') return true;
  const char *slash = strrchr(includer, '/');
  if (slash && !add_candidate(scan, includer, (size_t)(slash - includer) + 1, name, size))
    return false;
  for (size_t i = 0; i < scan->source->option_count; i++) {
    const char *option = scan->source->options[i];
    if (strncmp(option, "-I", 2) == 0 &&
        !add_candidate(scan, option + 2, strlen(option + 2), name, size))
      return false;
  }
  return true;
}

static const char *skip_blanks_and_comments(const char *at) {
  for (;;) {
    at += strspn(at, " \t\f\v");
    const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    if (!end) return at;
    at = end + 2;
  }
}

/* AT is just past a '#'. */
static bool scan_directive(struct scan *scan, const char *path, const char *at) {
  at = skip_blanks_and_comments(at);
  if (strncmp(at, "include", 7) != 0 && strncmp(at, "import", 6) != 0) return true;
  at = skip_blanks_and_comments(at + strspn(at, "abcdefghijklmnopqrstuvwxyz_"));
  if (*at != '"' && *at != '<') return false;
  return add_included(scan, path, at + 1, strcspn(at + 1, *at == '"' ? "\"\n" : ">\n"));
}

static void add_spliced(struct text *spliced, const char *at) {
  for (const char *slash; (slash = strchr(at, '\\'));) {
    const char *after = slash + 1 + strspn(slash + 1, " \t\r");
    bool splices = *after == '\n';
    text_add(spliced, at, (size_t)(slash - at) + !splices);
    at = splices ? after + 1 : slash + 1;
  }
  text_add_string(spliced, at);
}

static bool scan_text(struct scan *scan, const char *path, const char *bytes, size_t size) {
  add_field(scan->key, bytes, size);
  struct text spliced = {0};
  add_spliced(&spliced, bytes);
  const char *at = text_string(&spliced);
  bool known = !spliced.failed && strlen(bytes) == size && !strstr(at, "__has_include");
  for (; known && (at = strpbrk(at, "#%")); at++)
    if (*at == '#' || at[1] == ':') known = scan_directive(scan, path, at + (*at == '#' ? 1 : 2));
  text_free(&spliced);
  return known;
}

static bool reads_unseen_files(const char *option) {
  static const char *const starts[] = {"-i", "--include", "--pre-include", "-Wp,", "@"};
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (strncmp(option, starts[i], strlen(starts[i])) == 0) return true;
  return strcmp(option, "-I") == 0;
}

bool cache_key_add_source(struct text *key, const struct source *source) {
  const char *name = source->name ? source->name : "";
  text_printf(key, "language %d, %zu options", (int)source->language, source->option_count);
  add_field(key, name, strlen(name));
  for (size_t i = 0; i < source->option_count; i++) {
    if (reads_unseen_files(source->options[i])) return false;
    add_field(key, source->options[i], strlen(source->options[i]));
  }
  if (source->language == SOURCE_PTX || source->language == SOURCE_OBJECT) {
    add_field(key, source->bytes, source->size);
    return !key->failed;
  }
  struct scan scan = {.key = key, .source = source};
  bool known = scan_text(&scan, name, source->bytes, source->size);
  text_free(&scan.seen);
  return known && !key->failed;
}
