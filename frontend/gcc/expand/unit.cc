/* Expands the directives of every function, once the front end has parsed the unit. */
#include "directives/grammar.h"

#include "gcc/expand/compute.h"
#include "gcc/expand/nesting.h"
#include "gcc/expand/openmp.h"
#include "gcc/expand/routines.h"

#include "tree-nested.h"

namespace oacc::expand {
namespace {

std::set<tree> used_by_nested_functions, called_on_device, with_regions;
/* For each SAVE_EXPR, how many markers start before its first appearance; and each marker's number.
 */
std::map<tree, size_t> markers_before;
size_t current_marker;

void each_marker(tree body, const std::function<void(const Marker &)> &visit) {
  walk(body, [&](tree node) {
    if (Marker::is_one(node)) visit(Marker(node));
    return true;
  });
}

void number_saved_values(tree function) {
  size_t count = 0;
  auto note = [&](tree node) {
    if (TREE_CODE(node) == SAVE_EXPR) markers_before.emplace(node, count);
    if (Marker::is_one(node)) markers_before[node] = ++count;
    return true;
  };
  markers_before.clear();
  current_marker = 0;
  for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
    for (tree type = TREE_TYPE(parameter); TREE_CODE(type) == ARRAY_TYPE || POINTER_TYPE_P(type);
         type = TREE_TYPE(type))
      walk(TYPE_SIZE_UNIT(type), note);
  walk(DECL_SAVED_TREE(function), note);
  is_computed_outside = [](tree saved) {
    auto found = markers_before.find(saved);
    return found != markers_before.end() && found->second < current_marker;
  };
}

void mark_addressed(tree body) {
  walk(body, [](tree node) {
    tree base = TREE_CODE(node) == ADDR_EXPR ? get_base_address(TREE_OPERAND(node, 0)) : NULL_TREE;
    if (base && DECL_P(base)) TREE_ADDRESSABLE(base) = 1;
    if (base && VAR_P(base) && DECL_HAS_VALUE_EXPR_P(base) &&
        DECL_P(base = get_base_address(DECL_VALUE_EXPR(base))))
      TREE_ADDRESSABLE(base) = 1;
    return true;
  });
}

/* A mark took the address of each variable.  That is undone unless a data clause needs it. */
void restore_registers(tree body) {
  std::set<tree> named, mapped;
  each_marker(body, [&](const Marker &marker) {
    for (const Clause &clause : marker.directive().clauses)
      for (const Variable &variable : clause.variables) {
        tree object = marker.peek(variable.object);
        if (!DECL_P(object) || !is_scalar(TREE_TYPE(object)) || is_global_var(object)) continue;
        bool is_about_target =
            variable.is_section() ||
            (POINTER_TYPE_P(TREE_TYPE(object)) &&
             (clause.kind == ClauseKind::Present || clause.kind == ClauseKind::DevicePointer));
        (is_data_clause(clause.kind) && !is_about_target ? mapped : named).insert(object);
      }
  });
  for (tree variable : named)
    if (!mapped.count(variable) && !used_by_nested_functions.count(variable) &&
        DECL_CONTEXT(variable) == current_function_decl)
      TREE_ADDRESSABLE(variable) = 0;
  mark_addressed(body);
}

/* A loop's mark names each variable of a reduction, and only now is it known where that lives. */
void settle_reductions(tree body) {
  walk(body, [](tree node) {
    if (callee_name(node) != loop_mark) return true;
    LoopPlan &plan = loop_plans[tree_to_uhwi(CALL_EXPR_ARG(node, 0))];
    size_t next = 2 + 3 * plan.dimensions.size();
    for (ReductionPlan &reduction : plan.reductions) {
      tree &argument = CALL_EXPR_ARG(node, next);
      next += reduction.element_type ? 2 : 1;
      if (reduction.element_type) continue;
      if (is_plain_local(argument)) reduction.variable = keep(argument);
      argument = reduction.variable ? size_zero_node : address(argument);
    }
    return false;
  });
}

/* Notes the functions that device CODE calls, and those that they call. */
void note_device_calls(tree code) {
  walk(code, [](tree node) {
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    if (callee && called_on_device.insert(callee).second)
      note_device_calls(DECL_SAVED_TREE(callee));
    return true;
  });
}

/* One with a compute construct is for the host, whoever else names it. */
bool runs_on_device(tree function) {
  return is_routine(function) ||
         (called_on_device.count(function) && !with_regions.count(function));
}

tree expand_marker(const Marker &marker, const Surroundings &around) {
  Construct construct = marker.construct();
  if (construct == Construct::Loop) return expand_loop(marker, around);
  /* A routine's data is on the device already, and `cache` is a hint. */
  if (construct == Construct::Cache || (construct == Construct::Declare &&
                                        (around.compute || runs_on_device(current_function_decl))))
    return expand_markers(marker.body(), around);
  bool is_in_routine = is_routine(current_function_decl) && construct > Construct::Serial;
  if ((construct == Construct::Data || construct == Construct::HostData) && !around.compute &&
      runs_on_device(current_function_decl)) {
    note_extension(marker.location(), "a data construct in a routine, where it has no effect,");
    return expand_markers(marker.body(), around);
  }
  if (around.compute || is_in_routine) {
    error_at(marker.location(), "%qs cannot be inside %s",
             construct_name(marker.directive()).c_str(),
             around.compute ? "a compute construct" : "a routine, which runs on the device");
    return alloc_stmt_list();
  }
  switch (construct) {
  case Construct::Data:
  case Construct::Declare:
    return expand_data_construct(marker, around);
  case Construct::HostData:
    return expand_host_data(marker, around);
  case Construct::EnterData:
  case Construct::ExitData:
  case Construct::Update:
    return expand_data_directive(marker);
  case Construct::Wait:
    return expand_wait(marker);
  case Construct::Init:
  case Construct::Shutdown:
  case Construct::Set:
    return expand_device_directive(marker);
  default:
    return expand_compute(marker, around);
  }
}

void expand_function(tree function) {
  tree &body = DECL_SAVED_TREE(function);
  check_nesting(body);
  number_saved_values(function);
  restore_registers(body);
  body = expand_markers(body, {});
  is_computed_outside = nullptr;
  mark_addressed(body);
  settle_reductions(body);
  tie_atomics_to_cells(body);
  mark_addressed(body);
  DECL_ATTRIBUTES(function) =
      tree_cons(get_identifier(expanded_attribute), NULL_TREE, DECL_ATTRIBUTES(function));
}

void in_function(tree function, const std::function<void()> &act) {
  location_t outer = input_location;
  set_cfun(DECL_STRUCT_FUNCTION(current_function_decl = function));
  act();
  set_cfun(nullptr);
  current_function_decl = NULL_TREE;
  input_location = outer;
}

void note_nested_uses(tree function) {
  walk(DECL_SAVED_TREE(function), [&](tree node) {
    if (DECL_P(node) && DECL_CONTEXT(node) != function) used_by_nested_functions.insert(node);
    return true;
  });
}

} // namespace

bool is_plain_local(tree variable) {
  return (VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) && !is_global_var(variable) &&
         is_scalar(TREE_TYPE(variable)) && !TREE_ADDRESSABLE(variable) &&
         !TREE_THIS_VOLATILE(variable) && !DECL_HAS_VALUE_EXPR_P(variable) &&
         !used_by_nested_functions.count(variable);
}

void note_extension(location_t location, const std::string &what) {
  pedwarn(location, OPT_Wpedantic, "%s is an extension to OpenACC", what.c_str());
}

tree expand_markers(tree code, const Surroundings &around) {
  return rewrite(code, [&](tree node) {
    if (!Marker::is_one(node)) return NULL_TREE;
    Marker marker(node);
    size_t outer = current_marker;
    if (markers_before.count(node)) current_marker = markers_before[node];
    location_t outer_location = std::exchange(input_location, marker.location());
    tree expanded = expand_marker(marker, around);
    current_marker = outer;
    input_location = outer_location;
    return expanded;
  });
}

void expand_unit(bool has_marks) {
  std::vector<tree> all, marked;
  cgraph_node *node;
  FOR_EACH_FUNCTION(node)
  if (DECL_SAVED_TREE(node->decl) && DECL_STRUCT_FUNCTION(node->decl) && !node->analyzed)
    all.push_back(node->decl);
  std::sort(all.begin(), all.end(), [](tree a, tree b) { return DECL_UID(a) < DECL_UID(b); });
  settle_routines();
  if (is_fortran()) declare_shared_storage();
  for (tree function : has_marks ? all : std::vector<tree>())
    in_function(function, [&] {
      tree &body = DECL_SAVED_TREE(function);
      body = is_fortran() ? read_fortran_markers(body) : read_c_markers(body);
      if (nested_function_origin(cgraph_node::get(function))) note_nested_uses(function);
      bool has_marker = false;
      if (is_routine(function)) note_device_calls(body);
      each_marker(body, [&](const Marker &marker) {
        has_marker = true;
        if (marker.construct() <= Construct::Serial)
          with_regions.insert(function), note_device_calls(marker.body());
        if (marker.construct() == Construct::Declare) declare_statics(marker);
      });
      /* A region may need a copy of a contained procedure with its markers. */
      if (has_marker)
        marked.insert(with_regions.count(function) ? marked.begin() : marked.end(), function);
    });
  for (tree function : all)
    if ((flag_openmp || flag_openmp_simd) && runs_on_device(function))
      in_function(function,
                  [&] { DECL_SAVED_TREE(function) = without_simd(DECL_SAVED_TREE(function)); });
  for (tree function : all)
    if (is_fortran() && !seen_error())
      in_function(function, [&] { pass_contiguous_arrays_in_place(DECL_SAVED_TREE(function)); });
  for (tree function : marked)
    if (!seen_error()) in_function(function, [&] { expand_function(function); });
  /* GCC goes on a little after an error, and would crash on a marker. */
  for (tree function : marked)
    if (seen_error()) DECL_SAVED_TREE(function) = alloc_stmt_list();
  if (is_fortran() && !flag_openmp && !seen_error())
    for (tree function : all)
      in_function(function, [&] { move_large_arrays_to_heap(DECL_SAVED_TREE(function)); });
}

} // namespace oacc::expand
