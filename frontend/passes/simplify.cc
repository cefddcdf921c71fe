/* Rebuilds expressions from GIMPLE's three-address code, so that later passes see whole subscripts.
   The device's own compiler does the real optimising. */
#include "passes/passes.h"
#include <unordered_map>

namespace oacc {
namespace {

/* In parts of an expression. */
constexpr int largest_propagated = 48, largest_folded = 1000;

bool is_worth_knowing(Var *var, Value value) {
  if (var->fixed || value->size > largest_propagated || reads(value, var)) return false;
  if (contains(value, [](Value part) { return part->op == Op::Load || part->pinned; }))
    return false;
  int64_t bytes;
  return var->temporary || strip_offset(value, &bytes)->operands.empty() ||
         (is_uniform(value) && !is_real(part_type(value->type)));
}

/* Replaces registers by the values that they were given.  Each assignment has a time, and a value
   serves until one of its own registers is assigned again, or a path joins that went around it. */
class Propagation {
public:
  explicit Propagation(const Body &whole) : assignments(count_assignments(whole)) {
    std::set<int> passed;
    visit_statements(whole, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Label) passed.insert(stmt.label);
      if (stmt.kind == Stmt::Jump && passed.count(stmt.label)) loop_heads.insert(stmt.label);
    });
  }

  void run(Body &body) {
    for (Stmt &stmt : body) {
      if (stmt.loop) {
        run_nest(stmt);
        continue;
      }
      for (Value &value : stmt.values) value = substitute(value);
      if (stmt.kind == Stmt::Jump) first_jump.emplace(stmt.label, now);
      if (stmt.kind == Stmt::Label) forget_since(is_loop_head(stmt) ? 0 : first_jump[stmt.label]);
      if (stmt.kind == Stmt::Repeat) expect_changes(assigned_in(stmt.body));
      each_body(stmt, [&](Body &inner) { run_inner(inner, stmt.kind == Stmt::Repeat); });
      if (stmt.var) note_assignment(stmt);
    }
  }

private:
  struct Fact {
    int time = 0; /* of the last assignment */
    Value value = nullptr;
  };
  VarMap<int> assignments;
  VarSet open_indices;
  std::unordered_map<const Var *, Fact> facts;
  std::vector<std::pair<int, Var *>> learnt; /* by time */
  std::map<int, int> first_jump;             /* by label, the time */
  std::set<int> loop_heads;                  /* labels with a jump behind them */
  int now = 0;

  bool is_loop_head(const Stmt &stmt) const { return loop_heads.count(stmt.label) != 0; }

  Value substitute(Value value) {
    return rewrite(value, [&](Value part) {
      if (part->op != Op::Read) return part;
      const Fact &fact = facts[part->var];
      bool serves = fact.value && !contains(fact.value, [&](Value used) {
                      return used->op == Op::Read && facts[used->var].time > fact.time;
                    });
      return serves ? fact.value : part;
    });
  }

  void note_assignment(const Stmt &stmt) {
    bool learns = stmt.kind == Stmt::Assign && is_worth_knowing(stmt.var, stmt.values[0]);
    facts[stmt.var] = {++now, learns ? stmt.values[0] : nullptr};
    if (learns) learnt.emplace_back(now, stmt.var);
  }

  void expect_changes(const VarSet &vars) {
    for (Var *var : vars) facts[var] = {++now, nullptr};
  }

  /* Whether VAR equals VALUE wherever it is read, by whichever path. */
  bool lasts(Var *var, Value value) {
    if (assignments[var] != 1) return false;
    if (!var->temporary) return is_uniform(value) && !value->may_trap;
    return !contains(value, [&](Value part) {
      if (part->op != Op::Read || part->var->fixed || open_indices.count(part->var)) return false;
      return !part->var->temporary || assignments[part->var] != 1;
    });
  }

  void forget_since(int time) {
    for (; !learnt.empty() && learnt.back().first > time; learnt.pop_back()) {
      Fact &fact = facts[learnt.back().second];
      if (fact.value && !lasts(learnt.back().second, fact.value)) fact.value = nullptr;
    }
  }

  void run_inner(Body &body, bool is_loop) {
    int start = now;
    run(body);
    forget_since(start);
    if (is_loop) expect_changes(assigned_in(body));
  }

  void run_nest(Stmt &stmt) {
    /* A reduction's address is used after the loop, the rest before it. */
    std::set<Value *> late;
    for (Reduction &reduction : stmt.loop->reductions) late.insert(&reduction.address);
    each_operand(stmt, [&](Value &value) {
      if (!late.count(&value)) value = substitute(value);
    });
    VarSet assigned = assigned_in({stmt});
    expect_changes(assigned);
    for (Value *address : late)
      if (*address) *address = substitute(*address);
    for (const Dimension &dimension : stmt.loop->dimensions) open_indices.insert(dimension.index);
    run_inner(stmt.loop->body, false);
    for (const Dimension &dimension : stmt.loop->dimensions) open_indices.erase(dimension.index);
    expect_changes(assigned);
  }
};

