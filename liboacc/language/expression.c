/* The grammar of expressions, from the comma down to casts and prefixes. */
#include "language/parser.h"

static struct value parse_unary(struct parser *);

static bool starts_bracketed_type(struct parser *parser) {
  return is(parser->token, "(") && starts_type(parser, parser->token->next);
}

static struct value parse_measure(struct parser *parser) {
  struct token *keyword = advance(parser);
  const struct type *type;
  if (starts_bracketed_type(parser)) {
    advance(parser);
    type = parse_type_name(parser);
    expect(parser, ")");
  } else {
    type = parse_unary(parser).type;
  }
  bool lanes = is(keyword, "vec_step");
  if (lanes ? !is_numeric(type) : !size_of(type))
    fail(parser->context, keyword, "%s cannot measure this", spelling(keyword));
  struct value value = {scalar_type(lanes ? INT : ULONG), keyword, parser->previous,
                        .is_constant = true};
  value.bits = lanes                   ? size_of(type) / scalar_size(type->scalar)
               : is(keyword, "sizeof") ? size_of(type)
                                       : alignment_of(type);
  spell_constant(parser, &value);
  return value;
}

static struct value parse_compound_literal(struct parser *parser, struct token *open,
                                           const struct type *type) {
  if (type->kind != TYPE_RECORD || parser->in_static_initializer)
    refuse(parser->context, open, "a compound literal in a constant, or of what is no struct,");
  struct token *close = parser->previous;
  struct value value = parse_initializer(parser, &type);
  value.first = open;
  if (parser->context->target == TARGET_CUDA) {
    open->text = "(oacc_same<";
    close->text = ">";
    add_after(parser->context, value.last, ")");
  }
  note_effects(parser, KEEPS_MEMORY);
  if (parser->function) parser->function->private_memory += size_of(type);
  return value;
}

static struct value parse_cast(struct parser *parser) {
  struct token *open = advance(parser);
  const struct type *type = parse_type_name(parser);
  struct token *close = expect(parser, ")");
  if (type->kind == TYPE_VECTOR && is_one_of(parser->token, "( {"))
    return parse_postfix(parser, parse_vector_literal(parser, open, type));
  if (is(parser->token, "{"))
    return parse_postfix(parser, parse_compound_literal(parser, open, type));
  return apply_cast(parser, open, close, type, parse_unary(parser));
}

static struct value parse_unary(struct parser *parser) {
  struct token *token = parser->token;
  struct value value;
  descend(parser->context, token);
  if (is_one_of(token, "++ -- + - ~ ! * &")) {
    advance(parser);
    value = parse_unary(parser);
    value = is_one_of(token, "++ --") ? apply_step(parser, token, value)
                                      : apply_prefix(parser, token, value);
  } else if (is_one_of(token, "sizeof vec_step __alignof__ _Alignof")) {
    value = parse_measure(parser);
  } else if (starts_bracketed_type(parser)) {
    value = parse_cast(parser);
  } else {
    value = parse_postfix(parser, parse_primary(parser));
  }
  ascend(parser->context);
  return value;
}

/* 0 for what is no binary operator. */
static int precedence(const struct token *token) {
  static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                       "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  for (int i = 0; token->kind == TOKEN_PUNCTUATOR && i < (int)(sizeof levels / sizeof *levels); i++)
    if (is_one_of(token, levels[i])) return i + 1;
  return 0;
}

static struct value parse_binary(struct parser *parser, int lowest) {
  struct value left = parse_unary(parser);
  for (int level; (level = precedence(parser->token)) >= lowest;) {
    struct token *sign = advance(parser);
    left = apply_binary(parser, left, sign, parse_binary(parser, level + 1));
  }
  return left;
}

static struct value parse_choice(struct parser *parser) {
  struct value condition = parse_binary(parser, 1);
  if (!accept(parser, "?")) return condition;
  descend(parser->context, parser->previous);
  struct value yes = parse_expression(parser);
  expect(parser, ":");
  struct value no = parse_choice(parser);
  ascend(parser->context);
  return apply_choice(parser, condition, yes, no);
}

struct value parse_assignment(struct parser *parser) {
  struct value left = parse_choice(parser);
  if (!is_one_of(parser->token, "= += -= *= /= %= &= |= ^= <<= >>=")) return left;
  struct token *sign = advance(parser);
  descend(parser->context, sign);
  struct value right = parse_assignment(parser);
  ascend(parser->context);
  return apply_assignment(parser, left, sign, right);
}

struct value parse_expression(struct parser *parser) {
  struct value value = parse_assignment(parser);
  while (accept(parser, ",")) {
    struct value right = decayed(parser, parse_assignment(parser));
    value = (struct value){right.type, value.first, .last = right.last};
  }
  return value;
}

struct value parse_constant(struct parser *parser) {
  struct value value = parse_choice(parser);
  if (!value.is_constant) fail(parser->context, value.first, "this must be an integer constant");
  spell_constant(parser, &value);
  return value;
}

size_t parse_list(struct parser *parser, struct value *values, size_t most) {
  size_t count = 0;
  do {
    if (count && is(parser->token, "}")) break;
    if (count == most) fail(parser->context, parser->token, "this list is too long");
    values[count++] = parse_assignment(parser);
  } while (accept(parser, ","));
  return count;
}

bool evaluate_condition(struct context *context, struct token *line) {
  struct parser parser = {.context = context, .token = line, .in_condition = true};
  bool holds = parse_constant(&parser).bits;
  if (parser.token->kind != TOKEN_END) unexpected(&parser, "the end of the line");
  return holds;
}
