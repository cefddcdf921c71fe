/* Vectors.  Each is a struct of an array "s" in both targets, and each operation on whole vectors
   becomes the call of a helper that works lane by lane. */
#include "language/parser.h"
#include <ctype.h>

/* A selection of several lanes.  It is printed as a read until it turns out to be something else.
 */
struct swizzle {
  const struct type *source;
  unsigned char lanes[MAX_LANES];
  struct piece *open;
  struct token *close;
};

const char *each_lane(struct context *context, unsigned lanes, const char *pattern) {
  for (unsigned lane = 0; lane < lanes; lane++)
    for (const char *at = pattern; *at; at++)
      if (*at == '@')
        text_printf(&context->scratch, "%u", lane);
      else
        text_add(&context->scratch, at, 1);
  return take_scratch(context);
}

/* A helper that returns a RESULT whose lane '@' is LANE. */
static struct function *lanewise(struct parser *parser, const char *key, const struct type *result,
                                 const char *parameters, const char *lane) {
  struct context *context = parser->context;
  const char *type = type_name(context, result);
  const char *body = each_lane(context, result->lanes, format(context, "r[@] = %s; ", lane));
  return helper_from(
      parser, key,
      format(context, "%s helper(%s) { %s r; %sreturn r; }", type, parameters, type, body));
}

/* Makes FIRST to LAST the arguments of HELPER. */
static struct value call(struct parser *parser, struct function *helper, struct token *first,
                         struct token *last) {
  struct value value = {helper->type->base, first, .last = last};
  wrap(parser, &value, open_call(parser, helper), ")");
  return value;
}

static const struct type *mask_type(struct context *context, const struct type *type) {
  return vector_type(context, integer_of_size(scalar_size(type->scalar), false), type->lanes);
}

/* A word for an operator, to name its helper. */
static const char *word_for(struct context *context, const char *sign) {
  static const char signs[] = "+-*/%&|^<>=!~";
  static const char *const words[] = {"plus", "minus", "times",   "over", "modulo", "and",  "or",
                                      "xor",  "less",  "greater", "is",   "not",    "tilde"};
  for (; *sign; sign++) text_printf(&context->scratch, "%s_", words[strchr(signs, *sign) - signs]);
  return take_scratch(context);
}

struct value splat(struct parser *parser, struct value value, const struct type *type) {
  struct context *context = parser->context;
  const char *element = scalar_name(type->scalar);
  /* A true bool sets every bit of an integer lane. */
  if (value.type->scalar == BOOL && !is_real(type->scalar)) wrap(parser, &value, "-(", ")");
  if (parser->in_static_initializer) {
    if (value.is_constant && value.type->scalar != BOOL) spell_constant(parser, &value);
    const char *lane = format(context, "(%s)(%s), ", target_scalar_name(type->scalar),
                              render(context, value.first, value.last));
    replace(value.first, value.last,
            format(context, "{{%s}}", each_lane(context, type->lanes, lane)));
    return (struct value){type, value.first, .last = value.last};
  }
  const char *key = format(context, "splat_%s", type_name(context, type));
  wrap(parser, &value, "(", ")");
  return call(parser, lanewise(parser, key, type, format(context, "%s a", element), "a"),
              value.first, value.last);
}

static struct function *joiner(struct parser *parser, const struct type *type,
                               const struct value *parts, size_t count) {
  struct context *context = parser->context;
  const char *name = type_name(context, type), *key = format(context, "make_%s", name);
  const char *parameters = "", *body = "";
  for (size_t i = 0, lane = 0; i < count; lane += parts[i++].type->lanes) {
    unsigned lanes = parts[i].type->lanes;
    key = format(context, "%s_%u", key, lanes);
    parameters = format(context, "%s%s%s a%zu", parameters, i ? ", " : "",
                        type_name(context, vector_type(context, type->scalar, lanes)), i);
    const char *copy = format(context, "r[%zu + @] = a%zu%s; ", lane, i, lanes > 1 ? "[@]" : "");
    body = format(context, "%s%s", body, each_lane(context, lanes, copy));
  }
  return helper_from(
      parser, key,
      format(context, "%s helper(%s) { %s r; %sreturn r; }", name, parameters, name, body));
}

