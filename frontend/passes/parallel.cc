/* Decides which loops may run in parallel, and gives them the reductions that they need for it. */
#include "analysis/accumulation.h"
#include "passes/cells.h"
#include "passes/passes.h"

namespace oacc {
namespace {

/* Whether each value that the body gives VAR is made from the one before. */
bool only_updates(const Body &body, const Var *var) {
  return !any_statement(body, [&](const Stmt &stmt) {
    return stmt.var == var && (stmt.kind != Stmt::Assign || !reads(stmt.values[0], var));
  });
}

/* As in `if (x[i] > m) m = x[i], at = i`. */
bool decides_own_assignment(const Body &body, Var *var) {
  return any_statement(body, [&](const Stmt &stmt) {
    return stmt.kind == Stmt::If && reads(stmt.values[0], var) && assigned_in({stmt}).count(var);
  });
}

class Examiner {
public:
  explicit Examiner(Job &given)
      : job(given), roots(job.body), live_after(live_after_loops(job.body, job.results())) {}

  void examine(Loop &loop) {
    if (loop.mode == Loop::Sequential) {
      loop.obstacle = "it is marked seq";
      return;
    }
    bool trusted = loop.mode == Loop::Independent;
    std::vector<Reduction> inferred;
    loop.obstacle = scalar_obstacle(loop, trusted, inferred);
    if (!loop.obstacle.empty()) return;
    Subscripts subscripts(loop);
    Cells cells(loop, subscripts, roots, trusted);
    if (trusted) {
      heed_certain_dependence(loop, subscripts, cells.other_accesses());
    } else {
      test(loop, subscripts, cells.other_accesses());
    }
    loop.parallel = loop.obstacle.empty() || loop.guard;
    if (!loop.parallel) return;
    VarSet fresh = loop.obstacle.empty() && can_race(loop) ? cells.promote() : VarSet();
    VarMap<Var *> partials;
    for (const Reduction &reduction : inferred) {
      fresh.insert(partials[reduction.variable] = reduction.partial);
      loop.reductions.push_back(reduction);
    }
    if (fresh.empty()) return;
    rename(loop.body, [&](Var *var) { return partials.count(var) ? partials[var] : var; });
    note_liveness(loop, fresh);
  }

private:
  Job &job;
  Roots roots;
  std::map<const Loop *, VarSet> live_after;
  std::map<const Loop *, Separations> inherited;

  /* An inner loop takes over the tests of pointers, which then let the two be collapsed. */
  void test(Loop &loop, const Subscripts &subscripts, const std::vector<Access> &accesses) {
    FortranFacts facts{job.indices, inherited[&loop]};
    Independence verdict = test_independence(loop, subscripts, roots, accesses,
                                             job.unit.is_fortran ? &facts : nullptr);
    loop.obstacle = verdict.obstacle;
    loop.guard = verdict.guard;
    loop.doubt = verdict.doubt;
    if (loop.guard)
      each_loop(loop.body, [&](Loop &inner) { inherited[&inner] = facts.separations; });
  }

  bool can_race(const Loop &loop) const {
    return job.levels() && !(job.region && job.region->sizes[0] == 1 && loop.requested == Gang);
  }

  /* Tells the inner loops which of the FRESH registers are read after them. */
  void note_liveness(const Loop &loop, const VarSet &fresh) {
    VarSet partials;
    for (const Reduction &reduction : loop.reductions) partials.insert(reduction.partial);
    for (const auto &[inner, live] : live_after_loops(loop.body, partials))
      for (Var *var : live)
        if (fresh.count(var)) live_after[inner].insert(var);
  }

  void warn(const Loop &loop, const std::string &reason) {
    job.unit.warnings.push_back(
        {loop.position,
         "this loop runs sequentially, since its iterations depend on each other: " + reason});
  }

