/* From scheduled kernels to what each lane does.  The passes here settle where data lives and what
   the launch needs to know; then each kernel and routine is lowered once for each form. */
#ifndef OACC_LOWER_LOWER_H
#define OACC_LOWER_LOWER_H
#include "analysis/memory.h"
#include "ir/unit.h"
#include "lower/code.h"

namespace oacc {

/* Whether each of a gang's workers takes iterations of its own, and runs them with all its lanes.
 */
inline bool is_over_workers(const Loop &loop) { return (loop.levels & Worker) && !loop.over_lanes; }
/* The scope of the loop's body, for a loop in OUTER. */
inline Scope scope_inside(const Loop &loop, Scope outer) {
  Scope own = loop.over_lanes ? Scope::Lane : is_over_workers(loop) ? Scope::Worker : Scope::Gang;
  return std::max(outer, own);
}
Scope scope_of(const Routine &);

/* finish.cc: the last passes, which run those below. */
void finish_kernels(Region &, bool reshape);
void finish_routine(Routine &);
/* For analyses: its body, what its reductions do at the end, and its epilogue. */
Body everything_in(const Kernel &);

/* arrays.cc: gives the lanes of a loop their own copies of the kernel's reduced arrays, where they
   might otherwise meet in their gang's. */
void copy_reduced_arrays(Kernel &, const VarSet &histograms);
Value bytes_of(const Reduction &); /* of an array */
/* For a loop whose iterations run in that scope; else the copy is among a lane's own variables. */
bool is_copied_on_stack(const Reduction &, Scope);

/* gather.cc: lets each gang add up its own atomic sums, where many may go to one address. */
void gather_atomics(Kernel &, const VarSet &histograms);
bool is_one(Value);

/* histograms.cc: returns the partials of the reduced arrays that a gang's lanes now share. */
VarSet share_histograms(Kernel &);

/* batch.cc */
struct Batch {
  struct Load {
    Value load;
    Var *value, *root;
    int round; /* its address needs the values of earlier rounds */
  };
  int size = 1;                /* iterations; 1 if the loop does not gain by it */
  bool is_narrow = false;      /* an iteration loads little that its neighbours do not */
  bool may_be_partial = false; /* the last iterations make one too, however few they are */
  std::vector<Load> loads;
  Body rest; /* the loop's body, with the values in place of the loads */
};
Batch plan_batch(const Loop &, const Roots &);

/* ragged.cc: the trips of the vector loop in an iteration, if only a load tells; else null. */
Value ragged_length(const Loop &, const Roots &);

/* restrict.cc: the pointers whose memory one lane may write and another then use. */
VarSet shared_between_lanes(const Region &);

/* workers.cc: gives each loop over workers the reductions that its vector loops make past it. */
void reduce_across_workers(Body &);

/* heap.cc: takes from the stack the blocks that are freed where they are allocated. */
void prefer_stack_to_heap(Body &, bool is_kernel);

/* placement.cc: marks what a gang shares, and moves to the stack what fits nowhere else. */
void place_variables(Body &, Scope, bool is_kernel);

/* shape.cc: sets the kernel's flags and estimates. */
void describe_shape(const Region &, Kernel &, bool reshape);
bool has_lanes(const Region &, const Kernel &);
/* The inputs that decide how often inner loops go round. */
VarSet inner_loop_sizes(const Region &);
/* Likewise for the fastest loops of grids. */
VarSet row_lengths(const Region &);
/* Of the arrays of a grid that has batches, from one row to the next. */
VarSet batch_strides(const Region &);

enum class Form {
  Cores,   /* a gang is one thread, which takes a contiguous run of iterations */
  Gpu,     /* right for any number of gangs, workers and lanes */
  Covering /* the same, but that a grid must have a thread for every iteration */
};

/* function.cc */
Function lower_kernel(const Kernel &, Form);
Function lower_routine(const Routine &, Form);
/* The bytes that each gang leaves for the last one. */
int64_t partial_size(const Kernel &);
/* Along a grid's second axis, for each thread of the Covering form; 0 if the launch says. */
int covered_rows(const Kernel &);

/* statements.cc: what a Stop passes to the runtime to name its message. */
uint32_t stop_key(const Stmt &);

} // namespace oacc
#endif
