/* Gives each parallel loop its levels.  Perfect nests become one loop, and where the program leaves
   the choice, the lanes go to the loop that walks through memory. */
#include "analysis/walks.h"
#include "passes/cells.h"
#include "passes/plain_loops.h"
#include <algorithm>

namespace oacc {
namespace {

unsigned outermost(unsigned levels) { return levels & -levels; }
/* The levels inside all of LEVELS. */
unsigned inside(unsigned levels) {
  return levels & Vector ? 0 : levels & Worker ? Vector : levels ? Worker | Vector : AllLevels;
}

unsigned levels_asked_in(const Body &body) {
  unsigned levels = 0;
  any_statement(body, [&](const Stmt &stmt) {
    levels |= stmt.loop && stmt.loop->parallel ? stmt.loop->requested : stmt.levels;
    return false;
  });
  return levels;
}

bool has_memory_outside_loops(const Body &body) {
  return std::any_of(body.begin(), body.end(), [](const Stmt &stmt) {
    bool is_sequential = stmt.loop && !stmt.loop->parallel;
    return allocates(stmt) || (stmt.kind == Stmt::Declare && stmt.var->storage == Var::Memory) ||
           has_memory_outside_loops(stmt.body) || has_memory_outside_loops(stmt.otherwise) ||
           (is_sequential && has_memory_outside_loops(stmt.loop->body));
  });
}

/* gfortran loads the scalars of an array assignment before its loops. */
bool may_repeat_loads(const Body &before, const Loop &inner, const Roots &roots) {
  constexpr size_t most_loads = 4;
  bool asks_where_it_runs = false;
  each_expression(before, [&](Value part) { asks_where_it_runs |= part->pinned; });
  if (asks_where_it_runs) return false;
  std::vector<Access> loads = accesses_in(before);
  if (loads.empty()) return true;
  if (!is_open(inner)) return false;
  if (loads.size() > most_loads || find_opaque_call(inner.body)) return false;
  for (const Access &store : accesses_in(inner.body))
    for (const Access &load : loads)
      if (store.writes && roots.may_overlap(store, load)) return false;
  return true;
}

/* Whether OUTER's body is INNER and some assignments that could as well be made inside it. */
bool is_perfect_nest(const Loop &outer, const Loop &inner, const Roots &roots) {
  VarSet changing = assigned_in(outer.body), assigned_inside = assigned_in(inner.body);
  for (const Dimension &dimension : outer.dimensions) changing.insert(dimension.index);
  Body before(outer.body.begin(), outer.body.end() - 1);
  VarSet carried = live_before(before, {});
  for (const Stmt &stmt : before) {
    if (stmt.kind == Stmt::Declare && !mentioned_in(inner.body).count(stmt.var)) continue;
    if (stmt.kind != Stmt::Assign || carried.count(stmt.var) || assigned_inside.count(stmt.var) ||
        reads_any(stmt.values[0], assigned_inside))
      return false;
    for (const Reduction &reduction : outer.reductions)
      if (reduction.partial == stmt.var) return false;
  }
  if (!may_repeat_loads(before, inner, roots)) return false;
  bool rectangular = true;
  Stmt last = outer.body.back();
  each_operand(last, [&](Value &value) { rectangular &= !reads_any(value, changing); });
  return rectangular && std::all_of(inner.reductions.begin(), inner.reductions.end(), [&](auto &r) {
           return std::any_of(outer.reductions.begin(), outer.reductions.end(), [&](auto &around) {
             bool feeds = r.count ? r.address == value_of(around.partial) && r.count == around.count
                                  : r.variable == around.partial;
             return feeds && around.op == r.op;
           });
         });
}

std::string level_names(unsigned levels) {
  std::string names;
  for (auto [level, name] : {std::pair{Gang, " gang"}, {Worker, " worker"}, {Vector, " vector"}})
    if (levels & level) names += name;
  return names;
}

class Scheduler {
public:
  Scheduler(const Job &given, const Body &whole, std::vector<Remark> &notes)
      : job(given), remarks(notes), roots(whole) {
    note_variables(whole);
    for (Var *partial : job.results())
      if (partial->holds_partials) gang_memory.insert(partial);
  }

  /* In `kernels`, a parallel loop that lies in none may have gangs: it becomes a kernel. */
  void run_outermost(Body &body) {
    each_outer_loop(body, [&](Loop &loop) {
      bool has_one_gang = loop.gangs == Loop::One;
      if (!job.is_kernels() || job.may_run_in_parallel(loop))
        return visit(loop, job.levels() & (has_one_gang ? ~Gang : AllLevels));
      drop_reductions(loop);
      report(loop);
      run_outermost(loop.body);
    });
  }

  void collapse_only(Loop &loop) { collapse(loop, AllLevels); }

private:
  const Job &job;
  std::vector<Remark> &remarks;
  Roots roots;
  VarSet gang_memory;

  void note_variables(const Body &body) {
    for (const Stmt &stmt : body) {
      if (stmt.var && (stmt.kind == Stmt::Declare || allocates(stmt))) gang_memory.insert(stmt.var);
      if (!stmt.loop) each_body(stmt, [&](const Body &inner) { note_variables(inner); });
    }
  }

