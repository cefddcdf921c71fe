#include "print/text.h"
#include "record/format.h"
#include <algorithm>
#include <cctype>

namespace oacc {
namespace {

constexpr int sum_tightness = 10, unary_tightness = 12;

/* C's precedence, but that operators which people misread get parentheses. */
const struct Operator {
  Op op;
  const char *sign, *word;
  int tightness;
} operators[] = {{Op::Multiply, "*", "multiply", 11},
                 {Op::Divide, "/", "divide", 11},
                 {Op::Remainder, "%", "", 11},
                 {Op::Add, "+", "add", 10},
                 {Op::Subtract, "-", "subtract", 10},
                 {Op::Offset, "+", "", 10},
                 {Op::ShiftLeft, "<<", "", 5},
                 {Op::ShiftRight, ">>", "", 5},
                 {Op::Less, "<", "", 5},
                 {Op::LessEqual, "<=", "", 5},
                 {Op::Greater, ">", "", 5},
                 {Op::GreaterEqual, ">=", "", 5},
                 {Op::Equal, "==", "equal", 5},
                 {Op::NotEqual, "!=", "differ", 5},
                 {Op::And, "&", "", 5},
                 {Op::Xor, "^", "", 5},
                 {Op::Or, "|", "", 5},
                 {Op::Min, "", "min", 0},
                 {Op::Max, "", "max", 0}};

std::string cast(Type type) { return std::string("(") + type_name(type) + ")"; }
std::string bracket(const std::string &text, bool needed) {
  return needed ? "(" + text + ")" : text;
}
std::string helper(const char *word, Type type) {
  return std::string("oacc_") + word + "_" + type_name(type);
}

/* A signed sum with a constant near the limits of an int. */
bool has_huge_term(Value value) {
  if (value->op != Op::Add && value->op != Op::Subtract) return false;
  if (value->type != Type::I32 && value->type != Type::I64) return false;
  return std::any_of(value->operands.begin(), value->operands.end(), [](Value term) {
    if (term->op != Op::Integer) return has_huge_term(term);
    uint64_t size = term->value < 0 ? -uint64_t(term->value) : uint64_t(term->value);
    return size >> 30 && !(size >> 33);
  });
}

std::string print_integer(Value value) {
  std::string digits = std::to_string(value->value);
  if (value->value == INT64_MIN) digits = "(-9223372036854775807 - 1)";
  if (value->type == Type::I32 && value->value != INT32_MIN) return digits;
  if (value->type == Type::I64) return value->value == INT64_MIN ? digits : digits + "L";
  if (value->type == Type::U32) return digits + "U";
  if (value->type == Type::U64 && value->value >= 0) return digits + "UL";
  return cast(value->type) + (value->type == Type::Pointer ? "(u64)" : "") + digits;
}

} // namespace

std::string join(const std::vector<std::string> &parts, const char *separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); i++) text += (i ? separator : "") + parts[i];
  return text;
}

const std::string &Names::of(Var *var) {
  std::string &known = names[var];
  if (!known.empty()) return known;
  if (const FactRow *fact = find_fact(var)) return known = fact->spelling;
  std::string stem;
  for (char c : var->name) {
    if (isalnum(static_cast<unsigned char>(c)))
      stem += c;
    else if (!stem.empty() && stem.back() != '_')
      stem += '_';
  }
  if (!stem.empty() && stem.back() == '_') stem.pop_back();
  if (!stem.empty() && isdigit(stem[0])) stem.clear();
  int number = ++uses[stem];
  if (stem.empty()) return known = "t" + std::to_string(number);
  return known = stem + "_" + (number > 1 ? std::to_string(number) : "");
}

std::string Text::compared(Value value) { return print(value, sum_tightness); }

std::string Text::followed(Value address) {
  if (!spaces.is_loaded(address)) return of(address);
  needs |= NEEDS_LOADED_POINTERS;
  return "OACC_FOLLOW(" + of(address) + ")";
}

