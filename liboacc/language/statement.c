/* Statements.  Both targets read them as OpenCL C does, so they are only checked. */
#include "language/parser.h"

static void parse_statement(struct parser *);

static void parse_test(struct parser *parser) {
  struct value value = parse_expression(parser);
  require_condition(parser, &value);
}

static void parse_bracketed_test(struct parser *parser) {
  expect(parser, "(");
  parse_test(parser);
  expect(parser, ")");
}

static void parse_if(struct parser *parser) {
  /* A loop, so that a long chain of "else if" is not deep. */
  do {
    parse_bracketed_test(parser);
    parse_statement(parser);
    if (!accept(parser, "else")) return;
  } while (accept(parser, "if"));
  parse_statement(parser);
}

static void parse_while(struct parser *parser) {
  note_effects(parser, HAS_LOOP);
  parse_bracketed_test(parser);
  parse_statement(parser);
}

static void parse_do(struct parser *parser) {
  parse_statement(parser);
  expect(parser, "while");
  expect(parser, "(");
  struct value value = parse_expression(parser);
  require_condition(parser, &value);
  if (!value.is_constant || value.bits) note_effects(parser, HAS_LOOP);
  expect(parser, ")");
  expect(parser, ";");
}

static void parse_optional(struct parser *parser, const char *end) {
  if (!is(parser->token, end)) parse_expression(parser);
  expect(parser, end);
}

static void parse_for(struct parser *parser) {
  expect(parser, "(");
  open_scope(parser);
  if (starts_type(parser, parser->token))
    parse_declaration(parser);
  else
    parse_optional(parser, ";");
  struct token *test = parser->token;
  if (!is(test, ";")) parse_test(parser);
  /* A loop up to a number is often unrolled, and the work-items' loop then vectorised. */
  if (parser->previous->kind != TOKEN_NUMBER) note_effects(parser, HAS_LOOP);
  expect(parser, ";");
  parse_optional(parser, ")");
  /* C++ puts the loop's variable in the scope of its body, where C lets the body hide it. */
  struct token *body = parser->token;
  parse_statement(parser);
  if (is(body, "{"))
    wrap(parser, &(struct value){.first = body, .last = parser->previous}, "{", "}");
  close_scope(parser);
}

static void parse_switch(struct parser *parser) {
  expect(parser, "(");
  struct value value = parse_expression(parser);
  if (!is_integer(value.type)) fail(parser->context, value.first, "switch needs an integer");
  expect(parser, ")");
  parse_statement(parser);
}

static void parse_return(struct parser *parser) {
  const struct type *type = parser->function->type->base;
  const struct token *keyword = parser->previous;
  if (!is(parser->token, ";"))
    convert(parser, parse_expression(parser), type);
  else if (type->kind != TYPE_VOID)
    fail(parser->context, keyword, "this function must return a value");
  expect(parser, ";");
}

static void parse_goto(struct parser *parser) {
  expect_name(parser);
  expect(parser, ";");
}

static void parse_jump(struct parser *parser) { expect(parser, ";"); }

static void parse_unroll(struct parser *parser) {
  struct token *first = parser->previous;
  const char *count = "";
  expect(parser, "(");
  if (!is(parser->token, ")"))
    count = format(parser->context, " %d", (int)parse_constant(parser).bits);
  expect(parser, ")");
  bool wanted = parser->context->target == TARGET_CUDA && is_one_of(parser->token, "for while do");
  replace(first, parser->previous,
          wanted ? format(parser->context, "_Pragma(\"unroll%s\")", count) : "");
  parse_statement(parser);
}

static bool parse_label(struct parser *parser) {
  if (accept(parser, "case"))
    parse_constant(parser);
  else if (is(parser->token, "default") || (is_name(parser->token) && is(parser->token->next, ":")))
    advance(parser);
  else
    return false;
  expect(parser, ":");
  return true;
}

static void parse_unlabelled(struct parser *parser) {
  static const struct {
    const char *keyword;
    void (*parse)(struct parser *);
  } kinds[] = {{"if", parse_if},           {"while", parse_while},   {"do", parse_do},
               {"for", parse_for},         {"switch", parse_switch}, {"return", parse_return},
               {"goto", parse_goto},       {"break", parse_jump},    {"continue", parse_jump},
               {UNROLL_WORD, parse_unroll}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (accept(parser, kinds[i].keyword)) {
      kinds[i].parse(parser);
      return;
    }
  if (!is(parser->token, "{")) {
    parse_optional(parser, ";");
    return;
  }
  open_scope(parser);
  parse_block(parser);
  close_scope(parser);
}

static void parse_statement(struct parser *parser) {
  descend(parser->context, parser->token);
  while (parse_label(parser)) continue;
  parse_attributes(parser, &(struct attributes){0});
  parse_unlabelled(parser);
  ascend(parser->context);
}

static bool starts_declaration(struct parser *parser) {
  const struct token *token = parser->token;
  if (is(token, "__attribute__")) return !is(token->next->next->next, "opencl_unroll_hint");
  if (is_name(token) && is(token->next, ":")) return false;
  return starts_type(parser, token) ||
         (is_name(token) && is_name(token->next) && !lookup(parser, token->name->symbol));
}

void parse_block(struct parser *parser) {
  expect(parser, "{");
  while (!accept(parser, "}"))
    if (parser->token->kind == TOKEN_END)
      unexpected(parser, "'}'");
    else if (starts_declaration(parser))
      parse_declaration(parser);
    else
      parse_statement(parser);
}
