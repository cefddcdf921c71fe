/* Chooses among the built-in functions of embedded/builtins.clh, and instantiates them. */
#include "language/parser.h"

struct builtin {
  unsigned scalars; /* that T may be, each as 1 << scalar; 0 if it has no T */
  unsigned effects;
  bool by_lanes, takes_vectors, gives_mask;
  struct token *first, *name, *end;
  struct builtin *next;
};

static struct token *read_head(struct context *context, struct token *token,
                               struct builtin *builtin) {
  for (token = token->next; !is(token, "]"); token = token->next) {
    const struct type *type = named_type(context, spelling(token));
    if (type) builtin->scalars |= 1U << type->scalar;
    builtin->by_lanes |= is_one_of(token, "lanes mask");
    builtin->gives_mask |= is(token, "mask");
    builtin->takes_vectors |= is(token, "vectors");
    if (is(token, "grouped")) builtin->effects |= SEES_GROUPS;
    if (is(token, "waits")) builtin->effects |= HAS_BARRIER;
  }
  return token->next;
}

void index_builtins(struct context *context, struct token *token) {
  while (token->kind != TOKEN_END) {
    struct builtin *builtin = NEW(context, struct builtin);
    builtin->first = token = read_head(context, token, builtin);
    while (!is(token->next, "(")) token = token->next;
    builtin->name = token;
    while (!is(token, "{")) token = token->next;
    for (int depth = 1; depth; depth += is(token, "{") - is(token, "}")) token = token->next;
    builtin->end = token = token->next;
    struct builtin **tail = &builtin->name->name->builtin;
    while (*tail) tail = &(*tail)->next;
    *tail = builtin;
  }
}

/* What a one-letter word of the built-in functions stands for; null for any other word. */
static const char *placeholder(struct context *context, const struct token *token,
                               const struct type *type) {
  if (!is_one_of(token, "T E U S W N B")) return NULL;
  unsigned size = scalar_size(type->scalar);
  enum scalar scalar = type->scalar;
  if (is(token, "E")) return scalar_name(scalar);
  if (is_one_of(token, "N B"))
    return format(context, "%u", is(token, "N") ? type->lanes : 8 * size);
  if (is_one_of(token, "U S")) scalar = integer_of_size(size, is(token, "U"));
  if (is(token, "W")) scalar = integer_of_size(2 * size, is_unsigned(scalar));
  return type_name(context, vector_type(context, scalar, type->lanes));
}

static struct name *key_of(struct context *context, const struct builtin *builtin,
                           const struct type *type) {
  return name_of(
      context, format(context, "__oacc_%s_%s", spelling(builtin->name), type_name(context, type)));
}

static struct function *instantiate(struct parser *parser, const struct builtin *builtin,
                                    const struct type *type) {
  struct context *context = parser->context;
  struct name *key = key_of(context, builtin, type);
  if (key->helper) return key->helper;
  struct token_list list = {0};
  for (const struct token *token = builtin->first; token != builtin->end; token = token->next) {
    const char *text = placeholder(context, token, type);
    struct token *copy = append(context, &list, text ? scan_at(context, token, text) : token);
    copy->file = parser->previous->file;
    copy->line = parser->previous->line;
  }
  struct function *function =
      define_helper(parser, key, finish(context, &list, list.last), type->scalar);
  function->effects |= builtin->effects;
  return function;
}

/* The version for vectors that applies the scalar one to each lane. */
static struct function *by_lanes(struct parser *parser, const struct builtin *builtin,
                                 const struct type *type) {
  struct context *context = parser->context;
  const struct type *single = instantiate(parser, builtin, scalar_type(type->scalar))->type;
  const char *parameters = "", *arguments = "";
  for (const struct field *field = single->parameters; field; field = field->next) {
    const struct type *base = field->type->base;
    const char *comma = field->next ? ", " : "", *name = spelling(field->name);
    parameters = format(context, "%s%s%u %s%s%s", parameters,
                        scalar_name((base ? base : field->type)->scalar), type->lanes,
                        base ? "*" : "", name, comma);
    arguments = format(context, "%s%s(%s%s)[@]%s", arguments, base ? "&" : "", base ? "*" : "",
                       name, comma);
  }
  enum scalar scalar = builtin->gives_mask ? integer_of_size(scalar_size(type->scalar), false)
                                           : single->base->scalar;
  const char *result = type_name(context, vector_type(context, scalar, type->lanes));
  const char *lane = format(context, "result[@] = %s%s(%s); ", builtin->gives_mask ? "-" : "",
                            spelling(builtin->name), arguments);
  return helper_from(parser,
                     format(context, "%s_%s", spelling(builtin->name), type_name(context, type)),
                     format(context, "%s helper(%s) { %s result; %sreturn result; }", result,
                            parameters, result, each_lane(context, type->lanes, lane)));
}

