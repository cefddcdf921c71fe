/* Conversions and operators on scalars and pointers, and the values of integer constants. */
#include "language/parser.h"

static bool is_vector(const struct value *value) { return value->type->kind == TYPE_VECTOR; }
static bool is_pointer(const struct value *value) { return value->type->kind == TYPE_POINTER; }
static bool is_native(const struct value *value) { return value->type->kind == TYPE_NATIVE; }
static bool is_scalar(const struct value *value) { return value->type->kind == TYPE_SCALAR; }
static bool is_null(const struct value *value) { return value->is_constant && !value->bits; }

/* A result that spans FIRST to LAST, and is no lvalue. */
static struct value spanning(const struct type *type, struct token *first, struct token *last) {
  return (struct value){type, first, .last = last};
}

static struct value with_bits(struct value value, bool known, uint64_t bits) {
  value.is_constant = known && is_integer(value.type);
  value.bits = value.is_constant ? fit(value.type->scalar, bits) : 0;
  return value;
}

static const struct type *truth_type(const struct parser *parser) {
  return scalar_type(parser->in_condition ? LONG : INT);
}

/* It is assigned to, or its address gets out. */
static void note_change(const struct value *value) {
  if (value->usage && !value->type->qualifiers.is_const) value->usage->may_change = true;
}

struct value decayed(struct parser *parser, struct value value) {
  if (value.type->kind != TYPE_ARRAY) return value;
  note_change(&value);
  return spanning(pointer_to(parser->context, value.type->base), value.first, value.last);
}

void require_condition(struct parser *parser, const struct value *value) {
  struct value test = decayed(parser, *value);
  if (!is_scalar(&test) && !is_pointer(&test) && !is_native(&test))
    fail(parser->context, value->first, "a condition cannot be %s%s",
         type_name(parser->context, value->type), is_vector(value) ? "; use any() or all()" : "");
}

static void check_spaces(struct parser *parser, const struct value *value, const struct type *to) {
  enum space from = value->type->base->qualifiers.space, wanted = to->base->qualifiers.space;
  if (from != wanted)
    fail(parser->context, value->first, "a pointer to %s memory cannot become one to %s memory",
         space_name(from), space_name(wanted));
}

/* C converts pointers that C++ does not.  A __constant object is const in both targets. */
static void convert_pointer(struct parser *parser, const struct value *value,
                            const struct type *to) {
  struct qualifiers from = value->type->base->qualifiers, wanted = to->base->qualifiers;
  check_spaces(parser, value, to);
  if (same_type(value->type, to) && from.space != SPACE_CONSTANT &&
      from.is_const <= wanted.is_const && from.is_volatile <= wanted.is_volatile && !to->base->base)
    return;
  wrap(parser, value, parser->context->target == TARGET_CUDA ? "oacc_pointer(" : "(void *)(", ")");
}

static struct value convert_scalar(struct parser *parser, struct value value,
                                   const struct type *to) {
  if (is_integer(value.type) && is_integer(to) && size_of(value.type) == 8 && size_of(to) < 8)
    note_effects(parser, NARROWS);
  return with_bits(spanning(to, value.first, value.last), value.is_constant, value.bits);
}

struct value convert(struct parser *parser, struct value value, const struct type *to) {
  value = decayed(parser, value);
  if (is_scalar(&value) && to->kind == TYPE_SCALAR) return convert_scalar(parser, value, to);
  if (is_scalar(&value) && to->kind == TYPE_VECTOR) return splat(parser, value, to);
  if (is_pointer(&value) && to->kind == TYPE_POINTER)
    convert_pointer(parser, &value, to);
  else if (is_null(&value) && to->kind == TYPE_POINTER)
    replace(value.first, value.last, "0");
  else if (!is_native(&value) && !same_type(value.type, to) &&
           !(is_pointer(&value) && same_type(to, scalar_type(BOOL))))
    fail(parser->context, value.first, "cannot convert %s to %s%s",
         type_name(parser->context, value.type), type_name(parser->context, to),
         is_vector(&value) && to->kind == TYPE_VECTOR ? "; use convert_ or as_" : "");
  return spanning(to, value.first, value.last);
}

