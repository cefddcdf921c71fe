/* An address is start + the sum of stride * iteration over the loops around it.  Iterations stay
   apart if the strides, from the smallest up, each step over all that the smaller ones span, as
   the digits of a number do.  Strides are often known only at run time, hence a condition. */
#include "analysis/overlap.h"
#include <algorithm>

namespace oacc {
namespace {

constexpr int farthest = 8; /* iterations, between accesses that are seen to meet */

Polynomial step_count(const Subscripts &subscripts, const Dimension &dimension) {
  Value count = estimated_trips(dimension);
  /* A loop that does not run touches nothing, whatever is concluded about it. */
  if (count->op == Op::Max) count = count->operands[0];
  return subscripts.expand(count) - Polynomial(1);
}

std::optional<Footprint> affine_footprint(const Loop &loop, const Subscripts &subscripts,
                                          const Access &access, Value address) {
  Footprint result{subscripts.expand(address), type_size(access.type), {}};
  std::vector<const Loop *> loops(access.loops.rbegin(), access.loops.rend());
  loops.push_back(&loop);
  for (const Loop *around : loops)
    for (const Dimension &dimension : around->dimensions) {
      Polynomial coefficient = result.start.extract(dimension.index);
      if (coefficient == Polynomial() && around != &loop) continue;
      result.start = result.start + coefficient * subscripts.expand(dimension.lower);
      Term term{&dimension, coefficient * subscripts.expand(dimension.step),
                step_count(subscripts, dimension), around == &loop};
      if (subscripts.varies(term.stride) || subscripts.varies(term.steps)) return {};
      result.terms.push_back(term);
    }
  if (subscripts.varies(result.start)) return {};
  return result;
}

/* Whatever the inner subscripts of a[i][k] are, they stay within their extents.  ROWS gets a term
   for each, and the result has 0 in their places. */
Value start_of_rows(Value address, const Subscripts &subscripts, std::vector<Term> &rows) {
  if (!is_displacement(address)) return address;
  const std::vector<Value> &parts = address->operands;
  Value base = start_of_rows(parts[0], subscripts, rows);
  if (address->op == Op::Offset) return offset(base, parts[1]);
  Value outer = base;
  while (outer->op == Op::Offset) outer = outer->operands[0];
  Term row{nullptr, subscripts.expand(parts[2]), subscripts.expand(parts[3]) - Polynomial(1),
           false};
  bool is_inner = outer->op == Op::Element && subscripts.has_changing_register(outer);
  if (!is_inner || is_integer(parts[3], 0) || subscripts.varies(row.stride) ||
      subscripts.varies(row.steps))
    return element(base, parts[1], parts[2], parts[3]);
  rows.push_back(row);
  return base;
}

Polynomial extreme(Op op, const Polynomial &a, const Polynomial &b) {
  if (std::optional<int64_t> difference = (a - b).constant())
    return (*difference < 0) == (op == Op::Min) ? a : b;
  return b + Polynomial::factor(binary(op, (a - b).value(), wide(0)));
}

Value at_least(const Polynomial &a, const Polynomial &b) {
  return binary(Op::GreaterEqual, (a - b).value(), wide(0));
}

Value both(Value a, Value b) { return binary(Op::And, a, b); }

struct Range {
  Polynomial low, high; /* high is past the end */
  explicit Range(const Footprint &print) : low(print.start), high(low + Polynomial(print.width)) {}
  void widen(const Term &term) {
    std::optional<int64_t> stride = term.stride.constant();
    Polynomial span = term.stride * term.steps;
    low = low + (stride ? (*stride < 0 ? span : Polynomial()) : extreme(Op::Min, span, {}));
    high = high + (stride ? (*stride > 0 ? span : Polynomial()) : extreme(Op::Max, span, {}));
  }
};

Range range_of(const std::vector<Footprint> &prints) {
  std::optional<Range> all;
  for (const Footprint &print : prints) {
    Range range(print);
    for (const Term &term : print.terms) range.widen(term);
    if (!all) all = range;
    all->low = extreme(Op::Min, range.low, all->low);
    all->high = extreme(Op::Max, range.high, all->high);
  }
  return *all;
}

Value ranges_apart(const std::vector<Footprint> &a, const std::vector<Footprint> &b) {
  Range first = range_of(a), second = range_of(b);
  return binary(Op::Or, at_least(first.low, second.high), at_least(second.low, first.high));
}

bool has_term(const Footprint &print, const Term &wanted) {
  return std::any_of(print.terms.begin(), print.terms.end(), [&](const Term &term) {
    return term.dimension == wanted.dimension && term.stride == wanted.stride &&
           (term.dimension || term.steps == wanted.steps);
  });
}

Value strides_apart(const Footprint &a, const Footprint &b) {
  Range first(a), second(b);
  std::vector<Term> shared;
  for (const Term &term : a.terms) {
    if (has_term(b, term))
      shared.push_back(term);
    else if (term.own)
      return integer(Type::I32, 0);
    else
      first.widen(term);
  }
  for (const Term &term : b.terms)
    if (!has_term(a, term)) second.widen(term);
  std::stable_sort(shared.begin(), shared.end(), [](const Term &x, const Term &y) {
    return x.stride.magnitude() < y.stride.magnitude();
  });
  Polynomial extent =
      extreme(Op::Max, first.high, second.high) - extreme(Op::Min, first.low, second.low);
  Value condition = integer(Type::I32, 1);
  bool matters = false;
  for (const Term &term : shared) {
    if (term.own && term.stride == Polynomial()) return integer(Type::I32, 0);
    matters |= term.own;
    /* Guessing that a symbolic stride is positive lets it cancel; the guess is checked too. */
    bool symbolic = !term.stride.constant();
    Polynomial stride = symbolic ? term.stride : Polynomial(std::abs(*term.stride.constant()));
    if (symbolic && !matters) condition = both(condition, at_least(stride, {}));
    Value steps_over = at_least(stride, extent);
    /* The largest stride may have either sign. */
    if (symbolic && &term == &shared.back() && steps_over->op != Op::Integer)
      steps_over = binary(Op::Or, steps_over, at_least(Polynomial() - stride, extent));
    if (matters) condition = both(condition, steps_over);
    extent = extent + stride * term.steps;
  }
  return condition;
}

bool have_same_terms(const Footprint &a, const Footprint &b) {
  return a.terms.size() == b.terms.size() &&
         std::all_of(a.terms.begin(), a.terms.end(), [&](auto &term) { return has_term(b, term); });
}

/* As a(i, j) and a(i, j - 1) are in the loop over j: no test at run time could help. */
bool are_rows_apart(const Footprint &a, const Footprint &b) {
  for (const Term &term : a.terms) {
    if (!term.own || term.stride.constant() || !has_term(b, term)) continue;
    for (int rows = -farthest; rows <= farthest; rows++)
      if (rows && (a.start - b.start + term.stride * Polynomial(rows)).constant()) return true;
  }
  return false;
}

} // namespace

std::optional<Footprint> footprint(const Loop &loop, const Subscripts &subscripts,
                                   const Access &access) {
  if (access.type == Type::Bytes) return {};
  std::optional<Footprint> result = affine_footprint(loop, subscripts, access, access.address);
  if (result) return result;
  std::vector<Term> rows;
  Value start = start_of_rows(subscripts.resolve(access.address), subscripts, rows);
  if (!rows.empty()) result = affine_footprint(loop, subscripts, access, start);
  if (result) result->terms.insert(result->terms.begin(), rows.begin(), rows.end());
  return result;
}

bool absorb(Footprint &wide, const Footprint &other) {
  std::optional<int64_t> distance = (other.start - wide.start).constant();
  if (!distance || !have_same_terms(wide, other)) return false;
  int64_t low = std::min<int64_t>(*distance, 0);
  wide.width = std::max(wide.width, *distance + other.width) - low;
  wide.start = wide.start + Polynomial(low);
  return true;
}

bool certainly_meet(const Footprint &a, const Footprint &b) {
  Polynomial distance = a.start - b.start;
  bool is_vague = std::any_of(a.terms.begin(), a.terms.end(), [](auto &t) { return !t.dimension; });
  if (is_vague || distance == Polynomial() || !have_same_terms(a, b)) return false;
  for (const Term &term : a.terms) {
    int64_t most = term.own ? std::min<int64_t>(term.steps.constant().value_or(1), farthest) : 0;
    for (int64_t steps = -most; steps <= most; steps++)
      if (distance == term.stride * Polynomial(steps)) return true;
  }
  return false;
}

Value never_meet(const Footprint &a, const Footprint &b) {
  if (are_rows_apart(a, b)) return integer(Type::I32, 0);
  Value by_stride = strides_apart(a, b);
  std::optional<int64_t> distance = (a.start - b.start).constant();
  bool same_strides = std::all_of(a.terms.begin(), a.terms.end(),
                                  [&](const Term &term) { return has_term(b, term); });
  if (is_integer(by_stride, 1)) return by_stride;
  Value by_range = ranges_apart({a}, {b});
  /* a[i] and a[i - 1] are apart only if the loop hardly runs: that is not worth a test. */
  if (distance && same_strides && by_range->op != Op::Integer) return by_stride;
  return binary(Op::Or, by_stride, by_range);
}

Value apart_or_same(const std::vector<Footprint> &a, const std::vector<Footprint> &b) {
  auto equal = [](const Polynomial &x, const Polynomial &y) {
    return binary(Op::Equal, (x - y).value(), wide(0));
  };
  Value apart = ranges_apart(a, b);
  if (a.size() != 1 || b.size() != 1 || a[0].width != b[0].width ||
      a[0].terms.size() != b[0].terms.size())
    return apart;
  Value same = equal(a[0].start, b[0].start);
  for (size_t i = 0; i < a[0].terms.size(); i++) {
    const Term &own = a[0].terms[i], &other = b[0].terms[i];
    if (!own.dimension || own.dimension != other.dimension) return apart;
    same = both(same, equal(own.stride, other.stride));
  }
  return binary(Op::Or, apart, same);
}

} // namespace oacc