static unsigned count_lanes(struct parser *parser, const struct type *type,
                            const struct value *parts, size_t count) {
  struct context *context = parser->context;
  unsigned lanes = 0;
  for (size_t i = 0; i < count; lanes += parts[i++].type->lanes) {
    const struct type *part = parts[i].type;
    if (!is_numeric(part) || (part->lanes > 1 && part->scalar != type->scalar))
      fail(context, parts[i].first, "%s cannot be made from %s%s", type_name(context, type),
           type_name(context, part), part->lanes > 1 ? "; use convert_ or as_" : "");
    if (!parser->in_static_initializer || count == 1) continue;
    if (part->lanes > 1) refuse(context, parts[i].first, "a constant vector made from vectors");
    if (parts[i].is_constant) spell_constant(parser, &parts[i]);
    wrap(parser, &parts[i], format(context, "(%s)(", target_scalar_name(type->scalar)), ")");
  }
  return lanes;
}

struct value parse_vector_literal(struct parser *parser, struct token *first,
                                  const struct type *type) {
  struct context *context = parser->context;
  struct token *open = advance(parser);
  struct value *parts = allocate(context, MAX_LANES * sizeof *parts);
  size_t count = parse_list(parser, parts, MAX_LANES);
  struct token *close = expect(parser, is(open, "(") ? ")" : "}");
  unsigned lanes = count_lanes(parser, type, parts, count);
  /* In braces one value is the first lane and the rest are zero, so only 0 fills them all. */
  bool fills = lanes == 1 && (is(open, "(") || (parts->is_constant && !parts->bits));
  if (lanes != type->lanes && !fills)
    fail(context, open, "%s needs %u values, not %u", type_name(context, type), type->lanes, lanes);
  /* In a literal, unlike a cast, true is 1. */
  if (fills && parts->type->scalar == BOOL) parts->type = scalar_type(INT);
  if (fills) splat(parser, *parts, type);
  if (is(close, "}") && parts[count - 1].last->next != close)
    parts[count - 1].last->next->text = "";
  if (parser->in_static_initializer) {
    replace(first, open, count > 1 ? "{{" : "");
    close->text = count > 1 ? "}}" : "";
  } else {
    replace(first, open, count > 1 ? open_call(parser, joiner(parser, type, parts, count)) : "(");
    close->text = ")";
  }
  return (struct value){vector_type(context, type->scalar, type->lanes), first, .last = close};
}

/* The lanes that NAME selects of a vector of WIDTH; 0 if it is no selector. */
static unsigned read_selector(const char *name, unsigned width, unsigned char lanes[MAX_LANES]) {
  if (is_among(name, "lo hi even odd")) {
    unsigned half = (width + 1) / 2;
    for (unsigned i = 0; i < half; i++)
      lanes[i] = (unsigned char)(*name == 'l'   ? i
                                 : *name == 'h' ? half + i
                                                : 2 * i + (*name == 'o'));
    return half;
  }
  bool numbered = tolower(*name) == 's';
  const char *letters = numbered ? "0123456789abcdef" : "xyzw";
  unsigned count = 0;
  for (name += numbered; *name; name++) {
    const char *letter = strchr(letters, numbered ? tolower(*name) : *name);
    if (!letter || (unsigned)(letter - letters) >= width || count == MAX_LANES) return 0;
    lanes[count++] = (unsigned char)(letter - letters);
  }
  return count == 1 || is_lane_count(count) ? count : 0;
}

/* Leaves the tokens as the whole vector that was selected from. */
static void cancel_read(const struct swizzle *swizzle) {
  swizzle->open->text = swizzle->close->text = "";
}

static const char *selector_key(struct context *context, const struct swizzle *swizzle,
                                unsigned count) {
  const char *type = type_name(context, swizzle->source);
  text_printf(&context->scratch, "%s_s", type);
  for (unsigned i = 0; i < count; i++) text_printf(&context->scratch, "%x", swizzle->lanes[i]);
  return take_scratch(context);
}

/* PATTERN for each selected lane, with '#' as its place in the selection and '@' in the source. */
static const char *each_selected(struct context *context, const struct swizzle *swizzle,
                                 unsigned count, const char *pattern) {
  for (unsigned i = 0; i < count; i++)
    for (const char *at = pattern; *at; at++)
      if (*at == '@' || *at == '#')
        text_printf(&context->scratch, "%u", *at == '#' ? i : swizzle->lanes[i]);
      else
        text_add(&context->scratch, at, 1);
  return take_scratch(context);
}

static bool repeats_a_lane(const struct swizzle *swizzle, unsigned count) {
  for (unsigned i = 1; i < count; i++)
    if (memchr(swizzle->lanes, swizzle->lanes[i], i)) return true;
  return false;
}