struct value apply_cast(struct parser *parser, struct token *open, struct token *close,
                        const struct type *to, struct value value) {
  value = decayed(parser, value);
  struct value result = spanning(to, open, value.last);
  if (to->kind == TYPE_VECTOR) {
    replace(open, close, "");
    convert(parser, value, to);
  } else if (is_scalar(&value) && to->kind == TYPE_SCALAR) {
    result = convert_scalar(parser, value, to);
    result.first = open;
  } else if (is_pointer(&value) && to->kind == TYPE_POINTER) {
    check_spaces(parser, &value, to);
  } else if (is_pointer(&value) && is_integer(to)) {
    add_before(parser->context, value.first, "(ulong)");
  } else if (to->kind != TYPE_VOID && !is_native(&value) &&
             !(to->kind == TYPE_POINTER && is_integer(value.type))) {
    fail(parser->context, open, "cannot cast %s to %s", type_name(parser->context, value.type),
         type_name(parser->context, to));
  }
  return result;
}

_Noreturn static void wrong_operand(struct parser *parser, const struct token *sign,
                                    const struct value *value) {
  fail(parser->context, sign, "'%s' cannot take %s", spelling(sign),
       type_name(parser->context, value->type));
}

static struct value take_address(struct parser *parser, struct token *sign, struct value value) {
  if (!value.is_lvalue || value.swizzle || (value.is_lane && !parser->in_helper))
    fail(parser->context, sign, "this has no address");
  if (value.type->qualifiers.space == SPACE_PRIVATE) note_effects(parser, KEEPS_MEMORY);
  note_change(&value);
  return spanning(pointer_to(parser->context, value.type), sign, value.last);
}

struct value apply_prefix(struct parser *parser, struct token *sign, struct value value) {
  if (is_native(&value)) return spanning(value.type, sign, value.last);
  if (is(sign, "&")) return take_address(parser, sign, value);
  value = decayed(parser, value);
  if (is(sign, "*")) {
    if (!is_pointer(&value) || !size_of(value.type->base)) wrong_operand(parser, sign, &value);
    return (struct value){value.type->base, sign, value.last, .is_lvalue = true};
  }
  if (is(sign, "~") && !is_integral(value.type)) wrong_operand(parser, sign, &value);
  if (is_vector(&value)) return vector_prefix(parser, sign, value);
  if (is(sign, "!")) {
    require_condition(parser, &value);
    return with_bits(spanning(truth_type(parser), sign, value.last), value.is_constant,
                     !value.bits);
  }
  if (!is_scalar(&value)) wrong_operand(parser, sign, &value);
  uint64_t bits = is(sign, "-") ? -value.bits : is(sign, "~") ? ~value.bits : value.bits;
  return with_bits(spanning(scalar_type(promoted(value.type->scalar)), sign, value.last),
                   value.is_constant, bits);
}

static void require_changeable(struct parser *parser, const struct token *sign,
                               const struct value *value) {
  if (!value->is_lvalue || value->type->kind == TYPE_ARRAY)
    fail(parser->context, sign, "'%s' needs something that can be assigned to", spelling(sign));
  if (value->type->qualifiers.is_const || value->type->qualifiers.space == SPACE_CONSTANT)
    fail(parser->context, sign, "'%s' cannot change what is const or __constant", spelling(sign));
  note_change(value);
}

static bool can_move(const struct value *pointer) {
  return is_pointer(pointer) && size_of(pointer->type->base);
}

struct value apply_step(struct parser *parser, struct token *sign, struct value value) {
  require_changeable(parser, sign, &value);
  if (is_vector(&value) && is_integral(value.type)) return vector_step(parser, sign, value);
  if (!can_move(&value) && (!is_scalar(&value) || value.type->scalar == BOOL))
    wrong_operand(parser, sign, &value);
  bool after = value.last->next == sign;
  return spanning(value.type, after ? value.first : sign, after ? sign : value.last);
}

