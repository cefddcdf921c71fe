#include "ir/expression.h"
#include <algorithm>
#include <deque>
#include <tuple>
#include <unordered_set>

namespace oacc {
namespace {

const struct {
  const char *name;
  int size;
} types[] = {{"void", 0},  {"i8", 1},   {"u8", 1},   {"i16", 2},  {"u16", 2},
             {"i32", 4},   {"u32", 4},  {"i64", 8},  {"u64", 8},  {"i128", 16},
             {"u128", 16}, {"f32", 4},  {"f64", 8},  {"f80", 16}, {"f128", 16},
             {"c32", 8},   {"c64", 16}, {"c80", 32}, {"ptr", 8},  {"u8", 1}};

struct ByContents {
  static auto key(const Expr &expr) {
    return std::tie(expr.op, expr.type, expr.value, expr.var, expr.operands, expr.text, expr.punned,
                    expr.restricted, expr.unchanging, expr.describes, expr.pinned, expr.intrinsic);
  }
  bool operator()(const Expr &a, const Expr &b) const { return key(a) == key(b); }
  size_t operator()(const Expr &expr) const {
    size_t hash = std::hash<std::string>()(expr.text);
    auto mix = [&](size_t more) { hash = (hash ^ more) * 0x100000001b3 + (hash >> 29); };
    for (int64_t field : {int64_t(expr.op), int64_t(expr.type), expr.value}) mix(field);
    if (expr.var) mix(expr.var->id);
    for (Value operand : expr.operands) mix(operand->id);
    return hash;
  }
};

bool divides_unsafely(const Expr &expr) {
  if ((expr.op != Op::Divide && expr.op != Op::Remainder) || !is_integer(expr.type)) return false;
  Value divisor = expr.operands[1];
  if (divisor->op == Op::Max) divisor = divisor->operands[1];
  if (divisor->op != Op::Integer) return true;
  return divisor == expr.operands[1] ? divisor->value == 0 || divisor->value == -1
                                     : divisor->value <= 0;
}

/* Whether it is an I32 that is 0 or 1. */
bool is_truth(Value value) {
  if (value->type != Type::I32) return false;
  if (value->op == Op::Select) return is_truth(value->operands[1]) && is_truth(value->operands[2]);
  return is_comparison(value->op) || is_integer(value, 0) || is_integer(value, 1);
}

Expr blank(Op op, Type type, std::vector<Value> operands = {}) {
  Expr expr{};
  expr.op = op;
  expr.type = type;
  expr.operands = std::move(operands);
  return expr;
}

Value node(Op op, Type type, std::vector<Value> operands) {
  return intern(blank(op, type, std::move(operands)));
}

bool is_foldable(Value value) { return value->op == Op::Integer && type_size(value->type) <= 8; }

Value fold_comparison(Op op, Value a, Value b) {
  bool less = is_signed(a->type) ? a->value < b->value : uint64_t(a->value) < uint64_t(b->value);
  bool equal = a->value == b->value;
  const bool results[] = {equal, !equal, less, less || equal, !less && !equal, !less};
  return integer(Type::I32, results[int(op) - int(Op::Equal)]);
}

Value fold_constants(Op op, Value a, Value b) {
  if (is_comparison(op)) return fold_comparison(op, a, b);
  uint64_t x = a->value, y = b->value;
  switch (op) {
  case Op::Add:
    return integer(a->type, int64_t(x + y));
  case Op::Subtract:
    return integer(a->type, int64_t(x - y));
  case Op::Multiply:
    return integer(a->type, int64_t(x * y));
  case Op::And:
    return integer(a->type, int64_t(x & y));
  case Op::Or:
    return integer(a->type, int64_t(x | y));
  case Op::Xor:
    return integer(a->type, int64_t(x ^ y));
  case Op::Min:
    return fold_comparison(Op::Less, a, b)->value ? a : b;
  case Op::Max:
    return fold_comparison(Op::Less, a, b)->value ? b : a;
  case Op::Divide:
    if (b->value <= 0) return nullptr;
    return integer(a->type, is_signed(a->type) ? a->value / b->value : int64_t(x / y));
  default:
    return nullptr;
  }
}

Value fold_identity(Op op, Value a, Value b) {
  bool commutes = op == Op::Add || op == Op::Multiply || op == Op::Or || op == Op::And;
  if (commutes && a->op == Op::Integer) std::swap(a, b);
  if (is_integer(b, 0)) {
    if (op == Op::Multiply || op == Op::And) return b;
    if (op == Op::Add || op == Op::Subtract || op == Op::Or || op == Op::Xor ||
        op == Op::ShiftLeft || op == Op::ShiftRight)
      return a;
    Value tested = a->op == Op::Convert ? a->operands[0] : a;
    if (op == Op::NotEqual && is_comparison(tested->op)) return tested;
    if (op == Op::Equal && is_comparison(tested->op)) return is_false(tested);
  }
  if (is_integer(b, 1) && (op == Op::Multiply || op == Op::Divide)) return a;
  if (is_integer(b, 1) && op == Op::And &&
      is_comparison((a->op == Op::Convert ? a->operands[0] : a)->op))
    return a;
  if (op == Op::Subtract && is_foldable(b) && b->value > 0 && is_signed(b->type))
    return binary(Op::Add, a, integer(b->type, -b->value));
  if (op == Op::Add && is_foldable(b) && a->op == Op::Add && is_foldable(a->operands[1]) &&
      std::abs(double(b->value)) + std::abs(double(a->operands[1]->value)) < 100)
    return binary(op, a->operands[0], binary(op, a->operands[1], b));
  return nullptr;
}

/* Whether converting to TO keeps every value of FROM. */
bool widens(Type from, Type to) {
  return is_integer(from) && is_integer(to) && type_size(from) < type_size(to) &&
         (is_signed(to) || !is_signed(from));
}

/* The address of an optional argument's copy, or null. */
bool is_optional_address(Value value) {
  return value->op == Op::Select && value->operands[1]->op == Op::Address &&
         is_integer(value->operands[2], 0);
}

/* A variable's address, or that of a reduction's copy of an array. */
bool is_never_null(Value value) {
  while (is_displacement(value)) value = value->operands[0];
  return value->var && (value->var->holds_partials || value->var->storage == Var::Memory);
}

Value rebuild(Value old, std::vector<Value> parts) {
  switch (old->op) {
  case Op::Convert:
    return convert(old->type, parts[0]);
  case Op::Negate:
  case Op::Complement:
  case Op::RealPart:
  case Op::ImaginaryPart:
    return unary(old->op, parts[0]);
  case Op::Select:
    return choose(parts[0], parts[1], parts[2]);
  case Op::Offset:
    return offset(parts[0], parts[1]);
  case Op::Element:
    return element(parts[0], parts[1], parts[2], parts[3]);
  default:
    if (old->op >= Op::Add && old->op <= Op::GreaterEqual)
      return binary(old->op, parts[0], parts[1]);
    Expr copy = *old;
    if (old->op == Op::Load && is_optional_address(parts[0])) parts[0] = parts[0]->operands[1];
    copy.operands = std::move(parts);
    return intern(std::move(copy));
  }
}

} // namespace

const char *type_name(Type type) { return types[int(type)].name; }
int64_t type_size(Type type) { return types[int(type)].size; }
bool is_signed(Type type) { return is_integer(type) && type_name(type)[0] == 'i'; }

Type integer_type(int64_t size, bool with_sign) {
  for (int i = int(Type::I8); i <= int(Type::U128); i++)
    if (type_size(Type(i)) == size && is_signed(Type(i)) == with_sign) return Type(i);
  return Type::Void;
}

Type part_type(Type type) {
  return is_complex(type) ? Type(int(type) - int(Type::C32) + int(Type::F32)) : type;
}

Var *copy_variable(const Var &model) {
  static std::deque<Var> all;
  all.push_back(model);
  all.back().id = int(all.size());
  return &all.back();
}

Var *new_register(const std::string &name, Type type) {
  Var var;
  var.name = name;
  var.type = type;
  return copy_variable(var);
}

Var *new_temporary(Type type) {
  Var *var = new_register("", type);
  var->temporary = true;
  return var;
}

Var *new_memory(const std::string &name, int64_t size, int64_t alignment) {
  Var *var = new_register(name, Type::Bytes);
  var->storage = Var::Memory;
  var->size = size;
  var->alignment = alignment;
  return var;
}

Value intern(Expr expr) {
  constexpr int largest_size = 1 << 24;
  static std::unordered_set<Expr, ByContents, ByContents> all;
  expr.id = int(all.size());
  expr.size = 1;
  expr.loads = expr.pinned || (expr.op == Op::Load && !expr.unchanging);
  expr.may_trap = divides_unsafely(expr);
  for (Value operand : expr.operands) {
    expr.size = std::min(expr.size + operand->size, largest_size);
    expr.loads |= operand->loads;
    expr.may_trap |= operand->may_trap;
  }
  return &*all.insert(std::move(expr)).first;
}

Value integer(Type type, int64_t value) {
  int64_t spare = 64 - 8 * type_size(type);
  if (spare > 0 && spare < 64) {
    uint64_t high = uint64_t(value) << spare;
    value = is_signed(type) ? int64_t(high) >> spare : int64_t(high >> spare);
  }
  Expr expr{};
  expr.op = Op::Integer;
  expr.type = type;
  expr.value = value;
  return intern(expr);
}

Value literal(Type type, const std::string &text) {
  Expr expr = blank(Op::Literal, type, {});
  expr.text = text;
  return intern(expr);
}

Value zero(Type type) { return convert(type, integer(Type::I32, 0)); }

Value value_of(Var *var) {
  Expr expr{};
  expr.op = Op::Read;
  expr.type = var->type;
  expr.var = var;
  return intern(expr);
}

Value address_of(Var *var) {
  Expr expr = blank(Op::Address, Type::Pointer, {});
  expr.var = var;
  return intern(expr);
}

Value load(Type type, Value address, bool punned) {
  Expr expr = blank(Op::Load, type, {address});
  expr.punned = punned;
  return intern(expr);
}

Value load_unchanging(Type type, Value address) {
  Expr expr = blank(Op::Load, type, {address});
  expr.punned = expr.unchanging = true;
  return intern(expr);
}

Value convert(Type type, Value value) {
  if (value->type == type) return value;
  if (is_complex(type)) {
    Type part = part_type(type);
    if (!is_complex(value->type)) return make_complex(type, convert(part, value), zero(part));
    return make_complex(type, convert(part, unary(Op::RealPart, value)),
                        convert(part, unary(Op::ImaginaryPart, value)));
  }
  if (is_complex(value->type)) return convert(type, unary(Op::RealPart, value));
  bool to_bits = (is_integer(type) || type == Type::Pointer) && type_size(type) <= 8;
  if (is_foldable(value) && to_bits) return integer(type, value->value);
  if (value->op == Op::Convert && is_integer(type)) {
    Value inner = value->operands[0];
    bool keeps_bits = is_integer(inner->type) && is_integer(value->type) &&
                      type_size(type) <= type_size(value->type);
    if (keeps_bits || widens(inner->type, value->type) ||
        (is_comparison(inner->op) && is_integer(value->type)))
      return convert(type, inner);
  }
  return node(Op::Convert, type, {value});
}

Value unary(Op op, Value value) {
  if (op == Op::RealPart || op == Op::ImaginaryPart) {
    if (value->op == Op::Complex) return value->operands[op == Op::ImaginaryPart];
    return node(op, part_type(value->type), {value});
  }
  if (is_foldable(value))
    return integer(value->type, int64_t(~uint64_t(value->value) + (op == Op::Negate)));
  return node(op, value->type, {value});
}

Value binary(Op op, Value a, Value b) {
  if (op != Op::ShiftLeft && op != Op::ShiftRight) b = convert(a->type, b);
  if (is_foldable(a) && is_foldable(b))
    if (Value folded = fold_constants(op, a, b)) return folded;
  if ((op == Op::Equal || op == Op::NotEqual) && is_optional_address(a) && is_integer(b, 0))
    return binary(op, a->operands[0], b);
  if ((op == Op::Equal || op == Op::NotEqual) && is_integer(b, 0) && is_never_null(a))
    return integer(Type::I32, op == Op::NotEqual);
  if (is_integer(a->type))
    if (Value folded = fold_identity(op, a, b)) return folded;
  return node(op, is_comparison(op) ? Type::I32 : a->type, {a, b});
}

Value choose(Value condition, Value if_true, Value if_false) {
  if (condition->op == Op::Integer) return condition->value ? if_true : if_false;
  return node(Op::Select, if_true->type, {condition, if_true, convert(if_true->type, if_false)});
}

Value offset(Value pointer, Value bytes) {
  pointer = convert(Type::Pointer, pointer);
  if (bytes->op == Op::Integer || type_size(bytes->type) != 8) bytes = convert(Type::I64, bytes);
  if (is_integer(bytes, 0)) return pointer;
  if (bytes->op == Op::Integer && pointer->op == Op::Offset &&
      pointer->operands[1]->op == Op::Integer)
    return offset(pointer->operands[0], binary(Op::Add, pointer->operands[1], bytes));
  return node(Op::Offset, Type::Pointer, {pointer, bytes});
}

Value element(Value base, Value subscript, Value stride, Value extent) {
  subscript = convert(Type::I64, subscript);
  stride = convert(Type::I64, stride);
  if (is_integer(subscript, 0) || (subscript->op == Op::Integer && stride->op == Op::Integer))
    return offset(base, binary(Op::Multiply, subscript, stride));
  return node(Op::Element, Type::Pointer,
              {convert(Type::Pointer, base), subscript, stride, convert(Type::I64, extent)});
}

Value make_complex(Type type, Value real, Value imaginary) {
  return node(Op::Complex, type, {real, imaginary});
}

Value apply(Type type, const std::string &function, std::vector<Value> arguments) {
  Expr expr = blank(Op::Function, type, std::move(arguments));
  expr.text = function;
  return intern(expr);
}

Value is_true(Value value) {
  return is_truth(value) ? value : binary(Op::NotEqual, value, zero(value->type));
}

Value and_then(Value a, Value b) {
  if (b->op == Op::Integer) return b->value ? is_true(a) : zero(Type::I32);
  return choose(a, is_true(b), zero(Type::I32));
}

Value or_else(Value a, Value b) {
  if (b->op == Op::Integer) return b->value ? integer(Type::I32, 1) : is_true(a);
  return choose(a, integer(Type::I32, 1), is_true(b));
}

Value is_false(Value value) {
  if (value->op == Op::Select && is_truth(value))
    return choose(value->operands[0], is_false(value->operands[1]), is_false(value->operands[2]));
  if (!is_comparison(value->op)) return binary(Op::Equal, value, zero(value->type));
  Value a = value->operands[0], b = value->operands[1];
  bool may_be_unordered = is_real(a->type) && value->op > Op::NotEqual;
  if (may_be_unordered) return node(Op::Equal, Type::I32, {value, integer(Type::I32, 0)});
  const Op opposites[] = {Op::NotEqual, Op::Equal,     Op::GreaterEqual,
                          Op::Greater,  Op::LessEqual, Op::Less};
  return binary(opposites[int(value->op) - int(Op::Equal)], a, b);
}

Value reinterpret(Type type, Value value) {
  auto is_bits = [](Type t) { return is_integer(t) || t == Type::Pointer; };
  if (type == value->type || (is_bits(type) && is_bits(value->type))) return convert(type, value);
  Type bits = integer_type(type_size(type), false);
  if (!is_bits(value->type)) value = apply(bits, Intrinsic::BitsOf, {value});
  if (is_bits(type)) return convert(type, value);
  return apply(type, Intrinsic::BitsTo, {convert(bits, value)});
}

bool same(Value a, Value b) {
  if (a == b || !a->loads || a->size != b->size) return a == b;
  return std::tie(a->op, a->type, a->text) == std::tie(b->op, b->type, b->text) &&
         std::equal(a->operands.begin(), a->operands.end(), b->operands.begin(), b->operands.end(),
                    same);
}

bool contains(Value value, const std::function<bool(Value)> &test) {
  if (test(value)) return true;
  for (Value operand : value->operands)
    if (contains(operand, test)) return true;
  return false;
}

void each_part(Value value, const std::function<void(Value)> &visit) {
  visit(value);
  for (Value operand : value->operands) each_part(operand, visit);
}

bool is_uniform(Value value) {
  return !contains(value, [](Value part) { return part->op == Op::Read && !part->var->fixed; });
}

Value differs(Value a, Value b) {
  if (is_complex(a->type))
    return binary(Op::Or, differs(unary(Op::RealPart, a), unary(Op::RealPart, b)),
                  differs(unary(Op::ImaginaryPart, a), unary(Op::ImaginaryPart, b)));
  if (!is_real(a->type) || type_size(a->type) > 8) return binary(Op::NotEqual, a, b);
  Type bits = integer_type(type_size(a->type), false);
  return binary(Op::NotEqual, reinterpret(bits, a), reinterpret(bits, b));
}

Value with_estimates(Value value) {
  return rewrite(value, [](Value part) {
    return part->op == Op::Read && part->var->estimate ? value_of(part->var->estimate) : part;
  });
}

Value without_traps(Value value) {
  if (!value->may_trap) return value;
  return rewrite(value, [](Value part) {
    if (!divides_unsafely(*part)) return part;
    Value a = part->operands[0], b = part->operands[1], none = zero(part->type);
    if (is_signed(part->type))
      part = choose(binary(Op::Equal, b, wide(-1)),
                    part->op == Op::Divide ? unary(Op::Negate, a) : none, part);
    return choose(is_true(b), part, none);
  });
}

bool reads(Value value, const Var *var) {
  return contains(value, [&](Value part) { return part->op == Op::Read && part->var == var; });
}

bool reads_any(Value value, const VarSet &vars) {
  return contains(value, [&](Value part) { return part->op == Op::Read && vars.count(part->var); });
}

Value rewrite(Value value, const std::function<Value(Value)> &change) {
  std::vector<Value> parts; /* empty for as long as none has changed */
  for (size_t i = 0; i < value->operands.size(); i++) {
    Value part = rewrite(value->operands[i], change);
    if (parts.empty() && part == value->operands[i]) continue;
    if (parts.empty()) parts = value->operands;
    parts[i] = part;
  }
  return change(parts.empty() ? value : rebuild(value, std::move(parts)));
}

Value strip_offset(Value address, int64_t *bytes) {
  bool constant = address->op == Op::Offset && address->operands[1]->op == Op::Integer;
  *bytes = constant ? address->operands[1]->value : 0;
  return constant ? address->operands[0] : address;
}

} // namespace oacc
