/* What a declaration starts with: storage, qualifiers, attributes and the base type. */
#include "language/parser.h"

static const char basic_words[] = "void bool char short int long float double signed unsigned";
static const char storage_words[] =
    "typedef static extern inline __inline __inline__ register auto kernel __kernel";
static const char space_words[] =
    "global __global local __local constant __constant private __private";
static const char refused_words[] =
    "half half2 half3 half4 half8 half16 image1d_t image1d_array_t image1d_buffer_t image2d_t "
    "image2d_array_t image3d_t sampler_t event_t queue_t clk_event_t ndrange_t pipe __generic "
    "read_only __read_only write_only __write_only read_write __read_write atomic_int atomic_uint "
    "atomic_long atomic_ulong atomic_float atomic_double atomic_flag _Atomic _Complex _Bool "
    "_Alignas _Static_assert typeof __typeof__ asm __asm__";

static const struct type *typedef_named(struct parser *parser, const struct token *token) {
  if (token->kind != TOKEN_WORD) return NULL;
  const struct symbol *symbol = lookup(parser, token->name->symbol);
  if (symbol) return symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
  if (is_one_of(token, refused_words))
    refuse(parser->context, token, format(parser->context, "'%s'", spelling(token)));
  return named_type(parser->context, spelling(token));
}

bool starts_type(struct parser *parser, const struct token *token) {
  return token->kind == TOKEN_WORD &&
         (is_one_of(token, basic_words) || is_one_of(token, storage_words) ||
          is_one_of(token, space_words) ||
          is_one_of(token, "const volatile struct union enum __attribute__") ||
          typedef_named(parser, token));
}

static size_t parse_positive(struct parser *parser) {
  enum { LARGEST = 1 << 20 };
  struct value value = parse_constant(parser);
  if (!value.bits || value.bits > LARGEST)
    fail(parser->context, value.first, "this must be between 1 and %d", LARGEST);
  return value.bits;
}

static void skip_brackets(struct parser *parser) {
  if (!accept(parser, "(")) return;
  for (int depth = 1; depth; advance(parser)) {
    if (parser->token->kind == TOKEN_END) unexpected(parser, "')'");
    depth += is(parser->token, "(") - is(parser->token, ")");
  }
}

static void parse_attribute(struct parser *parser, struct attributes *attributes) {
  struct token *name = advance(parser);
  if (is(name, "reqd_work_group_size")) {
    for (int d = 0; d < 3; d++) {
      expect(parser, d ? "," : "(");
      attributes->required_group[d] = parse_positive(parser);
    }
    expect(parser, ")");
  } else if (is_one_of(name, "aligned __aligned__")) {
    expect(parser, "(");
    attributes->alignment = parse_positive(parser);
    if (attributes->alignment & (attributes->alignment - 1))
      fail(parser->context, name, "an alignment must be a power of 2");
    expect(parser, ")");
  } else if (is_one_of(name, "work_group_size_hint vec_type_hint opencl_unroll_hint always_inline "
                             "__always_inline__ noinline unused __unused__ const pure")) {
    skip_brackets(parser);
  } else {
    refuse(parser->context, name, format(parser->context, "the attribute '%s'", spelling(name)));
  }
}

/* They are all removed.  Whoever can honour one prints it again. */
void parse_attributes(struct parser *parser, struct attributes *attributes) {
  for (struct token *first; (first = accept(parser, "__attribute__"));) {
    expect(parser, "(");
    expect(parser, "(");
    do parse_attribute(parser, attributes);
    while (accept(parser, ","));
    expect(parser, ")");
    replace(first, expect(parser, ")"), "");
  }
}

static enum space space_of(const struct token *token) {
  enum space space = SPACE_PRIVATE;
  while (!strstr(space_name(space), spelling(token))) space++;
  return space;
}

