/* A form is one way of running a nest.  Where only the run tells which is best, the region gets
   several, and tests by which the host chooses. */
#ifndef OACC_PASSES_FORMS_H
#define OACC_PASSES_FORMS_H
#include "passes/passes.h"

namespace oacc {

constexpr int64_t FEWEST_FOR_LANES = 8;     /* iterations that are worth a gang's lanes */
constexpr int64_t FEWEST_FOR_DEVICE = 4096; /* and that can keep a device busy by themselves */

struct Alternative {
  Value test; /* of the region's inputs alone */
  Body loops; /* each becomes a kernel */
};

/* forms.cc: whether the host can evaluate it when the region starts. */
bool has_only_inputs(Value);
Value ask_machine(machine_fact);
bool chooses_form(const Stmt &);
/* For `parallel`, where each form is a whole kernel that repeats what stands before the nest. */
bool ends_in_only_nest(const Body &);
/* A copy of a nest, which the report leaves out. */
Stmt second_form(const Stmt &);

/* pieces.cc.  SCRATCH is made when the region first needs it. */
std::optional<Alternative> in_pieces(const Job &, const Stmt &nest, Var *&scratch);

/* interchange.cc */
void exchange_loops(Job &);

/* small_arrays.cc */
std::optional<Alternative> with_small_arrays(const Stmt &nest);

/* schedule.cc: joins the perfect nest that starts with LOOP, as the schedule would. */
void collapse_quietly(const Job &, const Body &around, Loop &);
/* Whether its iterations are a constant number below LIMIT. */
bool has_fewer(const Loop &, int64_t limit);

} // namespace oacc
#endif
