/* The steps from regions as GCC parsed them to scheduled kernels.  pipeline.cc has their order. */
#ifndef OACC_PASSES_PASSES_H
#define OACC_PASSES_PASSES_H
#include "analysis/liveness.h"
#include "ir/unit.h"

namespace oacc {

/* What a pass works on: a region or else a routine, and its body. */
struct Job {
  Unit &unit;
  Region *region;
  Routine *routine;
  Body &body;
  ArrayIndices indices = {}; /* from the pass `subscripts` */

  /* The registers that are read after the body. */
  VarSet results() const {
    VarSet partials;
    if (region)
      for (const Reduction &reduction : region->reductions) partials.insert(reduction.partial);
    return partials;
  }
  /* The levels of parallelism that its loops may use. */
  unsigned levels() const {
    return routine ? routine->levels : region->construct == Region::Serial ? 0U : AllLevels;
  }
  bool is_kernels() const { return region && region->construct == Region::Kernels; }
  bool may_run_in_parallel(const Loop &loop) const {
    return loop.parallel && (loop.mode != Loop::Plain || is_kernels());
  }
  /* No clause fixes the number of gangs. */
  bool may_reshape() const { return region && !region->sizes[0]; }
};

/* Whether no directive settles if it is parallel. */
inline bool is_open(const Loop &loop) {
  return loop.mode == Loop::Plain || loop.mode == Loop::Auto;
}

/* inline.cc: replaces calls of small sequential routines by their bodies. */
void inline_calls(Body &, const Unit &);

/* structure.cc: turns jumps into conditions and loops, drops what cannot be reached, and says
   whether anything changed. */
bool structure(Body &);

/* simplify.cc: the first structuring, once conditions are whole expressions again. */
void structure_as_read(Body &, const VarSet &live_after);
/* Propagates values, and drops dead code. */
void simplify(Body &, const VarSet &live_after = {});
/* Folds temporaries into their one use, loads too. */
void fold_temporaries(Body &);
/* Whether any was found. */
bool remove_dead_code(Body &, const VarSet &live_after);

/* variables.cc: gives each variable in memory a Declare, in the innermost loop that has its uses.
 */
void declare_temporaries(Body &);
/* Turns variables in memory whose parts are only loaded and stored into registers. */
void promote_to_registers(Body &, const VarSet &live_after);
/* Makes each load, store and reduction for which FIELD returns a register use that instead. */
void replace_fields(Body &, const std::function<Var *(Var *base, int64_t bytes)> &field);

/* compared_pointers.cc: ties a pointer such as an array's end to the data that it is compared with.
 */
void move_compared_pointers(Region &);

/* scalars.cc: takes scalars, descriptors and unchanging members out of device memory. */
void pass_by_value(Region &);
/* Lets reductions into absent scalars come back without being mapped. */
void return_reductions(Region &, Kernel &);

/* reallocation.cc: replaces the code around each ReallocShared, in a body as it was read. */
void assume_shapes_fit(Body &);
/* For Fortran, after that: any other allocation whose address would go back to the host, as a
   component's does, stops a device that has its own memory. */
void refuse_allocations_for_host(Body &);
/* The Stop for an array of the host that an assignment would have to allocate. */
Stmt refusal_to_allocate(const Position &);
/* For Region::misfit. */
Value shape_misfit(const Body &);

/* loops.cc: makes a Nest of each Repeat whose iterations can be counted when it starts. */
void count_loops(Job &);
/* Whether it is `if (...) break`. */
bool is_exit_test(const Stmt &);

/* members.cc: for a region whose loops need the analysis; pass_by_value has taken the plain ones.
 */
void hoist_deep_members(Job &);

/* elements.cc: makes an Element of each address that is a pointer plus a multiple. */
void find_subscripts(Job &);
void flatten_addresses(Job &);

/* final_values.cc: takes the final values of inner indices out of the loops around them. */
void sink_final_values(Body &);

/* idioms.cc: rewrites the usual ways of finding an extreme as plain reductions. */
void find_extremes(Body &);
void rewrite_idioms(Body &, const VarSet &live_after);

/* parallel.cc: sets each loop's `parallel`, and adds the reductions that it needs for that. */
void find_parallel_loops(Job &);
/* For a `parallel` region as it was read: the slots of the firstprivate scalars that its outer
   loops only accumulate into.  The program means such a scalar to be shared. */
std::set<int> reduced_slots(const Unit &, const Region &);

/* doubts.cc: in `kernels`, lets the host make a doubtful loop's test, and gives it a second way. */
void split_doubtful_loops(Job &);

/* gangs.cc: lets the launch make more gangs than the clauses say, where no program can tell. */
void loosen_gangs(Job &);

/* choices.cc: sets each loop's `gangs`, and copies the sequential loops that may run either way. */
void add_choices(Job &);

/* forms.cc: copies the nests whose lanes may go either to the outer or to the inner loops. */
void add_forms(Job &);

/* schedule.cc */
void schedule_loops(Job &);
/* For a copy of some of the job's statements, to see what would become of them. */
void schedule_quietly(const Job &, Body &part);
/* Whether all lanes of a gang take part in the statement, or in one inside it. */
bool needs_lanes(const Stmt &);

/* races.cc: after the schedule, makes atomic the accumulations that would race. */
void mend_races(Job &);

/* fusion.cc: in `kernels`, joins neighbouring gang loops. */
void fuse_loops(Job &);

/* kernels.cc: fills the region's `kernels`. */
void form_kernels(Region &);
/* Lets each gang gather its share in a register, which STARTS sets, for the kernel to combine. */
void reduce_across_gangs(Kernel &, Reduction &, Body &starts);

/* plan.cc: for `kernels`; it fills the region's `plan` too. */
void plan_kernels(Region &);
Var *new_planned(const std::string &name, Type);

/* frame.cc */
void connect_kernels(Region &);

/* lower/shape.cc: whether it has no loop or call. */
bool is_light(const Body &);

} // namespace oacc
#endif
