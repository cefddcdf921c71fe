/* The settings of settings.def, read from the environment once, at first use.  Any thread may call.
   A bad value counts as unset here, and settings_check reports it. */
#ifndef LIBOACC_BASE_SETTINGS_H
#define LIBOACC_BASE_SETTINGS_H
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

enum setting_id {
#define SETTING(id, name, kind, fallback, help) SETTING_##id,
#include "base/settings.def"
#undef SETTING
  SETTING_COUNT
};

enum setting_kind { KIND_SWITCH, KIND_NUMBER, KIND_SIZE, KIND_CHOICE, KIND_STRING };

struct setting {
  const char *name;
  enum setting_kind kind;
  uint64_t least, most; /* of a number */
  const char *choices;  /* words between single blanks */
  const char *fallback, *help;
};
extern const struct setting settings[SETTING_COUNT];

/* The first bad value, as an error that names the choices. */
MUST_USE struct error *settings_check(void);
/* Whether the environment gave it a value. */
bool setting_is_set(enum setting_id);
/* A switch (0 or 1), a number, a size in bytes, or the index of a choice; 0 when unset. */
uint64_t setting_number(enum setting_id);
/* The value without surrounding blanks, a choice in lower case; "" when unset. */
const char *setting_string(enum setting_id);
/* Parses VALUE, already trimmed, as SETTING would. */
MUST_USE struct error *setting_parse(const struct setting *, const char *value, uint64_t *number);

#endif
