#include "analysis/dependence.h"
#include "analysis/dimensions.h"
#include "analysis/overlap.h"
#include <algorithm>

namespace oacc {
namespace {

/* The bounds of the test, for each loop. */
constexpr size_t most_conditions = 24; /* in its guard */
constexpr size_t most_pairs = 2000;    /* of different accesses to one array, of which one writes */

/* What comes just before a stop, as its message does, happens in no iteration that goes on. */
std::string call_obstacle(const Body &body) {
  if (!body.empty() && body.back().kind == Stmt::Stop && !any_statement(body, [](const Stmt &stmt) {
        return stmt.kind == Stmt::Jump || stmt.kind == Stmt::Break;
      }))
    return "";
  std::string obstacle;
  for (const Stmt &stmt : body) {
    each_body(stmt, [&](const Body &inner) {
      if (obstacle.empty()) obstacle = call_obstacle(inner);
    });
    if (!obstacle.empty()) break;
    if (stmt.kind != Stmt::Call || stmt.effect == Stmt::Stack) continue;
    if (stmt.effect == Stmt::Atomic) return "it has an atomic operation";
    if (stmt.intrinsic == Intrinsic::WriteCell) return "it has output";
    if (stmt.effect != Stmt::Fill && stmt.effect != Stmt::Copy)
      return "it calls a function whose effects are not known";
  }
  return obstacle;
}

struct Use {
  Access access;
  std::optional<Footprint> print;
};
struct Array {
  Var *root;
  std::vector<Use> uses;

  size_t pairs() const {
    return uses.size() * size_t(std::count_if(uses.begin(), uses.end(),
                                              [](const Use &use) { return use.access.writes; }));
  }
};

/* The different accesses to each array that is written.  Those with no known root make one. */
std::vector<Array> written_arrays(const Loop &loop, const Subscripts &subscripts,
                                  const Roots &roots, const std::vector<Access> &accesses) {
  std::map<int, Array> arrays;
  for (const Access &access : accesses)
    if (Var *root = roots.root(access.address); access.writes)
      arrays[root ? root->id : 0].root = root;
  std::set<std::tuple<Value, Type, bool, bool, bool, const Loop *>> seen;
  for (const Access &access : accesses) {
    Var *root = roots.root(access.address);
    auto array = arrays.find(root ? root->id : 0);
    const Loop *around = access.loops.empty() ? nullptr : access.loops.back();
    if (array != arrays.end() && seen.emplace(access.address, access.type, access.writes,
                                              access.punned, access.conditional, around)
                                     .second)
      array->second.uses.push_back({access, footprint(loop, subscripts, access)});
  }
  std::vector<Array> result;
  for (auto &entry : arrays) result.push_back(std::move(entry.second));
  return result;
}

/* Makes one wide access of those that lie a constant distance apart. */
void merge_neighbours(Array &array) {
  constexpr size_t most_shapes = 64;
  std::vector<Use> merged;
  for (const Use &use : array.uses) {
    auto found = std::find_if(merged.begin(), merged.end(), [&](Use &wide) {
      return wide.print && use.print && absorb(*wide.print, *use.print);
    });
    if (found == merged.end() && merged.size() == most_shapes) return;
    if (found == merged.end()) found = merged.insert(found, use);
    found->access.writes |= use.access.writes;
    found->access.type = Type::Bytes;
    found->access.punned = true;
  }
  array.uses = merged;
}

/* The finer questions about two accesses, which have answers only in Fortran. */
struct Comparisons {
  std::function<Meeting(const Access &, const Access &)> by_dimensions;
  std::function<Value(const Access &, const Access &)> separation;
};

struct Conditions {
  std::vector<Value> all;
  Loop::Doubt doubt = Loop::Sure;

