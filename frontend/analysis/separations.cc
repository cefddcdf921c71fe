#include "analysis/separations.h"

namespace oacc {

constexpr size_t most_shapes = 32;      /* of one pointer's accesses */
constexpr int largest_condition = 1500; /* parts */

/* Its root, or else a register that was loaded before the loop. */
Var *Separator::pointer_of(const Access &access) const {
  if (Var *root = roots.root(access.address)) return root;
  Value base = access.address;
  while (is_displacement(base)) base = base->operands[0];
  return base->op == Op::Read && !subscripts.has_changing_register(base) ? base->var : nullptr;
}

/* None if one of them is not affine, or if they are too many. */
std::vector<Footprint> Separator::footprints_of(Var *pointer) const {
  std::vector<Footprint> prints;
  std::set<std::pair<Value, const Loop *>> seen;
  for (const Access &access : accesses) {
    if (pointer_of(access) != pointer ||
        !seen.emplace(access.address, access.loops.empty() ? nullptr : access.loops.back()).second)
      continue;
    std::optional<Footprint> print = footprint(loop, subscripts, access);
    if (!print || prints.size() == most_shapes) return {};
    prints.push_back(*print);
  }
  return prints;
}

Value Separator::between(const Access &one, const Access &other) const {
  Var *a = pointer_of(one), *b = pointer_of(other);
  if (!a || !b || a == b) return nullptr;
  if (a->id > b->id) std::swap(a, b);
  Value &condition = known[{a, b}];
  if (condition) return condition;
  std::vector<Footprint> first = footprints_of(a), second = footprints_of(b);
  if (first.empty() || second.empty()) return nullptr;
  Value apart = apart_or_same(first, second);
  return condition = is_integer(apart, 0) || apart->size > largest_condition ? nullptr : apart;
}

} // namespace oacc
