/* Cuts text into preprocessing tokens.  Whatever fits no token becomes a stray one, which is an
   error only if it reaches the parser. */
#include "language/context.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static size_t line_end_size(const char *at, const char *end) {
  if (at == end || (*at != '\n' && *at != '\r')) return 0;
  return *at == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
}

/* Copies TEXT with LF line ends and continued lines joined.  LINES gets each character's line. */
static char *join_lines(struct context *context, const char *text, size_t size, unsigned *lines) {
  char *joined = allocate(context, size + 1);
  const char *end = text + size;
  size_t count = 0;
  unsigned line = 1;
  if (size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3)) text += 3;
  while (text < end) {
    const char *past = text + 1;
    while (*text == '\\' && past < end && (*past == ' ' || *past == '\t')) past++;
    if (*text == '\\' && line_end_size(past, end)) {
      text = past + line_end_size(past, end);
      line++;
      continue;
    }
    size_t ending = line_end_size(text, end);
    lines[count] = line;
    joined[count++] = (char)(ending ? '\n' : *text ? *text : ' ');
    line += ending > 0;
    text += ending ? ending : 1;
  }
  lines[count] = line;
  return joined;
}

static size_t number_size(const char *at) {
  size_t size = 1;
  while (is_letter(at[size]) || is_digit(at[size]) || at[size] == '.' ||
         ((at[size] == '+' || at[size] == '-') && strchr("eEpP", at[size - 1])))
    size++;
  return size;
}

/* 0 if the line ends first. */
static size_t quoted_size(const char *at) {
  for (size_t size = 1; at[size] && at[size] != '\n'; size++) {
    if (at[size] == *at) return size + 1;
    if (at[size] == '\\' && at[size + 1]) size++;
  }
  return 0;
}

static size_t punctuator_size(const char *at) {
  static const char *const long_ones[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                          "<=",  ">=",  "==",  "!=", "&&", "||", "*=", "/=",
                                          "%=",  "+=",  "-=",  "&=", "^=", "|=", "##"};
  for (size_t i = 0; i < sizeof long_ones / sizeof *long_ones; i++)
    if (*at == *long_ones[i] && !strncmp(at, long_ones[i], strlen(long_ones[i])))
      return strlen(long_ones[i]);
  return strchr("[](){}.&*+-~!/%<>^|?:;=,#", *at) != NULL;
}

static size_t token_size(const char *at, enum token_kind *kind) {
  size_t size = 0;
  if (is_letter(*at)) {
    *kind = TOKEN_WORD;
    while (is_letter(at[size]) || is_digit(at[size])) size++;
  } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    *kind = TOKEN_NUMBER;
    size = number_size(at);
  } else if (*at == '"' || *at == '\'') {
    *kind = *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    size = quoted_size(at);
  } else {
    *kind = TOKEN_PUNCTUATOR;
    size = punctuator_size(at);
  }
  if (!size) *kind = TOKEN_STRAY;
  return size ? size : 1;
}

/* Of the blank or comment at AT; 0 if there is none. */
static size_t blank_size(struct context *context, const struct token *place, const char *at) {
  if (at[0] == '/' && at[1] == '/') return strcspn(at, "\n");
  if (at[0] != '/' || at[1] != '*') return strchr(" \t\n\f\v", *at) != NULL;
  const char *end = strstr(at + 2, "*/");
  if (!end) fail(context, place, "this comment never ends");
  return (size_t)(end - at) + 2;
}

static struct token *scan_text(struct context *context, struct token next, bool stays,
                               const char *text, size_t size) {
  unsigned *lines = allocate(context, (size + 1) * sizeof *lines);
  const char *start = join_lines(context, text, size, lines), *line_start = start;
  struct token_list list = {0};
  for (const char *at = start; *at; at += size) {
    if (!stays) next.line = lines[at - start];
    size = blank_size(context, &next, at);
    if (size) {
      next.spaced = true;
      next.starts_line |= *at == '\n';
      if (*at == '\n') line_start = at + 1;
      continue;
    }
    size = token_size(at, &next.kind);
    next.name = intern(context, at, size);
    next.column = (unsigned)(at - line_start);
    append(context, &list, &next);
    next.spaced = next.starts_line = false;
  }
  return finish(context, &list, list.last ? list.last : &next);
}

struct token *scan(struct context *context, const char *file, const char *text, size_t size) {
  return scan_text(context, (struct token){.file = file, .line = 1, .starts_line = true}, false,
                   text, size);
}

struct token *scan_at(struct context *context, const struct token *at, const char *text) {
  return scan_text(context, (struct token){.file = at->file, .line = at->line}, true, text,
                   strlen(text));
}
