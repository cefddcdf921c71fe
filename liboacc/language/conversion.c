/* The built-in functions that have a type in their name: convert_*, as_*, vload* and vstore*. */
#include "language/parser.h"
#include <inttypes.h>

static const char *after_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

struct function *reinterpretation(struct parser *parser, const struct type *to,
                                  const struct type *from) {
  struct context *context = parser->context;
  const char *a = type_name(context, from), *r = type_name(context, to);
  if (size_of(to) != size_of(from))
    fail(context, parser->previous, "as_%s cannot take %s, which has another size", r, a);
  struct function *helper = helper_from(
      parser, format(context, "as_%s_%s", r, a),
      format(context, "%s helper(%s a) { union { %s a; %s r; } u; u.a = a; return u.r; }", r, a, a,
             r));
  helper->effects = 0; /* the union is only registers */
  return helper;
}

static uint64_t highest(enum scalar scalar) {
  return UINT64_MAX >> (64 - 8 * scalar_size(scalar) + !is_unsigned(scalar));
}

/* An expression that brings "a", of type FROM, into the range of the integer type TO. */
static const char *saturation(struct context *context, enum scalar to, enum scalar from) {
  const char *name = scalar_name(to);
  const char *high = format(context, "(%s)%#" PRIx64 "ul", name, highest(to));
  const char *low =
      is_unsigned(to) ? format(context, "(%s)0", name) : format(context, "(%s)~%s", name, high);
  if (is_real(from))
    return format(context, "a != a ? (%s)0 : a >= 0x1p%df ? %s : a <= %s ? %s : (%s)a", name,
                  __builtin_popcountll(highest(to)), high, low, low, name);
  const char *own = scalar_name(from);
  if (highest(from) > highest(to))
    return format(context, "clamp(a, (%s)%s, (%s)%s)", own, is_unsigned(from) ? "0" : low, own,
                  high);
  return is_unsigned(to) ? format(context, "max(a, (%s)0)", own) : "a";
}

static const char *scalar_conversion(struct parser *parser, const struct token *name,
                                     enum scalar to, enum scalar from, bool saturates,
                                     const char *rounding) {
  struct context *context = parser->context;
  bool exact = to == from || (to == DOUBLE && scalar_size(from) < 8) || scalar_size(from) < 4;
  if (is_real(to) && saturates) fail(context, name, "only a conversion to an integer can saturate");
  if (is_real(to) && !exact && *rounding && strcmp(rounding, "_rte") != 0)
    refuse(context, name, "a conversion to float or double that does not round to nearest");
  const char *round = "";
  if (is_real(from) && !is_real(to) && *rounding && strcmp(rounding, "_rtz") != 0)
    round = rounding[3] == 'e'   ? "a = rint(a); "
            : rounding[3] == 'p' ? "a = ceil(a); "
                                 : "a = floor(a); ";
  return format(context, "%sreturn %s;", round, saturates ? saturation(context, to, from) : "a");
}

static struct function *find_convert(struct parser *parser, const struct token *name,
                                     const char *rest, const struct type *from) {
  struct context *context = parser->context;
  const char *suffixes = rest + strcspn(rest, "_"), *rounding = after_prefix(suffixes, "_sat");
  const struct type *to =
      named_type(context, format(context, "%.*s", (int)(suffixes - rest), rest));
  bool saturates = rounding;
  if (!rounding) rounding = suffixes;
  if (!to || to->scalar == BOOL || (*rounding && !is_among(rounding, "_rte _rtz _rtp _rtn")))
    return NULL;
  if (!from || from->lanes != to->lanes)
    fail(context, name, "%s takes one argument with as many lanes", spelling(name));
  const char *a = type_name(context, from), *r = type_name(context, to), *body;
  if (to->lanes == 1) {
    body = scalar_conversion(parser, name, to->scalar, from->scalar, saturates, rounding);
  } else {
    const char *lane =
        format(context, "r[@] = convert_%s%s(a[@]); ", scalar_name(to->scalar), suffixes);
    body = format(context, "%s r; %sreturn r;", r, each_lane(context, to->lanes, lane));
  }
  return helper_from(parser, format(context, "%s_%s", spelling(name), a),
                     format(context, "%s helper(%s a) { %s }", r, a, body));
}

static struct function *find_transfer(struct parser *parser, const struct token *name,
                                      const char *width, const struct value *pointer) {
  struct context *context = parser->context;
  const struct type *element = pointer ? pointer->type->base : NULL;
  if (!element || element->kind != TYPE_SCALAR || element->scalar == BOOL)
    fail(context, name, "the last argument of %s must point at scalars", spelling(name));
  const char *scalar = scalar_name(element->scalar), *type = format(context, "%s%s", scalar, width);
  unsigned lanes = named_type(context, type)->lanes;
  const char *place = format(context, "p[%u * offset + @]", lanes);
  const char *source =
      after_prefix(spelling(name), "vload")
          ? format(context, "%s helper(size_t offset, const %s *p) { %s r; %sreturn r; }", type,
                   scalar, type, each_lane(context, lanes, format(context, "r[@] = %s; ", place)))
          : format(context, "void helper(%s a, size_t offset, %s *p) { %s}", type, scalar,
                   each_lane(context, lanes, format(context, "%s = a[@]; ", place)));
  return helper_from(parser, format(context, "%s_%s", spelling(name), scalar), source);
}

struct function *find_conversion(struct parser *parser, const struct token *name,
                                 const struct value *arguments, size_t count) {
  const struct type *from = count == 1 && is_numeric(arguments->type) ? arguments->type : NULL;
  const char *rest = after_prefix(spelling(name), "convert_");
  if (rest) return find_convert(parser, name, rest, from);
  rest = after_prefix(spelling(name), "as_");
  const struct type *to = rest ? named_type(parser->context, rest) : NULL;
  if (to && !from) fail(parser->context, name, "%s takes one scalar or vector", spelling(name));
  if (to) return reinterpretation(parser, to, from);
  rest = after_prefix(spelling(name), "vload");
  if (!rest) rest = after_prefix(spelling(name), "vstore");
  if (!rest || !is_among(rest, "2 3 4 8 16")) return NULL;
  return find_transfer(parser, name, rest, count ? &arguments[count - 1] : NULL);
}
