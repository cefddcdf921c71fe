#include "lower/early_loads.h"
#include "analysis/memory.h"
#include "analysis/subscript.h"
#include "lower/short_loops.h"
#include <algorithm>
#include <list>
#include <utility>

namespace oacc {
namespace {

constexpr int loads_at_once = 24;      /* each takes a register or two */
constexpr size_t most_kept = 48;       /* values in registers; the oldest go first */
constexpr size_t farthest = 64;        /* steps that a load moves up */
constexpr int largest_subscript = 8;   /* parts */
constexpr int fewest_savings = 3;      /* of waits or loads, that are worth changing the code for */
constexpr int tests_for_a_wait = 4;    /* that a run may make */
constexpr size_t longest_tested = 200; /* steps of a run, which a test doubles */

VarSet assigned_by(const Code &code) {
  VarSet assigned;
  each_step(code, [&](const Step &step) {
    if (step.var) assigned.insert(step.var);
  });
  return assigned;
}

/* What is known of a function's memory.  A place is a Load, also where it is stored to. */
class Places {
public:
  explicit Places(const Function &function)
      : roots(function.source), subscripts(Loop()), private_pointers(function.private_pointers),
        written(roots.written_in(function.source)) {}

  /* The device's compiler knows enough of a lane's own arrays, and of tables that never change. */
  bool is_worth_keeping(Value place) const {
    Var *root = root_of(place);
    if (!root || place->unchanging || place->type >= Type::Pointer || root->storage == Var::Memory)
      return false;
    return written.count(root) || !(root->restricted || root->storage == Var::Global) ||
           root->input;
  }

  /* Whatever the registers hold. */
  bool are_apart(Value a, Value b) const {
    return root_of(a) && root_of(b) && !roots.may_overlap(access_to(a), access_to(b));
  }

  /* A condition on the registers under which two places of one array are apart; or null. */
  Value condition_to_be_apart(Value a, Value b) const {
    if (!root_of(a) || root_of(a) != root_of(b)) return nullptr;
    Polynomial distance = subscripts.expand(a->operands[0]) - subscripts.expand(b->operands[0]);
    if (distance.any_factor([](Value part) { return has_load(part) || part->may_trap; }))
      return nullptr;
    /* Either order of the two gives the same test. */
    int64_t reach = std::max(type_size(a->type), type_size(b->type)) - 1;
    Value ahead = (Polynomial(reach) + distance).value(),
          behind = (Polynomial(reach) - distance).value();
    return binary(Op::Greater, convert(Type::U64, order(ahead, behind) < 0 ? ahead : behind),
                  integer(Type::U64, 2 * reach));
  }

private:
  Roots roots;
  Subscripts subscripts;
  VarSet private_pointers, written;

  static Access access_to(Value place) {
    return {place->operands[0], place->type, true, place->punned, true, {}};
  }

  /* Null too for the pointers that lowering aims, of which the source does not tell. */
  Var *root_of(Value place) const {
    Var *root = place->op == Op::Load ? roots.root(place->operands[0]) : nullptr;
    return root && !root->holds_partials && !private_pointers.count(root) ? root : nullptr;
  }
};

using Tests = std::map<int, Value>; /* conditions, by id */

/* The places whose values are in registers. */
struct Kept {
  struct Entry {
    Value place;
    Var *value;
    bool has_outlived_store = false;
    Tests tests = {}; /* without which a store may have changed the place */
  };
  std::list<Entry> entries;

  const Entry *find(Value place) const {
    for (const Entry &entry : entries)
      if (entry.place->operands[0] == place->operands[0] && entry.place->type == place->type)
        return &entry;
    return nullptr;
  }

  void add(Value place, Var *value) {
    if (entries.size() == most_kept) entries.pop_front();
    entries.push_back({place, value});
  }

  void note_assignment(Var *var) {
    entries.remove_if([&](const Entry &entry) { return reads(entry.place, var); });
  }

  void note_store(const std::function<bool(Entry &)> &is_spared) {
    entries.remove_if([&](Entry &entry) { return !is_spared(entry); });
    for (Entry &entry : entries) entry.has_outlived_store = true;
  }
};

/* Some assignments and stores in a row. */
class Run {
public:
  Kept kept;
  int savings = 0;
  std::set<size_t> waits; /* the steps that a load stays behind because they store */
  Tests tests;            /* that it rests on */

