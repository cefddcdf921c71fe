/* Prints docs/settings.md from the table of settings. */
#include "base/settings.h"
#include <inttypes.h>
#include <stdio.h>

static void print_values(const struct setting *setting) {
  switch (setting->kind) {
  case KIND_SWITCH:
    fputs("0 or 1", stdout);
    break;
  case KIND_NUMBER:
    printf("%" PRIu64 " to %" PRIu64, setting->least, setting->most);
    break;
  case KIND_SIZE:
    fputs("a size", stdout);
    break;
  case KIND_STRING:
    fputs("text", stdout);
    break;
  case KIND_CHOICE:
    putchar('`');
    for (const char *c = setting->choices; *c; c++)
      if (*c == ' ')
        fputs("`, `", stdout);
      else
        putchar(*c);
    putchar('`');
    break;
  }
}

int main(void) {
  puts("# Settings\n\n"
       "<!-- `make docs` writes this page from liboacc/base/settings.def. -->\n\n"
       "liboacc reads these environment variables once, at first use. `oacc-info` shows their "
       "values.\n"
       "Surrounding blanks do not matter, nor does the case of a choice. Sizes are in bytes and "
       "take\n"
       "`K`, `M` or `G`. A bad value is an error that names the choices.\n\n"
       "| Variable | Values | Default | Meaning |\n|---|---|---|---|");
  for (const struct setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
    printf("| `%s` | ", setting->name);
    print_values(setting);
    const char *quote = *setting->fallback ? "`" : "";
    printf(" | %s%s%s | %s |\n", quote, setting->fallback, quote, setting->help);
  }
  return 0;
}
