/* Declarators: the pointers, arrays and parameter lists around a name. */
#include "language/parser.h"

enum { MAX_DERIVATIONS = 32 };

static void check_depth(struct parser *parser, const struct type *type) {
  for (int depth = 0; type; type = type->base)
    if (++depth > MAX_DERIVATIONS)
      fail(parser->context, parser->previous, "this type is nested too deeply");
}

static void note_restrict(struct parser *parser, const struct type *pointee) {
  struct token *token = advance(parser);
  token->text = "__restrict__";
  if (pointee->qualifiers.is_const || pointee->qualifiers.space == SPACE_CONSTANT) return;
  add_to_set(parser, &parser->restricts, token);
}

static const struct type *parse_pointers(struct parser *parser, const struct type *type) {
  while (accept(parser, "*")) {
    if (type->kind == TYPE_FUNCTION)
      refuse(parser->context, parser->previous, "a function pointer");
    struct qualifiers qualifiers = {0};
    for (;;)
      if (is_one_of(parser->token, "restrict __restrict __restrict__"))
        note_restrict(parser, type);
      else if (!parse_qualifier(parser, &qualifiers))
        break;
    type = qualified(parser->context, pointer_to(parser->context, type), qualifiers);
    check_depth(parser, type);
  }
  return type;
}

static struct field *parse_parameter(struct parser *parser) {
  struct context *context = parser->context;
  if (is(parser->token, "...")) refuse(context, parser->token, "a variadic function");
  struct specifiers specifiers = parse_specifiers(parser);
  struct declarator declarator = parse_declarator(parser, specifiers.type);
  const struct type *type = declarator.type;
  if (type->kind == TYPE_FUNCTION) refuse(context, specifiers.first, "a function pointer");
  if (type->kind == TYPE_ARRAY) type = pointer_to(context, type->base);
  if (!size_of(type) || specifiers.is_typedef)
    fail(context, specifiers.first, "this parameter's size is not known");
  if (type->qualifiers.space)
    fail(context, specifiers.first, "a parameter cannot be %s; only what it points at can",
         space_name(type->qualifiers.space));
  struct field *field = NEW(context, struct field);
  *field = (struct field){type, specifiers.first, declarator.name, .last = parser->previous};
  return field;
}

static const struct type *parse_parameters(struct parser *parser, const struct type *result) {
  struct token *open = advance(parser);
  struct type *type = NEW(parser->context, struct type);
  *type = (struct type){.kind = TYPE_FUNCTION, .base = result};
  if (is(parser->token, "void") && is(parser->token->next, ")")) advance(parser)->text = "";
  for (struct field **tail = &type->parameters; !accept(parser, ")"); tail = &(*tail)->next) {
    if (type->count++) expect(parser, ",");
    *tail = parse_parameter(parser);
  }
  open->text = type->count ? "(const oacc_item *" ITEM "," : "(const oacc_item *" ITEM;
  return type;
}

static const struct type *parse_suffixes(struct parser *parser, const struct type *base) {
  struct context *context = parser->context;
  if (is(parser->token, "(")) return parse_parameters(parser, base);
  struct token *open = accept(parser, "[");
  if (!open) return base;
  size_t count = 0;
  if (!is(parser->token, "]")) {
    struct value size = parse_assignment(parser);
    if (!size.is_constant) refuse(context, open, "an array whose size is not an integer constant");
    if ((int64_t)size.bits <= 0) fail(context, open, "an array's size must be positive");
    spell_constant(parser, &size);
    count = size.bits;
  }
  expect(parser, "]");
  descend(context, open);
  base = parse_suffixes(parser, base);
  ascend(context);
  if (!size_of(base)) fail(context, open, "the size of this array's elements is not known");
  if (count > MAX_OBJECT_SIZE / size_of(base)) fail(context, open, "this array is too large");
  check_depth(parser, base);
  return array_of(context, base, count);
}

/* "( declarator ) suffixes": the suffixes apply first, so they are read first. */
static struct declarator parse_bracketed(struct parser *parser, const struct type *base) {
  struct token *open = advance(parser);
  for (int depth = 1; depth; advance(parser)) {
    if (parser->token->kind == TOKEN_END) unexpected(parser, "')'");
    depth += is(parser->token, "(") - is(parser->token, ")");
  }
  base = parse_suffixes(parser, base);
  struct token *last = parser->previous;
  parser->token = open;
  advance(parser);
  struct declarator declarator = parse_declarator(parser, base);
  expect(parser, ")");
  parser->token = last;
  advance(parser);
  return declarator;
}

struct declarator parse_declarator(struct parser *parser, const struct type *base) {
  descend(parser->context, parser->token);
  struct declarator declarator = {.type = parse_pointers(parser, base)};
  const struct token *inner = parser->token->next;
  if (is(parser->token, "(") && !is(inner, ")") && !starts_type(parser, inner)) {
    declarator = parse_bracketed(parser, declarator.type);
  } else {
    if (is_name(parser->token)) declarator.name = advance(parser);
    declarator.type = parse_suffixes(parser, declarator.type);
  }
  parse_attributes(parser, &declarator.attributes);
  ascend(parser->context);
  return declarator;
}

const struct type *parse_type_name(struct parser *parser) {
  struct specifiers specifiers = parse_specifiers(parser);
  struct declarator declarator = parse_declarator(parser, specifiers.type);
  if (declarator.name || specifiers.is_typedef)
    fail(parser->context, specifiers.first, "expected a type without a name");
  return declarator.type;
}
