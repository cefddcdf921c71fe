/* Where the plugin joins GCC.  take/ and expand/ turn the directives into ordinary code while the
   front end runs.  Each region is read once it is GIMPLE, and when all functions are lowered the
   unit is compiled and gets a constructor that registers its record. */
#include "passes/passes.h"
#include "pipeline.h"
#include "print/record.h"
#include <fstream>

#include "gcc/expand/expand.h"
#include "gcc/expand/late_results.h"
#include "gcc/expand/routines.h"
#include "gcc/fortran/managed.h"
#include "gcc/marks.h"
#include "gcc/pointers.h"
#include "gcc/reader.h"
#include "gcc/sections.h"
#include "gcc/stretches.h"
#include "gcc/take/take.h"

#include "context.h"
#include "diagnostic-core.h"
#include "plugin-version.h"
#include "tree-iterator.h"
#include "tree-pass.h"

int plugin_is_GPL_compatible;

namespace oacc {
namespace {

Symbols symbols;
struct {
  bool report, dump, dump_ir, verify, quiet, stdpar, managed;
} options;

/* A valid program that may not do what was meant gets a note, so that -Werror passes. */
bool gives_notes() { return !options.quiet && !inhibit_warnings; }

void read_function(tree function, bool exported) {
  std::string name = symbols.function_name(function);
  if (symbols.unit.routines.count(name)) return;
  Routine &routine = symbols.unit.routines[name];
  routine.name = name;
  routine.exported = exported;
  Reader(symbols).read_routine(function, routine);
}

void note_lost_results(gcall *mark, const expand::RegionPlan &plan) {
  for (const auto &[variable, slot] : plan.lost_results)
    if (gives_notes() && !plan.reduced_slots.count(slot) && is_read_after(mark, variable))
      inform(plan.site->location,
             "%qD is firstprivate, so the host does not see what this region assigns to it; for "
             "that, name it in a %<reduction%> or %<copy%> clause",
             variable);
}

/* Whether a scalar with no clause is a reduction shows only once the region has been read. */
void read_region(gcall *mark) {
  expand::RegionPlan &plan = expand::region_plans[tree_to_uhwi(gimple_call_arg(mark, 0))];
  Region &region = symbols.unit.regions.emplace_back();
  size_t remarks = symbols.unit.remarks.size();
  Reader(symbols).read_region(mark, plan, region);
  std::set<int> undecided;
  for (const auto &[variable, binding] : plan.bindings)
    if (binding.kind == expand::Binding::Undecided) undecided.insert(binding.slot);
  for (int slot : undecided.empty() ? undecided : reduced_slots(symbols.unit, region))
    if (undecided.count(slot)) plan.reduced_slots.insert(slot);
  if (!plan.reduced_slots.empty()) {
    symbols.unit.remarks.resize(remarks);
    Reader(symbols).read_region(mark, plan, region);
  }
  note_lost_results(mark, plan);
  symbols.sites.push_back(plan.site->variable());
}

void read_and_remove_marks() {
  tree function = current_function_decl;
  gimple_seq body = gimple_body(function);
  bool has_marks = has_attribute(function, expand::expanded_attribute), has_regions = false;
  if (has_marks)
    each_mark(body, expand::region_mark,
              [&](gcall *mark) { has_regions = true, read_region(mark); });
  bool has_own_loops = false;
  if (has_marks && !has_regions)
    each_mark(body, expand::loop_mark, [&](gcall *) { has_own_loops = true; });
  bool is_routine = expand::is_routine(function);
  if (is_routine || has_own_loops) read_function(function, is_routine && TREE_PUBLIC(function));
  forget_liveness();
  if (has_marks || is_routine) remove_marks(&body);
  expand::await_late_results(&body);
  if (is_fortran()) check_mpi_sections(&body);
  if (is_fortran() && options.managed) fortran::adopt_library_results(&body);
  if (is_fortran() && !is_routine) map_declared_allocations(&body);
  gimple_set_body(function, body);
}

const pass_data read_data = {GIMPLE_PASS, "*oacc_read", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0};

class ReadPass : public gimple_opt_pass {
public:
  ReadPass() : gimple_opt_pass(read_data, g) {}
  unsigned execute(function *) override {
    if (!seen_error()) read_and_remove_marks();
    return 0;
  }
};

bool has_flow_graph(tree function) {
  return function && DECL_STRUCT_FUNCTION(function) && DECL_STRUCT_FUNCTION(function)->cfg;
}

/* Reads what the regions and routines call. */
void read_wanted_functions() {
  while (!symbols.wanted_functions.empty()) {
    tree function = symbols.wanted_functions.back();
    symbols.wanted_functions.pop_back();
    if (has_flow_graph(function)) read_function(function, false);
  }
}

void complete_unit() {
  read_wanted_functions();
  offer_to_pointers(symbols, [](tree function) {
    symbols.wanted_functions.push_back(function);
    read_wanted_functions();
  });
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE(node)
  if (is_declared(node->decl)) symbols.global(node->decl);
}

/* The record and the table of addresses that it refers to. */
std::pair<tree, tree> embed(const Record &record) {
  vec<constructor_elt, va_gc> *entries = nullptr;
  auto add = [&](tree object) {
    if (DECL_P(object)) TREE_ADDRESSABLE(object) = 1;
    CONSTRUCTOR_APPEND_ELT(entries, NULL_TREE,
                           fold_convert(ptr_type_node, build_fold_addr_expr(object)));
  };
  for (tree site : symbols.sites) add(site);
  for (const std::string &name : record.globals) add(symbols.addresses.at(name));
  CONSTRUCTOR_APPEND_ELT(entries, NULL_TREE, null_pointer_node);
  tree type = build_array_type_nelts(ptr_type_node, entries->length());
  tree table = new_static_variable("oacc_addresses", type);
  DECL_INITIAL(table) = build_constructor(type, entries);
  TREE_STATIC(DECL_INITIAL(table)) = TREE_CONSTANT(DECL_INITIAL(table)) = 1;
  varpool_node::add(table);
  varpool_node::get(table)->analyze();
  return {build_string_literal(unsigned(record.bytes.size() + 1), record.bytes.c_str()),
          build_fold_addr_expr(table)};
}

/* Null unless CUDA's runtime is linked in.  The static one exports nothing to look for. */
tree cuda_runtime_address() {
  tree function =
      build_fn_decl("__cudaRegisterFatBinary", build_function_type_list(void_type_node, NULL_TREE));
  DECL_WEAK(function) = TREE_USED(function) = 1;
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier("weak"), NULL_TREE, NULL_TREE);
  return build_fold_addr_expr_with_type(function, ptr_type_node);
}

void register_record(const Record &record) {
  /* Before the program's own constructors, which may run regions. */
  constexpr int priority = MAX_RESERVED_INIT_PRIORITY;
  auto [bytes, table] = embed(record);
  tree size = build_int_cst(size_type_node, record.bytes.size());
  tree count = build_int_cst(size_type_node, symbols.sites.size() + record.globals.size());
  tree enter = build_fn_decl("oacc_plugin_register",
                             build_function_type_list(void_type_node, const_ptr_type_node,
                                                      size_type_node, ptr_type_node, size_type_node,
                                                      ptr_type_node, NULL_TREE));
  tree leave = build_fn_decl("oacc_plugin_unregister",
                             build_function_type_list(void_type_node, ptr_type_node, NULL_TREE));
  cgraph_build_static_cdtor(
      'I', build_call_expr(enter, 5, bytes, size, table, count, cuda_runtime_address()), priority);
  cgraph_build_static_cdtor(
      'D', build_call_expr(leave, 1, build_fold_addr_expr(TREE_OPERAND(table, 0))), priority);
  symtab->process_new_functions();
}

void write_dump(const char *suffix, const std::string &text) {
  std::string path = std::string(dump_base_name) + suffix;
  if (!(std::ofstream(path) << text << std::flush)) error("cannot write %qs", path.c_str());
}

void run_pipeline(Unit &unit) {
  std::string dump;
  Inspection inspection{options.dump_ir ? &dump : nullptr, nullptr};
  if (options.verify)
    inspection.on_fault = [&](const Remark &fault) {
      if (options.dump_ir) write_dump(".oacc-ir", dump);
      fatal_error(location_t(fault.position.location), "liboacc%'s representation is invalid %s",
                  fault.text.c_str());
    };
  compile_unit(unit, inspection);
  if (options.dump_ir) write_dump(".oacc-ir", dump);
}

void tell_user(const Record &record) {
  Unit &unit = symbols.unit;
  std::set<std::pair<uint64_t, std::string>> said;
  for (const Remark &remark : unit.warnings) {
    auto place = location_t(remark.position.location);
    if (options.quiet || !said.emplace(place, remark.text).second) continue;
    if (!in_system_header_at(place))
      warning_at(place, 0, "%s", remark.text.c_str());
    else if (gives_notes()) /* GCC would drop a warning there */
      inform(place, "%s", remark.text.c_str());
  }
  std::stable_sort(unit.remarks.begin(), unit.remarks.end(), [](const Remark &a, const Remark &b) {
    return a.position.line < b.position.line;
  });
  for (const Remark &remark : unit.remarks)
    if (remark.text.find("inferred reduction") != std::string::npos &&
        said.emplace(remark.position.location, "").second)
      expand::note_extension(location_t(remark.position.location), "a reduction without a clause");
  for (const Remark &remark : unit.remarks)
    if (options.report)
      fprintf(stderr, "%s:%d: note: %s\n", remark.position.file, remark.position.line,
              remark.text.c_str());
  if (!options.dump) return;
  write_dump(".oacc-gpu.c", record.gpu_source);
  write_dump(".oacc-host.c", record.host_source);
}

void finish_unit(void *, void *) {
  if (seen_error()) return;
  /* GCC's own offload compilers have no part in this, unless OpenMP needs them. */
  if (!flag_openmp) g->have_offload = false;
  complete_unit();
  Unit &unit = symbols.unit;
  if (unit.regions.empty() && unit.routines.empty() && unit.globals.empty()) return;
  unsigned arithmetic = (flag_fp_contract_mode == FP_CONTRACT_OFF ? 0 : MAY_CONTRACT) |
                        (flag_unsafe_math_optimizations ? MAY_APPROXIMATE : 0);
  unit.is_fortran = is_fortran();
  unit.may_change_rounding = arithmetic != 0;
  run_pipeline(unit);
  Record record = write_record(unit, main_input_filename, arithmetic);
  tell_user(record);
  register_record(record);
  let_stretches_enter();
}

const ggc_root_tab roots[] = {
    {&kept_trees, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

} // namespace

} // namespace oacc

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace oacc;
  if (strcmp(version->basever, gcc_version.basever) != 0) {
    error("the liboacc plugin was built for GCC %s, not %s; build liboacc again",
          gcc_version.basever, version->basever);
    return 1;
  }
  if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0 || !flag_openacc) return 0;
  for (int i = 0; i < plugin->argc; i++) {
    std::string key = plugin->argv[i].key;
    bool *option = key == "report"    ? &options.report
                   : key == "dump"    ? &options.dump
                   : key == "dump-ir" ? &options.dump_ir
                   : key == "verify"  ? &options.verify
                   : key == "stdpar"  ? &options.stdpar
                   : key == "managed" ? &options.managed
                   : key == "quiet"   ? &options.quiet
                                      : nullptr;
    if (!option) {
      error("the liboacc plugin has no option %qs", key.c_str());
      return 1;
    }
    *option = true;
  }
  take::take_directives(plugin->base_name, options.stdpar);
  register_pass_info reading = {new ReadPass, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &reading);
  register_stretch_pass(plugin->base_name);
  register_callback(plugin->base_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                    const_cast<ggc_root_tab *>(roots));
  register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, finish_unit, nullptr);
  return 0;
}
