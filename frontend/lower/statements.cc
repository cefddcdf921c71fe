/* Statements, and the barriers that keep the lanes of a gang or a worker in step. */
#include "lower/lowering.h"

namespace oacc {
namespace {

/* OpenCL would otherwise test the pointer for its address space at each sum. */
bool is_count_in_gang_memory(const Stmt &stmt) {
  if (stmt.intrinsic != Intrinsic::AtomicAdd || stmt.var->type != Type::U32) return false;
  Value base = stmt.values[0];
  while (base->op == Op::Offset) base = base->operands[0];
  return base->op == Op::Address && base->var->storage == Var::Memory && base->var->per_gang;
}

} // namespace

uint32_t stop_key(const Stmt &stmt) {
  uint32_t hash = 2166136261U + uint32_t(stmt.values.size()); /* FNV-1a */
  for (char c : stmt.text) hash = (hash ^ uint8_t(c)) * 16777619U;
  return hash | 0x80000000U; /* small keys are the runtime's own */
}

void Lowering::emit_around(Step step, const Emitter &body, const Emitter &otherwise) {
  Code *outer = out;
  out = &step.body;
  body();
  out = &step.otherwise;
  if (otherwise) otherwise();
  out = outer;
  emit(std::move(step));
}

void Lowering::emit_if(Value condition, const Emitter &body, const Emitter &otherwise) {
  if (is_integer(condition, 1)) return body();
  emit_around(make_step(Step::If, nullptr, {condition}), body, otherwise);
}

void Lowering::emit_for(Var *counter, Value first, Value bound, Value step,
                        Step::Unrolling unrolling, const Emitter &body) {
  Type type = counter->type;
  Step loop = make_step(Step::For, counter,
                        {convert(type, first), convert(type, bound), convert(type, step)});
  loop.unrolling = unrolling;
  emit_around(std::move(loop), body);
}

void Lowering::emit_call(const std::string &name, std::vector<Value> arguments, Var *result) {
  Step step = make_step(Step::Call, result, std::move(arguments));
  step.text = name;
  emit(std::move(step));
}

void Lowering::set(Var *var, Value value) {
  emit(make_step(Step::Assign, var, {convert(var->type, value)}));
}

/* VALUE as it is now, whatever is assigned or stored later. */
Value Lowering::named(const char *name, Value value) {
  if (value->op == Op::Integer || (value->op == Op::Read && value->var->fixed)) return value;
  Var *var = new_register(name, value->type);
  before_reading(value);
  set(var, value);
  return value_of(var);
}

/* The lane's number among those of the scope, and how many they are. */
Value Lowering::own_lane() const {
  return scope == Scope::Lane ? small(0)
                              : ask(scope == Scope::Gang ? Fact::Lane : Fact::VectorLane);
}
Value Lowering::own_lanes() const {
  return scope == Scope::Lane ? small(1)
                              : ask(scope == Scope::Gang ? Fact::Lanes : Fact::VectorLength);
}
Value Lowering::is_first_lane() const { return is_zero(own_lane()); }

void Lowering::barrier() {
  Step step = make_step(Step::Barrier);
  step.scope = scope;
  if (scope != Scope::Lane) emit(step);
  pending = {};
}

void Lowering::barrier_if_pending() {
  if (pending.loads || pending.stores || pending.first_lane_stores) barrier();
}

/* No store is then outstanding, and any load may have been made. */
void Lowering::before_paths_meet() {
  if (pending.stores || pending.first_lane_stores) barrier();
  pending.loads = true;
}

void Lowering::before_reading(Value value) {
  if (has_load(value)) before_paths_meet();
}

void Lowering::by_first_lane(Step step) {
  if (scope == Scope::Lane) return emit(std::move(step));
  if (pending.loads || pending.stores) barrier();
  emit_if(is_first_lane(), [&] { emit(std::move(step)); });
  pending.first_lane_stores = true;
}

/* No other thread can reach the memory of a gang that is one core.  False if it is not that. */
bool Lowering::lower_own_atomic(const Stmt &stmt) {
  if (form != Form::Cores || stmt.intrinsic != Intrinsic::AtomicAdd) return false;
  Var *root = roots.root(stmt.values[0]);
  if (!root || (root->storage != Var::Memory && !gang_copies.count(root))) return false;
  Value place = load(stmt.var->type, stmt.values[0]), addend = named("addend", stmt.values[1]);
  Value old = named("old", place);
  emit(make_step(Step::Store, nullptr, {place, plus(old, addend)}));
  set(stmt.var, old);
  return true;
}

void Lowering::lower_call(const Stmt &stmt) {
  if (lower_own_atomic(stmt)) return;
  Step step = make_step(Step::Call, stmt.var, stmt.values);
  step.text = stmt.text;
  step.follows_first = stmt.effect == Stmt::Atomic;
  if (!stmt.text.empty() && stmt.effect != Stmt::Output)
    step.values.insert(step.values.begin(), ask(Fact::Context));
  if (is_count_in_gang_memory(stmt)) {
    step.text = "OACC_ADD_IN_GANG";
    step.values = {load(Type::U32, stmt.values[0]), stmt.values[1]};
    step.follows_first = false;
  }
  if (scope == Scope::Lane || stmt.effect == Stmt::Stack) {
    for (Value value : stmt.values) before_reading(value);
    return emit(std::move(step));
  }
  if (!stmt.levels) {
    by_first_lane(std::move(step));
    if (stmt.var && (stmt.effect != Stmt::Atomic || read_registers.count(stmt.var)))
      broadcast(stmt.var);
    if (!allocates(stmt)) return;
    Pending before = pending;
    emit_if(is_zero(ask(Fact::HasHeap)), [&] { broadcast(variable_of(Fact::StackTop)); });
    pending = before;
    return;
  }
  step.scope = stmt.levels == Vector && has_workers ? Scope::Worker : scope;
  if (step.scope == scope) {
    before_paths_meet();
    return emit(std::move(step));
  }
  barrier_if_pending();
  emit_if(is_zero(ask(Fact::Worker)), [&] { emit(std::move(step)); });
  pending.stores = true;
  if (stmt.var) broadcast(stmt.var);
}

void Lowering::lower_if(const Stmt &stmt) {
  before_reading(stmt.values[0]);
  Pending before = pending, after;
  auto branch = [&](const Body &body) {
    pending = before;
    lower_body(body);
    after.loads |= pending.loads;
    after.stores |= pending.stores;
    after.first_lane_stores |= pending.first_lane_stores;
  };
  emit_around(
      make_step(Step::If, nullptr, stmt.values), [&] { branch(stmt.body); },
      [&] { branch(stmt.otherwise); });
  pending = after;
}

void Lowering::lower_stop(const Stmt &stmt) {
  Value status = stmt.values.empty() ? small(0) : stmt.values[0];
  before_reading(status);
  function.stops.push_back(stmt);
  for (size_t i = 1; i < stmt.values.size(); i++) {
    before_reading(stmt.values[i]);
    emit_call("oacc_note", {ask(Fact::Context), integer(Type::U32, stop_key(stmt)),
                            integer(Type::I32, int64_t(i)), stmt.values[i]});
  }
  emit_call("oacc_stop", {ask(Fact::Context), integer(Type::U32, stop_key(stmt)), status});
  emit(giving_up);
}

/* A guarded loop's body is lowered twice, and each copy has labels of its own. */
int Lowering::own_label(int label) {
  int &own = labels[label];
  return own ? own : own = new_label();
}

void Lowering::lower_statement(const Stmt &stmt) {
  switch (stmt.kind) {
  case Stmt::Assign:
    before_reading(stmt.values[0]);
    return set(stmt.var, stmt.values[0]);
  case Stmt::Store: {
    Value place = load(stmt.values[1]->type, stmt.values[0], stmt.punned);
    Step step = make_step(Step::Store, nullptr, {place, stmt.values[1]});
    if (stmt.values[0]->op == Op::Address && stmt.values[0]->var->read_only) {
      before_reading(stmt.values[1]);
      return emit(step);
    }
    if (!stmt.once) return by_first_lane(step);
    return emit_if(and_then(is_zero(ask(Fact::Gang)), is_zero(ask(Fact::Lane))),
                   [&] { emit(step); });
  }
  case Stmt::Call:
    return lower_call(stmt);
  case Stmt::If:
    return lower_if(stmt);
  case Stmt::Repeat:
    before_paths_meet();
    return emit_around(make_step(Step::Repeat), [&] {
      lower_body(stmt.body);
      before_paths_meet();
    });
  case Stmt::Break:
    before_paths_meet();
    return emit(make_step(Step::Break));
  case Stmt::Label:
  case Stmt::Jump: {
    before_paths_meet();
    Step step = make_step(stmt.kind == Stmt::Label ? Step::Label : Step::Jump);
    step.label = own_label(stmt.label);
    return emit(step);
  }
  case Stmt::Return:
    before_paths_meet();
    if (stack_bottom) set(variable_of(Fact::StackTop), value_of(stack_bottom));
    return emit(make_step(Step::Return, nullptr, stmt.values));
  case Stmt::Stop:
    return lower_stop(stmt);
  case Stmt::Nest:
    return lower_loop(*stmt.loop);
  case Stmt::Declare:
    /* It may be read before it is set, and a device's compiler makes anything of that. */
    if (stmt.var->storage == Var::Register) set(stmt.var, zero(stmt.var->type));
    return;
  case Stmt::Meet: {
    Step step = make_step(Step::Barrier);
    step.scope = Scope::Gang;
    return emit(step);
  }
  case Stmt::Limit:
  case Stmt::Launch:
    return;
  }
}

void Lowering::lower_body(const Body &body) {
  for (const Stmt &stmt : body) lower_statement(stmt);
}

} // namespace oacc
