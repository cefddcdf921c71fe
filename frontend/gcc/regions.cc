/* A compute region: how each variable that the host has set for it reaches the kernel. */
#include "passes/passes.h"

#include "gcc/marks.h"
#include "gcc/reader.h"

#include "gimple-walk.h"

namespace oacc {
namespace {

using expand::Binding;

/* The variables that CODE mentions, in order, and those of them that are its own. */
struct Mentions {
  std::vector<tree> all;
  std::set<tree> seen, own;

  explicit Mentions(gimple_seq code) {
    walk_stmt_info walk = {};
    walk.info = this;
    walk_gimple_seq(code, note_statement, note_operand, &walk);
  }

  static tree note_statement(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk) {
    std::set<tree> &own = static_cast<Mentions *>(walk->info)->own;
    gimple *stmt = gsi_stmt(*at);
    if (gbind *scope = dyn_cast<gbind *>(stmt))
      for (tree decl = gimple_bind_vars(scope); decl; decl = DECL_CHAIN(decl)) own.insert(decl);
    if (auto *load = dyn_cast<gomp_atomic_load *>(stmt))
      own.insert(gimple_omp_atomic_load_lhs(load));
    if (tree target = gimple_get_lhs(stmt)) own.insert(target);
    return NULL_TREE;
  }

  static tree note_operand(tree *operand, int *, void *walk) {
    auto &mentions = *static_cast<Mentions *>(static_cast<walk_stmt_info *>(walk)->info);
    if (SSA_VAR_P(*operand) && mentions.seen.insert(*operand).second)
      mentions.all.push_back(*operand);
    return NULL_TREE;
  }
};

/* Its place in the first slot, which holds all the values. */
int64_t add_value(expand::RegionPlan &plan, tree variable) {
  int64_t offset = 0, alignment = std::max<int64_t>(TYPE_ALIGN_UNIT(TREE_TYPE(variable)), 1);
  if (!plan.values.empty())
    offset = plan.values.back().second + constant_size(TREE_TYPE(plan.values.back().first));
  offset = (offset + alignment - 1) / alignment * alignment;
  plan.values.emplace_back(variable, offset);
  return offset;
}

Input input_for(expand::RegionPlan &plan, tree variable, const Binding &binding) {
  if (binding.kind == Binding::Copy) return {Input::Copy, binding.slot, 0, 0, binding.target.size};
  if (binding.kind == Binding::Address || binding.kind == Binding::Undecided)
    return {Input::Address, binding.slot};
  Input::Kind kind = binding.kind == Binding::Value    ? Input::Value
                     : binding.kind == Binding::Lookup ? Input::Lookup
                                                       : Input::Rebased;
  return {kind, 0, binding.slot, add_value(plan, variable)};
}

Var *new_input(const std::string &name, Type type, Input input) {
  Var *var = new_register(name, type);
  var->fixed = true;
  var->input = input;
  return var;
}

} // namespace

void Reader::bind(expand::RegionPlan &plan, Region &region, tree variable, const Binding &binding) {
  tree type = TREE_TYPE(variable);
  if (binding.kind == Binding::Undecided && !plan.reduced_slots.count(binding.slot)) {
    region.slots[binding.slot].passing = Slot::ByValue;
    Var *own = referents[variable] = new_register(binding.name, scalar_type(TREE_TYPE(type)));
    return emit(
        assign(own, value_of(new_input(binding.name, own->type, {Input::Value, binding.slot}))));
  }
  Var *input = new_input(binding.name, scalar_type(type), input_for(plan, variable, binding));
  input->target = binding.target;
  input->object = binding.is_object;
  input->is_stride = binding.is_stride;
  input->stride_rank = binding.stride_rank;
  input->input->if_dense = binding.is_first_stride;
  if (binding.routines_may_reach) promises.distrust(variable);
  input->restricted = POINTER_TYPE_P(type) && TYPE_RESTRICT(type) && promises.holds(variable);
  if (binding.stands_for && !is_read_after(current_region_mark, binding.stands_for))
    input->target.unused_after = true;
  outer_variables.insert(variable);
  if (usage.addressed.count(variable))
    write_place(places[variable] = new_place(variable, true), value_of(input));
  else
    places[variable] = {input, nullptr};
}

void Reader::read_region(gcall *mark, expand::RegionPlan &plan, Region &region) {
  gimple_seq body = gimple_bind_body(scope_after(mark));
  region = {};
  region.construct = plan.construct;
  region.position = here = position_of(plan.site->location);
  region.function = plan.site->function;
  std::copy(plan.sizes, plan.sizes + 3, region.sizes);
  region.has_gang_for_each_iteration = plan.has_gang_for_each_iteration;
  for (const expand::SlotPlan &slot : plan.site->slots)
    region.slots.push_back(
        {slot.is_by_value ? Slot::ByValue : Slot::Mapped, slot.name, slot.implicit});
  out = &region.body;
  current_region = &region;
  current_region_mark = mark;
  loops_are_auto = region.construct == Region::Kernels;
  usage.scan(body);
  promises.survey(body);
  plan.values.clear();
  Mentions mentions(body);
  for (tree variable : mentions.all) {
    auto binding = plan.bindings.find(variable);
    /* The sizes in the types of variable-length arrays show only in GIMPLE. */
    bool is_size = !mentions.own.count(variable) && is_gimple_reg(variable) &&
                   !POINTER_TYPE_P(TREE_TYPE(variable));
    if (binding != plan.bindings.end())
      bind(plan, region, variable, binding->second);
    else if (is_size)
      bind(plan, region, variable, {Binding::Value, 0, "size"});
  }
  read_sequence(body);
  assume_shapes_fit(region.body);
  if (is_fortran()) refuse_allocations_for_host(region.body);
  declare_temporaries(region.body);
  promises.correct(region.body);
}

} // namespace oacc