/* Of two arguments that must both be T: null if OpenCL C would find the call ambiguous. */
static const struct type *prevailing(const struct type *a, const struct type *b) {
  if (same_type(a, b)) return a;
  if ((a->lanes > 1) != (b->lanes > 1)) return a->lanes > 1 ? a : b;
  if (a->lanes > 1 || is_real(a->scalar) == is_real(b->scalar)) return NULL;
  return is_real(a->scalar) ? a : b;
}

/* T, from the arguments; null if they do not settle it.  A pointer to T settles it alone. */
static const struct type *deduce(struct parser *parser, const struct builtin *builtin,
                                 const struct value *arguments, size_t count) {
  const struct type *type = NULL;
  size_t index = 0;
  for (const struct token *token = builtin->name; !is(token, ")") && index < count;
       token = token->next) {
    index += is(token, ",");
    if (!is(token, "T")) continue;
    const struct type *given = decayed(parser, arguments[index]).type;
    if (is(token->next, "*")) return given->base && is_numeric(given->base) ? given->base : NULL;
    if (!is_numeric(given)) return NULL;
    if (given->scalar == BOOL) given = scalar_type(INT);
    type = type ? prevailing(type, given) : given;
    if (!type) return NULL;
  }
  return type;
}

/* select's mask may be signed or unsigned. */
static void sign_mask(struct parser *parser, const struct type *wanted, struct value *mask) {
  if (!is_integral(mask->type) || mask->type->lanes == 1 || mask->type->lanes != wanted->lanes ||
      mask->type->scalar != wanted->scalar + 1)
    return;
  wrap(parser, mask, open_call(parser, reinterpretation(parser, wanted, mask->type)), ")");
  mask->type = wanted;
}

static struct function *try_builtin(struct parser *parser, const struct builtin *builtin,
                                    struct value *arguments, size_t count) {
  if (!builtin->scalars) return instantiate(parser, builtin, scalar_type(BOOL));
  const struct type *type = deduce(parser, builtin, arguments, count);
  /* A function that has only a float version takes any scalar. */
  if (builtin->scalars == 1U << FLOAT && count && arguments->type->kind == TYPE_SCALAR &&
      (!type || type->lanes == 1))
    type = scalar_type(FLOAT);
  if (!type || !(builtin->scalars >> type->scalar & 1)) return NULL;
  if (type->lanes > 1 && builtin->by_lanes) return by_lanes(parser, builtin, type);
  if ((type->lanes > 1) != builtin->takes_vectors) return NULL;
  struct function *function = instantiate(parser, builtin, type);
  if (is(builtin->name, "select") && count == 3)
    sign_mask(parser, function->type->parameters->next->next->type, &arguments[2]);
  return function;
}

struct function *find_builtin(struct parser *parser, const struct token *name,
                              struct value *arguments, size_t count) {
  struct context *context = parser->context;
  if (!name->name->builtin) return find_conversion(parser, name, arguments, count);
  for (const struct builtin *builtin = name->name->builtin; builtin; builtin = builtin->next) {
    struct function *function = try_builtin(parser, builtin, arguments, count);
    if (function) return function;
  }
  const char *types = "";
  for (size_t i = 0; i < count && i < MAX_LANES; i++)
    types = format(context, "%s%s%s", types, i ? ", " : "", type_name(context, arguments[i].type));
  fail(context, name, "no version of '%s' takes (%s); cast the arguments to one type that it has",
       spelling(name), types);
}
