#include "lower/short_loops.h"
#include <algorithm>

namespace oacc {
namespace {

constexpr size_t fewest_rounds = 3, most_rounds = 8;
constexpr size_t most_parts = 1500; /* in all rounds */

/* The values of its index, and last the one that it ends with; none unless they are few. */
std::vector<Value> index_values(const Step &loop) {
  if (!is_integer(loop.var->type) ||
      std::any_of(loop.values.begin(), loop.values.end(),
                  [](Value value) { return value->op != Op::Integer; }))
    return {};
  Type type = loop.var->type;
  std::vector<Value> values = {convert(type, loop.values[0])};
  while (!is_integer(binary(loop.compare, values.back(), convert(type, loop.values[1])), 0)) {
    if (values.size() > most_rounds) return {};
    values.push_back(plus(values.back(), convert(type, loop.values[2])));
  }
  return values;
}

bool updates_array(const Code &body, const Roots &roots) {
  VarSet stored, loaded;
  for (const Step &step : body) {
    if (step.kind == Step::Comment) continue;
    for (const Access &access : loads_in(step.values.back()))
      if (Var *root = roots.root(access.address)) loaded.insert(root);
    bool is_to_memory = step.kind == Step::Store && step.values[0]->op == Op::Load;
    if (Var *root = is_to_memory ? roots.root(step.values[0]->operands[0]) : nullptr)
      stored.insert(root);
  }
  return std::any_of(stored.begin(), stored.end(),
                     [&](Var *root) { return root->storage != Var::Memory && loaded.count(root); });
}

size_t parts_of(const Code &body) {
  size_t parts = 0;
  for (const Step &step : body)
    for (Value value : step.values) parts += size_t(value->size);
  return parts;
}

/* False if the loop stays. */
bool write_out(const Step &loop, const Roots &roots, Code &result) {
  auto suits = [&](const Step &step) { return is_straight(step) && step.var != loop.var; };
  if (loop.kind != Step::For || loop.unrolling != Step::AsUsual ||
      !std::all_of(loop.body.begin(), loop.body.end(), suits))
    return false;
  std::vector<Value> values = index_values(loop);
  if (values.size() <= fewest_rounds || (values.size() - 1) * parts_of(loop.body) > most_parts ||
      !updates_array(loop.body, roots))
    return false;
  for (size_t round = 0; round + 1 < values.size(); round++)
    for (Step step : loop.body) {
      for (Value &value : step.values)
        value = rewrite(
            value, [&](Value part) { return part == value_of(loop.var) ? values[round] : part; });
      result.push_back(std::move(step));
    }
  result.push_back(make_step(Step::Assign, loop.var, {values.back()}));
  return true;
}

} // namespace

Code with_short_loops_written_out(Code code, const Roots &roots) {
  Code result;
  for (Step &step : code) {
    step.body = with_short_loops_written_out(std::move(step.body), roots);
    step.otherwise = with_short_loops_written_out(std::move(step.otherwise), roots);
    if (!write_out(step, roots, result)) result.push_back(std::move(step));
  }
  return result;
}

} // namespace oacc
