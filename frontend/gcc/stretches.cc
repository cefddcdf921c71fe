/* A stretch starts at a region and runs, along any edges, up to the last directive before code that
   might look: a library's function, an atomic or volatile access, or assembler.

   It also runs into and out of the functions that this pass marks: those with directives, and their
   callers in the same file.  The runtime ends it at a call or a return whose other side is not
   marked.  No exception leaves a stretch, since it takes a library to throw one.

   The pass comes after GCC's optimizations, so it sees through whatever those have inlined.  Code
   that it does not reach, as with -flto, has no stretches and waits after each region. */
#include "gcc/stretches.h"

#include "gcc/effects.h"
#include "gcc/expand/trees.h"

#include "cfganal.h"
#include "context.h"
#include "ssa.h"
#include "target.h"
#include "tree-cfg.h"
#include "tree-into-ssa.h"
#include "tree-pass.h"

namespace oacc {
namespace {

/* The best that some path meets before anything may look. */
enum class Goal { Nothing, CallOrReturn, Directive };

/* What the code from some point on does first. */
struct Ahead {
  Goal goal = Goal::Nothing;
  bool uses_memory = false; /* on a path to a directive, before the next region */

  bool goes_on() const { return goal != Goal::Nothing; }

  Ahead before(Effect effect) const {
    if (effect == Effect::Region) return {Goal::Directive, false};
    if (effect == Effect::MovesData) return {Goal::Directive, true};
    if (effect == Effect::Call || effect == Effect::Return) return {Goal::CallOrReturn, false};
    if (effect == Effect::MayLook) return {};
    return {goal, goal == Goal::Directive && (uses_memory || effect == Effect::UsesMemory)};
  }
};

gcall *runtime_call(const char *name, const std::vector<tree> &arguments, location_t location,
                    tree result = NULL_TREE) {
  tree model = expand::call_external(name, result ? TREE_TYPE(result) : void_type_node, arguments);
  auto_vec<tree> values;
  for (tree argument : arguments) values.safe_push(unshare_expr(argument));
  gcall *call = gimple_build_call_vec(get_callee_fndecl(model), values);
  gimple_call_set_lhs(call, result);
  gimple_set_location(call, location);
  return call;
}

tree callee_address(gimple *call) {
  tree callee = gimple_call_fn(call);
  if (tree named = gimple_call_fndecl(call)) return build_fold_addr_expr(named);
  return TREE_CODE(callee) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(callee) : callee;
}

/* Not that of a function which another library puts in its place. */
tree own_address() {
  symtab_node *own = cgraph_node::get(current_function_decl);
  if (!targetm.binds_local_p(own->decl)) own = own->noninterposable_alias();
  return own ? build_fold_addr_expr(own->decl) : NULL_TREE;
}

/* For each function that the pass has seen, by its DECL_UID.  GCC takes callees first. */
std::map<unsigned, bool> is_marked;
bool has_record;

class Stretches {
public:
  Stretches() : blocks(last_basic_block_for_fn(cfun)) {}

  /* False if the function has nothing to gain, or has edges on which no code can stand. */
  bool read() {
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
      if (bb_has_abnormal_pred(block)) return false;
      for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        Effect effect = read_step(gsi_stmt(at));
        if (effect != Effect::None) blocks[block->index].steps.push_back({gsi_stmt(at), effect});
      }
    }
    return leads_to_directive;
  }

  void mark() {
    look_ahead();
    if (has_record) mark_entry();
    follow_stretches();
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) mark_block(block);
    gsi_commit_edge_inserts();
  }

