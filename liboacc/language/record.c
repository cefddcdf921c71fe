/* Structs, unions and enumerations. */
#include "language/parser.h"

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static size_t round_up(size_t size, size_t alignment) {
  return (size + alignment - 1) & -alignment;
}

const struct type *member_type(struct parser *parser, const struct type *type,
                               const struct name *name) {
  for (const struct field *field = type->record->members; field; field = field->next) {
    const struct type *found = !field->name                ? member_type(parser, field->type, name)
                               : field->name->name == name ? field->type
                                                           : NULL;
    if (found) return qualified(parser->context, found, type->qualifiers);
  }
  return NULL;
}

static struct field *parse_member(struct parser *parser, const struct specifiers *specifiers) {
  struct context *context = parser->context;
  struct declarator declarator = parse_declarator(parser, specifiers->type);
  const struct type *type = declarator.type;
  if (is(parser->token, ":")) refuse(context, parser->token, "a bit-field");
  if (!declarator.name && (type->kind != TYPE_RECORD || !is(parser->previous, "}")))
    unexpected(parser, "a member's name");
  if (!size_of(type)) fail(context, parser->previous, "this member's size is not known");
  if (type->qualifiers.space)
    fail(context, parser->previous, "a member cannot have an address space");
  struct field *field = NEW(context, struct field);
  *field = (struct field){
      .type = type,
      .name = declarator.name,
      .last = parser->previous,
      .alignment = larger(specifiers->attributes.alignment, declarator.attributes.alignment)};
  return field;
}

static void parse_members(struct parser *parser, struct record *record) {
  struct field **tail = &record->members;
  do {
    struct specifiers specifiers = parse_specifiers(parser);
    if (specifiers.is_typedef) fail(parser->context, specifiers.first, "a member is no typedef");
    do {
      *tail = parse_member(parser, &specifiers);
      tail = &(*tail)->next;
    } while (accept(parser, ","));
    expect(parser, ";");
  } while (!accept(parser, "}"));
}

static bool holds_vectors(const struct type *type) {
  while (type->kind == TYPE_ARRAY) type = type->base;
  return type->kind == TYPE_VECTOR;
}

static void lay_out(struct parser *parser, struct record *record, struct token *keyword,
                    const struct attributes *attributes) {
  struct context *context = parser->context;
  size_t size = 0;
  record->alignment = larger(attributes->alignment, 1);
  for (struct field *field = record->members; field; field = field->next) {
    size_t alignment = larger(alignment_of(field->type), field->alignment);
    if (field->alignment || holds_vectors(field->type))
      add_after(context, field->last, format(context, " __attribute__((aligned(%zu)))", alignment));
    size = larger(size, (record->is_union ? 0 : round_up(size, alignment)) + size_of(field->type));
    if (size > MAX_OBJECT_SIZE) fail(context, field->last, "this type is too large");
    record->alignment = larger(record->alignment, alignment);
  }
  if (attributes->alignment)
    add_after(context, keyword,
              format(context, " __attribute__((aligned(%zu)))", record->alignment));
  record->size = round_up(size, record->alignment);
}

static const struct type *find_record(struct parser *parser, const struct token *keyword,
                                      const struct token *tag, bool defines) {
  const struct symbol *symbol = tag ? lookup(parser, tag->name->tag) : NULL;
  if (symbol && (!defines || symbol->scope == parser->scope)) {
    const struct record *record = symbol->type->record;
    if (!record || record->is_union != is(keyword, "union") || (defines && record->opened))
      fail(parser->context, tag, "the tag '%s' is already defined", spelling(tag));
    return symbol->type;
  }
  struct type *type = NEW(parser->context, struct type);
  type->kind = TYPE_RECORD;
  type->record = NEW(parser->context, struct record);
  type->record->is_union = is(keyword, "union");
  if (tag) declare(parser, &tag->name->tag, SYMBOL_TYPE, type);
  return type;
}

const struct type *parse_record(struct parser *parser) {
  struct token *keyword = advance(parser);
  struct attributes attributes = {0};
  parse_attributes(parser, &attributes);
  struct token *tag = is(parser->token, "{") ? NULL : expect_name(parser);
  /* In C++ a tag would hide a typedef or a variable of the same name. */
  if (tag) tag->text = format(parser->context, "%s_tag", spelling(tag));
  const struct type *type = find_record(parser, keyword, tag, is(parser->token, "{"));
  if (!accept(parser, "{")) return type;
  type->record->opened = true;
  descend(parser->context, keyword);
  parse_members(parser, type->record);
  ascend(parser->context);
  parse_attributes(parser, &attributes);
  lay_out(parser, type->record, keyword, &attributes);
  return type;
}

/* Says whether any value is negative. */
static bool parse_enumerators(struct parser *parser) {
  bool negative = false;
  int64_t next = 0;
  do {
    if (is(parser->token, "}")) break;
    struct token *name = expect_name(parser);
    if (accept(parser, "=")) next = (int64_t)parse_constant(parser).bits;
    if (next < INT32_MIN || next > INT32_MAX)
      fail(parser->context, name, "the value of '%s' does not fit in an int", spelling(name));
    const struct symbol *earlier = lookup(parser, name->name->symbol);
    if (earlier && earlier->scope == parser->scope)
      fail(parser->context, name, "'%s' is already declared", spelling(name));
    struct symbol *symbol =
        declare(parser, &name->name->symbol, SYMBOL_ENUMERATOR, scalar_type(INT));
    symbol->is_constant = true;
    negative |= next < 0;
    symbol->bits = (uint64_t)next++;
  } while (accept(parser, ","));
  expect(parser, "}");
  return negative;
}

/* It becomes its integer type, and its enumerators numbers: C++ converts no integer to an enum. */
const struct type *parse_enum(struct parser *parser) {
  struct token *keyword = advance(parser);
  struct token *tag = is(parser->token, "{") ? NULL : expect_name(parser);
  const struct symbol *symbol = tag ? lookup(parser, tag->name->tag) : NULL;
  const struct type *type;
  if (accept(parser, "{")) {
    type = scalar_type(parse_enumerators(parser) ? INT : UINT);
    if (tag) declare(parser, &tag->name->tag, SYMBOL_TYPE, type);
  } else if (symbol && !symbol->type->record) {
    type = symbol->type;
  } else {
    fail(parser->context, keyword, "this enumeration is not defined");
  }
  if (is(parser->token, "__attribute__"))
    refuse(parser->context, parser->token, "an attribute of an enumeration");
  replace(keyword, parser->previous, is(parser->token, ";") ? "" : scalar_name(type->scalar));
  return type;
}