  std::string scalar_obstacle(Loop &loop, bool trusted, std::vector<Reduction> &inferred) {
    VarSet assigned = assigned_in(loop.body), carried = live_before(loop.body, {}), shared;
    for (const Reduction &reduction : loop.reductions) assigned.erase(reduction.partial);
    const VarSet &outliving = live_after[&loop];
    for (Var *var : assigned)
      if (carried.count(var) || outliving.count(var)) shared.insert(var);
    VarMap<Reduction> accumulated = find_accumulations(loop.body, shared, trusted);
    for (Var *var : shared) {
      std::string carries = quoted(var) + " carries a value from one iteration to the next";
      auto found = accumulated.find(var);
      if (found != accumulated.end()) {
        inferred.push_back(found->second);
      } else if (!trusted) {
        if (!find_accumulations(loop.body, {var}, true).empty())
          return "the order may change the result in " + quoted(var) +
                 "; mark the loop independent to make it a reduction";
        return carried.count(var) ? carries
                                  : "the last value of " + quoted(var) + " is used after the loop";
      } else if (job.is_kernels() && carried.count(var) &&
                 (only_updates(loop.body, var) || decides_own_assignment(loop.body, var))) {
        warn(loop, carries); /* in `parallel`, each gang has its own */
        return carries;
      } else if (outliving.count(var)) {
        inferred.push_back({Reduction::Changed, nullptr, var, nullptr});
      } else {
        continue;
      }
      inferred.back().partial = new_register(var->name, var->type);
    }
    return "";
  }

  /* Outside `kernels` all gangs come to the loop, so it keeps its levels: a guard that never holds
     has one thread run it. */
  void heed_certain_dependence(Loop &loop, const Subscripts &subscripts,
                               const std::vector<Access> &accesses) {
    if (!can_race(loop)) return;
    if (Var *array = find_certain_dependence(loop, subscripts, roots, accesses))
      loop.obstacle = "each writes an element of " + quoted(array) + " that another one uses";
    else if (Var *work =
                 job.region ? find_shared_work_array(loop, subscripts, roots, accesses) : nullptr)
      loop.obstacle = "each keeps its own values in " + quoted(work) + ", which is not private";
    else
      return;
    warn(loop, loop.obstacle);
    loop.obstacle = "of its iterations, " + loop.obstacle;
    if (!job.is_kernels()) loop.guard = zero(Type::I32);
  }
};

/* The registers that start as a scalar of the host, and are assigned again: with their slots. */
VarMap<int> changed_copies(const Body &body) {
  VarMap<int> counts = count_assignments(body), slots;
  for (const Stmt &stmt : body) {
    const Var *given = stmt.kind == Stmt::Assign ? stmt.values[0]->var : nullptr;
    if (given && given->input && given->input->kind == Input::Value && counts[stmt.var] > 1)
      slots[stmt.var] = given->input->slot;
  }
  return slots;
}

} // namespace

void find_parallel_loops(Job &job) {
  Examiner examiner(job);
  each_loop(job.body, [&](Loop &loop) { examiner.examine(loop); });
}

std::set<int> reduced_slots(const Unit &unit, const Region &region) {
  VarMap<int> slots = changed_copies(region.body);
  VarSet candidates, in_parallel_loops;
  for (const auto &entry : slots) candidates.insert(entry.first);
  Body body;
  for (const Stmt &stmt : copy_body(region.body)) {
    const Var *given = stmt.kind == Stmt::Assign ? stmt.values[0]->var : nullptr;
    if (!given || !given->input || !slots.count(stmt.var)) body.push_back(stmt);
  }
  VarSet read_first = candidates.empty() ? VarSet() : live_before(body, {});
  for (const auto &entry : slots)
    if (!read_first.count(entry.first)) candidates.erase(entry.first);
  if (candidates.empty()) return {};
  inline_calls(body, unit);
  structure_as_read(body, candidates);
  promote_to_registers(body, candidates);
  find_extremes(body);
  each_loop(body, [&](Loop &loop) {
    if (loop.mode != Loop::Sequential) in_parallel_loops.merge(assigned_in({nest(&loop)}));
  });
  std::set<int> reduced;
  for (const auto &entry : find_accumulations(body, candidates, true))
    if (in_parallel_loops.count(entry.first)) reduced.insert(slots[entry.first]);
  return reduced;
}

} // namespace oacc