  /* Whether the loop may write an array of which each gang has one copy. */
  bool writes_gang_memory(const Loop &loop) const {
    if (job.is_kernels()) return false;
    VarSet mentioned = mentioned_in(loop.body);
    for (Var *var : gang_memory)
      if (mentioned.count(var) && roots.escapes(var) && !var->read_only) return true;
    for (const Access &access : accesses_in(loop.body)) {
      Var *root = roots.root(access.address);
      if (access.writes && root && gang_memory.count(root)) return true;
    }
    return false;
  }

  void collapse(Loop &outer, unsigned available) {
    while (job.may_reshape() && !outer.chunk && !outer.body.empty() && outer.body.back().loop) {
      Loop &inner = *outer.body.back().loop;
      bool spreads_inner = outer.requested && !((outer.requested & Gang) || inner.requested);
      if (!outer.obstacle.empty() || !inner.obstacle.empty()) return;
      /* One thread would run all that is collapsed, if the test failed. */
      if (inner.doubt && (inner.doubt != Loop::OfPointers || outer.doubt != inner.doubt)) return;
      if (!inner.parallel || inner.chunk || spreads_inner || !is_perfect_nest(outer, inner, roots))
        return;
      if ((available & Gang) && writes_gang_memory(outer)) return;
      /* A few iterations do better unrolled in one lane. */
      if (!inner.requested && has_fewer(inner, FEWEST_FOR_LANES) &&
          !has_fewer(outer, FEWEST_FOR_DEVICE))
        return;
      if (!inner.is_copy)
        remarks.push_back({inner.position, "loop is collapsed into the loop around it"});
      for (const Reduction &reduction : inner.reductions)
        rename(inner.body, reduction.partial,
               reduction.count ? reduction.address->var : reduction.variable);
      /* Its bounds and its guard are now evaluated even if the outer loop does not run. */
      each_operand(outer.body.back(), [](Value &value) { value = without_traps(value); });
      outer.body.pop_back();
      append(outer.body, inner.body);
      if (inner.cached) outer.cached = outer.dimensions.size() + inner.cached;
      outer.dimensions.insert(outer.dimensions.end(), inner.dimensions.begin(),
                              inner.dimensions.end());
      if (outer.requested) outer.requested |= inner.requested;
      outer.tiled |= inner.tiled;
      if (inner.guard && inner.guard != outer.guard)
        outer.guard = outer.guard ? binary(Op::And, outer.guard, inner.guard) : inner.guard;
    }
  }

  /* Whether lanes are better spent on INNER than on OUTER. */
  static bool suits_lanes(const Loop &outer, const Loop &inner) {
    if (has_fewer(inner, FEWEST_FOR_LANES)) return false;
    if (has_fewer(outer, FEWEST_FOR_DEVICE)) return true;
    return walks_along_inner(outer, inner);
  }

  bool leaves_lanes_to_inner(const Loop &loop, unsigned available) const {
    return any_statement(loop.body, [&](const Stmt &stmt) {
      if (!stmt.loop || !job.may_run_in_parallel(*stmt.loop)) return false;
      return !job.may_reshape() || !(available & Gang) || suits_lanes(loop, *stmt.loop);
    });
  }

  /* A gang loop that leaves the lanes to inner loops takes the workers too, so that short rows
     share a gang.  Not if its iterations have memory, of which a gang has one copy. */
  unsigned with_workers(const Loop &loop, unsigned levels, unsigned available) const {
    bool has_vector_loop = false;
    bool is_unsuitable = any_statement(loop.body, [&](const Stmt &stmt) {
      has_vector_loop |= stmt.loop && job.may_run_in_parallel(*stmt.loop);
      return stmt.levels != 0;
    });
    bool suits = levels == Gang && (available & Worker) && job.may_reshape() && !loop.chunk &&
                 has_vector_loop && !is_unsuitable && loop.obstacle.empty() &&
                 !has_memory_outside_loops(loop.body) && !writes_gang_memory(loop);
    return suits ? Gang | Worker : levels;
  }

  /* The standard gives the gangs to an outermost `worker` or `vector` loop too.  Programs from
     before that rule pass values from one such loop to the next, so a region that needs only one
     gang keeps to one, and a gang that may want a loop's result computes all of it. */
  bool implies_gang(const Loop &loop) const {
    const Body &body = job.body;
    if (!body.empty() && body.back().loop && job.may_run_in_parallel(*body.back().loop) &&
        std::all_of(body.begin(), body.end() - 1, only_sets_register))
      return job.region || loop.reductions.empty();
    bool has_gangs = !job.may_reshape() || any_statement(body, [&](const Stmt &stmt) {
      return stmt.levels & Gang || (stmt.loop && stmt.loop->requested & Gang);
    });
    return has_gangs && loop.reductions.empty();
  }

