#include "backends/cuda/entries.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct token {
  const char *start;
  size_t size; /* 0 at the end */
};

static const char *skip_blanks_and_comments(const char *at) {
  for (;;) {
    while (isspace((unsigned char)*at)) at++;
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) return at;
    const char *closer = at[1] == '/' ? "\n" : "*/";
    const char *end = strstr(at + 2, closer);
    at = end ? end + strlen(closer) : at + strlen(at);
  }
}

static bool is_word_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || letter == '$';
}

/* A word, which may start with a dot, a string, or one other character. */
static struct token next(struct token previous) {
  const char *start = skip_blanks_and_comments(previous.start + previous.size);
  const char *end = *start ? start + 1 : start;
  if (*start == '"') {
    end += strcspn(end, "\"\n");
    end += *end == '"';
  } else if (*start == '.' || *start == '%' || is_word_letter(*start)) {
    while (is_word_letter(*end)) end++;
  }
  return (struct token){start, (size_t)(end - start)};
}

static bool is(struct token token, const char *word) {
  return token.size == strlen(word) && memcmp(token.start, word, token.size) == 0;
}

/* The bytes of a type such as .u64; 0 for any other token. */
static unsigned long type_size(struct token token) {
  if (token.size < 3 || token.start[0] != '.' || !strchr("bsuf", token.start[1])) return 0;
  return strtoul(token.start + 2, NULL, 10) / 8;
}

/* From the opening parenthesis; returns the token after the closing one. */
static struct token add_parameters(struct token token, struct text *line) {
  bool has_parameter = false;
  unsigned long size = 0;
  do {
    token = next(token);
    if (is(token, ".param")) has_parameter = true;
    if (type_size(token)) size = type_size(token);
    if (is(token, "[")) size *= strtoul(next(token).start, NULL, 0);
    if (has_parameter && (is(token, ",") || is(token, ")"))) {
      text_printf(line, " %lu", size);
      size = 0;
    }
  } while (token.size && !is(token, ")"));
  return next(token);
}

void ptx_add_entries(const char *ptx, struct text *entries) {
  for (struct token token = next((struct token){ptx, 0}); token.size; token = next(token)) {
    if (!is(token, ".entry")) continue;
    struct text line = {0};
    token = next(token);
    text_add(&line, token.start, token.size);
    token = next(token);
    if (is(token, "(")) token = add_parameters(token, &line);
    if (!is(token, ";")) text_printf(entries, "%s\n", text_string(&line));
    entries->failed |= line.failed;
    text_free(&line);
  }
}
