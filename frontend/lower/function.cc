/* Whole kernels and routines: their starts and their ends. */
#include "lower/early_loads.h"
#include "lower/lowering.h"
#include "lower/prefetch.h"

namespace oacc {
namespace {

constexpr int64_t partial_cell = 16; /* bytes for one real number of any type */
constexpr int rows_of_a_tile = 2;

std::vector<Reduction> scalar_reductions(const Kernel &kernel) {
  std::vector<Reduction> scalars;
  for (const Reduction &reduction : kernel.reductions)
    if (!reduction.count) scalars.push_back(reduction);
  return scalars;
}

std::vector<Value> real_parts(Value value) {
  if (!is_complex(value->type)) return {value};
  return {unary(Op::RealPart, value), unary(Op::ImaginaryPart, value)};
}

/* Each real number has a row of cells, with one for each gang. */
Value partial_at(Type type, int row, Value gang) {
  Value index = plus(times(widened(ask(Fact::Gangs)), wide(row)), gang);
  return apply(type, "OACC_PARTIAL", {literal(Type::Void, type_name(type)), index});
}

} // namespace

Lowering::Lowering(Function &made, Form wanted)
    : function(made), form(wanted), roots(made.source), out(&made.code), scope(made.scope) {
  each_expression(made.source, [&](Value part) {
    if (part->op == Op::Read) read_registers.insert(part->var);
  });
}

/* Only the gang that comes last goes on.  It combines the gangs' results in a fixed order, so the
   total is the same in every run. */
void Lowering::combine_gangs(const std::vector<Reduction> &reductions) {
  Var *is_last = new_register("is_last", Type::I32), *gang = new_register("k", Type::I64);
  set(is_last, small(0));
  emit_if(is_first_lane(), [&] {
    int row = 0;
    for (const Reduction &reduction : reductions)
      for (Value part : real_parts(value_of(reduction.partial)))
        emit(make_step(Step::Store, nullptr,
                       {partial_at(part->type, row++, ask(Fact::Gang)), part}));
    emit_call("oacc_arrives_last", {ask(Fact::Context)}, is_last);
  });
  if (scope != Scope::Lane) broadcast(is_last);
  emit_if(is_zero(value_of(is_last)), [&] { emit(make_step(Step::Return)); });
  if (reductions.empty()) return;
  for (const Reduction &reduction : reductions) set(reduction.partial, identity(reduction));
  emit_for(gang, own_lane(), ask(Fact::Gangs), own_lanes(), Step::AsUsual, [&] {
    int row = 0;
    for (const Reduction &reduction : reductions) {
      Value own = value_of(reduction.partial);
      Value other = partial_at(part_type(own->type), row++, value_of(gang));
      if (is_complex(own->type))
        other = make_complex(own->type, other, partial_at(other->type, row++, value_of(gang)));
      set(reduction.partial, combine(reduction, own, named("other", other)));
    }
  });
  for (const Reduction &reduction : reductions)
    if (scope != Scope::Lane) reduce(reduction);
}

void Lowering::finish(const Kernel &kernel) {
  std::vector<Reduction> scalars = scalar_reductions(kernel);
  /* Lanes may also still be reading, as unchanging, what the epilogue is about to store. */
  if (scalars.empty() && !kernel.epilogue.empty()) barrier();
  before_paths_meet();
  emit_if(binary(Op::Greater, ask(Fact::Gangs), small(1)), [&] { combine_gangs(scalars); });
  for (const Reduction &reduction : kernel.reductions)
    if (reduction.count) combine_gangs_arrays(reduction);
  Value is_first = is_first_lane();
  scope = Scope::Lane;
  emit_if(is_first, [&] {
    for (const Reduction &reduction : scalars)
      lower_statement(accumulate(reduction, value_of(reduction.partial)));
    lower_body(kernel.epilogue);
    emit_call("oacc_finish", {ask(Fact::Context)});
  });
}

void Lowering::lower_kernel(const Kernel &kernel) {
  has_workers = kernel.flags & Kernel::Workers;
  flags = kernel.flags;
  fixed_rows = covered_rows(kernel);
  if (kernel.estimates[GANG_STACK] || kernel.estimates[WORKER_STACK] ||
      kernel.estimates[LANE_STACK] || uses_stack(kernel.body) || find_opaque_call(kernel.body))
    emit_call("oacc_use_stack", {ask(Fact::Context), zero(Type::U64), ask(Fact::GangStack)});
  plan_interleaving();
  lower_kernel_body(kernel);
  interleave_accesses();
  if (kernel.flags & Kernel::Finishes) finish(kernel);
}

void Lowering::lower_routine(const Routine &routine) {
  Stmt last = leave();
  if (routine.result != Type::Void) last.values = {zero(routine.result)};
  giving_up.values = last.values;
  pending.loads = true;
  if (uses_stack(routine.body)) stack_bottom = named("bottom", ask(Fact::StackTop))->var;
  lower_body(routine.body);
  if (routine.body.empty() || routine.body.back().kind != Stmt::Return) lower_statement(last);
}

Scope scope_of(const Routine &routine) {
  return routine.levels & (Gang | Worker) ? Scope::Gang
         : routine.levels                 ? Scope::Worker
                                          : Scope::Lane;
}

int64_t partial_size(const Kernel &kernel) {
  int64_t size = 0;
  for (const Reduction &reduction : scalar_reductions(kernel))
    size += is_complex(reduction.partial->type) ? 2 * partial_cell : partial_cell;
  return size;
}

int covered_rows(const Kernel &kernel) {
  if (kernel.flags & (Kernel::Finishes | Kernel::Batches)) return 0;
  return kernel.flags & Kernel::Tiled && kernel.flags & Kernel::LightBody ? rows_of_a_tile : 1;
}

Function lower_kernel(const Kernel &kernel, Form form) {
  Function function;
  function.is_kernel = true;
  function.source = everything_in(kernel);
  if (form != Form::Cores) {
    if (kernel.flags & Kernel::ManyLanes) function.scope = Scope::Gang;
    if (kernel.flags & Kernel::Workers) function.numbering = Function::ByWorker;
    if (kernel.flags & Kernel::Grid) function.numbering = Function::ByGrid;
  }
  Lowering(function, form).lower_kernel(kernel);
  if (form == Form::Cores) return function;
  /* Tiles order their own loads, and a stencil's took 5% longer in another order. */
  bool is_tiled = any_statement(
      kernel.body, [](const Stmt &stmt) { return stmt.loop && stmt.loop->is_for_each_lane; });
  if (!is_tiled) load_early(function);
  add_prefetches(function);
  return function;
}

Function lower_routine(const Routine &routine, Form form) {
  Function function;
  function.source = routine.body;
  if (form != Form::Cores) function.scope = scope_of(routine);
  Lowering(function, form).lower_routine(routine);
  if (form != Form::Cores) load_early(function);
  return function;
}

} // namespace oacc