/* Gives each value of a temporary that is used up before the next label a variable of its own. */
void separate_temporaries(Body &body, const VarSet &crossing) {
  VarMap<Var *> current;
  for (Stmt &stmt : body) {
    each_operand(stmt, [&](Value &value) {
      value = rewrite(value, [&](Value part) {
        return part->op == Op::Read && current.count(part->var) ? value_of(current[part->var])
                                                                : part;
      });
    });
    each_body(stmt, [&](Body &inner) { separate_temporaries(inner, crossing); });
    bool assigns = stmt.var && stmt.kind != Stmt::Declare;
    if (assigns && stmt.var->temporary && !crossing.count(stmt.var))
      stmt.var = current[stmt.var] = copy_variable(*stmt.var);
  }
}

void find_crossing(Body &body, VarSet &crossing) {
  VarSet assigned;
  for (Stmt &stmt : body) {
    each_operand(stmt, [&](Value &value) {
      each_part(value, [&](Value part) {
        if (part->op == Op::Read && !assigned.count(part->var)) crossing.insert(part->var);
      });
    });
    each_body(stmt, [&](Body &inner) { find_crossing(inner, crossing); });
    if (stmt.loop) {
      for (const Reduction &reduction : stmt.loop->reductions) {
        crossing.insert(reduction.partial);
        if (reduction.variable) crossing.insert(reduction.variable);
      }
    }
    if (stmt.kind == Stmt::Label || stmt.kind >= Stmt::If) assigned.clear();
    if (stmt.var && stmt.kind != Stmt::Declare) assigned.insert(stmt.var);
  }
}

/* Whether STORE puts back what LOAD took from there, changed, and holds all its USES. */
bool is_update(const Stmt &load, const Stmt &store, int uses) {
  Value loaded = load.values[0];
  if (store.kind != Stmt::Store || loaded->op != Op::Load || loaded->pinned ||
      loaded->operands[0] != store.values[0])
    return false;
  each_part(store.values[1], [&](Value part) { uses -= part == value_of(load.var); });
  return uses == 0;
}

void fold_into_next(Body &body, VarMap<int> &uses, VarMap<int> &assignments) {
  Body result;
  for (Stmt &stmt : body) {
    each_body(stmt, [&](Body &inner) { fold_into_next(inner, uses, assignments); });
    while (!stmt.loop && !result.empty()) {
      const Stmt &last = result.back();
      if (last.kind != Stmt::Assign || !last.var->temporary || assignments[last.var] != 1 ||
          last.values[0]->size > largest_folded ||
          (uses[last.var] != 1 && !is_update(last, stmt, uses[last.var])))
        break;
      bool used = false;
      for (Value &value : stmt.values)
        value = rewrite(value, [&](Value part) {
          if (part->op != Op::Read || part->var != last.var) return part;
          used = true;
          return last.values[0];
        });
      if (!used) break;
      result.pop_back();
    }
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

bool remove_marked(Body &body, const std::function<bool(const Stmt &)> &is_dead) {
  bool found = false;
  Body kept;
  for (Stmt &stmt : body) {
    each_body(stmt, [&](Body &inner) { found |= remove_marked(inner, is_dead); });
    bool is_empty = stmt.loop
                        ? stmt.loop->body.empty() && stmt.loop->reductions.empty()
                        : stmt.kind == Stmt::If && stmt.body.empty() && stmt.otherwise.empty();
    if (is_empty || is_dead(stmt))
      found = true;
    else
      kept.push_back(std::move(stmt));
  }
  body = std::move(kept);
  return found;
}

} // namespace

bool remove_dead_code(Body &body, const VarSet &live_after) {
  std::set<const Stmt *> dead = dead_assignments(body, live_after);
  VarSet addressed;
  each_expression(body, [&](Value part) {
    if (part->op == Op::Address) addressed.insert(part->var);
  });
  return remove_marked(body, [&](const Stmt &stmt) {
    bool declares_memory = stmt.kind == Stmt::Declare && stmt.var->storage != Var::Register;
    return declares_memory ? !addressed.count(stmt.var) : dead.count(&stmt) != 0;
  });
}

void structure_as_read(Body &body, const VarSet &live_after) {
  VarSet crossing = live_after;
  for (auto [var, count] : count_assignments(body))
    if (count == 1) crossing.insert(var);
  find_crossing(body, crossing);
  separate_temporaries(body, crossing);
  fold_temporaries(body);
  structure(body);
}

void simplify(Body &body, const VarSet &live_after) {
  constexpr int most_rounds = 6;
  bool changed = true;
  for (int round = 0; changed && round < most_rounds; round++) {
    Propagation(body).run(body);
    changed = remove_dead_code(body, live_after);
    fold_temporaries(body);
    changed |= structure(body);
  }
}

void fold_temporaries(Body &body) {
  VarMap<int> uses, assignments = count_assignments(body);
  each_expression(body, [&](Value part) {
    if (part->op == Op::Read) uses[part->var]++;
  });
  fold_into_next(body, uses, assignments);
}

} // namespace oacc
