#include "gcc/effects.h"

#include "gcc/expand/routines.h"
#include "gcc/expand/trees.h"

#include "builtins.h"
#include "gimple-walk.h"
#include "ssa.h"
#include "tree-eh.h"

namespace oacc {
namespace {

/* An internal procedure finds its host's variables through it. */
bool is_static_chain(tree pointer) {
  return TREE_CODE(pointer) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(pointer) &&
         SSA_NAME_VAR(pointer) == cfun->static_chain_decl;
}

/* Variables are never in memory that a device can reach. */
bool note_indirect(gimple *, tree base, tree, void *) {
  if (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF)
    return TREE_CODE(TREE_OPERAND(base, 0)) != ADDR_EXPR && !is_static_chain(TREE_OPERAND(base, 0));
  return false;
}

Effect effect_of_builtin(gcall *call) {
  if (associated_internal_fn(gimple_call_fndecl(call)) != IFN_LAST) return Effect::None; /* maths */
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  CASE_BUILT_IN_ALLOCA:
  case BUILT_IN_STACK_SAVE:
  case BUILT_IN_STACK_RESTORE:
    return Effect::None;
  case BUILT_IN_MEMCPY:
  case BUILT_IN_MEMMOVE:
  case BUILT_IN_MEMSET:
  case BUILT_IN_MALLOC:
  case BUILT_IN_CALLOC:
  case BUILT_IN_FREE:
    return Effect::UsesMemory;
  default:
    return Effect::MayLook;
  }
}

bool is_of_library(tree callee, const std::string &name) {
  return fndecl_built_in_p(callee) || (DECL_EXTERNAL(callee) && DECL_IN_SYSTEM_HEADER(callee)) ||
         name.rfind("_gfortran_", 0) == 0 || name.rfind("oacc_", 0) == 0;
}

Effect effect_of_call(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  std::string name = callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
  if (name == "oacc_plugin_compute") return Effect::Region;
  if (name == "oacc_plugin_await" || name == "oacc_plugin_device_value") return Effect::None;
  if (name == "oacc_plugin_data" || name == "oacc_plugin_data_start" ||
      name == "oacc_plugin_data_end")
    return Effect::MovesData;
  int flags = gimple_call_flags(call);
  if (flags & (ECF_NORETURN | ECF_RETURNS_TWICE | ECF_LOOPING_CONST_OR_PURE))
    return Effect::MayLook;
  if (flags & ECF_CONST) return Effect::None;
  if (flags & ECF_PURE) return Effect::UsesMemory;
  if (gimple_call_internal_p(call))
    return internal_store_fn_p(gimple_call_internal_fn(call)) ? Effect::UsesMemory
                                                              : Effect::MayLook;
  if (gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return effect_of_builtin(call);
  return callee && (is_of_library(callee, name) || expand::is_routine(callee)) ? Effect::MayLook
                                                                               : Effect::Call;
}

} // namespace

Effect effect_of(gimple *stmt) {
  if (is_gimple_debug(stmt) || gimple_clobber_p(stmt)) return Effect::None;
  if (gimple_has_volatile_ops(stmt) || is_a<gasm *>(stmt) || is_a<gresx *>(stmt))
    return Effect::MayLook;
  if (is_a<greturn *>(stmt)) return Effect::Return;
  Effect effect = is_gimple_call(stmt) ? effect_of_call(as_a<gcall *>(stmt)) : Effect::None;
  if (effect != Effect::Call && stmt_could_throw_p(cfun, stmt)) return Effect::MayLook;
  return effect == Effect::None &&
                 walk_stmt_load_store_ops(stmt, nullptr, note_indirect, note_indirect)
             ? Effect::UsesMemory
             : effect;
}

} // namespace oacc