  /* It may test any register but the UNSTEADY ones; without those, it tests nothing. */
  Run(const Places &known, Kept before, const VarSet *unsteady)
      : kept(std::move(before)), places(known), untested(unsteady) {}

  void add(Step step) {
    if (step.kind != Step::Comment) step.values.back() = with_registers(step.values.back(), false);
    if (step.kind == Step::Store) keep_stored_value(step);
    append(std::move(step));
  }

  Code finish() {
    Code code;
    for (size_t i = 0; i < steps.size(); i++) {
      std::move(early[i].begin(), early[i].end(), std::back_inserter(code));
      code.push_back(std::move(steps[i]));
    }
    return code;
  }

private:
  const Places &places;
  const VarSet *untested;
  Code steps;
  std::vector<Code> early{1}; /* what goes before each step, and the next */
  VarMap<size_t> ready_at;    /* the first step before which a register has its value */
  VarMap<Value> subscripts;   /* what the run has given integers, such as `next = i + 1` */
  size_t first_open = 0;      /* no load goes further up */
  int loads_since = 0;

  /* The tests come before the run, and so before the registers that it makes. */
  bool can_test(Value condition) const {
    bool can = untested;
    each_part(condition, [&](Value part) {
      if (can && part->op == Op::Read)
        can = !untested->count(part->var) && !ready_at.count(part->var);
    });
    return can;
  }

  bool are_apart(Value a, Value b, Tests &needed) const {
    if (places.are_apart(a, b)) return true;
    Value condition = places.condition_to_be_apart(a, b);
    if (!condition || condition->op == Op::Integer) return condition && condition->value;
    if (!can_test(condition)) return false;
    needed.emplace(condition->id, condition);
    return true;
  }

  Value spelt_out(Value value) const {
    return rewrite(value, [&](Value part) {
      auto found = part->op == Op::Read ? subscripts.find(part->var) : subscripts.end();
      return found == subscripts.end() ? part : found->second;
    });
  }

  void define(Var *var, Value value) {
    for (auto entry = subscripts.begin(); entry != subscripts.end();)
      entry = entry->first == var || reads(entry->second, var) ? subscripts.erase(entry)
                                                               : std::next(entry);
    if (is_integer(var->type) && value->type == var->type && value->size <= largest_subscript &&
        !has_load(value) && !reads(value, var))
      subscripts[var] = value;
  }

  void append(Step step) {
    if (step.var) {
      kept.note_assignment(step.var);
      ready_at[step.var] = steps.size() + 1;
      define(step.var, spelt_out(step.values[0]));
    }
    steps.push_back(std::move(step));
    early.emplace_back();
  }

  void keep_stored_value(Step &step) {
    Value &place = step.values[0];
    if (place->op == Op::Load) place = with_registers_inside(place, false);
    kept.note_store([&](Kept::Entry &other) { return are_apart(other.place, place, other.tests); });
    if (!places.is_worth_keeping(place) || has_load(place->operands[0]) ||
        step.values[1]->type != place->type)
      return;
    Var *stored = new_register("stored", place->type);
    append(make_step(Step::Assign, stored, {std::exchange(step.values[1], value_of(stored))}));
    kept.add(place, stored);
  }

  size_t earliest_for(Value load) {
    if (loads_since++ == loads_at_once) first_open = steps.size(), loads_since = 1;
    size_t first = std::max(first_open, steps.size() - std::min(steps.size(), farthest));
    each_part(load, [&](Value part) {
      if (part->op == Op::Read && ready_at.count(part->var))
        first = std::max(first, ready_at[part->var]);
    });
    size_t position = steps.size();
    bool passes_store = false;
    for (; position > first; position--) {
      const Step &before = steps[position - 1];
      if (before.kind != Step::Store) continue;
      if (!are_apart(load, before.values[0], tests)) break;
      passes_store = true;
    }
    if (position > first) waits.insert(position);
    savings += passes_store;
    return position;
  }

  Value with_registers_inside(Value value, bool is_conditional) {
    Expr copy = *value;
    for (size_t i = 0; i < copy.operands.size(); i++)
      copy.operands[i] =
          with_registers(copy.operands[i], is_conditional || (value->op == Op::Select && i > 0));
    if (value->op == Op::Load) copy.operands[0] = spelt_out(copy.operands[0]);
    return intern(std::move(copy));
  }

