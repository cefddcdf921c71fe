/* Names, calls, subscripts and members. */
#include "language/parser.h"

/* In a helper, LIBM "sin" is the target's sinf or sin, as T is float or double. */
#define LIBM "__libm_"

static struct value *parse_arguments(struct parser *parser, size_t *count) {
  size_t most = 1;
  const struct token *token = expect(parser, "(")->next;
  for (int depth = 1; depth && token->kind != TOKEN_END; token = token->next) {
    depth += is(token, "(") - is(token, ")");
    most += depth == 1 && is(token, ",");
  }
  struct value *arguments = allocate(parser->context, most * sizeof *arguments);
  *count = is(parser->token, ")") ? 0 : parse_list(parser, arguments, most);
  expect(parser, ")");
  return arguments;
}

static void check_printf(struct parser *parser, const struct token *name,
                         const struct value *arguments, size_t count) {
  struct context *context = parser->context;
  if (!count || arguments->first->kind != TOKEN_STRING || arguments->last->kind != TOKEN_STRING)
    fail(context, name, "printf's format must be a string literal");
  for (size_t i = 1; i < count; i++)
    if (arguments[i].type->kind == TYPE_VECTOR || arguments[i].type->kind == TYPE_RECORD)
      refuse(context, name, "printing a vector or a struct");
}

static struct value call_native(struct parser *parser, struct token *name) {
  struct context *context = parser->context;
  struct value value = {&native_type, name, .last = parser->previous};
  const char *prefix = context->target == TARGET_HOST ? "__builtin_" : "::";
  if (!strncmp(spelling(name), LIBM, strlen(LIBM)))
    name->text = format(context, "%s%s%s", prefix, spelling(name) + strlen(LIBM),
                        parser->generic == FLOAT ? "f" : "");
  if (is(name, "printf")) {
    name->text = format(context, "-(%sprintf", prefix);
    wrap(parser, &value, "(", " < 0))");
    value.type = scalar_type(INT);
  }
  return value;
}

static void note_call(struct parser *parser, struct function *function, const struct token *at) {
  if (!parser->function || parser->in_static_initializer)
    fail(parser->context, at, "a constant cannot call a function");
  struct callee *callee = NEW(parser->context, struct callee);
  *callee = (struct callee){function, at, parser->function->callees};
  parser->function->callees = callee;
  function->is_mentioned = true;
}

/* A built-in function takes pointers to any address space. */
static const struct type *in_space_of(struct parser *parser, const struct type *parameter,
                                      const struct value *argument) {
  const struct type *given = decayed(parser, *argument).type;
  if (parameter->kind != TYPE_POINTER || given->kind != TYPE_POINTER) return parameter;
  if (given->base->qualifiers.space == SPACE_CONSTANT && !parameter->base->qualifiers.is_const)
    return parameter;
  if (!same_type(given->base, parameter->base))
    fail(parser->context, argument->first, "this must point at %s",
         type_name(parser->context, parameter->base));
  struct qualifiers space = {.space = given->base->qualifiers.space};
  return pointer_to(parser->context, qualified(parser->context, parameter->base, space));
}

static struct value parse_call(struct parser *parser, struct token *name, struct function *own) {
  struct context *context = parser->context;
  size_t count;
  struct value *arguments = parse_arguments(parser, &count);
  struct function *function = own ? own : find_builtin(parser, name, arguments, count);
  if (!function && is(name, "printf"))
    check_printf(parser, name, arguments, count);
  else if (!function && !parser->in_helper)
    fail(context, name,
         "'%s' is not declared, nor a built-in function of liboacc's subset of OpenCL C",
         spelling(name));
  if (!function) return call_native(parser, name);
  if (count != function->type->count)
    fail(context, name, "'%s' takes %zu arguments, not %zu", spelling(name), function->type->count,
         count);
  for (const struct field *field = function->type->parameters; field; field = field->next) {
    convert(parser, *arguments, own ? field->type : in_space_of(parser, field->type, arguments));
    arguments++;
  }
  if (own)
    note_call(parser, own, name);
  else
    open_call(parser, function);
  name->text = function->spelling;
  name->next->text = count ? "(" ITEM "," : "(" ITEM;
  return (struct value){function->type->base, name, .last = parser->previous};
}

