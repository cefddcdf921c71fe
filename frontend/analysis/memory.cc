#include "analysis/memory.h"
#include <tuple>

namespace oacc {
namespace {

struct Collector {
  std::vector<const Loop *> loops;
  std::vector<Access> found;
  bool has_jumped = false, with_routines = false;

  void add(Value address, Type type, bool writes, bool punned, bool conditional) {
    found.push_back({address, type, writes, punned, type != Type::Bytes, loops, conditional});
  }

  void add_loads(Value value, bool conditional) {
    if (value->op == Op::Load)
      add(value->operands[0], value->type, false, value->punned, conditional);
    for (size_t i = 0; i < value->operands.size(); i++)
      add_loads(value->operands[i], conditional || (value->op == Op::Select && i > 0));
  }

  void add_call(const Stmt &stmt, bool conditional) {
    for (size_t i = 0; i < stmt.values.size(); i++) {
      bool writes = stmt.effect == Stmt::Routine ? !stmt.only_reads.count(i)
                                                 : i == 0 && stmt.effect != Stmt::Output;
      if (stmt.values[i]->type == Type::Pointer && stmt.values[i]->op != Op::Literal)
        add(stmt.values[i], Type::Bytes, writes, true, conditional);
    }
  }

  void add_loop(const Loop &loop, bool conditional) {
    for (const Reduction &reduction : loop.reductions) {
      if (!reduction.address) continue;
      add(reduction.address, reduction.count ? Type::Bytes : reduction.partial->type, true,
          reduction.count || reduction.inferred, conditional);
      found.back().combines = true;
    }
    loops.push_back(&loop);
    add_body(loop.body, conditional);
    loops.pop_back();
  }

