#include "core/activity.h"
#include "base/lock.h"
#include "base/ranges.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

_Thread_local struct activity_context activity_context;
const struct activity_observer *_Atomic activity_observer;

struct stored_site {
  struct site site;
  char strings[];
};

/* Keyed by a hash of the contents; a collision takes the next free key. */
static struct ranges sites;
static struct lock sites_lock;

static uintptr_t hash_string(uintptr_t hash, const char *string) {
  for (; string && *string; string++) hash = hash * 33 + (unsigned char)*string;
  return hash;
}

static bool same_string(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

/* Leaves *KEY where the site is, or where it belongs. */
static struct site *find_site(const struct site *wanted, uintptr_t *key) {
  for (;; ++*key) {
    struct site *site = ranges_find(&sites, *key);
    if (!site ||
        (site->line == wanted->line && site->code == wanted->code &&
         same_string(site->file, wanted->file) && same_string(site->function, wanted->function)))
      return site;
  }
}

static struct site *store_site(const struct site *site, uintptr_t key) {
  size_t file_size = site->file ? strlen(site->file) + 1 : 0;
  size_t function_size = site->function ? strlen(site->function) + 1 : 0;
  struct stored_site *stored = malloc(sizeof *stored + file_size + function_size);
  if (!stored) return NULL;
  stored->site = *site;
  if (site->file) stored->site.file = memcpy(stored->strings, site->file, file_size);
  if (site->function)
    stored->site.function = memcpy(stored->strings + file_size, site->function, function_size);
  struct error *error = ranges_insert(&sites, key, stored);
  if (!error) return &stored->site;
  error_free(error);
  free(stored);
  return NULL;
}

const struct site *site_intern(const char *file, int line, const char *function, const void *code) {
  struct site wanted = {file, line, function, code};
  uintptr_t key =
      hash_string(hash_string((uintptr_t)code, file), function) * 65599 + (unsigned)line;
  lock_read(&sites_lock);
  struct site *site = find_site(&wanted, &key);
  unlock_read(&sites_lock);
  if (site) return site;
  lock_write(&sites_lock);
  site = find_site(&wanted, &key);
  if (!site) site = store_site(&wanted, key);
  unlock_write(&sites_lock);
  return site;
}

void site_describe(const struct site *site, struct text *text) {
  Dl_info object;
  if (site && site->file) {
    text_printf(text, "%s:%d", site->file, site->line);
  } else if (site && site->function) {
    text_add_string(text, site->function);
  } else if (site && site->code && dladdr(site->code, &object) && object.dli_fname) {
    const char *slash = strrchr(object.dli_fname, '/');
    if (object.dli_sname) text_printf(text, "%s in ", object.dli_sname);
    text_printf(text, "%s+%#tx", slash ? slash + 1 : object.dli_fname,
                (const char *)site->code - (const char *)object.dli_fbase);
  } else {
    text_add_string(text, "an unknown place");
  }
}