static void print_read(struct parser *parser, struct value *value, struct swizzle *swizzle) {
  struct context *context = parser->context;
  unsigned count = value->type->lanes;
  const char *type = type_name(context, value->type);
  const char *source = format(context, "%s helper(%s a) { %s r; %sreturn r; }", type,
                              type_name(context, swizzle->source), type,
                              each_selected(context, swizzle, count, "r[#] = a[@]; "));
  struct function *helper = helper_from(parser, selector_key(context, swizzle, count), source);
  swizzle->open = add_before(context, value->first, open_call(parser, helper));
  swizzle->close->text = ")";
  value->swizzle = swizzle;
  value->is_lvalue &= !repeats_a_lane(swizzle, count);
}

struct value apply_swizzle(struct parser *parser, struct value value, struct token *dot) {
  struct context *context = parser->context;
  struct swizzle *swizzle = NEW(context, struct swizzle);
  *swizzle = (struct swizzle){value.type, .close = dot};
  unsigned count = read_selector(spelling(dot->next), value.type->lanes, swizzle->lanes);
  if (!count)
    fail(context, dot, "%s has no lanes '%s'", type_name(context, value.type), spelling(dot->next));
  if (value.swizzle) {
    cancel_read(value.swizzle);
    swizzle->source = value.swizzle->source;
    for (unsigned i = 0; i < count; i++) {
      /* The .hi and .odd of three lanes end in a fourth, which has no value. */
      value.is_lvalue &= swizzle->lanes[i] < value.type->lanes;
      swizzle->lanes[i] = value.swizzle->lanes[swizzle->lanes[i]];
    }
  }
  const struct type *type = vector_type(context, value.type->scalar, count);
  struct value result = {qualified(context, type, value.type->qualifiers),
                         value.first,
                         dot->next,
                         .is_lvalue = value.is_lvalue,
                         .is_lane = true,
                         .usage = value.usage};
  dot->next->text = "";
  if (count == 1)
    dot->text = format(context, ".s[%u]", swizzle->lanes[0]);
  else
    print_read(parser, &result, swizzle);
  return result;
}

struct value vector_prefix(struct parser *parser, struct token *sign, struct value value) {
  struct context *context = parser->context;
  const char *name = type_name(context, value.type);
  bool negates = is(sign, "!");
  sign->text = "";
  struct function *helper =
      lanewise(parser, format(context, "prefix_%s%s", word_for(context, spelling(sign)), name),
               negates ? mask_type(context, value.type) : value.type, format(context, "%s a", name),
               format(context, "%s%sa[@]", negates ? "-" : "", spelling(sign)));
  return call(parser, helper, sign, value.last);
}

/* Makes a scalar operand a vector of TYPE.  As in OpenCL C, it must not lose range by that. */
static void widen(struct parser *parser, const struct token *sign, struct value *value,
                  const struct type *type) {
  struct context *context = parser->context;
  const struct type *own = value->type;
  bool counts = *spelling(sign) == spelling(sign)[1] && strchr("<>", *spelling(sign));
  bool fits = own->kind == TYPE_SCALAR &&
              (own->scalar <= type->scalar ||
               (is_integer(own) &&
                (counts || value->is_constant || size_of(own) == scalar_size(type->scalar))));
  if (fits) {
    if (own->scalar == BOOL) value->type = scalar_type(INT);
    *value = splat(parser, *value, type);
  } else if (!same_type(own, type) && !(counts && is_integral(own) && own->lanes == type->lanes)) {
    fail(context, sign, "'%s' cannot take %s with %s", spelling(sign), type_name(context, own),
         type_name(context, type));
  }
}

struct value vector_binary(struct parser *parser, struct value left, struct token *sign,
                           struct value right) {
  struct context *context = parser->context;
  const struct type *type = left.type->kind == TYPE_VECTOR ? left.type : right.type;
  bool shifts = is_one_of(sign, "<< >>"), tests = is_one_of(sign, "== != < > <= >= && ||");
  if (is_one_of(sign, "% & | ^ << >>") && !is_integral(type))
    fail(context, sign, "'%s' cannot take %s", spelling(sign), type_name(context, type));
  if (shifts && type != left.type) fail(context, sign, "a scalar cannot be shifted by a vector");
  widen(parser, sign, &left, type);
  widen(parser, sign, &right, type);
  const char *a = type_name(context, type), *b = type_name(context, right.type);
  const char *lane = shifts ? format(context, "a[@] %s (b[@] & %u)", spelling(sign),
                                     8 * scalar_size(type->scalar) - 1)
                            : format(context, "%s(a[@] %s b[@])", tests ? "-" : "", spelling(sign));
  sign->text = ",";
  struct function *helper =
      lanewise(parser, format(context, "%s%s_%s", word_for(context, spelling(sign)), a, b),
               tests ? mask_type(context, type) : type, format(context, "%s a, %s b", a, b), lane);
  return call(parser, helper, left.first, right.last);
}

