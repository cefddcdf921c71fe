/* Numbers, characters and strings. */
#include "language/parser.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

uint64_t fit(enum scalar scalar, uint64_t bits) {
  if (scalar == BOOL) return bits != 0;
  unsigned spare = 64 - 8 * scalar_size(scalar);
  return is_unsigned(scalar) ? bits << spare >> spare
                             : (uint64_t)((int64_t)(bits << spare) >> spare);
}

void spell_constant(struct parser *parser, const struct value *value) {
  struct context *context = parser->context;
  enum scalar scalar = value->type->scalar;
  replace(value->first, value->last,
          scalar == INT && value->bits <= INT32_MAX
              ? format(context, "%" PRIu64, value->bits)
              : format(context, "((%s)%#" PRIx64 "ul)", target_scalar_name(scalar), value->bits));
}

static bool is_hexadecimal(const char *text) { return !strncasecmp(text, "0x", 2); }

/* Without strtod, which follows the locale. */
static const char *real_suffix(const char *text) {
  bool hexadecimal = is_hexadecimal(text);
  const char *digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
  if (hexadecimal) text += 2;
  text += strspn(text, digits);
  if (*text == '.') text += 1 + strspn(text + 1, digits);
  if (!*text || !strchr(hexadecimal ? "pP" : "eE", *text)) return hexadecimal ? NULL : text;
  text += text[1] == '+' || text[1] == '-' ? 2 : 1;
  size_t exponent = strspn(text, "0123456789");
  return exponent ? text + exponent : NULL;
}

static enum scalar read_real(struct parser *parser, struct token *token) {
  const char *suffix = real_suffix(spelling(token));
  if (suffix && !strcasecmp(suffix, "f")) return FLOAT;
  if (suffix && is_among(suffix, "h H l L"))
    refuse(parser->context, token, "a half or long double constant");
  if (!suffix || *suffix) fail(parser->context, token, "'%s' is not a number", spelling(token));
  if (parser->in_helper || !parser->context->single_precision_constants) return DOUBLE;
  token->text = format(parser->context, "%sf", spelling(token));
  return FLOAT;
}

static enum scalar read_integer(struct parser *parser, const struct token *token, uint64_t *bits) {
  const char *text = spelling(token);
  char *suffix;
  errno = 0;
  *bits = strtoull(text, &suffix, 0);
  if (errno) fail(parser->context, token, "%s does not fit in 64 bits", text);
  if (strcasestr(suffix, "ll") && !parser->in_condition)
    refuse(parser->context, token, "a long long constant (L gives 64 bits)");
  if (*suffix && !is_among(suffix, "u U l L ul uL Ul UL lu lU Lu LU ll LL ull ULL llu LLU"))
    fail(parser->context, token, "'%s' is not a number", text);
  bool without_sign = strpbrk(suffix, "uU");
  for (enum scalar scalar = strpbrk(suffix, "lL") || parser->in_condition ? LONG : INT;
       scalar < ULONG; scalar++) {
    bool allowed = is_unsigned(scalar) ? without_sign || *text == '0' : !without_sign;
    if (allowed && fit(scalar, *bits) == *bits && (int64_t)*bits >= 0) return scalar;
  }
  if (!without_sign && *text != '0' && !parser->in_condition)
    fail(parser->context, token, "%s does not fit in a long; add U", text);
  return ULONG;
}

/* One character of a literal, which may be an escape. */
static unsigned char read_character(struct parser *parser, const struct token *token,
                                    const char **at) {
  static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
  char first = *(*at)++;
  if (first != '\\') return (unsigned char)first;
  const char *letter = strchr(letters, **at);
  if (letter) {
    ++*at;
    return (unsigned char)meanings[letter - letters];
  }
  bool hexadecimal = **at == 'x';
  *at += hexadecimal;
  size_t size = strspn(*at, hexadecimal ? "0123456789abcdefABCDEF" : "01234567");
  if (!hexadecimal && size > 3) size = 3;
  unsigned long code =
      strtoul(format(parser->context, "%.*s", (int)size, *at), NULL, hexadecimal ? 16 : 8);
  if (!size || code > UINT8_MAX) fail(parser->context, token, "this escape is not known");
  *at += size;
  return (unsigned char)code;
}

static const struct type *read_strings(struct parser *parser, const struct token *token) {
  size_t size = 1;
  for (;; token = advance(parser)) {
    for (const char *at = spelling(token) + 1; *at != '"'; size++)
      read_character(parser, token, &at);
    if (parser->token->kind != TOKEN_STRING) break;
  }
  const struct type *letter =
      qualified(parser->context, scalar_type(CHAR), (struct qualifiers){.space = SPACE_CONSTANT});
  return array_of(parser->context, letter, size);
}

bool is_literal(const struct token *token) {
  return token->kind == TOKEN_NUMBER || token->kind == TOKEN_CHARACTER ||
         token->kind == TOKEN_STRING || is_one_of(token, "true false __OACC_INFINITY __OACC_NAN");
}

static void read_word(struct parser *parser, struct value *value) {
  value->is_constant = is_one_of(value->first, "true false");
  value->type = scalar_type(value->is_constant ? BOOL : FLOAT);
  value->bits = is(value->first, "true");
  if (value->is_constant) spell_constant(parser, value);
}

struct value parse_literal(struct parser *parser) {
  struct token *token = advance(parser);
  struct value value = {.first = token, .last = token};
  const char *text = spelling(token);
  if (token->kind == TOKEN_WORD) {
    read_word(parser, &value);
  } else if (token->kind == TOKEN_STRING) {
    value.type = read_strings(parser, token);
    value.last = parser->previous;
  } else if (token->kind == TOKEN_CHARACTER) {
    text++;
    if (*text != '\'') value.bits = fit(CHAR, read_character(parser, token, &text));
    if (text == spelling(token) + 1 || *text != '\'')
      fail(parser->context, token, "a character constant holds one character");
    value.type = scalar_type(parser->in_condition ? LONG : INT);
    value.is_constant = true;
    spell_constant(parser, &value);
  } else if (strpbrk(text, is_hexadecimal(text) ? ".pP" : ".eE")) {
    value.type = scalar_type(read_real(parser, token));
  } else {
    value.type = scalar_type(read_integer(parser, token, &value.bits));
    value.is_constant = true;
  }
  return value;
}