  Value with_registers(Value value, bool is_conditional) {
    if (!has_load(value)) return value;
    value = with_registers_inside(value, is_conditional);
    if (!places.is_worth_keeping(value) || has_load(value->operands[0])) return value;
    if (const Kept::Entry *entry = kept.find(value)) {
      savings += entry->has_outlived_store;
      tests.insert(entry->tests.begin(), entry->tests.end());
      return value_of(entry->value);
    }
    if (is_conditional) return value;
    Var *loaded = new_register("early", value->type);
    size_t position = ready_at[loaded] = earliest_for(value);
    early[position].push_back(make_step(Step::Assign, loaded, {value}));
    kept.add(value, loaded);
    return value_of(loaded);
  }
};

class Rewriter {
public:
  int savings = 0;

  explicit Rewriter(const Function &function) : places(function) {}

  /* IN_LOOP has the registers that the innermost loop around CODE assigns. */
  Code rewritten(const Code &code, Kept kept, const VarSet &in_loop) {
    Code result;
    for (auto first = code.begin(); first != code.end();) {
      auto end = std::find_if_not(first, code.end(), is_straight);
      if (end != first) add_run({first, end}, kept, in_loop, result);
      if (end == code.end()) break;
      add_other(*end, kept, in_loop, result);
      first = end + 1;
    }
    return result;
  }

private:
  Places places;

  Run run_of(const Code &steps, const Kept &kept, const VarSet *unsteady) const {
    Run run(places, kept, unsteady);
    for (const Step &step : steps) run.add(step);
    return run;
  }

  void add_run(const Code &steps, Kept &kept, const VarSet &in_loop, Code &result) {
    Run plain = run_of(steps, kept, nullptr);
    savings += plain.savings;
    if (plain.waits.size() >= fewest_savings && steps.size() <= longest_tested &&
        add_tested_run(steps, plain.waits.size(), kept, in_loop, result))
      return;
    kept = plain.kept;
    Code code = plain.finish();
    std::move(code.begin(), code.end(), std::back_inserter(result));
  }

  /* Unless that would save too few of so many WAITS. */
  bool add_tested_run(const Code &steps, size_t waits, Kept &kept, VarSet unsteady, Code &result) {
    unsteady.merge(assigned_by(steps));
    Run tested = run_of(steps, kept, &unsteady);
    int saved = int(waits) - int(tested.waits.size());
    if (saved < fewest_savings || int(tested.tests.size()) > tests_for_a_wait * saved) return false;
    Value all = integer(Type::I32, 1);
    for (const auto &test : tested.tests) all = binary(Op::And, all, test.second);
    result.push_back(make_step(Step::If, nullptr, {all}));
    result.back().body = tested.finish();
    result.back().otherwise = steps;
    savings += saved;
    kept = {};
    return true;
  }

  void add_other(Step step, Kept &kept, const VarSet &in_loop, Code &result) {
    if (step.kind == Step::If) {
      if (has_load(step.values[0])) {
        /* Its condition is loaded as if it were assigned. */
        Var *condition = new_register("condition", step.values[0]->type);
        add_run({make_step(Step::Assign, condition, step.values)}, kept, in_loop, result);
        step.values = result.back().values;
        result.pop_back();
      }
      step.body = rewritten(step.body, kept, in_loop);
      step.otherwise = rewritten(step.otherwise, kept, in_loop);
    } else if (!step.body.empty()) {
      step.body = rewritten(step.body, {}, assigned_by({step}));
    }
    forget_changes(step, kept);
    result.push_back(std::move(step));
  }

  /* Other lanes' stores come in at barriers and calls, and other paths at labels. */
  void forget_changes(const Step &step, Kept &kept) const {
    if (step.kind == Step::Call || step.kind == Step::Label || step.kind >= Step::Barrier)
      if (step.kind != Step::Comment) kept = {};
    if (kept.entries.empty()) return;
    if (step.var) kept.note_assignment(step.var);
    if (step.kind == Step::Store)
      kept.note_store(
          [&](Kept::Entry &other) { return places.are_apart(other.place, step.values[0]); });
    for (const Code *inner : {&step.body, &step.otherwise})
      for (const Step &part : *inner) forget_changes(part, kept);
  }
};

} // namespace

void load_early(Function &function) {
  Rewriter rewriter(function);
  Code code = rewriter.rewritten(
      with_short_loops_written_out(function.code, Roots(function.source)), {}, {});
  if (rewriter.savings >= fewest_savings) function.code = std::move(code);
}

} // namespace oacc
