/* Gives loads and stores the subscripts that GCC's front ends have multiplied out, and in the end
   multiplies all subscripts out again. */
#include "analysis/subscript.h"
#include "passes/passes.h"
#include <algorithm>

namespace oacc {
namespace {

/* VALUE, without a change of sign that keeps its 64 bits. */
Value bare(Value value) {
  bool keeps_bits = value->op == Op::Convert && is_integer(value->operands[0]->type) &&
                    type_size(value->type) == 8 && type_size(value->operands[0]->type) == 8;
  return keeps_bits ? value->operands[0] : value;
}

struct Subscript {
  Value index, stride;
};

/* VALUE as something that changes times something that does not, perhaps 1. */
Subscript as_product(Value value) {
  value = bare(value);
  if (value->op != Op::Multiply || type_size(value->type) != 8) return {value, wide(1)};
  Value left = value->operands[0], right = value->operands[1];
  if (is_uniform(left) && right->op != Op::Integer) std::swap(left, right);
  if (!is_uniform(right)) return {value, wide(1)};
  Subscript inner = as_product(left);
  return {inner.index, binary(Op::Multiply, inner.stride, right)};
}

void list_terms(Value sum, std::vector<Value> &terms) {
  sum = bare(sum);
  if (sum->op != Op::Add || type_size(sum->type) != 8)
    return terms.push_back(convert(Type::I64, sum));
  for (Value operand : sum->operands) list_terms(operand, terms);
}

/* gfortran makes a(i, j) into a[offset + j * stride + i], and programs do the like by hand. */
Value with_dimensions(Value flat) {
  Value size = flat->operands[2], start = wide(0), innermost = wide(0);
  std::vector<Value> terms;
  std::vector<Subscript> subscripts;
  list_terms(flat->operands[1], terms);
  for (Value term : terms) {
    Subscript product = as_product(term);
    if (is_uniform(term))
      start = binary(Op::Add, start, term);
    else if (is_integer(product.stride, 1))
      innermost = binary(Op::Add, innermost, term);
    else
      subscripts.push_back(product);
  }
  if (!is_integer(innermost, 0)) subscripts.push_back({innermost, wide(1)});
  if (subscripts.size() < 2) return flat;
  auto magnitude = [](Value stride) {
    return (stride->op == Op::Integer ? Polynomial(stride->value) : Polynomial::factor(stride))
        .magnitude();
  };
  std::stable_sort(subscripts.begin(), subscripts.end(),
                   [&](auto &a, auto &b) { return magnitude(a.stride) > magnitude(b.stride); });
  Value address = offset(flat->operands[0], binary(Op::Multiply, start, size));
  for (const Subscript &subscript : subscripts)
    address =
        element(address, subscript.index, binary(Op::Multiply, subscript.stride, size), wide(0));
  return address;
}

Value with_subscripts(Value address) {
  if (address->op != Op::Offset && address->op != Op::Element) return address;
  const std::vector<Value> &parts = address->operands;
  Value base = with_subscripts(parts[0]);
  if (address->op == Op::Element) {
    address = element(base, parts[1], parts[2], parts[3]);
    /* The extent of an inner dimension is worth more than a guess at what its subscript means. */
    return address->op == Op::Element && base->op != Op::Element && base->op != Op::Offset
               ? with_dimensions(address)
               : address;
  }
  Subscript product = as_product(parts[1]);
  if (is_uniform(parts[1])) return offset(base, parts[1]);
  return with_dimensions(element(base, product.index, product.stride, wide(0)));
}

/* Null if the address starts anywhere but at its array, or goes past its element.  An inlined
   routine's may, when it takes an element for the start of an array of its own. */
Value whole_index(Value address) {
  int64_t bytes;
  address = strip_offset(address, &bytes);
  if (!is_displacement(address)) return nullptr;
  const std::vector<Value> &parts = address->operands;
  if (parts[0]->op != Op::Read || !parts[0]->var->fixed) return nullptr;
  if (address->op == Op::Offset) {
    Value product = bare(parts[1]);
    return bytes || product->op != Op::Multiply ? nullptr : as_product(product).index;
  }
  return parts[2]->op == Op::Integer && bytes >= 0 && bytes < parts[2]->value ? parts[1] : nullptr;
}

/* BYTES divided by UNIT, if that is plain to see. */
Value in_units(Value bytes, int64_t unit) {
  if (bytes->op == Op::Integer) return bytes->value % unit ? nullptr : wide(bytes->value / unit);
  if (unit == 1) return convert(Type::I64, bytes);
  bytes = bare(bytes);
  bool is_multiple = bytes->op == Op::Multiply && is_integer(bytes->operands[1], unit);
  return is_multiple ? convert(Type::I64, bytes->operands[0]) : nullptr;
}

/* One sum of the subscripts, scaled once by the size of an element. */
Value multiplied_out(Value address) {
  Value size = bare(address->operands[2]), count = nullptr;
  if (size->op == Op::Multiply) size = size->operands[1];
  int64_t unit = size->op == Op::Integer && size->value > 0 ? size->value : 1;
  for (; address->op == Op::Element || address->op == Op::Offset; address = address->operands[0]) {
    bool is_element = address->op == Op::Element;
    Value term = in_units(address->operands[is_element ? 2 : 1], unit);
    if (!term) break;
    if (is_element) term = binary(Op::Multiply, address->operands[1], term);
    count = count ? binary(Op::Add, term, count) : term;
  }
  return offset(address, binary(Op::Multiply, convert(Type::U64, count), wide(unit)));
}

/* From the root down, so that it meets each chain of subscripts whole. */
Value flattened(Value value) {
  if (!contains(value, [](Value part) { return part->op == Op::Element; })) return value;
  if (value->op == Op::Element) return flattened(multiplied_out(value));
  Expr copy = *value;
  for (Value &operand : copy.operands) operand = flattened(operand);
  return intern(std::move(copy));
}

} // namespace

void find_subscripts(Job &job) {
  auto convert_address = [&](Value address) {
    Value result = with_subscripts(address);
    if (Value index = whole_index(address)) job.indices[result] = index;
    return result;
  };
  rewrite(job.body, [&](Value part) {
    if (part->op != Op::Load) return part;
    Expr copy = *part;
    copy.operands[0] = convert_address(part->operands[0]);
    return intern(std::move(copy));
  });
  each_statement(job.body, [&](Stmt &stmt) {
    if (stmt.kind == Stmt::Store) stmt.values[0] = convert_address(stmt.values[0]);
    for (size_t i = 0; stmt.loop && i < stmt.loop->reductions.size(); i++)
      if (Value &address = stmt.loop->reductions[i].address) address = with_subscripts(address);
  });
}

void flatten_addresses(Job &job) {
  auto flatten = [](Value &value) { value = flattened(value); };
  each_statement(job.body, [&](Stmt &stmt) { each_operand(stmt, flatten); });
  if (!job.region) return;
  for (Stmt &stmt : job.region->entry) each_operand(stmt, flatten);
  for (Reduction &reduction : job.region->reductions) flatten(reduction.address);
}

} // namespace oacc