static bool compare(const char *sign, uint64_t a, uint64_t b, bool without_sign) {
  bool less = without_sign ? a < b : (int64_t)a < (int64_t)b;
  if (*sign == '!') return a != b;
  if (a == b) return sign[1] == '=';
  return *sign == (less ? '<' : '>');
}

/* False for a division that has no value. */
static bool compute(char sign, uint64_t a, uint64_t b, bool without_sign, uint64_t *result) {
  if (sign != '/' && sign != '%') {
    const uint64_t results[] = {a + b, a - b, a * b, a & b, a | b, a ^ b};
    static const char signs[] = "+-*&|^";
    *result = results[strchr(signs, sign) - signs];
    return true;
  }
  if (!b || (!without_sign && a == (uint64_t)INT64_MIN && b == UINT64_MAX)) return false;
  uint64_t quotient = without_sign ? a / b : (uint64_t)((int64_t)a / (int64_t)b);
  *result = sign == '/' ? quotient : a - quotient * b;
  return true;
}

/* OpenCL C takes the count modulo the width, where C and CUDA leave the result open. */
static struct value shift(struct parser *parser, struct value left, char sign, struct value right) {
  enum scalar scalar = promoted(left.type->scalar);
  unsigned mask = 8 * scalar_size(scalar) - 1, count = right.bits & mask;
  if (!right.is_constant || right.bits > mask)
    wrap(parser, &right, "((", format(parser->context, ") & %u)", mask));
  uint64_t bits = sign == '<'           ? left.bits << count
                  : is_unsigned(scalar) ? left.bits >> count
                                        : (uint64_t)((int64_t)left.bits >> count);
  return with_bits(spanning(scalar_type(scalar), left.first, right.last),
                   left.is_constant && right.is_constant, bits);
}

static struct value logical(struct parser *parser, struct value left, bool deciding,
                            struct value right) {
  require_condition(parser, &left);
  require_condition(parser, &right);
  bool decided = left.is_constant && (left.bits != 0) == deciding;
  return with_bits(spanning(truth_type(parser), left.first, right.last),
                   decided || (left.is_constant && right.is_constant),
                   decided ? deciding : right.bits != 0);
}

static bool is_comparison(const char *sign) { return is_among(sign, "== != < > <= >="); }

/* Null if the operator does not take these. */
static const struct type *pointer_result(struct parser *parser, const struct value *left,
                                         const char *sign, const struct value *right) {
  if (is_comparison(sign) && (is_pointer(left) || is_null(left)) &&
      (is_pointer(right) || is_null(right)))
    return truth_type(parser);
  if (is_among(sign, "+ -") && can_move(left) && is_integer(right->type)) return left->type;
  if (*sign == '+' && is_integer(left->type) && can_move(right)) return right->type;
  if (*sign == '-' && can_move(left) && same_type(left->type, right->type))
    return scalar_type(LONG);
  return NULL;
}

/* An integer division must not trap in OpenCL C, as it may on the host. */
static void guard_division(struct parser *parser, const struct value *left, struct token *sign,
                           const struct value *right) {
  if (parser->context->target != TARGET_HOST || parser->in_static_initializer ||
      (right->is_constant && (int64_t)right->bits > 0))
    return;
  add_before(parser->context, left->first,
             spelling(sign)[1] ? "__OACC_DIVIDE_IN_PLACE((" : "__OACC_DIVIDE((");
  sign->text = *spelling(sign) == '/' ? "), /, (" : "), %, (";
  add_after(parser->context, right->last, "))");
}

