/* A nest that has a kernel's grid to itself.  It needs no division, unless it has more dimensions
   than the grid.

   In the Covering form the runtime knew the trip counts, so the grid covers them and they fit in an
   int.  A device's compiler does far better without the loops. */
#include "lower/lowering.h"

namespace oacc {
namespace {

enum { X, Y, Z };
constexpr int longest_axis = 1 << 30; /* the runtime covers only half of that */

Value along(Fact x, int axis) { return ask(Fact(int(x) + axis)); }
Value thread_along(int axis, Type type) {
  auto get = [&](Fact x) { return convert(type, along(x, axis)); };
  return plus(times(get(Fact::GangX), get(Fact::LanesX)), get(Fact::LaneX));
}
/* Tells the compiler that adding a little cannot overflow. */
Value bounded(Value number) {
  return convert(Type::I32, binary(Op::And, number, small(longest_axis - 1)));
}

} // namespace

/* A count that was mistaken faults rather than lose iterations. */
void Lowering::require_covered(Value count, Value covered) {
  emit_if(binary(Op::Greater, count, covered), [&] { emit_call("OACC_TRAP", {}); });
}

void Lowering::along_axis(int axis, Value count, const Iteration &iteration) {
  Value gangs = along(Fact::GangsX, axis), lanes = along(Fact::LanesX, axis);
  if (form == Form::Covering) {
    require_covered(count, times(gangs, lanes));
    Value number = named("k", bounded(thread_along(axis, Type::U32)));
    return emit_if(binary(Op::Less, number, count), [&] { iteration(number); });
  }
  Var *number = new_register("k", Type::I64);
  emit_for(number, thread_along(axis, Type::I64), count, times(widened(gangs), lanes), Step::Rolled,
           [&] { iteration(value_of(number)); });
}

/* A gang takes neighbouring rows, which a stencil then finds in the nearest cache.  If their number
   is fixed so does a thread, which need not load again what they share. */
void Lowering::along_rows(const Nest &nest, size_t dimension) {
  Value count = nest.counts[dimension];
  auto set_index = [&](Value y) { set_indices(nest, {dimension}, y); };
  auto iteration = [&](Value y) { set_index(y), lower_iteration(nest); };
  Value rows = ask(Fact::Rows), gang = ask(Fact::GangY), lane = ask(Fact::LaneY);
  Var *number = new_register("k", form == Form::Covering ? Type::I32 : Type::I64);
  auto each_row = [&](Value first, Value end, Step::Unrolling unrolling) {
    emit_for(number, first, named("end", end), ask(Fact::LanesY), unrolling,
             [&] { iteration(value_of(number)); });
  };
  if (form != Form::Covering) {
    Var *first = new_register("first", Type::I64);
    return emit_for(first, times(widened(gang), rows), count,
                    times(widened(ask(Fact::GangsY)), rows), Step::Rolled, [&] {
                      each_row(plus(value_of(first), lane),
                               binary(Op::Min, plus(value_of(first), rows), count), Step::Rolled);
                    });
  }
  require_covered(count, times(ask(Fact::GangsY), rows));
  if (!fixed_rows) {
    Value first = bounded(plus(times(gang, rows), lane));
    Value end = binary(Op::Min, convert(Type::I32, times(plus(gang, small(1)), rows)), count);
    if (Batch batch = batch_of(nest.loop); batch.size > 1)
      return lower_batches(nest, batch, first, end, ask(Fact::LanesY), set_index);
    return each_row(first, end, is_worth_unrolling(nest.loop.body) ? Step::Unrolled : Step::Rolled);
  }
  Value first = named("first", bounded(times(thread_along(Y, Type::U32), small(fixed_rows))));
  Var *row = new_register("row", Type::I32);
  emit_for(row, small(0), small(fixed_rows), small(1), Step::WhollyUnrolled, [&] {
    set(number, plus(first, value_of(row)));
    emit_if(binary(Op::Less, value_of(number), count), [&] { iteration(value_of(number)); });
  });
}

void Lowering::partition_over_grid(const Nest &nest) {
  const std::vector<size_t> &axes = nest.loop.axes;
  std::vector<size_t> rest(axes.begin() + 2, axes.end());
  auto plane = [&] {
    along_axis(X, nest.counts[axes[0]], [&](Value x) {
      set_indices(nest, {axes[0]}, x);
      along_rows(nest, axes[1]);
    });
  };
  if (rest.empty()) return plane();
  along_axis(Z, nest.product(rest), [&](Value z) {
    /* Where the grid covers them, all the counts fit in 32 bits, and dividing those is cheaper. */
    Nest narrow = nest;
    for (size_t i : rest)
      if (form == Form::Covering) narrow.counts[i] = convert(Type::U32, nest.counts[i]);
    set_indices(narrow, rest, convert(form == Form::Covering ? Type::U32 : Type::I64, z));
    plane();
  });
}

} // namespace oacc
