/* What the runtime needs to know of a kernel to choose its launch shape. */
#include "analysis/walks.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include <algorithm>
#include <numeric>

namespace oacc {
namespace {

void raise_to(Value &most, Value value) { most = most ? binary(Op::Max, most, value) : value; }

Value iterations(const Loop &loop, const std::vector<size_t> &dimensions) {
  Value product = wide(1);
  for (size_t i : dimensions)
    product = binary(Op::Multiply, product, estimated_trips(loop.dimensions[i]));
  return product;
}

std::vector<size_t> innermost_first(const Loop &loop) {
  std::vector<size_t> order(loop.dimensions.size());
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

/* Neighbouring lanes should touch neighbouring elements, above all when they store. */
std::vector<size_t> choose_axes(const Loop &loop) {
  constexpr int store_weight = 3, load_weight = 2;
  Subscripts subscripts(loop);
  std::vector<int> score(loop.dimensions.size());
  for (const Access &access : accesses_in(loop.body)) {
    VarSet walking = walking_indices(loop, subscripts, access);
    for (size_t i = 0; i < score.size(); i++)
      if (walking.count(loop.dimensions[i].index))
        score[i] += access.writes ? store_weight : load_weight;
  }
  std::vector<size_t> axes = innermost_first(loop);
  std::stable_sort(axes.begin(), axes.end(),
                   [&](size_t a, size_t b) { return score[a] > score[b]; });
  return axes;
}

void spread_over_grid(Kernel &kernel, Loop &loop) {
  loop.axes = choose_axes(loop);
  kernel.flags |= Kernel::Grid | (loop.tiled ? unsigned(Kernel::Tiled) : 0U);
  kernel.estimates[SPREAD_X] = iterations(loop, {loop.axes[0]});
  kernel.estimates[SPREAD_Y] = iterations(loop, {loop.axes[1]});
  kernel.estimates[SPREAD_Z] = iterations(loop, {loop.axes.begin() + 2, loop.axes.end()});
}

void add_to_stack(Kernel &kernel, Scope scope, Value bytes) {
  constexpr int64_t padding = 32;
  /* The host cannot test a pointer of the kernel's own, so it takes the larger choice. */
  bytes = rewrite(bytes, [](Value part) {
    bool is_guarded =
        part->op == Op::Select && is_integer(part->operands[2], 0) &&
        contains(part->operands[0], [](Value one) { return one->var && !one->var->fixed; });
    return is_guarded ? part->operands[1] : part;
  });
  Value &total = kernel.estimates[GANG_STACK + int(scope)];
  total = binary(Op::Add, total ? total : wide(0), binary(Op::Add, bytes, wide(padding)));
}

void add_stack_needs(Kernel &kernel, const Body &body, Scope scope) {
  for (const Stmt &stmt : body) {
    Scope inner = stmt.loop ? scope_inside(*stmt.loop, scope) : scope;
    each_body(stmt, [&](const Body &nested) { add_stack_needs(kernel, nested, inner); });
    if (stmt.intrinsic == Intrinsic::Allocate) add_to_stack(kernel, scope, stmt.values[0]);
    if (inner == scope) continue;
    for (const Reduction &reduction : stmt.loop->reductions)
      if (is_copied_on_stack(reduction, inner)) add_to_stack(kernel, inner, bytes_of(reduction));
  }
}

estimate_id estimate_for(const Loop &loop) {
  if (loop.over_lanes) return loop.over_gangs ? SPREAD_X : LANE_TRIPS;
  if (is_over_workers(loop)) return loop.over_gangs ? WORKER_SPREAD : WORKER_TRIPS;
  return GANG_TRIPS;
}

bool mentions(const Kernel &kernel, Input::Kind kind) {
  for (const Var *var : mentioned_in(kernel.body))
    if (var->input && var->input->kind == kind) return true;
  return false;
}

bool finishes(const Kernel &kernel) {
  return mentions(kernel, Input::Output) || !kernel.reductions.empty() || !kernel.epilogue.empty();
}

/* Unless it has a result to combine, a thread takes several iterations only if they load little. */
bool gains_by_batches(const Kernel &kernel, const Loop &loop, const Roots &roots) {
  if (!loop.over_lanes || loop.tiled || loop.chunk) return false;
  Batch batch = plan_batch(loop, roots);
  return batch.size > 1 &&
         (batch.is_narrow || !loop.reductions.empty() || kernel.flags & Kernel::Gathers);
}

/* The workers' stacks are laid out for as many as the launch has. */
bool is_free_to_choose_vectors(const Region &region, const Kernel &kernel, const Loop &loop) {
  return !region.sizes[1] && !region.sizes[2] && !kernel.estimates[GANG_STACK] &&
         !kernel.estimates[WORKER_STACK] && !kernel.estimates[LANE_STACK] &&
         !find_opaque_call(kernel.body) &&
         std::any_of(kernel.body.begin(), kernel.body.end(),
                     [&](const Stmt &stmt) { return stmt.loop == &loop; });
}

} // namespace

bool is_light(const Body &body) {
  return !any_statement(body, [](const Stmt &stmt) {
    return stmt.loop || stmt.kind == Stmt::Label || stmt.kind == Stmt::If ||
           stmt.kind == Stmt::Repeat || (stmt.kind == Stmt::Call && stmt.effect != Stmt::Atomic);
  });
}

bool has_lanes(const Region &region, const Kernel &kernel) {
  return region.construct != Region::Serial && any_statement(kernel.body, needs_lanes);
}

/* The registers that decide the lengths of the dimensions that PICK finds in each loop. */
static VarSet sizes_of(const Region &region,
                       const std::function<std::vector<Dimension>(const Loop &)> &pick) {
  VarSet sizes;
  VarMap<std::vector<Value>> definitions;
  std::function<void(Value)> note = [&](Value part) {
    if (part->op != Op::Read || !sizes.insert(part->var).second) return;
    if (Var *on_host = part->var->estimate;
        on_host && region.slots[on_host->input->slot].passing == Slot::MappedIfPresent)
      sizes.insert(on_host);
    for (Value value : definitions[part->var])
      if (!has_load(value)) each_part(value, note);
  };
  for (const Kernel &kernel : region.kernels)
    visit_statements(kernel.body, [&](const Stmt &stmt) {
      if (stmt.kind == Stmt::Assign) definitions[stmt.var].push_back(stmt.values[0]);
    });
  for (const Kernel &kernel : region.kernels)
    visit_statements(kernel.body, [&](const Stmt &stmt) {
      if (!stmt.loop) return;
      for (const Dimension &dimension : pick(*stmt.loop))
        for (Value value : {dimension.lower, dimension.bound, dimension.step})
          each_part(value, note);
    });
  return sizes;
}

VarSet inner_loop_sizes(const Region &region) {
  return sizes_of(region, [](const Loop &loop) {
    return loop.over_gangs ? std::vector<Dimension>() : loop.dimensions;
  });
}

VarSet batch_strides(const Region &region) {
  VarSet strides;
  for (const Kernel &kernel : region.kernels)
    visit_statements(kernel.body, [&](const Stmt &stmt) {
      if (!(kernel.flags & Kernel::Batches) || !stmt.loop || stmt.loop->axes.empty()) return;
      Value row = convert(Type::I64, value_of(stmt.loop->dimensions[stmt.loop->axes[1]].index));
      each_expression(stmt.loop->body, [&](Value part) {
        if (part->op == Op::Multiply && part->operands[0] == row &&
            part->operands[1]->op == Op::Read)
          strides.insert(part->operands[1]->var);
      });
    });
  return strides;
}

VarSet row_lengths(const Region &region) {
  return sizes_of(region, [](const Loop &loop) {
    return loop.axes.empty() ? std::vector<Dimension>()
                             : std::vector{loop.dimensions[loop.axes[0]]};
  });
}

void describe_shape(const Region &region, Kernel &kernel, bool reshape) {
  std::vector<Loop *> gang_loops;
  unsigned called_levels = 0;
  bool has_workers = region.sizes[1] != 0;
  each_statement(kernel.body, [&](Stmt &stmt) {
    called_levels |= stmt.levels;
    Loop *loop = stmt.loop;
    if (!loop || !loop->levels) return;
    if (loop->over_gangs) gang_loops.push_back(loop);
    has_workers |= is_over_workers(*loop);
    if (!loop->reductions.empty()) kernel.flags |= Kernel::Shuffles;
    /* The loops over a table of sums have no say in the shape. */
    if (!loop->position.line) return;
    bool is_inner = !loop->over_gangs && !gang_loops.empty();
    raise_to(kernel.estimates[estimate_for(*loop)],
             is_inner ? iterations_within(*gang_loops.back(), *loop) : iterations(*loop));
  });
  if (called_levels & Gang) kernel.estimates[GANG_TRIPS] = wide(-1);
  if (called_levels & Gang || !gang_loops.empty()) kernel.flags |= Kernel::ManyGangs;
  if (has_lanes(region, kernel)) kernel.flags |= Kernel::ManyLanes;
  if (called_levels || !kernel.reductions.empty()) kernel.flags |= Kernel::Shuffles;
  if (mentions(kernel, Input::Scratch)) kernel.flags |= Kernel::UsesScratch;
  if (finishes(kernel)) kernel.flags |= Kernel::Finishes;
  add_stack_needs(kernel, kernel.body, Scope::Gang);
  for (const Reduction &reduction : kernel.reductions)
    if (reduction.count) add_to_stack(kernel, Scope::Gang, bytes_of(reduction));
  if (gang_loops.size() == 1 && !(called_levels & Gang)) {
    Loop &only = *gang_loops[0];
    bool has_other_workers = kernel.estimates[WORKER_TRIPS] || called_levels;
    if (only.over_lanes && only.dimensions.size() > 1 && reshape && !only.chunk &&
        !has_other_workers)
      spread_over_grid(kernel, only);
    if (is_light(only.body)) kernel.flags |= Kernel::LightBody;
    if (region.may_split_gangs && only.over_lanes && !has_other_workers &&
        !(kernel.flags & (Kernel::Grid | Kernel::Gathers)))
      kernel.flags |= Kernel::Splits;
    Roots roots(kernel.body);
    if (gains_by_batches(kernel, only, roots)) kernel.flags |= Kernel::Batches;
    if (reshape && is_free_to_choose_vectors(region, kernel, only) && ragged_length(only, roots))
      kernel.flags |= Kernel::Ragged;
  }
  has_workers |= (called_levels & Worker) != 0;
  if (has_workers && kernel.flags & Kernel::ManyLanes &&
      !(kernel.flags & (Kernel::Grid | Kernel::Splits)))
    kernel.flags |= Kernel::Workers;
}

} // namespace oacc
