#include "profiling/place.h"
#include "base/lock.h"
#include "base/ranges.h"
#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#if defined HAVE_BACKTRACE && __has_include(<backtrace.h>) /* clang's tools lack GCC's headers */
#include <backtrace.h>
#define READS_TABLES
#endif

/* What is known of one address.  The strings are the caller's to use until its next lookup. */
struct symbol {
  const char *name;
  uintptr_t start;
  struct text file;
  int line;
};

#ifdef READS_TABLES
static void ignore_fault(void *data, const char *message, int number) {
  (void)data, (void)message, (void)number;
}

static void take_symbol(void *data, uintptr_t address, const char *name, uintptr_t start,
                        uintptr_t size) {
  (void)address, (void)size;
  struct symbol *symbol = data;
  symbol->name = name;
  symbol->start = start;
}

static int take_line(void *data, uintptr_t address, const char *file, int line,
                     const char *function) {
  (void)address, (void)function;
  struct symbol *symbol = data;
  if (file && line > 0) text_add_string(&symbol->file, file);
  symbol->line = line;
  return 1; /* the innermost inlined call is the one wanted */
}

static struct backtrace_state *tables;
static void open_tables(void) { tables = backtrace_create_state(NULL, 1, ignore_fault, NULL); }

static void read_tables(const void *address, bool is_code, struct symbol *symbol) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_tables);
  if (!tables) return;
  uintptr_t at = (uintptr_t)address;
  backtrace_syminfo(tables, at, take_symbol, ignore_fault, symbol);
  /* A return address may belong to the line after its call. */
  if (is_code)
    backtrace_pcinfo(tables, at - (at != symbol->start), take_line, ignore_fault, symbol);
}
#else
static void read_tables(const void *address, bool is_code, struct symbol *symbol) {
  (void)address, (void)is_code, (void)symbol;
}
#endif

static struct symbol symbol_at(const void *address, bool is_code) {
  struct symbol symbol = {0};
  Dl_info object;
  if (!address || !dladdr(address, &object)) return symbol;
  read_tables(address, is_code, &symbol);
  if (!symbol.name) {
    symbol.name = object.dli_sname;
    symbol.start = (uintptr_t)object.dli_saddr;
  }
  return symbol;
}

static void add_symbol(struct text *text, const struct symbol *symbol, const void *address) {
  text_add_string(text, symbol->name);
  if ((uintptr_t)address != symbol->start)
    text_printf(text, "+%#jx", (uintmax_t)((uintptr_t)address - symbol->start));
}

bool add_variable_name(struct text *text, const char *name, const void *host) {
  struct symbol symbol =
      name ? (struct symbol){.name = name, .start = (uintptr_t)host} : symbol_at(host, false);
  if (symbol.name)
    add_symbol(text, &symbol, host);
  else
    text_printf(text, "data at %p", host);
  return symbol.name != NULL;
}

static const struct place unknown_place = {.label = "an unknown place"};
static struct lock places_lock;
static struct ranges by_site;
static void *by_contents; /* a search tree */

static int compare_strings(const char *a, const char *b) { return strcmp(a ? a : "", b ? b : ""); }

static int compare_places(const void *left, const void *right) {
  const struct place *a = left, *b = right;
  int order = compare_strings(a->label, b->label);
  if (!order) order = compare_strings(a->function, b->function);
  return order ? order : compare_strings(a->file, b->file);
}

static const char *copy_string(char **to, const char *string) {
  if (!string) return NULL;
  const char *copy = *to;
  *to = stpcpy(*to, string) + 1;
  return copy;
}

static size_t size_of(const char *string) { return string ? strlen(string) + 1 : 0; }

/* Needs the lock. */
static const struct place *intern(const struct place *wanted) {
  struct place **found = tfind(wanted, &by_contents, compare_places);
  if (found) return *found;
  struct place *place = malloc(sizeof *place + size_of(wanted->label) + size_of(wanted->file) +
                               size_of(wanted->function));
  if (!place) return &unknown_place;
  char *strings = (char *)(place + 1);
  place->label = copy_string(&strings, wanted->label);
  place->file = copy_string(&strings, wanted->file);
  place->function = copy_string(&strings, wanted->function);
  place->line = wanted->line;
  if (tsearch(place, &by_contents, compare_places)) return place;
  free(place);
  return &unknown_place;
}

static const struct place *add_place(const struct site *site) {
  struct symbol symbol = symbol_at(site->file ? NULL : site->code, true);
  struct text label = {0};
  struct place wanted = {NULL, site->file, site->function ? site->function : symbol.name,
                         site->line};
  if (symbol.file.size) {
    wanted.file = text_string(&symbol.file);
    wanted.line = symbol.line;
    const char *slash = strrchr(wanted.file, '/');
    text_printf(&label, "%s:%d", slash ? slash + 1 : wanted.file, wanted.line);
  } else if (symbol.name && (!site->function || symbol.start == (uintptr_t)site->code)) {
    add_symbol(&label, &symbol, site->code);
  } else {
    site_describe(site, &label);
  }
  wanted.label = text_string(&label);
  lock_write(&places_lock);
  const struct place *place = intern(&wanted);
  if (!ranges_find(&by_site, (uintptr_t)site))
    error_free(ranges_insert(&by_site, (uintptr_t)site, (void *)place));
  unlock_write(&places_lock);
  text_free(&label);
  text_free(&symbol.file);
  return place;
}

const struct place *place_of(const struct site *site, const void *caller) {
  static _Thread_local struct {
    const struct site *site;
    const struct place *place;
  } latest;
  if (!site && caller) site = site_intern(NULL, 0, NULL, caller);
  if (!site) return &unknown_place;
  if (site == latest.site) return latest.place;
  lock_read(&places_lock);
  const struct place *place = ranges_find(&by_site, (uintptr_t)site);
  unlock_read(&places_lock);
  latest.place = place ? place : add_place(site);
  latest.site = site;
  return latest.place;
}
