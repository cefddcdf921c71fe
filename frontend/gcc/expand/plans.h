/* What the expansion of directives leaves for the reader of GIMPLE.

   The host's version of a region or loop is ordinary code.  Calls mark the parts that devices run:

       __oacc_region(NUMBER);  { BODY }
       __oacc_loop(NUMBER, ARGUMENTS...);  { the host's loop around  { __oacc_body();  BODY } }

   Each NUMBER is that of a plan.  gcc/marks.cc removes the calls once the reader has seen them. */
#ifndef OACC_GCC_EXPAND_PLANS_H
#define OACC_GCC_EXPAND_PLANS_H
#include <deque>

#include "gcc/expand/site.h"

namespace oacc::expand {

constexpr char region_mark[] = "__oacc_region", loop_mark[] = "__oacc_loop";
constexpr char body_mark[] = "__oacc_body", later_mark[] = "__oacc_later";

/* How a variable that the host sets for a region reaches its kernels. */
struct Binding {
  enum Kind {
    Value,    /* as it is */
    Lookup,   /* a pointer, translated if its target is present */
    Rebased,  /* a pointer, moved as the slot's data was */
    Address,  /* of the slot's data */
    Copy,     /* of a copy of the slot's bytes */
    Undecided /* an Address if the region reduces into the scalar; else that of a private copy */
  } kind = Value;
  int slot = 0;
  std::string name = {};
  Target target = {};
  bool is_object = false;          /* no other variable overlaps its target */
  bool routines_may_reach = false; /* so `restrict` does not hold */
  bool is_stride = false;          /* as in Var */
  int stride_rank = 0;             /* as in Var */
  bool is_first_stride = false;
  /* Where its target is a copy of a local scalar: that scalar, and the copy. */
  tree stands_for = NULL_TREE, stand_in = NULL_TREE;
};

struct RegionPlan {
  Region::Construct construct = Region::Parallel;
  int sizes[3] = {};
  bool has_gang_for_each_iteration = false;
  std::shared_ptr<Site> site;
  std::map<tree, Binding> bindings;
  /* Scalars that are firstprivate though they look like results, with their slots if they have any.
   */
  std::vector<std::pair<tree, int>> lost_results;
  /* From the reader */
  std::vector<std::pair<tree, int64_t>> values; /* the first slot's, with their offsets */
  std::set<int> reduced_slots;
};

struct ReductionPlan {
  Reduction::Operator op;
  tree partial;
  tree variable = NULL_TREE;     /* else the argument is the target's address */
  tree element_type = NULL_TREE; /* of an array: a second argument counts its elements */
};

/* The arguments are each dimension's lower bound, bound and step, the chunk, and the reductions'.
   A plan with no dimensions holds the reductions of the region around it. */
struct LoopPlan {
  Loop::Mode mode = Loop::Independent;
  unsigned levels = 0;
  bool is_tiled = false, has_cache = false;
  std::vector<std::pair<tree, tree_code>> dimensions; /* the index and its comparison */
  std::vector<ReductionPlan> reductions;
  std::string remark;
};

extern std::deque<RegionPlan> region_plans;
extern std::deque<LoopPlan> loop_plans;
extern std::set<location_t> region_locations;

/* A pointer that is known only when the regions have been read.  MAKE may add statements, and
   variables of the scope. */
using Later = std::function<tree(gimple_seq *, gbind *scope)>;
tree later(const Later &make);
extern std::vector<Later> later_values;

tree mark_call(const char *name, const std::vector<tree> &arguments);

} // namespace oacc::expand
#endif