  unsigned choose_levels(const Loop &loop, unsigned available) const {
    unsigned asked_inside = levels_asked_in(loop.body);
    if (asked_inside) available &= outermost(asked_inside) - 1;
    bool keeps_lanes_off = (available & Gang) && writes_gang_memory(loop);
    if (loop.requested & available) {
      unsigned levels = loop.requested & available;
      if (job.is_kernels() ? job.may_reshape() : !keeps_lanes_off && implies_gang(loop))
        levels |= available & Gang;
      bool may_widen = job.may_reshape() && !loop.chunk && !keeps_lanes_off && !asked_inside;
      return may_widen && !leaves_lanes_to_inner(loop, available)
                 ? levels | (available & Vector)
                 : with_workers(loop, levels, available);
    }
    if (asked_inside || keeps_lanes_off || leaves_lanes_to_inner(loop, available))
      return with_workers(loop, outermost(available), available);
    return available & Gang ? available & ~Worker : available;
  }

  /* A sequential loop adds straight into the variable, in the program's own order. */
  static void drop_reductions(Loop &loop) {
    std::vector<Reduction> kept;
    for (const Reduction &reduction : loop.reductions) {
      if (reduction.variable)
        rename(loop.body, reduction.partial, reduction.variable);
      else if (reduction.inferred)
        demote(loop, reduction);
      else if (reduction.count && !has_load(reduction.address) &&
               !reads_any(reduction.address, assigned_in(loop.body)))
        rewrite(loop.body, [&](Value part) {
          return part->var == reduction.partial ? reduction.address : part;
        });
      else
        kept.push_back(reduction);
    }
    loop.reductions = kept;
  }

  void report(const Loop &loop) {
    if (loop.is_copy || loop.is_wrapper) return;
    std::string text = "loop is parallel:" + level_names(loop.levels);
    if (!loop.levels || !loop.obstacle.empty()) {
      text = !loop.obstacle.empty()           ? loop.obstacle
             : !job.may_run_in_parallel(loop) ? "it has no loop directive"
                                              : "no level of parallelism is left for it";
      return remarks.push_back({loop.position, "loop is sequential: " + text});
    }
    if (job.is_kernels() && !is_in_gang_loop && !loop.over_gangs) text += ", in one gang";
    if (loop.gangs == Loop::ManyIfLarge && loop.over_gangs)
      text += ", or in one gang when it is small";
    std::set<std::string> said;
    for (const Reduction &reduction : loop.reductions) {
      const std::string &name = reduction.partial->name;
      if (reduction.op == Reduction::Changed || !said.insert(name).second) continue;
      text += reduction.inferred && loop.mode == Loop::Independent ? "; inferred reduction"
                                                                   : "; reduction";
      if (!name.empty()) text += " of '" + name + "'";
    }
    if (loop.guard) text += "; if a test at run time shows that its subscripts do not overlap";
    remarks.push_back({loop.position, text});
  }

  bool is_in_gang_loop = false;

  void visit(Loop &loop, unsigned available) {
    if (job.may_run_in_parallel(loop) && available) {
      collapse(loop, available);
      loop.levels = choose_levels(loop, available);
    } else if (available & Vector && !(available & Gang) && takes_idle_lanes(loop)) {
      collapse(loop, available);
      loop.levels = available;
    }
    if (!loop.levels) {
      loop.guard = nullptr;
      drop_reductions(loop);
    }
    loop.over_gangs = loop.levels & Gang;
    report(loop);
    available &= inside(loop.levels) & (job.is_kernels() ? ~Gang : AllLevels);
    bool was_in_gang_loop = is_in_gang_loop;
    is_in_gang_loop |= loop.over_gangs;
    each_outer_loop(loop.body, [&](Loop &inner) { visit(inner, available); });
    is_in_gang_loop = was_in_gang_loop;
    loop.over_lanes = (loop.levels & ~Gang) && !any_statement(loop.body, needs_lanes);
  }
};

} // namespace

bool has_fewer(const Loop &loop, int64_t limit) {
  Value count = iterations(loop);
  return count->op == Op::Integer && count->value < limit;
}

bool needs_lanes(const Stmt &stmt) { return stmt.levels || (stmt.loop && stmt.loop->over_lanes); }

void schedule_loops(Job &job) {
  visit_statements(job.body, [&](const Stmt &stmt) {
    bool retries = std::any_of(stmt.body.begin(), stmt.body.end(), [](const Stmt &inner) {
      return inner.intrinsic == Intrinsic::AtomicSwapIf;
    });
    if (stmt.kind == Stmt::Repeat && !stmt.text.empty() && !retries)
      job.unit.remarks.push_back({stmt.position, "loop is sequential: " + stmt.text});
  });
  Scheduler(job, job.body, job.unit.remarks).run_outermost(job.body);
}

void collapse_quietly(const Job &job, const Body &around, Loop &loop) {
  std::vector<Remark> unheard;
  Scheduler(job, around, unheard).collapse_only(loop);
}

void schedule_quietly(const Job &job, Body &part) {
  std::vector<Remark> unheard;
  Scheduler(job, part, unheard).run_outermost(part);
}

} // namespace oacc
