/* Where the variables of device code live.  A lane's are its own, and a gang's are in its fast
   memory, while they fit.  The rest are on the stacks, as are a worker's: how many there are is not
   known.  Of a scalar that a routine only reads each lane has a copy, which needs no barrier and
   which the device's compiler can see through. */
#include "lower/lower.h"
#include <algorithm>

namespace oacc {
namespace {

constexpr int64_t shared_memory_budget = 24 << 10;
constexpr int64_t largest_local = 64 << 10;

struct Placement {
  bool is_kernel;
  int64_t shared_bytes = 0;
  VarMap<Var *> on_stack;

  bool fits(Var *var, Scope scope) {
    if (scope == Scope::Lane) return var->size <= largest_local;
    if (scope == Scope::Worker || !is_kernel || shared_bytes + var->size > shared_memory_budget)
      return false;
    shared_bytes += var->size;
    return true;
  }

  void place(Body &body, Scope scope, Body &allocations) {
    auto placed =
        std::find_if(body.begin(), body.end(), [](const Stmt &stmt) { return stmt.position.line; });
    for (Stmt &stmt : body) {
      if (!stmt.position.line && placed != body.end()) stmt.position = placed->position;
      if (stmt.loop)
        run(stmt.loop->body, scope_inside(*stmt.loop, scope));
      else
        each_body(stmt, [&](Body &inner) { place(inner, scope, allocations); });
      if (stmt.kind != Stmt::Declare || stmt.var->storage != Var::Memory) continue;
      if (stmt.var->read_only) continue;
      stmt.var->per_gang = scope == Scope::Gang;
      if (fits(stmt.var, scope)) continue;
      Var *pointer = on_stack[stmt.var] = new_register(stmt.var->name, Type::Pointer);
      append(allocations, allocate_on_stack(pointer, wide(stmt.var->size), stmt.position));
    }
  }

  void run(Body &body, Scope scope) {
    Body allocations;
    place(body, scope, allocations);
    body.insert(body.begin(), allocations.begin(), allocations.end());
  }
};

} // namespace

void place_variables(Body &body, Scope scope, bool is_kernel) {
  Placement placement{is_kernel, 0, {}};
  placement.run(body, scope);
  rewrite(body, [&](Value part) {
    bool moved = part->op == Op::Address && placement.on_stack.count(part->var);
    return moved ? value_of(placement.on_stack[part->var]) : part;
  });
}

} // namespace oacc
