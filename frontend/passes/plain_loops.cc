#include "passes/plain_loops.h"
#include "analysis/strides.h"
#include "analysis/walks.h"
#include <algorithm>

namespace oacc {
namespace {

constexpr int64_t shortest_row = 32;    /* that is worth lanes of its own, where many loops are */
constexpr int64_t least_work = 1 << 16; /* iterations in all; fewer take no longer than a launch */
constexpr int64_t largest_body = 4000;  /* parts, since a second form doubles the build's time */

/* One of the program's own, that is: Fortran's intrinsics may add in any order. */
bool has_rounded_reduction(const Loop &loop) {
  return std::any_of(loop.reductions.begin(), loop.reductions.end(), [](const Reduction &one) {
    return one.op <= Reduction::Multiply && !is_integer(one.partial->type) &&
           (one.address || !one.partial->name.empty());
  });
}

bool asks_for_levels(const Stmt &stmt) {
  return stmt.levels || (stmt.loop && stmt.loop->mode > Loop::Sequential);
}

bool is_independent(const Loop &loop) {
  return loop.mode == Loop::Plain && loop.parallel && !any_statement(loop.body, asks_for_levels);
}

bool is_always_short(const Loop &loop) { return has_fewer(loop, FEWEST_FOR_LANES); }

/* What the plain loops inside one parallel loop offer. */
struct Survey {
  const Job &job;
  const Loop &outer;
  std::set<Var *> indices = {};
  Value longest = wide(0), longest_walking = wide(0);
  bool has_other_work = false; /* which every lane would repeat */

  void add(Body &body) {
    each_outer_loop(body, [&](Loop &loop) {
      size_t before = indices.size();
      if (!is_independent(loop) || (has_rounded_reduction(loop) && !job.unit.may_change_rounding))
        add(loop.body);
      else
        add_nest(loop);
      has_other_work |= indices.size() == before && !is_always_short(loop);
    });
  }

  void add_nest(Loop &loop) {
    collapse_quietly(job, job.body, loop);
    Value trips = with_estimates(iterations_within(outer, loop));
    if (is_always_short(loop) || !has_only_inputs(trips)) return add(loop.body);
    for (const Dimension &dimension : loop.dimensions) indices.insert(dimension.index);
    longest = binary(Op::Max, trips, longest);
    if (walks_along_inner(outer, loop)) longest_walking = binary(Op::Max, trips, longest_walking);
    bool had_other_work = has_other_work;
    add(loop.body);
    has_other_work = had_other_work;
  }

  Value test() const {
    Value count = with_estimates(iterations(outer)), never = integer(Type::I32, 0);
    auto is_enough = [&](Value trips, int64_t least) {
      return and_then(binary(Op::GreaterEqual, trips, wide(least)),
                      binary(Op::GreaterEqual, times(count, trips), wide(least_work)));
    };
    Value is_short = and_then(binary(Op::Less, count, wide(FEWEST_FOR_DEVICE)),
                              is_enough(longest, 2 * shortest_row));
    bool repeats_little = !has_other_work && !find_opaque_call(outer.body);
    return or_else(outer.dimensions.size() == 1 ? is_short : never,
                   repeats_little ? is_enough(longest_walking, shortest_row) : never);
  }
};

} // namespace

bool takes_idle_lanes(const Loop &loop) {
  return is_independent(loop) && !has_rounded_reduction(loop) && !is_always_short(loop);
}

std::optional<Alternative> with_lanes_for_plain_loops(const Job &job, const Stmt &nest) {
  const Loop &given = *nest.loop;
  if (job.is_kernels() || !job.may_run_in_parallel(given) || !given.obstacle.empty() ||
      given.chunk || parts_in(given.body) > largest_body)
    return {};
  Body trial = copy_with_own_memory({nest});
  Loop &outer = *trial[0].loop;
  collapse_quietly(job, trial, outer);
  if (outer.requested & Vector || any_statement(outer.body, asks_for_levels)) return {};
  Survey survey{job, outer};
  survey.add(outer.body);
  Value test = survey.test();
  if (is_integer(test, 0) || !has_only_inputs(test)) return {};
  Body second = test->op == Op::Integer ? copy_with_own_memory({nest}) : Body{second_form(nest)};
  each_loop(second, [&](Loop &loop) {
    if (!survey.indices.count(loop.dimensions[0].index)) return;
    loop.mode = Loop::Auto;
    loop.requested = Vector;
  });
  return Alternative{test, second};
}

} // namespace oacc