/* SIGN is the operator without the '=' of an assignment; AT is its token. */
static struct value combine(struct parser *parser, struct value left, const char *sign,
                            struct token *at, struct value right) {
  struct context *context = parser->context;
  if (is_among(sign, "&& ||")) return logical(parser, left, *sign == '|', right);
  if (is_native(&left) || is_native(&right)) return spanning(&native_type, left.first, right.last);
  if (!is_scalar(&left) || !is_scalar(&right) ||
      (is_among(sign, "% & | ^ << >>") && (!is_integer(left.type) || !is_integer(right.type)))) {
    const struct type *type = is_pointer(&left) || is_pointer(&right)
                                  ? pointer_result(parser, &left, sign, &right)
                                  : NULL;
    if (type) return spanning(type, left.first, right.last);
    fail(context, at, "'%s' cannot take %s and %s", spelling(at), type_name(context, left.type),
         type_name(context, right.type));
  }
  if (is_among(sign, "<< >>")) return shift(parser, left, *sign, right);
  enum scalar scalar = common_scalar(left.type->scalar, right.type->scalar);
  uint64_t a = fit(scalar, left.bits), b = fit(scalar, right.bits), bits = 0;
  bool known = left.is_constant && right.is_constant;
  if (is_comparison(sign))
    return with_bits(spanning(truth_type(parser), left.first, right.last), known,
                     compare(sign, a, b, is_unsigned(scalar)));
  known = known && compute(*sign, a, b, is_unsigned(scalar), &bits);
  if (is_among(sign, "/ %") && !is_real(scalar)) guard_division(parser, &left, at, &right);
  return with_bits(spanning(scalar_type(scalar), left.first, right.last), known, bits);
}

struct value apply_binary(struct parser *parser, struct value left, struct token *sign,
                          struct value right) {
  if (is_vector(&left) || is_vector(&right)) return vector_binary(parser, left, sign, right);
  return combine(parser, decayed(parser, left), spelling(sign), sign, decayed(parser, right));
}

struct value apply_assignment(struct parser *parser, struct value left, struct token *sign,
                              struct value right) {
  require_changeable(parser, sign, &left);
  if (is_vector(&left) && (left.swizzle || !is(sign, "=")))
    return vector_assignment(parser, left, sign, right);
  if (is(sign, "=")) {
    convert(parser, right, left.type);
  } else {
    const char *plain =
        format(parser->context, "%.*s", (int)strlen(spelling(sign)) - 1, spelling(sign));
    struct value result = combine(parser, left, plain, sign, decayed(parser, right));
    if (is_pointer(&result) != is_pointer(&left)) wrong_operand(parser, sign, &right);
  }
  return spanning(left.type, left.first, right.last);
}

static const struct type *choice_type(struct parser *parser, const struct value *yes,
                                      const struct value *no) {
  if (is_native(yes) || is_native(no)) return &native_type;
  if (is_scalar(yes) && is_scalar(no))
    return scalar_type(common_scalar(yes->type->scalar, no->type->scalar));
  if (is_vector(yes) || is_vector(no)) {
    const struct type *type = is_vector(yes) ? yes->type : no->type;
    convert(parser, *yes, type);
    return convert(parser, *no, type).type;
  }
  if (is_pointer(yes) && is_null(no)) return yes->type;
  if (is_null(yes) && is_pointer(no)) return no->type;
  if (!same_type(yes->type, no->type))
    fail(parser->context, no->first, "the two results of '?' have different types");
  if (!is_pointer(yes)) return yes->type;
  check_spaces(parser, no, yes->type);
  return pointer_to(parser->context,
                    qualified(parser->context, yes->type->base, no->type->base->qualifiers));
}

struct value apply_choice(struct parser *parser, struct value condition, struct value yes,
                          struct value no) {
  if (is_vector(&condition)) return vector_choice(parser, condition, yes, no);
  require_condition(parser, &condition);
  yes = decayed(parser, yes);
  no = decayed(parser, no);
  const struct value *chosen = condition.bits ? &yes : &no;
  return with_bits(spanning(choice_type(parser, &yes, &no), condition.first, no.last),
                   condition.is_constant && chosen->is_constant, chosen->bits);
}