  void add_body(const Body &body, bool is_in_branch) {
    for (const Stmt &stmt : body) {
      bool conditional = is_in_branch || has_jumped;
      each_value(stmt, [&](Value value) { add_loads(value, conditional); });
      if (stmt.kind == Stmt::Store)
        add(stmt.values[0], stmt.values[1]->type, true, stmt.punned, conditional);
      if (stmt.kind == Stmt::Call && stmt.effect >= Stmt::Atomic && stmt.effect <= Stmt::Output)
        add_call(stmt, conditional);
      if (with_routines && is_routine_call(stmt)) add_call(stmt, conditional);
      has_jumped |= stmt.kind == Stmt::Jump || stmt.kind == Stmt::Return;
      if (stmt.loop)
        add_loop(*stmt.loop, conditional);
      else
        each_body(stmt, [&](const Body &inner) { add_body(inner, true); });
    }
  }
};

Type alias_class(Type type) {
  return is_integer(type) ? integer_type(type_size(type), false) : part_type(type);
}

bool is_whole_variable(const Var *root) { return root->storage != Var::Register || root->object; }

bool is_pointer_or_null(Value value) {
  return value->op == Op::Select && is_integer(value->operands[2], 0);
}

/* Stands for a register that no assignment has been seen for yet. */
Var *const undecided = new_temporary(Type::Pointer);

Var *meet(Var *a, Var *b) { return a == undecided || a == b ? b : b == undecided ? a : nullptr; }

} // namespace

std::vector<Access> accesses_in(const Body &body) {
  Collector collector;
  collector.add_body(body, false);
  return std::move(collector.found);
}

std::vector<Access> accesses_and_arguments_in(const Body &body) {
  Collector collector;
  collector.with_routines = true;
  collector.add_body(body, false);
  return std::move(collector.found);
}

std::vector<Access> loads_in(Value value) {
  Collector collector;
  collector.add_loads(value, false);
  return std::move(collector.found);
}

const Stmt *find_opaque_call(const Body &body) {
  const Stmt *found = nullptr;
  any_statement(body, [&](const Stmt &stmt) {
    if (stmt.kind == Stmt::Call && stmt.effect <= Stmt::Library) found = &stmt;
    return found != nullptr;
  });
  return found;
}

Roots::Roots(const Body &whole) {
  Body &body = const_cast<Body &>(whole);
  solve(body);
  each_statement(body, [&](Stmt &stmt) {
    bool known_call =
        stmt.kind == Stmt::Call && stmt.effect >= Stmt::Atomic && stmt.effect <= Stmt::Output;
    for (size_t i = 0; i < stmt.values.size(); i++) {
      bool tracked = stmt.kind == Stmt::Assign && !stmt.var->fixed && root(value_of(stmt.var));
      scan(stmt.values[i], tracked || known_call || stmt.intrinsic == Intrinsic::Free ||
                               (stmt.kind == Stmt::Store && i == 0));
    }
    if (stmt.loop) each_operand(stmt, [&](Value &value) { scan(value, true); });
  });
}

void Roots::solve(Body &body) {
  std::vector<std::pair<Var *, Value>> flows;
  each_statement(body, [&](Stmt &stmt) {
    if (stmt.var && stmt.var->type == Type::Pointer && stmt.kind != Stmt::Declare) {
      bool allocates = stmt.kind == Stmt::Call && stmt.effect >= Stmt::Heap;
      root_of_register[stmt.var] = stmt.kind == Stmt::Assign || allocates ? undecided : nullptr;
      if (allocates) flows.emplace_back(stmt.var, nullptr);
      if (stmt.kind == Stmt::Assign) flows.emplace_back(stmt.var, stmt.values[0]);
    }
    if (!stmt.loop) return;
    for (const Dimension &dimension : stmt.loop->dimensions)
      if (dimension.index->type == Type::Pointer) {
        root_of_register[dimension.index] = undecided;
        flows.emplace_back(dimension.index, dimension.lower);
      }
    for (const Reduction &reduction : stmt.loop->reductions)
      if (reduction.partial->type == Type::Pointer && !reduction.count) {
        root_of_register[reduction.partial] = nullptr;
        flows.emplace_back(reduction.partial, load(Type::Pointer, zero(Type::Pointer)));
        flows.emplace_back(reduction.variable, value_of(reduction.partial));
      }
  });
  each_statement(body, [&](Stmt &stmt) {
    if (stmt.kind == Stmt::Call && stmt.var && stmt.effect < Stmt::Heap)
      root_of_register[stmt.var] = nullptr;
  });
  for (bool changed = true; changed;) {
    changed = false;
    for (auto [var, value] : flows) {
      /* Fresh memory is a root of its own. */
      Var *merged = meet(root_of_register[var], value ? root(value) : var);
      changed |= merged != root_of_register[var];
      root_of_register[var] = merged;
    }
  }
  for (auto &entry : root_of_register)
    if (entry.second == undecided) entry.second = nullptr;
}

Var *Roots::root(Value address) const {
  if (is_displacement(address)) return root(address->operands[0]);
  if (is_pointer_or_null(address)) return root(address->operands[1]);
  if (address->op == Op::Select)
    return meet(root(address->operands[1]), root(address->operands[2]));
  if (address->op == Op::Address) return address->var;
  if (address->op != Op::Read) return nullptr;
  if (address->var->fixed) return address->var;
  auto found = root_of_register.find(address->var);
  if (found != root_of_register.end()) return found->second;
  return address->var->holds_partials ? address->var : nullptr;
}

void Roots::scan(Value value, bool followed) {
  if (value->var && value->type == Type::Pointer && !followed)
    if (Var *lost = root(value)) escaped.insert(lost);
  bool keeps_root = is_displacement(value) || (value->op == Op::Select && root(value));
  for (Value operand : value->operands)
    scan(operand, value->op == Op::Load || is_comparison(value->op) || (keeps_root && followed));
}

VarSet Roots::written_in(const Body &body) const {
  VarSet written;
  for (const Access &access : accesses_and_arguments_in(body))
    if (Var *found = access.writes ? root(access.address) : nullptr) written.insert(found);
  return written;
}

bool Roots::may_overlap(const Access &a, const Access &b) const {
  Var *x = root(a.address), *y = root(b.address);
  if (x && x == y) {
    int64_t from, to;
    if (a.type == Type::Bytes || b.type == Type::Bytes || !direct_base(a.address, &from) ||
        !direct_base(b.address, &to))
      return true;
    return from < to + type_size(b.type) && to < from + type_size(a.type);
  }
  if (!a.punned && !b.punned && alias_class(a.type) != alias_class(b.type)) return false;
  auto is_exclusive = [](const Var *var) {
    bool is_fresh = var && var->storage == Var::Register && !var->fixed;
    return var &&
           (var->restricted || var->storage == Var::Memory || var->target.hidden || is_fresh);
  };
  /* A pointer that the region loads may be the very one that the host gave another name. */
  auto may_be_original = [](const Var *loaded, const Var *other) {
    return loaded && other && loaded->fixed && !loaded->input && other->target.has_aliases;
  };
  if (may_be_original(x, y) || may_be_original(y, x)) return true;
  if (x && y)
    return !is_exclusive(x) && !is_exclusive(y) && !(is_whole_variable(x) && is_whole_variable(y));
  Var *known = x ? x : y;
  return !is_exclusive(known) || escapes(known);
}

std::vector<Access> Roots::one_of_each_kind(const std::vector<Access> &accesses) const {
  std::set<std::tuple<Var *, Type, bool, bool>> seen;
  std::vector<Access> kinds;
  for (const Access &access : accesses)
    if (seen.emplace(root(access.address), access.type, access.writes, access.punned).second)
      kinds.push_back(access);
  return kinds;
}

bool is_gangs_own(const Var *root) {
  return root && (root->storage == Var::Memory || (root->storage == Var::Register && !root->fixed));
}

Var *direct_base(Value address, int64_t *bytes) {
  Value base = strip_offset(address, bytes);
  return base->op == Op::Address || (base->op == Op::Read && base->var->fixed) ? base->var
                                                                               : nullptr;
}

VarMap<Fields> separable_objects(const Body &body) {
  VarMap<Fields> objects;
  VarMap<int> unexplained_uses;
  each_expression(body, [&](Value part) {
    if (part->var) unexplained_uses[part->var]++;
  });
  for (const Access &access : accesses_in(body)) {
    int64_t bytes;
    Var *base = direct_base(access.address, &bytes);
    if (!base || !access.plain) continue;
    Type known = objects[base].emplace(bytes, access.type).first->second;
    if (known == access.type) unexplained_uses[base]--;
  }
  for (auto object = objects.begin(); object != objects.end();) {
    bool separable = unexplained_uses[object->first] == 0;
    int64_t end = 0;
    for (auto [bytes, type] : object->second) {
      separable &= bytes >= end;
      end = bytes + type_size(type);
    }
    object = separable ? std::next(object) : objects.erase(object);
  }
  return objects;
}

} // namespace oacc
