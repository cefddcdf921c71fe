/* Rebuilds expressions from GIMPLE's three-address code, so that later passes see whole subscripts.
   The device's own compiler does the real optimising. */
#include "passes/passes.h"

namespace oacc {
namespace {

constexpr int largest_propagated = 48; /* nodes */

int node_count(Value value) {
  int count = 0;
  each_part(value, [&](Value) { count++; });
  return count;
}

bool always_leaves(const Stmt &stmt) {
  return (stmt.kind == Stmt::Jump && stmt.values.empty()) || stmt.kind == Stmt::Return ||
         stmt.kind == Stmt::Stop;
}

bool label_follows(const Body &body, size_t index, int wanted) {
  for (size_t i = index + 1; i < body.size() && body[i].kind == Stmt::Label; i++)
    if (body[i].label == wanted) return true;
  return false;
}

bool tidy_jumps(Body &body) {
  std::set<int> targets;
  for (const Stmt &stmt : body)
    if (stmt.kind == Stmt::Jump) targets.insert(stmt.label);
  Body kept;
  bool reachable = true, changed = false;
  for (size_t i = 0; i < body.size(); i++) {
    Stmt &stmt = body[i];
    if (stmt.loop) changed |= tidy_jumps(stmt.loop->body);
    if (stmt.kind == Stmt::Label) {
      if (!targets.count(stmt.label)) continue;
      reachable = true;
    }
    bool declares_memory = stmt.kind == Stmt::Declare && stmt.var->storage == Var::Memory;
    if (!reachable && !declares_memory) continue;
    if (stmt.kind == Stmt::Jump && !stmt.values.empty()) {
      if (is_integer(stmt.values[0], 0)) continue;
      if (stmt.values[0]->op == Op::Integer) {
        stmt.values.clear();
      } else if (i + 1 < body.size() && body[i + 1].kind == Stmt::Jump &&
                 body[i + 1].values.empty() && label_follows(body, i + 1, stmt.label)) {
        body[i + 1].values = {is_false(stmt.values[0])};
        continue;
      }
    }
    if (stmt.kind == Stmt::Jump && label_follows(body, i, stmt.label)) continue;
    if (always_leaves(stmt)) reachable = false;
    kept.push_back(std::move(stmt));
  }
  changed |= kept.size() != body.size();
  body = std::move(kept);
  return changed;
}

class Propagation {
public:
  explicit Propagation(const Body &whole) : assignments(count_assignments(whole)) {}

  void run(Body &body, VarMap<Value> known) {
    for (Stmt &stmt : body) {
      if (stmt.kind == Stmt::Label) keep_lasting(known);
      if (stmt.loop) {
        run_loop(stmt, known);
        continue;
      }
      each_operand(stmt, [&](Value &value) { value = substitute(value, known); });
      if (!stmt.var) continue;
      forget(known, {stmt.var});
      if (stmt.kind == Stmt::Assign && is_worth_knowing(stmt.var, stmt.values[0]))
        known[stmt.var] = stmt.values[0];
    }
  }

private:
  VarMap<int> assignments;
  VarSet open_indices;

  static Value substitute(Value value, const VarMap<Value> &known) {
    return rewrite(value, [&](Value part) {
      auto found = part->op == Op::Read ? known.find(part->var) : known.end();
      return found == known.end() ? part : found->second;
    });
  }

  static bool is_uniform(Value value) {
    return !contains(value, [](Value part) { return part->op == Op::Read && !part->var->fixed; });
  }

  static bool is_worth_knowing(Var *var, Value value) {
    if (var->fixed || reads_any(value, {var}) || node_count(value) > largest_propagated)
      return false;
    if (contains(value, [](Value part) { return part->op == Op::Load || part->pinned; }))
      return false;
    int64_t bytes;
    return var->temporary || strip_offset(value, &bytes)->operands.empty() ||
           (is_uniform(value) && !is_real(part_type(value->type)));
  }

  static void forget(VarMap<Value> &known, const VarSet &changed) {
    for (auto entry = known.begin(); entry != known.end();) {
      bool stale = changed.count(entry->first) || reads_any(entry->second, changed);
      entry = stale ? known.erase(entry) : std::next(entry);
    }
  }

  /* Whether VAR equals VALUE wherever it is read, by whichever path. */
  bool lasts(Var *var, Value value) {
    if (assignments[var] != 1) return false;
    if (!var->temporary) return is_uniform(value);
    return !contains(value, [&](Value part) {
      if (part->op != Op::Read || part->var->fixed || open_indices.count(part->var)) return false;
      return !part->var->temporary || assignments[part->var] != 1;
    });
  }

  void keep_lasting(VarMap<Value> &known) {
    for (auto entry = known.begin(); entry != known.end();)
      entry = lasts(entry->first, entry->second) ? std::next(entry) : known.erase(entry);
  }

  void run_loop(Stmt &stmt, VarMap<Value> &known) {
    VarMap<Value> on_entry = known;
    forget(known, assigned_in({stmt}));
    /* A reduction's address is used after the loop, the rest before it. */
    std::set<Value *> late;
    for (Reduction &reduction : stmt.loop->reductions) late.insert(&reduction.address);
    each_operand(stmt, [&](Value &value) {
      value = substitute(value, late.count(&value) ? known : on_entry);
    });
    for (const Dimension &dimension : stmt.loop->dimensions) open_indices.insert(dimension.index);
    run(stmt.loop->body, known);
    for (const Dimension &dimension : stmt.loop->dimensions) open_indices.erase(dimension.index);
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
    if (stmt.loop) separate_temporaries(stmt.loop->body, crossing);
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
    if (stmt.loop) {
      find_crossing(stmt.loop->body, crossing);
      for (const Reduction &reduction : stmt.loop->reductions) {
        crossing.insert(reduction.partial);
        if (reduction.variable) crossing.insert(reduction.variable);
      }
    }
    if (stmt.kind == Stmt::Label || stmt.loop) assigned.clear();
    if (stmt.var && stmt.kind != Stmt::Declare) assigned.insert(stmt.var);
  }
}

void fold_into_next(Body &body, VarMap<int> &reads, VarMap<int> &assignments) {
  Body result;
  for (Stmt &stmt : body) {
    if (stmt.loop) fold_into_next(stmt.loop->body, reads, assignments);
    while (!stmt.loop && !result.empty()) {
      const Stmt &last = result.back();
      if (last.kind != Stmt::Assign || !last.var->temporary || reads[last.var] != 1 ||
          assignments[last.var] != 1)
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

} // namespace

void simplify(Body &body, const VarSet &live_after) {
  constexpr int most_rounds = 6;
  while (tidy_jumps(body)) continue;
  VarSet crossing = live_after;
  find_crossing(body, crossing);
  separate_temporaries(body, crossing);
  bool changed = true;
  for (int round = 0; changed && round < most_rounds; round++) {
    Propagation(body).run(body, {});
    changed = remove_dead_code(body, live_after);
    while (tidy_jumps(body)) changed = true;
  }
}

void fold_temporaries(Body &body) {
  VarMap<int> reads, assignments = count_assignments(body);
  each_expression(body, [&](Value part) {
    if (part->op == Op::Read) reads[part->var]++;
  });
  fold_into_next(body, reads, assignments);
}

} // namespace oacc