/* An lvalue, or nothing if the address space is known only at run time. */
std::string Text::place(Value load) {
  Value address = load->operands[0], base = address, bytes = wide(0);
  for (; base->op == Op::Offset; base = base->operands[0])
    bytes = binary(Op::Add, convert(Type::I64, base->operands[1]), bytes);
  std::string type = type_name(load->type);
  if (load->punned && type_size(load->type) > 1) type = "ANY(" + type + ")";
  if (base->op == Op::Address && base->var->storage == Var::Memory)
    return (base->var->per_gang ? "SHARED(" : "OWN(") + type + ", " + names.of(base->var) + ", " +
           of(bytes) + ")";
  return spaces.is_in_device_memory(address) ? "AT(" + type + ", " + followed(address) + ")" : "";
}

std::string Text::store(Value target, Value value) {
  std::string left = target->op == Op::Load ? place(target) : of(target);
  if (!left.empty()) return left + " = " + of(value);
  std::string address = followed(target->operands[0]);
  return std::string("STORE(") + type_name(value->type) + ", " + address + ", " + of(value) + ")";
}

std::string Text::print_call(const std::string &function, const std::vector<Value> &arguments) {
  std::vector<std::string> parts;
  for (Value argument : arguments) parts.push_back(of(argument));
  return function + "(" + join(parts) + ")";
}

std::string Text::print_operator(Value value, int tightness) {
  const Operator *row = operators;
  while (row->op != value->op) row++;
  Value a = value->operands[0], b = value->operands[1];
  if (!*row->sign || is_complex(a->type)) return print_call(helper(row->word, a->type), {a, b});
  std::string sign = row->sign;
  if (row->tightness == 10 && value->op != Op::Subtract && b->op == Op::Integer && b->value < 0 &&
      b->value > INT32_MIN) {
    sign = "-";
    b = unary(Op::Negate, b);
  }
  /* C would do narrow arithmetic in int, where a product can overflow. */
  bool narrow = is_integer(value->type) && type_size(value->type) < 4;
  if (narrow && value->op == Op::Multiply) a = convert(Type::U32, a);
  int inner = row->tightness == 5 ? 10 : row->tightness;
  std::string text =
      print(a, inner) + " " + sign + " " + print(b, inner + (inner == row->tightness));
  if (has_huge_term(value)) return helper("whole_sum", value->type) + "(" + text + ")";
  if (narrow) return cast(value->type) + "(" + text + ")";
  return bracket(text, tightness > row->tightness);
}

std::string Text::print(Value value, int tightness) {
  const std::vector<Value> &operands = value->operands;
  switch (value->op) {
  case Op::Integer:
    return print_integer(value);
  case Op::Literal:
    return value->text;
  case Op::Read:
    return names.of(value->var);
  case Op::Address:
    if (value->var->storage == Var::Global) return "OACC_GLOBAL(" + value->var->name + ")";
    needs |= NEEDS_PRIVATE_ADDRESSES;
    return (value->var->per_gang ? "SHARED_ADDRESS(" : "OWN_ADDRESS(") + names.of(value->var) + ")";
  case Op::Load: {
    std::string source = place(value);
    if (!source.empty()) return source;
    return std::string("LOAD(") + type_name(value->type) + ", " + followed(operands[0]) + ")";
  }
  case Op::Convert: {
    bool via_integer = value->type == Type::Pointer || operands[0]->type == Type::Pointer;
    return cast(value->type) + (via_integer && value->type != Type::U64 ? "(u64)" : "") +
           print(operands[0], unary_tightness);
  }
  case Op::Negate:
  case Op::Complement:
    if (is_complex(value->type)) return print_call(helper("negate", value->type), operands);
    return (type_size(value->type) < 4 ? cast(value->type) : "") +
           (value->op == Op::Negate ? "-(" : "~(") + of(operands[0]) + ")";
  case Op::Select:
    return bracket(print(operands[0], 2) + " ? " + print(operands[1], 2) + " : " +
                       print(operands[2], 2),
                   tightness > 0);
  case Op::Complex:
    return print_call(helper("make", value->type), operands);
  case Op::RealPart:
    return bracket(of(operands[0]), operands[0]->op != Op::Read) + ".re";
  case Op::ImaginaryPart:
    return bracket(of(operands[0]), operands[0]->op != Op::Read) + ".im";
  case Op::Function:
    return print_call(value->text, operands);
  default:
    return print_operator(value, tightness);
  }
}

} // namespace oacc
