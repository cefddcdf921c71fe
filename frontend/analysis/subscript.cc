#include "analysis/subscript.h"
#include "analysis/liveness.h"
#include <algorithm>
#include <cmath>

namespace oacc {
namespace {

bool comes_before(Value a, Value b) { return order(a, b) < 0; }

/* Whether arithmetic in the type agrees with arithmetic on 64-bit addresses. */
bool is_exact(Type type) {
  return type == Type::I32 || type == Type::I64 || type == Type::U64 || type == Type::Pointer;
}

} // namespace

bool Polynomial::Before::operator()(const Product &a, const Product &b) const {
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), comes_before);
}

void Polynomial::add(const Product &product, uint64_t multiple) {
  int64_t &sum = terms[product];
  sum = int64_t(uint64_t(sum) + multiple);
  if (sum == 0) terms.erase(product);
}

Polynomial::Polynomial(int64_t number) { add({}, number); }

Polynomial Polynomial::factor(Value value) {
  Polynomial result;
  result.add({value}, 1);
  return result;
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const auto &[product, multiple] : other.terms) sum.add(product, multiple);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result;
  for (const auto &[left, a] : terms)
    for (const auto &[right, b] : other.terms) {
      Product product;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(product),
                 comes_before);
      result.add(product, uint64_t(a) * uint64_t(b));
    }
  return result;
}

std::optional<int64_t> Polynomial::constant() const {
  if (terms.empty()) return 0;
  if (terms.size() == 1 && terms.begin()->first.empty()) return terms.begin()->second;
  return {};
}

Polynomial Polynomial::extract(Var *var) {
  Polynomial coefficient, rest;
  for (const auto &[product, multiple] : terms) {
    Product others = product;
    auto found = std::find_if(others.begin(), others.end(),
                              [&](Value part) { return part->op == Op::Read && part->var == var; });
    bool has_var = found != others.end();
    if (has_var) others.erase(found);
    (has_var ? coefficient : rest).add(others, multiple);
  }
  *this = rest;
  return coefficient;
}

int64_t Polynomial::nearest_multiple(const Polynomial &unit) const {
  auto highest = std::max_element(unit.terms.begin(), unit.terms.end(),
                                  [](auto &a, auto &b) { return a.first.size() < b.first.size(); });
  auto own = terms.find(highest->first);
  return own == terms.end() ? 0 : std::llround(double(own->second) / double(highest->second));
}

bool Polynomial::any_factor(const std::function<bool(Value)> &test) const {
  for (const auto &term : terms)
    if (std::any_of(term.first.begin(), term.first.end(), test)) return true;
  return false;
}

std::tuple<size_t, int64_t, int64_t> Polynomial::magnitude() const {
  std::tuple<size_t, int64_t, int64_t> largest;
  for (const auto &[product, multiple] : terms) {
    /* A descriptor has its strides in order, and Fortran numbers those of a dummy likewise. */
    int64_t rank = 0;
    for (Value part : product)
      if (part->var && (part->var->input || part->var->stride_rank))
        rank += part->var->stride_rank ? part->var->stride_rank : part->var->input->offset;
    largest = std::max(largest, {product.size(), rank, multiple < 0 ? -(multiple + 1) : multiple});
  }
  return largest;
}

Value Polynomial::value() const {
  Value sum = wide(0);
  for (const auto &[product, multiple] : terms) {
    Value term = wide(multiple);
    for (Value part : product) term = binary(Op::Multiply, convert(Type::I64, part), term);
    sum = binary(Op::Add, term, sum);
  }
  return sum;
}

Subscripts::Subscripts(const Loop &loop) : changing(assigned_in(loop.body)) {
  for (const Dimension &dimension : loop.dimensions) changing.insert(dimension.index);
  VarMap<int> counts = count_assignments(loop.body);
  VarSet carried = live_before(loop.body, {});
  any_statement(loop.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Declare && stmt.var->storage == Var::Register) carried.insert(stmt.var);
    return false;
  });
  any_statement(loop.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Assign && counts[stmt.var] == 1 && !carried.count(stmt.var))
      definitions[stmt.var] = stmt.values[0];
    return false;
  });
}

Value Subscripts::resolve(Value value) const {
  constexpr int largest = 200; /* parts */
  return rewrite(value, [&](Value part) {
    auto definition = part->op == Op::Read ? definitions.find(part->var) : definitions.end();
    if (definition == definitions.end()) return part;
    if (resolved.emplace(part->var, part).second)
      if (Value whole = resolve(definition->second); whole->size <= largest)
        resolved[part->var] = whole;
    return resolved[part->var];
  });
}

Polynomial Subscripts::expand(Value value) const {
  auto [entry, is_new] = expanded.try_emplace(value);
  if (is_new) {
    entry->second = Polynomial::factor(value); /* for a definition that leads back to itself */
    entry->second = expand_anew(value);
  }
  return entry->second;
}

Polynomial Subscripts::expand_anew(Value value) const {
  constexpr size_t most_terms = 64;
  constexpr size_t highest_degree = 16;
  if (value->op == Op::Integer && type_size(value->type) <= 8) return Polynomial(value->value);
  auto part = [&](size_t i) { return expand(value->operands[i]); };
  auto whole = [&] { return Polynomial::factor(resolve(value)); };
  if (value->op == Op::Read && definitions.count(value->var)) {
    Value given = definitions.at(value->var);
    return expand(value->var->never_wraps && given->op == Op::Convert ? given->operands[0] : given);
  }
  if (!is_exact(value->type)) return whole();
  switch (value->op) {
  case Op::Add:
  case Op::Offset:
    return part(0) + part(1);
  case Op::Element:
    return part(0) + expand(binary(Op::Multiply, value->operands[1], value->operands[2]));
  case Op::Subtract:
    return part(0) - part(1);
  case Op::Multiply:
    if (Polynomial a = part(0), b = part(1);
        a.size() * b.size() <= most_terms &&
        std::get<0>(a.magnitude()) + std::get<0>(b.magnitude()) <= highest_degree)
      return a * b;
    return whole();
  case Op::Negate:
    return Polynomial() - part(0);
  case Op::Complement:
    return Polynomial(-1) - part(0);
  case Op::Convert:
    if (is_integer(value->operands[0]->type) && type_size(value->operands[0]->type) <= 8 &&
        type_size(value->type) == 8)
      return part(0);
    return whole();
  default:
    return whole();
  }
}

bool Subscripts::varies(const Polynomial &polynomial) const {
  return polynomial.any_factor(
      [&](Value part) { return has_load(part) || reads_any(part, changing); });
}

} // namespace oacc
