/* Sizes that were chosen for a small GPU leave most of today's idle.  Where the gangs have no
   state, no program can tell how they are made, so they need not be one thread block each. */
#include "analysis/memory.h"
#include "passes/passes.h"
#include <algorithm>
#include <utility>

namespace oacc {
namespace {

/* Whether one iteration could see what another of its gang has left, or ask which gang it is in. */
bool has_gang_state(const Body &body, const Loop &loop) {
  bool found =
      find_opaque_call(body) || !std::all_of(body.begin(), body.end() - 1, only_sets_register);
  each_expression(body, [&](Value part) { found |= part->pinned; });
  VarSet assigned = assigned_in(loop.body);
  for (const Reduction &reduction : loop.reductions) assigned.erase(reduction.partial);
  for (Var *var : live_before(loop.body, {})) found |= assigned.count(var) != 0;
  return found;
}

/* How many loops would be shared out as one among all the threads; 0 if none is. */
size_t dimensions_spread(Job &job) {
  Body trial = copy_with_own_memory({job.body.back()});
  schedule_quietly(job, trial);
  const Loop &loop = *trial[0].loop;
  return loop.over_gangs && loop.over_lanes ? loop.dimensions.size() : 0;
}

/* num_gangs(n) on a perfect nest whose outer loop has n iterations limits nothing. */
bool drops_gang_count(Job &job, const Loop &loop) {
  Region &region = *job.region;
  if (!region.has_gang_for_each_iteration || loop.dimensions.size() != 1) return false;
  int given = std::exchange(region.sizes[0], 0);
  if (dimensions_spread(job) > 1) return true;
  region.sizes[0] = given;
  return false;
}

/* The warps of a block queue for one unit's loads, which counts once they have many. */
bool gains_by_smaller_gangs(Job &job, const Loop &loop) {
  constexpr size_t many_accesses = 16;
  bool is_long = accesses_in(loop.body).size() >= many_accesses ||
                 any_statement(loop.body, [](const Stmt &stmt) {
                   return stmt.loop || stmt.kind == Stmt::Repeat;
                 });
  return job.region->sizes[2] && is_long && !loop.chunk && dimensions_spread(job) == 1;
}

} // namespace

void loosen_gangs(Job &job) {
  Region &region = *job.region;
  if ((!region.sizes[0] && !region.sizes[2]) || job.body.empty() || !job.body.back().loop) return;
  const Loop &loop = *job.body.back().loop;
  if (!job.may_run_in_parallel(loop) || has_gang_state(job.body, loop)) return;
  if (drops_gang_count(job, loop)) {
    job.unit.remarks.push_back(
        {loop.position,
         "num_gangs is this loop's trip count, so a gang may span several thread blocks"});
  } else if (gains_by_smaller_gangs(job, loop)) {
    region.may_split_gangs = true;
    job.unit.remarks.push_back(
        {loop.position, "if its gangs are too few for the GPU, each spans several thread blocks"});
  }
}

} // namespace oacc