private:
  struct Step {
    gimple *stmt;
    Effect effect;
    Ahead after = {};
  };
  struct Block {
    std::vector<Step> steps;
    Ahead ahead;
    bool is_entered_in_stretch = false;
  };
  std::vector<Block> blocks;
  bool leads_to_directive = false;
  tree was_entered_in_stretch = integer_zero_node;

  Effect read_step(gimple *stmt) {
    Effect effect = effect_of(stmt);
    leads_to_directive |= effect == Effect::Region || effect == Effect::MovesData;
    tree callee = effect == Effect::Call ? gimple_call_fndecl(stmt) : NULL_TREE;
    auto seen = callee ? is_marked.find(DECL_UID(callee)) : is_marked.end();
    if (seen == is_marked.end()) return effect;
    leads_to_directive |= seen->second;
    return seen->second ? effect : Effect::MayLook;
  }

  void mark_entry() {
    tree address = own_address();
    if (!address) return;
    edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    was_entered_in_stretch = make_ssa_name(integer_type_node);
    gsi_insert_on_edge(entry, runtime_call("oacc_plugin_stretch_enter", {address}, UNKNOWN_LOCATION,
                                           was_entered_in_stretch));
    Block &first = blocks[entry->dest->index];
    first.is_entered_in_stretch = first.ahead.goes_on();
    if (!first.is_entered_in_stretch) gsi_insert_on_edge(entry, end_call(UNKNOWN_LOCATION));
  }

  Ahead ahead_of_end(basic_block block) const {
    Ahead ahead;
    for (edge next : block->succs) {
      ahead.goal = std::max(ahead.goal, blocks[next->dest->index].ahead.goal);
      ahead.uses_memory |= blocks[next->dest->index].ahead.uses_memory;
    }
    return ahead;
  }

  /* Whether the block's own answer has changed. */
  bool look_ahead_from(basic_block block) {
    Ahead ahead = ahead_of_end(block);
    Block &own = blocks[block->index];
    for (auto step = own.steps.rbegin(); step != own.steps.rend(); ++step)
      ahead = (step->after = ahead).before(step->effect);
    Ahead old = std::exchange(own.ahead, ahead);
    return old.goal != ahead.goal || old.uses_memory != ahead.uses_memory;
  }

  void look_ahead() {
    std::vector<int> order(n_basic_blocks_for_fn(cfun));
    order.resize(post_order_compute(order.data(), false, false));
    for (bool has_changed = true; std::exchange(has_changed, false);)
      for (int index : order) has_changed |= look_ahead_from(BASIC_BLOCK_FOR_FN(cfun, index));
  }

  static bool is_in_stretch_after(const Step &step, bool was) {
    if (step.effect == Effect::Region || step.effect == Effect::Call)
      return was || step.after.goes_on();
    return was && step.effect != Effect::MayLook;
  }

  void follow_stretches() {
    std::vector<basic_block> pending;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) pending.push_back(block);
    while (!pending.empty()) {
      block = pending.back();
      pending.pop_back();
      bool is_in_stretch = blocks[block->index].is_entered_in_stretch;
      for (const Step &step : blocks[block->index].steps)
        is_in_stretch = is_in_stretch_after(step, is_in_stretch);
      for (edge next : block->succs) {
        Block &dest = blocks[next->dest->index];
        if (is_in_stretch && dest.ahead.goes_on() && !(next->flags & EDGE_EH) &&
            !std::exchange(dest.is_entered_in_stretch, true))
          pending.push_back(next->dest);
      }
    }
  }

  static void insert_before(gimple *stmt, gcall *call) {
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_insert_before(&at, call, GSI_SAME_STMT);
  }

  static gcall *end_call(location_t location) {
    return runtime_call("oacc_plugin_stretch_end", {}, location);
  }

  /* What the runtime is told before a step of a stretch; null for nothing. */
  gcall *announcement(const Step &step) const {
    location_t location = gimple_location(step.stmt);
    if (step.effect == Effect::Region)
      return runtime_call("oacc_plugin_stretch",
                          {build_int_cst(integer_type_node, step.after.uses_memory)}, location);
    if (step.effect == Effect::Call)
      return runtime_call("oacc_plugin_stretch_call", {callee_address(step.stmt)}, location);
    if (step.effect == Effect::Return)
      return runtime_call("oacc_plugin_stretch_return", {was_entered_in_stretch}, location);
    return nullptr;
  }

  /* What the runtime is told where the goal falls from one to another; null if it does not.  That
     is done at once, so that no other loop has a call added. */
  static gcall *notice_of_fall(Goal from, Goal to, location_t location) {
    if (to == Goal::Nothing) return end_call(location);
    return to < from ? runtime_call("oacc_plugin_stretch_uses_memory", {}, location) : nullptr;
  }

  void mark_block(basic_block block) {
    bool is_open = blocks[block->index].is_entered_in_stretch;
    for (const Step &step : blocks[block->index].steps) {
      is_open = is_in_stretch_after(step, is_open);
      if (!is_open) continue;
      if (gcall *call = announcement(step)) insert_before(step.stmt, call);
      if (step.effect == Effect::Return) return;
      if (is_gimple_call(step.stmt)) gimple_call_set_tail(as_a<gcall *>(step.stmt), false);
      if (stmt_ends_bb_p(step.stmt)) continue;
      gimple_stmt_iterator at = gsi_for_stmt(step.stmt);
      if (gcall *call = notice_of_fall(step.after.before(step.effect).goal, step.after.goal,
                                       gimple_location(step.stmt)))
        gsi_insert_after(&at, call, GSI_SAME_STMT);
      is_open = step.after.goes_on();
    }
    if (is_open) mark_edges(block);
  }

  /* A callee has said what there is to say of memory, so a loop around a call need not. */
  void mark_edges(basic_block block) {
    const std::vector<Step> &steps = blocks[block->index].steps;
    auto last = std::find_if(steps.rbegin(), steps.rend(),
                             [](const Step &step) { return step.effect != Effect::UsesMemory; });
    bool follows_call = last != steps.rend() && last->effect == Effect::Call;
    Goal best = follows_call ? Goal::CallOrReturn : ahead_of_end(block).goal;
    for (edge next : block->succs) {
      if (next->flags & EDGE_EH) continue;
      if (gcall *call =
              notice_of_fall(best, blocks[next->dest->index].ahead.goal, UNKNOWN_LOCATION))
        gsi_insert_on_edge(next, call);
    }
  }
};

const pass_data stretch_data = {
    GIMPLE_PASS, "oacc-stretches", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class StretchPass : public gimple_opt_pass {
public:
  StretchPass() : gimple_opt_pass(stretch_data, g) {}
  unsigned execute(function *function) override {
    Stretches stretches;
    if (!(is_marked[DECL_UID(function->decl)] = stretches.read())) return 0;
    stretches.mark();
    mark_virtual_operands_for_renaming(function);
    return TODO_update_ssa_only_virtuals;
  }
};

} // namespace

void let_stretches_enter() { has_record = true; }

void register_stretch_pass(const char *plugin_name) {
  register_pass_info info = {new StretchPass, "optimized", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace oacc
