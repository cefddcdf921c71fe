/* Reading tokens, scopes, and translating helpers. */
#include "language/parser.h"

static const char keywords[] =
    "auto bool break case char const continue default do double else enum extern float for goto if "
    "inline int long register restrict return short signed sizeof static struct switch typedef "
    "union unsigned void volatile while kernel __kernel global __global local __local constant "
    "__constant private __private __attribute__ vec_step half true false " UNROLL_WORD;

struct token *advance(struct parser *parser) {
  parser->previous = parser->token;
  parser->token = parser->token->next;
  return parser->previous;
}

struct token *accept(struct parser *parser, const char *text) {
  return is(parser->token, text) ? advance(parser) : NULL;
}

void unexpected(struct parser *parser, const char *wanted) {
  const struct token *token = parser->token;
  if (token->kind == TOKEN_END) fail(parser->context, token, "expected %s before the end", wanted);
  if (token->kind == TOKEN_STRAY)
    fail(parser->context, token, "stray or unmatched character, code %d",
         (unsigned char)*spelling(token));
  fail(parser->context, token, "expected %s before '%s'", wanted, spelling(token));
}

struct token *expect(struct parser *parser, const char *text) {
  if (is(parser->token, text)) return advance(parser);
  /* A missing semicolon belongs to the line that lacks it. */
  if (*text == ';' && parser->previous && parser->previous->line != parser->token->line)
    fail(parser->context, parser->previous, "expected ';' after '%s'", spelling(parser->previous));
  unexpected(parser, format(parser->context, "'%s'", text));
}

bool is_name(const struct token *token) {
  return token->kind == TOKEN_WORD && !is_one_of(token, keywords);
}

struct token *expect_name(struct parser *parser) {
  if (!is_name(parser->token)) unexpected(parser, "a name");
  return advance(parser);
}

void open_scope(struct parser *parser) { parser->scope++; }

void close_scope(struct parser *parser) {
  for (; parser->symbols && parser->symbols->scope == parser->scope;
       parser->symbols = parser->symbols->earlier)
    *parser->symbols->slot = parser->symbols->shadowed;
  parser->scope--;
}

struct symbol *lookup(const struct parser *parser, struct symbol *slot) {
  return slot && slot->owner == parser ? slot : NULL;
}

struct symbol *declare(struct parser *parser, struct symbol **slot, enum symbol_kind kind,
                       const struct type *type) {
  struct symbol *symbol = NEW(parser->context, struct symbol);
  *symbol = (struct symbol){.kind = kind,
                            .type = type,
                            .owner = parser,
                            .scope = parser->scope,
                            .slot = slot,
                            .shadowed = *slot,
                            .earlier = parser->symbols};
  return *slot = parser->symbols = symbol;
}

void add_to_set(struct parser *parser, struct token_set **set, struct token *token) {
  struct token_set *entry = NEW(parser->context, struct token_set);
  *entry = (struct token_set){token, *set};
  *set = entry;
}

void note_effects(struct parser *parser, unsigned effects) {
  if (parser->function) parser->function->effects |= effects;
}

void wrap(struct parser *parser, const struct value *value, const char *before, const char *after) {
  add_before(parser->context, value->first, before);
  add_after(parser->context, value->last, after);
}

struct function *define_helper(struct parser *parser, struct name *key, struct token *tokens,
                               enum scalar generic) {
  struct context *context = parser->context;
  struct token *name = tokens;
  while (!is(name->next, "(")) name = name->next;
  name->name = key;
  struct parser *inner = NEW(context, struct parser);
  *inner =
      (struct parser){.context = context, .token = tokens, .in_helper = true, .generic = generic};
  parse_declaration(inner);
  close_scope(inner);
  text_printf(&context->helpers, "%s\n", render(context, tokens, inner->previous));
  return key->helper = inner->functions;
}

struct function *helper_from(struct parser *parser, const char *key, const char *source) {
  struct name *name = name_of(parser->context, format(parser->context, "__oacc_%s", key));
  if (name->helper) return name->helper;
  return define_helper(parser, name, scan_at(parser->context, parser->previous, source), BOOL);
}

const char *open_call(struct parser *parser, struct function *helper) {
  if (!parser->function || parser->in_static_initializer)
    refuse(parser->context, parser->previous, "a call or an operation on vectors in a constant");
  note_effects(parser, helper->effects & ~(unsigned)(HAS_LOOP | NARROWS));
  return format(parser->context, "%s(" ITEM ", ", helper->spelling);
}
