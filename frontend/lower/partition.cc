/* Which iterations of a parallel loop each gang, worker and lane takes.  Each way is right for any
   number of them. */
#include "analysis/strides.h"
#include "analysis/walks.h"
#include "lower/lowering.h"
#include "passes/passes.h"
#include <algorithm>

namespace oacc {
namespace {

/* Parts of expressions.  A longer body has loads enough in flight, and takes long to compile. */
constexpr int64_t largest_unrolled = 1000;
constexpr int64_t largest_with_short_rows = 600; /* parts of a body, which they repeat */
constexpr int64_t chunks_of_a_triangle = 32;     /* for each core */

/* Whether the host's compiler may be told that the iterations are independent. */
bool may_vectorise(const Loop &loop) {
  bool unsuitable = any_statement(loop.body, [](const Stmt &stmt) {
    return stmt.kind == Stmt::Call || stmt.kind == Stmt::Stop || (stmt.loop && stmt.loop->levels) ||
           (stmt.kind == Stmt::Declare && stmt.var->storage == Var::Memory);
  });
  return loop.over_lanes && !unsuitable &&
         std::none_of(loop.reductions.begin(), loop.reductions.end(), [](const Reduction &one) {
           return one.op > Reduction::LogicalOr || one.count || is_complex(one.partial->type) ||
                  (one.inferred && type_size(one.partial->type) > 8);
         });
}

/* Whether a run of its iterations may have much more work than the next. */
bool is_triangular(const Loop &loop) {
  return any_statement(loop.body, [&](const Stmt &stmt) {
    Value trips = stmt.loop ? iterations_within(loop, *stmt.loop) : wide(0);
    return !has_load(trips) &&
           std::any_of(loop.dimensions.begin(), loop.dimensions.end(),
                       [&](const Dimension &dimension) { return reads(trips, dimension.index); });
  });
}

/* Where that gang's part of TOTAL iterations starts. */
Value start_of_share(Value total, Value gang) {
  Value gangs = ask(Fact::Gangs);
  return plus(times(binary(Op::Divide, total, gangs), gang),
              binary(Op::Min, binary(Op::Remainder, total, gangs), gang));
}

/* NUMBER has 32 bits only if it fits in an int.  A sum that was never cut to the index's width
   tells a device's compiler that the addresses of neighbouring iterations lie a fixed way apart. */
Value index_for(const Dimension &dimension, Value number) {
  bool is_upward = is_integer(dimension.step, 1);
  if (type_size(number->type) != 4 || dimension.index->type != Type::I32 ||
      dimension.lower->type != Type::I32 || !(is_upward || is_integer(dimension.step, -1)))
    return index_at(dimension, convert(Type::I64, number));
  return binary(is_upward ? Op::Add : Op::Subtract, dimension.lower, convert(Type::I32, number));
}

} // namespace

bool is_worth_unrolling(const Body &body) {
  int64_t parts = 0;
  return !any_statement(body, [&](const Stmt &stmt) {
    for (Value value : stmt.values) parts += value->size;
    return stmt.loop || stmt.kind == Stmt::Repeat || stmt.kind == Stmt::Call ||
           parts > largest_unrolled;
  });
}

/* Who shares a loop: so many gangs, and so many members of each.  All four are I64. */
struct Lowering::Share {
  Value gang = wide(0), gangs = wide(1), member = wide(0), members = wide(1);
};

Lowering::Share Lowering::share_of(const Loop &loop, Scope outer) const {
  Share share;
  if (loop.over_gangs) share = {widened(ask(Fact::Gang)), widened(ask(Fact::Gangs))};
  if (scope == outer) return share;
  auto [member, members] = scope == Scope::Worker ? std::pair{Fact::Worker, Fact::Workers}
                           : outer == Scope::Gang ? std::pair{Fact::Lane, Fact::Lanes}
                                                  : std::pair{Fact::VectorLane, Fact::VectorLength};
  share.member = widened(ask(member));
  share.members = widened(ask(members));
  return share;
}

void Lowering::set_indices(const Nest &nest, const std::vector<size_t> &fastest_first,
                           Value number) {
  for (size_t i : fastest_first) {
    bool is_last = i == fastest_first.back();
    Value own = is_last ? number : binary(Op::Remainder, number, nest.counts[i]);
    set(nest.dimensions[i].index, index_for(nest.dimensions[i], own));
    if (!is_last) number = binary(Op::Divide, number, nest.counts[i]);
  }
}

/* Neighbours take neighbouring iterations. */
void Lowering::partition_strided(const Nest &nest, const Share &share) {
  const Loop &loop = nest.loop;
  Value first = plus(times(share.gang, share.members), share.member);
  Value total = nest.product(nest.innermost_first), step = times(share.gangs, share.members);
  if (Batch batch = batch_of(loop); batch.size > 1)
    return lower_batches(nest, batch, first, total, step,
                         [&](Value number) { set_indices(nest, nest.innermost_first, number); });
  Var *number = new_register("k", Type::I64);
  /* Without a reduction there is a thread for each iteration, and unrolling only costs registers.
   */
  bool repeats = !loop.over_gangs || !loop.reductions.empty();
  emit_for(number, first, total, step,
           repeats && is_worth_unrolling(loop.body) ? Step::Unrolled : Step::Rolled, [&] {
             set_indices(nest, nest.innermost_first, value_of(number));
             lower_iteration(nest);
           });
}

/* The gangs take chunks in turn, in which each member has so many ROUNDS. */
void Lowering::partition_chunked(const Nest &nest, const Share &share, Value rounds) {
  Var *start = new_register("start", Type::I64), *number = new_register("k", Type::I64);
  Value total = named("total", nest.product(nest.innermost_first));
  Value chunk =
      named("chunk", times(binary(Op::Max, convert(Type::I64, rounds), wide(1)), share.members));
  emit_for(start, times(share.gang, chunk), total, times(share.gangs, chunk), Step::Rolled, [&] {
    Value end = binary(Op::Min, plus(value_of(start), chunk), total);
    emit_for(number, plus(value_of(start), share.member), end, share.members, Step::Rolled, [&] {
      set_indices(nest, nest.innermost_first, value_of(number));
      lower_iteration(nest);
    });
  });
}

/* Iterations FIRST up to END of one dimension.  An index of 32 bits must count them itself for the
   loop to vectorise.  Others are computed, since one step past the last could wrap around. */
void Lowering::run_along_row(const Nest &nest, size_t dimension, Value first, Value end) {
  Dimension run = nest.dimensions[dimension];
  Step::Unrolling unrolling = may_vectorise(nest.loop) ? Step::Vectorised : Step::AsUsual;
  if (type_size(run.index->type) != 4) {
    Var *number = new_register("k", Type::I64);
    emit_for(number, first, named("end", end), wide(1), unrolling, [&] {
      set_indices(nest, {dimension}, value_of(number));
      lower_iteration(nest);
    });
    out->back().reductions = nest.loop.reductions;
    return;
  }
  Value from = named("from", index_at(run, first));
  run.bound = named("to", index_at(run, end));
  run.lower = from;
  run.compare = run.compare <= Op::LessEqual ? Op::Less : Op::Greater;
  Nest row = nest;
  row.dimensions = {run};
  emit_if(binary(Op::Less, first, end), [&] {
    lower_in_order(row, unrolling);
    out->back().reductions = nest.loop.reductions;
  });
}

/* For short rows, where finding each one's ends would cost more than running it. */
void Lowering::partition_whole_rows(const Nest &nest, std::vector<size_t> outer) {
  size_t inner = outer[0], second = outer[1];
  Value total = named("total", nest.product({outer.begin() + 1, outer.end()}));
  outer.erase(outer.begin(), outer.begin() + 2);
  Value first = named("first", start_of_share(total, ask(Fact::Gang)));
  Value end = named("end", start_of_share(total, plus(ask(Fact::Gang), small(1))));
  Var *counter = new_register("k", Type::I64);
  Value number = value_of(counter), rows = nest.counts[second];
  emit_for(counter, first, end, wide(0), Step::AsUsual, [&] {
    if (!outer.empty()) set_indices(nest, outer, binary(Op::Divide, number, rows));
    Value first_row = named("first", binary(Op::Remainder, number, rows));
    Value end_row = named("end", binary(Op::Min, rows, plus(first_row, minus(end, number))));
    Var *row = new_register("row", Type::I64);
    emit_for(row, first_row, end_row, wide(1), Step::AsUsual, [&] {
      set_indices(nest, {second}, value_of(row));
      run_along_row(nest, inner, wide(0), nest.counts[inner]);
    });
    set(counter, plus(number, minus(end_row, first_row)));
  });
}

void Lowering::partition_for_cores(const Nest &nest) {
  const Loop &loop = nest.loop;
  std::vector<size_t> axes = loop.axes.empty() ? nest.innermost_first : loop.axes;
  Value is_short =
      binary(Op::LessEqual, estimated_trips(loop.dimensions[axes[0]]), wide(LONGEST_SHORT_ROW));
  if (axes.size() == 1 || !loop.over_gangs || parts_in(loop.body) > largest_with_short_rows ||
      is_integer(is_short, 0))
    return partition_runs(nest, axes);
  if (is_short->op != Op::Integer)
    is_short = binary(Op::LessEqual, nest.counts[axes[0]], wide(LONGEST_SHORT_ROW));
  emit_if(
      is_short, [&] { partition_whole_rows(nest, axes); }, [&] { partition_runs(nest, axes); });
}

/* A gang takes one contiguous run, row by row.  It divides only once for each plane of rows. */
void Lowering::partition_runs(const Nest &nest, std::vector<size_t> outer) {
  const Loop &loop = nest.loop;
  Value total = named("total", nest.product(outer)), first = wide(0), end = total;
  size_t inner = outer[0];
  outer.erase(outer.begin());
  if (loop.over_gangs) {
    first = named("first", start_of_share(total, ask(Fact::Gang)));
    end = named("end", start_of_share(total, plus(ask(Fact::Gang), small(1))));
  }
  if (outer.empty()) return run_along_row(nest, inner, first, end);
  Var *counter = new_register("k", Type::I64), *row = new_register("row", Type::I64);
  Var *start = new_register("first", Type::I64);
  size_t second = outer[0];
  outer.erase(outer.begin());
  Value number = value_of(counter), length = nest.counts[inner], rows = nest.counts[second];
  emit_for(counter, first, end, wide(0), Step::AsUsual, [&] {
    Value whole_rows = named("rows", binary(Op::Divide, number, length));
    if (!outer.empty()) set_indices(nest, outer, binary(Op::Divide, whole_rows, rows));
    set(start, binary(Op::Remainder, number, length));
    Value first_row = named("first", binary(Op::Remainder, whole_rows, rows));
    Value rows_left = minus(binary(Op::Divide, minus(end, wide(1)), length), whole_rows);
    Value end_row = named("end", binary(Op::Min, rows, plus(first_row, plus(rows_left, wide(1)))));
    emit_for(row, first_row, end_row, wide(1), Step::AsUsual, [&] {
      set_indices(nest, {second}, value_of(row));
      Value taken =
          named("taken", binary(Op::Min, minus(end, number), minus(length, value_of(start))));
      run_along_row(nest, inner, value_of(start), plus(value_of(start), taken));
      set(counter, plus(number, taken));
      set(start, wide(0));
    });
  });
}

void Lowering::partition(const Nest &nest, Scope outer) {
  const Loop &loop = nest.loop;
  if (loop.chunk)
    partition_chunked(nest, share_of(loop, outer), loop.chunk);
  else if (form == Form::Cores && loop.over_gangs && is_triangular(loop))
    partition_chunked(nest, share_of(loop, outer),
                      binary(Op::Divide, nest.product(nest.innermost_first),
                             times(widened(ask(Fact::Gangs)), wide(chunks_of_a_triangle))));
  else if (form == Form::Cores)
    partition_for_cores(nest);
  else if (!loop.axes.empty())
    partition_over_grid(nest);
  else if (loop.over_gangs && flags & Kernel::Ragged)
    partition_ragged(nest);
  else
    partition_strided(nest, share_of(loop, outer));
}

} // namespace oacc
