/* Initializers.  They are made acceptable to C++: no narrowing in braces and no designators. */
#include "language/parser.h"

static void parse_element(struct parser *, const struct type *, const struct value *first);

static bool is_aggregate(const struct type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static bool is_text_for(const struct value *value, const struct type *type) {
  return value->first->kind == TOKEN_STRING && value->type->kind == TYPE_ARRAY &&
         type->kind == TYPE_ARRAY && size_of(type->base) == 1;
}

/* The place that the next value goes to. */
struct cursor {
  const struct type *type;
  const struct field *member;
  size_t index;
};

static bool is_full(const struct cursor *cursor) {
  if (cursor->type->kind == TYPE_ARRAY)
    return cursor->type->count && cursor->index >= cursor->type->count;
  return !cursor->member || (cursor->type->record->is_union && cursor->index);
}

static void move_on(struct cursor *cursor) {
  cursor->index++;
  if (cursor->member) cursor->member = cursor->member->next;
}

static bool is_designated(const struct cursor *cursor, const struct token *name, uint64_t index) {
  if (!name) return cursor->type->kind == TYPE_ARRAY && cursor->index == index;
  return cursor->member && cursor->member->name && cursor->member->name->name == name->name;
}

/* A designator becomes zeros for what it skips. */
static void parse_designator(struct parser *parser, struct cursor *cursor) {
  enum { MAX_SKIPPED = 4096 };
  struct context *context = parser->context;
  struct token *first = advance(parser), *name = is(first, ".") ? expect_name(parser) : NULL;
  uint64_t index = name ? 0 : parse_constant(parser).bits;
  if (!name) expect(parser, "]");
  if (!accept(parser, "=")) refuse(context, first, "a nested designator");
  replace(first, parser->previous, "");
  for (int skipped = 0; is_full(cursor) || !is_designated(cursor, name, index); skipped++) {
    if (is_full(cursor) || skipped == MAX_SKIPPED)
      refuse(context, first, "a designator that is out of order, or names a union's later member,");
    add_before(context, first, "{0}, ");
    move_on(cursor);
  }
}

/* FIRST, if not null, has been read already, and the list has no braces of its own. */
static size_t parse_elements(struct parser *parser, const struct type *type,
                             const struct value *first) {
  struct cursor cursor = {type, type->record ? type->record->members : NULL, 0};
  for (bool braced = !first; !is_full(&cursor); first = NULL) {
    if (cursor.index) {
      const struct token *next = parser->token->next;
      if (!is(parser->token, ",") || is(next, "}") || (!braced && is_one_of(next, ". ["))) break;
      advance(parser);
    }
    if (!first && is_one_of(parser->token, ". [")) parse_designator(parser, &cursor);
    parse_element(parser, cursor.member ? cursor.member->type : type->base, first);
    move_on(&cursor);
  }
  return cursor.index;
}

static struct value convert_element(struct parser *parser, struct value value,
                                    const struct type *type) {
  bool narrows = type->kind == TYPE_SCALAR && !same_type(value.type, type);
  value = convert(parser, value, type);
  if (value.is_constant && parser->in_static_initializer)
    spell_constant(parser, &value);
  else if (narrows)
    wrap(parser, &value, format(parser->context, "(%s)(", target_scalar_name(type->scalar)), ")");
  return value;
}

/* Returns how many elements it has. */
static size_t parse_braces(struct parser *parser, const struct type *type) {
  if (type->kind == TYPE_VECTOR) {
    parse_vector_literal(parser, parser->token, type);
    return 1;
  }
  size_t count = 1;
  expect(parser, "{");
  if (is(parser->token, "}")) refuse(parser->context, parser->token, "an empty initializer");
  if (is_aggregate(type))
    count = parse_elements(parser, type, NULL);
  else
    convert_element(parser, parse_assignment(parser), type);
  if (accept(parser, ",") && !is(parser->token, "}"))
    fail(parser->context, parser->token,
         "this initializer has too many values, or a designator that is out of order");
  expect(parser, "}");
  return count;
}

static void parse_element(struct parser *parser, const struct type *type,
                          const struct value *first) {
  descend(parser->context, parser->token);
  if (!first && is(parser->token, "{")) {
    parse_braces(parser, type);
  } else {
    struct value value = first ? *first : parse_assignment(parser);
    if (type->kind == TYPE_VECTOR && value.type->kind == TYPE_SCALAR) {
      if (!value.is_constant || value.bits || !is(parser->token, "}"))
        refuse(parser->context, value.first, "a list that gives a vector's lanes without braces");
    } else if (!is_aggregate(type) || (type->record && same_type(value.type, type))) {
      convert_element(parser, value, type);
    } else if (!is_text_for(&value, type)) {
      parse_elements(parser, type, &value);
    }
  }
  ascend(parser->context);
}

struct value parse_initializer(struct parser *parser, const struct type **type) {
  struct value value = {*type, .first = parser->token};
  size_t count;
  if ((*type)->kind != TYPE_ARRAY && !size_of(*type))
    fail(parser->context, parser->token, "the size of this variable is not known");
  if (is(parser->token, "{")) {
    count = parse_braces(parser, *type);
  } else {
    value = parse_assignment(parser);
    if (!is_text_for(&value, *type)) return convert_element(parser, value, *type);
    count = value.type->count;
  }
  if ((*type)->kind == TYPE_ARRAY && !(*type)->count)
    *type = array_of(parser->context, (*type)->base, count);
  value.last = parser->previous;
  return value;
}