  void add(Value condition, Loop::Doubt own) {
    if (condition->op == Op::Integer) return;
    doubt = std::max(doubt, own);
    if (!std::count(all.begin(), all.end(), condition)) all.push_back(condition);
  }
};

std::string alias_obstacle(const Roots &roots, const std::vector<Access> &accesses,
                           const Comparisons &compare, Conditions &conditions) {
  std::vector<Access> kinds = roots.one_of_each_kind(accesses);
  for (const Access &write : kinds)
    for (const Access &other : kinds) {
      if (!write.writes) break;
      Var *root = roots.root(write.address), *other_root = roots.root(other.address);
      if (root == other_root || !roots.may_overlap(write, other)) continue;
      Value apart = root && other_root ? compare.separation(write, other) : nullptr;
      if (!apart || conditions.all.size() == most_conditions)
        return quoted(root) + " and " + quoted(other_root) +
               " may overlap; use restrict, or mark the loop independent";
      conditions.add(apart, Loop::OfPointers);
    }
  return "";
}

std::string subscript_obstacle(Array &array, const Roots &roots, const Comparisons &compare,
                               Conditions &conditions) {
  std::string name = quoted(array.root);
  std::string too_many = "it has too many different subscripts of " + name + " to compare";
  bool is_merged = array.pairs() > most_pairs;
  if (is_merged) merge_neighbours(array);
  if (array.pairs() > most_pairs) return too_many;
  for (const Use &write : array.uses)
    for (const Use &other : array.uses) {
      if (!write.access.writes) break;
      if (other.access.writes && &other < &write) continue;
      if (&write != &other && !roots.may_overlap(write.access, other.access)) continue;
      if (Value apart = is_merged ? nullptr : compare.separation(write.access, other.access)) {
        conditions.add(apart, Loop::OfPointers);
        continue;
      }
      Meeting meeting = is_merged || !array.root
                            ? Meeting::Unknown
                            : compare.by_dimensions(write.access, other.access);
      if (meeting == Meeting::Never) continue;
      if (!write.print || !other.print) return "a subscript of " + name + " is not affine";
      Value apart = never_meet(*write.print, *other.print);
      if (is_integer(apart, 0) || (meeting == Meeting::Nearby && apart->op != Op::Integer))
        return is_merged ? too_many : "iterations may touch the same element of " + name;
      conditions.add(apart, meeting == Meeting::Perhaps ? Loop::OfSubscripts : Loop::Sure);
      if (conditions.all.size() > most_conditions) return too_many;
    }
  return conditions.all.size() > most_conditions ? too_many : "";
}

/* Whether every iteration comes to it, and at the same elements. */
bool is_common_to_all(const Use &use) {
  if (!use.print || use.access.conditional || !use.access.plain || use.access.combines)
    return false;
  return std::all_of(use.print->terms.begin(), use.print->terms.end(), [](const Term &term) {
    return !term.own || (term.stride == Polynomial() && term.steps.constant() != 0);
  });
}

/* Whether it is set at ADDRESS, without regard to what the array held, to a value that differs
   between the iterations. */
bool gets_own_value(const Loop &loop, const Subscripts &subscripts, const Roots &roots,
                    Value address) {
  VarSet differing;
  for (const Dimension &dimension : loop.dimensions) differing.insert(dimension.index);
  return any_statement(loop.body, [&](const Stmt &stmt) {
    if (stmt.kind != Stmt::Store || stmt.values[0] != address) return false;
    Value value = subscripts.resolve(stmt.values[1]);
    for (const Access &read : loads_in(value))
      if (roots.root(read.address) == roots.root(address)) return false;
    return reads_any(value, differing);
  });
}

} // namespace

std::string quoted(const Var *var) {
  if (!var) return "data behind a pointer that it loads or computes";
  return !var->name.empty() ? "'" + var->name + "'" : "a temporary of the compiler's";
}

std::vector<Access> shared_accesses(const Loop &loop, const Roots &roots) {
  VarSet own;
  auto add_partials = [&](const Loop &reducing) {
    for (const Reduction &reduction : reducing.reductions) own.insert(reduction.partial);
  };
  add_partials(loop);
  visit_statements(loop.body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Declare || (stmt.kind == Stmt::Call && stmt.var)) own.insert(stmt.var);
    if (stmt.loop) add_partials(*stmt.loop);
  });
  std::vector<Access> shared;
  for (const Access &access : accesses_in(loop.body)) {
    Var *root = roots.root(access.address);
    if (!root || !own.count(root)) shared.push_back(access);
  }
  return shared;
}

Independence test_independence(const Loop &loop, const Subscripts &subscripts, const Roots &roots,
                               const std::vector<Access> &accesses, FortranFacts *fortran) {
  auto by_dimensions = [&](const Access &a, const Access &b) {
    if (!fortran || !a.plain || !b.plain) return Meeting::Unknown;
    auto first = fortran->indices.find(a.address), second = fortran->indices.find(b.address);
    return first == fortran->indices.end() || second == fortran->indices.end()
               ? Meeting::Unknown
               : compare_dimensions(loop, subscripts, first->second, second->second);
  };
  auto separation = [&](const Access &a, const Access &b) {
    return fortran
               ? Separator{loop, subscripts, roots, accesses, fortran->separations}.between(a, b)
               : nullptr;
  };
  Comparisons compare{by_dimensions, separation};
  Conditions conditions;
  std::string obstacle = call_obstacle(loop.body);
  if (obstacle.empty()) obstacle = alias_obstacle(roots, accesses, compare, conditions);
  if (!obstacle.empty()) return {obstacle};
  for (Array &array : written_arrays(loop, subscripts, roots, accesses))
    if (obstacle = subscript_obstacle(array, roots, compare, conditions); !obstacle.empty())
      return {obstacle};
  Value guard = nullptr;
  for (Value condition : conditions.all)
    guard = guard ? binary(Op::And, guard, condition) : condition;
  return {"", guard ? without_traps(guard) : nullptr, conditions.doubt};
}

Var *find_certain_dependence(const Loop &loop, const Subscripts &subscripts, const Roots &roots,
                             const std::vector<Access> &accesses) {
  auto is_certain = [](const Use &use) { return use.print && !use.access.conditional; };
  for (const Array &array : written_arrays(loop, subscripts, roots, accesses)) {
    if (!array.root || array.pairs() > most_pairs) continue;
    for (const Use &write : array.uses)
      for (const Use &other : array.uses)
        if (write.access.writes && is_certain(write) && is_certain(other) &&
            certainly_meet(*write.print, *other.print))
          return array.root;
  }
  return nullptr;
}

Var *find_shared_work_array(const Loop &loop, const Subscripts &subscripts, const Roots &roots,
                            const std::vector<Access> &accesses) {
  for (const Array &array : written_arrays(loop, subscripts, roots, accesses)) {
    /* The uses are in the order of the body. */
    const Use &first = array.uses.front();
    auto reads_back = [](const Use &use) { return !use.access.writes && is_common_to_all(use); };
    if (array.root && !is_gangs_own(array.root) && first.access.writes && is_common_to_all(first) &&
        std::any_of(array.uses.begin(), array.uses.end(), reads_back) &&
        gets_own_value(loop, subscripts, roots, first.access.address))
      return array.root;
  }
  return nullptr;
}

} // namespace oacc