static struct value parse_name(struct parser *parser) {
  struct token *name = advance(parser);
  const struct symbol *symbol = lookup(parser, name->name->symbol);
  if (is(parser->token, "(") && (!symbol || symbol->function))
    return parse_call(parser, name, symbol ? symbol->function : NULL);

  if (!symbol && parser->in_helper) return (struct value){&native_type, name, .last = name};
  if (!symbol) fail(parser->context, name, "'%s' is not declared", spelling(name));
  if (symbol->function) refuse(parser->context, name, "a function pointer");
  struct value value = {symbol->type,
                        name,
                        name,
                        .is_lvalue = symbol->kind == SYMBOL_VARIABLE,
                        .is_constant = symbol->is_constant,
                        .bits = symbol->bits,
                        .usage = symbol->usage};
  if (symbol->usage) add_to_set(parser, &symbol->usage->mentions, name);
  name->text = symbol->spelling;
  if (symbol->kind == SYMBOL_ENUMERATOR) spell_constant(parser, &value);
  return value;
}

struct value parse_primary(struct parser *parser) {
  struct token *token = parser->token;
  if (is_literal(token)) return parse_literal(parser);
  if (is_name(token) && !starts_type(parser, token)) return parse_name(parser);
  if (!accept(parser, "(")) unexpected(parser, "an expression");
  if (is(parser->token, "{")) refuse(parser->context, token, "a statement inside an expression");
  struct value value = parse_expression(parser);
  value.first = token;
  value.last = expect(parser, ")");
  return value;
}

static struct value parse_subscript(struct parser *parser, struct value value) {
  struct token *open = advance(parser);
  struct value index = decayed(parser, parse_expression(parser));
  struct value result = {&native_type, value.first, expect(parser, "]"), .is_lvalue = true};
  if (value.type->kind != TYPE_POINTER) result.usage = value.usage;
  value.usage = NULL; /* a subscript lets no address out */
  const struct type *type = decayed(parser, value).type;
  if (type->kind == TYPE_VECTOR && is_integer(index.type)) {
    open->text = ".s[";
    result.type = qualified(parser->context, scalar_type(type->scalar), type->qualifiers);
    result.is_lvalue = value.is_lvalue && !value.swizzle;
    result.is_lane = true;
  } else if (type->kind == TYPE_POINTER && is_integer(index.type)) {
    result.type = type->base;
  } else if (index.type->kind == TYPE_POINTER && is_integer(type)) {
    result.type = index.type->base;
  } else if (type->kind != TYPE_NATIVE) {
    fail(parser->context, open, "a subscript needs a pointer or an array, and an integer");
  }
  if (type->kind != TYPE_NATIVE && !size_of(result.type))
    fail(parser->context, open, "the size of what this points at is not known");
  return result;
}

static struct value parse_member(struct parser *parser, struct value value) {
  struct context *context = parser->context;
  struct token *dot = advance(parser);
  if (parser->token->kind != TOKEN_WORD) unexpected(parser, "a member's name");
  struct token *name = advance(parser);
  if (value.type->kind == TYPE_NATIVE)
    return (struct value){&native_type, value.first, .last = name};
  if (is(dot, "->")) {
    value = decayed(parser, value);
    if (value.type->kind != TYPE_POINTER) fail(context, dot, "'->' needs a pointer");
    value.type = value.type->base;
    value.usage = NULL;
    value.is_lvalue = true;
    if (value.type->kind == TYPE_VECTOR) wrap(parser, &value, "(*", ")");
  }
  if (value.type->kind == TYPE_VECTOR) return apply_swizzle(parser, value, dot);
  const struct type *type = value.type->record ? member_type(parser, value.type, name->name) : NULL;
  if (!type)
    fail(context, name, "%s has no member '%s'",
         value.type->record ? "this struct or union" : type_name(context, value.type),
         spelling(name));
  return (struct value){type, value.first, name, .is_lvalue = value.is_lvalue,
                        .usage = value.usage};
}

struct value parse_postfix(struct parser *parser, struct value value) {
  for (;;)
    if (is(parser->token, "["))
      value = parse_subscript(parser, value);
    else if (is_one_of(parser->token, ". ->"))
      value = parse_member(parser, value);
    else if (is_one_of(parser->token, "++ --"))
      value = apply_step(parser, advance(parser), value);
    else if (is(parser->token, "("))
      fail(parser->context, parser->token, "only a function's own name can be called");
    else
      return value;
}