/* A helper that sets TARGET to UPDATE, an expression of its old value "a" and of an OPERAND "b",
   and returns RESULT: "a" or the new value "r".  TARGET's tokens become its first argument. */
static struct function *updater(struct parser *parser, const struct value *target, const char *key,
                                const char *operand, const char *update, const char *result) {
  struct context *context = parser->context;
  unsigned count = target->type->lanes;
  struct swizzle whole = {target->type, .lanes = {0}}, *swizzle = target->swizzle;
  for (unsigned i = 0; i < count; i++) whole.lanes[i] = (unsigned char)i;
  if (swizzle) cancel_read(swizzle);
  const char *store =
      swizzle ? each_selected(context, swizzle, count, "(*p)[@] = r[#]; ") : "*p = r; ";
  if (!swizzle) swizzle = &whole;
  if (target->type->qualifiers.is_volatile)
    refuse(context, target->first, "updating a volatile vector");
  wrap(parser, target, "&(", ")");
  const char *type = type_name(context, target->type);
  return helper_from(parser, format(context, "%s_%s", key, selector_key(context, swizzle, count)),
                     format(context, "%s helper(%s *p%s) { %s a; %s%s r = %s; %sreturn %s; }", type,
                            type_name(context, swizzle->source), operand, type,
                            each_selected(context, swizzle, count, "a[#] = (*p)[@]; "), type,
                            update, store, result));
}

struct value vector_step(struct parser *parser, struct token *sign, struct value value) {
  struct context *context = parser->context;
  bool after = value.last->next == sign;
  const char *key =
      format(context, "%s%s", word_for(context, spelling(sign)), after ? "after" : "before");
  sign->text = "";
  struct function *helper =
      updater(parser, &value, key, "", is(sign, "++") ? "a + 1" : "a - 1", after ? "a" : "r");
  return call(parser, helper, after ? value.first : sign, after ? sign : value.last);
}

struct value vector_assignment(struct parser *parser, struct value left, struct token *sign,
                               struct value right) {
  struct context *context = parser->context;
  if (is(sign, "="))
    right = convert(parser, right, left.type);
  else
    widen(parser, sign, &right, left.type);
  const char *type = type_name(context, right.type), *text = spelling(sign);
  const char *update =
      is(sign, "=") ? "b" : format(context, "a %.*s b", (int)strlen(text) - 1, text);
  sign->text = ",";
  struct function *helper =
      updater(parser, &left, format(context, "%s%s", word_for(context, text), type),
              format(context, ", %s b", type), update, "r");
  return call(parser, helper, left.first, right.last);
}

struct value vector_choice(struct parser *parser, struct value condition, struct value yes,
                           struct value no) {
  struct context *context = parser->context;
  struct token *question = condition.last->next, *colon = yes.last->next;
  const struct type *type = yes.type->kind == TYPE_VECTOR ? yes.type : no.type;
  if (type->kind == TYPE_SCALAR && yes.type->kind == TYPE_SCALAR)
    type = vector_type(context, yes.type->scalar > type->scalar ? yes.type->scalar : type->scalar,
                       condition.type->lanes);
  if (!is_integral(condition.type) || type->kind != TYPE_VECTOR || type->scalar == BOOL ||
      type->lanes != condition.type->lanes || size_of(type) != size_of(condition.type))
    fail(context, question,
         "a vector condition needs integer lanes of the results' number and size");
  widen(parser, question, &yes, type);
  widen(parser, question, &no, type);
  question->text = ", (";
  colon->text = "),";
  const char *c = type_name(context, condition.type), *name = type_name(context, type);
  const char *top_bit =
      format(context, "(%s)c[@] < 0 ? a[@] : b[@]", scalar_name(mask_type(context, type)->scalar));
  return call(parser,
              lanewise(parser, format(context, "choose_%s_%s", c, name), type,
                       format(context, "%s c, %s a, %s b", c, name, name), top_bit),
              condition.first, no.last);
}
