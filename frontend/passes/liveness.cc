/* Which registers hold a value that is still to be read. */
#include "passes/passes.h"
#include <utility>

namespace oacc {
namespace {

using Visitor = std::function<void(const Stmt &, const VarSet &live_after)>;

void add_reads(const Stmt &stmt, VarSet &live) {
  each_operand(const_cast<Stmt &>(stmt), [&](Value &value) {
    each_part(value, [&](Value part) {
      if (part->op == Op::Read) live.insert(part->var);
    });
  });
}

class Liveness {
public:
  /* Whether to ignore what dead assignments read; only right if AFTER is all that is live. */
  bool skips_dead_code = false;

  /* VISIT, if any, sees each statement of BODY and of its loops once. */
  VarSet before(const Body &body, const VarSet &after, const Visitor &visit) {
    std::map<int, VarSet> at_label;
    VarSet live;
    for (bool changed = true; changed;) {
      changed = false;
      live = pass(body, after, at_label, changed, nullptr);
    }
    bool unused = false;
    return visit ? pass(body, after, at_label, unused, visit) : live;
  }

private:
  std::map<const Loop *, VarSet> exposed_in_loop;

  /* What an iteration may read before it assigns it. */
  const VarSet &exposed(const Loop &loop) {
    auto known = exposed_in_loop.find(&loop);
    if (known != exposed_in_loop.end()) return known->second;
    bool outer = std::exchange(skips_dead_code, false);
    VarSet vars = before(loop.body, {}, nullptr);
    skips_dead_code = outer;
    return exposed_in_loop[&loop] = std::move(vars);
  }

  void step_over_loop(const Loop &loop, VarSet &live, const Visitor &visit) {
    const VarSet &carried = exposed(loop);
    for (const Reduction &reduction : loop.reductions) {
      live.insert(reduction.partial);
      if (reduction.variable) live.insert(reduction.variable);
    }
    live.insert(carried.begin(), carried.end());
    if (visit) before(loop.body, live, visit);
    for (const Dimension &dimension : loop.dimensions) live.erase(dimension.index);
    for (const Reduction &reduction : loop.reductions) live.erase(reduction.partial);
  }

  VarSet pass(const Body &body, VarSet live, std::map<int, VarSet> &at_label, bool &changed,
              const Visitor &visit) {
    for (auto stmt = body.rbegin(); stmt != body.rend(); ++stmt) {
      if (visit) visit(*stmt, live);
      if (skips_dead_code && stmt->kind == Stmt::Assign && !live.count(stmt->var)) continue;
      if (stmt->kind == Stmt::Return || stmt->kind == Stmt::Stop) live.clear();
      if (stmt->kind == Stmt::Label && at_label[stmt->label] != live) {
        at_label[stmt->label] = live;
        changed = true;
      }
      if (stmt->kind == Stmt::Jump) {
        if (stmt->values.empty()) live.clear();
        live.insert(at_label[stmt->label].begin(), at_label[stmt->label].end());
      }
      if (stmt->loop) step_over_loop(*stmt->loop, live, visit);
      if (stmt->var) live.erase(stmt->var);
      add_reads(*stmt, live);
    }
    return live;
  }
};

bool remove_marked(Body &body, const std::set<const Stmt *> &dead) {
  bool found = false;
  Body kept;
  for (Stmt &stmt : body) {
    if (stmt.loop) found |= remove_marked(stmt.loop->body, dead);
    bool is_empty_loop = stmt.loop && stmt.loop->body.empty() && stmt.loop->reductions.empty();
    if (dead.count(&stmt) || is_empty_loop)
      found = true;
    else
      kept.push_back(std::move(stmt));
  }
  body = std::move(kept);
  return found;
}

} // namespace

VarSet live_before(const Body &body, const VarSet &live_after) {
  return Liveness().before(body, live_after, nullptr);
}

bool remove_dead_code(Body &body, const VarSet &live_after) {
  VarSet mentioned = mentioned_in(body);
  std::set<const Stmt *> dead;
  Liveness liveness;
  liveness.skips_dead_code = true;
  liveness.before(body, live_after, [&](const Stmt &stmt, const VarSet &live) {
    if (stmt.kind != Stmt::Assign && stmt.kind != Stmt::Declare) return;
    const VarSet &needed = stmt.var->storage == Var::Register ? live : mentioned;
    if (!needed.count(stmt.var)) dead.insert(&stmt);
  });
  return remove_marked(body, dead);
}

std::map<const Loop *, VarSet> live_after_loops(const Body &body, const VarSet &live_after) {
  std::map<const Loop *, VarSet> result;
  Liveness().before(body, live_after, [&](const Stmt &stmt, const VarSet &live) {
    if (stmt.loop) result[stmt.loop] = live;
  });
  return result;
}

} // namespace oacc
