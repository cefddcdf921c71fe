#include "analysis/dimensions.h"
#include <algorithm>

namespace oacc {
namespace {

bool is_stride(Value part) { return part->op == Op::Read && part->var->is_stride; }

/* By their strides.  The leading ones, whose strides are constants, count as one under null. */
using Dimensions = std::map<const Var *, Polynomial>;

std::optional<Dimensions> split(Polynomial index) {
  VarSet strides;
  bool is_too_long = index.any_factor([&](Value part) {
    if (is_stride(part)) strides.insert(part->var);
    return part->op == Op::Multiply;
  });
  if (is_too_long || strides.empty()) return {};
  Dimensions dimensions;
  for (Var *stride : strides)
    if ((dimensions[stride] = index.extract(stride)).any_factor(is_stride)) return {};
  dimensions[nullptr] = index;
  return dimensions;
}

bool is_index(Value part, const Loop &loop) {
  auto has_it = [&](const Loop &one) {
    return std::any_of(one.dimensions.begin(), one.dimensions.end(),
                       [&](const Dimension &dimension) { return dimension.index == part->var; });
  };
  return has_it(loop) || any_statement(loop.body, [&](const Stmt &stmt) {
           return stmt.loop && has_it(*stmt.loop);
         });
}

/* gfortran's offsets have 64 bits, and may hide multiples of any stride.  They must cancel. */
bool count_alike(const Dimensions &a, const Dimensions &b, const Loop &loop,
                 const Subscripts &subscripts) {
  auto may_be_offset = [&](Value part) {
    return type_size(part->type) >= 8 && !is_index(part, loop);
  };
  auto is_changing_offset = [&](Value part) {
    return may_be_offset(part) && subscripts.varies(Polynomial::factor(part));
  };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const auto &x, const auto &y) { return x.first == y.first; }) &&
         !(a.at(nullptr) - b.at(nullptr)).any_factor(may_be_offset) &&
         !a.at(nullptr).any_factor(is_changing_offset);
}

/* How far a subscript moves in each iteration along DIMENSION, if nothing else moves it; or 0. */
int64_t pace_of(Polynomial subscript, const Dimension &dimension, const Subscripts &subscripts) {
  int64_t pace = subscript.extract(dimension.index).constant().value_or(0);
  return subscripts.varies(subscript) ? 0 : pace;
}

bool is_whole_steps(int64_t distance, int64_t pace, Value step) {
  constexpr int64_t largest = 1 << 20;
  return step->op == Op::Integer && step->value && std::abs(step->value) < largest &&
         std::abs(pace) < largest && distance % (pace * step->value) == 0;
}

} // namespace

Meeting compare_dimensions(const Loop &loop, const Subscripts &subscripts, Value a, Value b) {
  std::optional<Dimensions> first = split(subscripts.expand(a)),
                            second = split(subscripts.expand(b));
  if (!first || !second || !count_alike(*first, *second, loop, subscripts)) return Meeting::Unknown;
  VarSet agreeing; /* the loop's indices that are equal wherever the two meet */
  bool is_shifted = false, has_constant_distances = true, may_cross = false;
  for (const auto &[stride, subscript] : *first) {
    std::optional<int64_t> distance = (subscript - second->at(stride)).constant();
    has_constant_distances &= distance.has_value();
    if (distance.value_or(0) && !subscripts.varies(subscript)) return Meeting::Never;
    for (const Dimension &dimension : loop.dimensions) {
      int64_t pace = pace_of(subscript, dimension, subscripts);
      if (!pace) continue;
      if (!distance)
        may_cross = true;
      else if (*distance)
        is_shifted |= is_whole_steps(*distance, pace, dimension.step);
      else
        agreeing.insert(dimension.index);
    }
  }
  if (agreeing.size() == loop.dimensions.size()) return Meeting::Never;
  if (is_shifted && has_constant_distances) return Meeting::Nearby;
  return may_cross ? Meeting::Perhaps : Meeting::Unknown;
}

} // namespace oacc