bool parse_qualifier(struct parser *parser, struct qualifiers *qualifiers) {
  struct token *token = parser->token;
  if (is_one_of(token, space_words)) {
    if (qualifiers->space && qualifiers->space != space_of(token))
      fail(parser->context, token, "this has two address spaces");
    qualifiers->space = space_of(token);
    token->text = "";
  } else if (is_one_of(token, "const volatile")) {
    bool *flag = is(token, "const") ? &qualifiers->is_const : &qualifiers->is_volatile;
    if (*flag) token->text = ""; /* C++ allows each only once */
    *flag = true;
  } else {
    return false;
  }
  advance(parser);
  return true;
}

/* The words such as "unsigned" and "int" that one declaration has. */
struct basic {
  struct token *noun, *sign, *length;
};

static void add_basic_word(struct parser *parser, struct basic *basic) {
  struct token *token = advance(parser);
  struct token **slot = is_one_of(token, "signed unsigned") ? &basic->sign
                        : is_one_of(token, "short long")    ? &basic->length
                                                            : &basic->noun;
  if (*slot && is(*slot, "long") && is(token, "long"))
    refuse(parser->context, token, "'long long' (long has 64 bits)");
  if (*slot)
    fail(parser->context, token, "'%s' cannot follow '%s'", spelling(token), spelling(*slot));
  *slot = token;
}

static const struct type *basic_type(struct parser *parser, const struct basic *basic) {
  struct context *context = parser->context;
  struct token *noun = basic->noun;
  if (noun && is(noun, "double") && basic->length) refuse(context, noun, "'long double'");
  if (noun && !is(noun, "int") && (basic->length || (basic->sign && !is(noun, "char"))))
    fail(context, noun, "'%s' cannot be %s", spelling(noun),
         spelling(basic->length ? basic->length : basic->sign));
  if (noun && is(noun, "void")) return &void_type;
  if (noun && is(noun, "char") && !basic->sign) noun->text = target_scalar_name(CHAR);
  const struct token *word = basic->length ? basic->length : noun;
  const struct type *type = word ? named_type(context, spelling(word)) : scalar_type(INT);
  return basic->sign && is(basic->sign, "unsigned") ? scalar_type(type->scalar + 1) : type;
}

static void parse_storage(struct parser *parser, struct specifiers *specifiers) {
  struct token *token = advance(parser);
  specifiers->is_typedef |= is(token, "typedef");
  specifiers->is_static |= is(token, "static");
  specifiers->is_extern |= is(token, "extern");
  specifiers->is_kernel |= is_one_of(token, "kernel __kernel");
  if (!is(token, "typedef")) token->text = "";
}

/* A record, an enumeration or the name of a type; else null. */
static const struct type *parse_whole_type(struct parser *parser) {
  if (is_one_of(parser->token, "struct union")) return parse_record(parser);
  if (is(parser->token, "enum")) return parse_enum(parser);
  const struct type *type = typedef_named(parser, parser->token);
  if (type) advance(parser);
  return type;
}

struct specifiers parse_specifiers(struct parser *parser) {
  struct specifiers specifiers = {.first = parser->token};
  struct qualifiers qualifiers = {0};
  struct basic basic = {0};
  bool has_basic = false;
  for (;;) {
    parse_attributes(parser, &specifiers.attributes);
    if (parse_qualifier(parser, &qualifiers)) continue;
    if (is_one_of(parser->token, storage_words)) {
      parse_storage(parser, &specifiers);
    } else if (!specifiers.type && is_one_of(parser->token, basic_words)) {
      add_basic_word(parser, &basic);
      has_basic = true;
    } else if (specifiers.type || has_basic || !(specifiers.type = parse_whole_type(parser))) {
      break;
    }
  }
  if (has_basic) specifiers.type = basic_type(parser, &basic);
  if (!specifiers.type && is_name(parser->token))
    fail(parser->context, parser->token, "unknown type name '%s'", spelling(parser->token));
  if (!specifiers.type) unexpected(parser, "a type");
  specifiers.type = qualified(parser->context, specifiers.type, qualifiers);
  return specifiers;
}
