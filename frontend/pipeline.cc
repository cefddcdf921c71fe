/* The passes, in their order. */
#include "pipeline.h"
#include "ir/inspect.h"
#include "lower/lower.h"
#include "passes/forms.h"
#include "passes/order.h"
#include "passes/searches.h"
#include "print/function.h"
#include "tiles/tiles.h"

namespace oacc {
namespace {

enum Subjects : unsigned {
  Regions = 1,
  ParallelRoutines = 2, /* those that may use a level of parallelism */
  SequentialRoutines = 4,
  Routines = ParallelRoutines | SequentialRoutines,
  Parallel = Regions | ParallelRoutines,
  All = Regions | Routines
};

// clang-format off
const struct Pass {
  const char *name;
  Subjects subjects;
  void (*run)(Job &);
} passes[] = {
    {"inline",       All,      [](Job &job) { inline_calls(job.body, job.unit); }},
    {"structure",    All,      [](Job &job) { structure_as_read(job.body, job.results()); }},
    {"registers",    All,      [](Job &job) { promote_to_registers(job.body, job.results()); }},
    {"by-value",     Regions,  [](Job &job) { pass_by_value(*job.region); }},
    {"count-loops",  All,      count_loops},
    {"members",      Regions,  hoist_deep_members},
    {"subscripts",   Parallel, find_subscripts},
    {"final-values", Parallel, [](Job &job) { sink_final_values(job.body); }},
    {"order",        Parallel, reverse_inverted_nests},
    {"searches",     Regions,  parallelize_searches},
    {"idioms",       Parallel, [](Job &job) { rewrite_idioms(job.body, job.results()); }},
    {"dependence",   Parallel, find_parallel_loops},
    {"doubts",       Regions,  split_doubtful_loops},
    {"exchange",     Regions,  exchange_loops},
    {"gangs",        Regions,  loosen_gangs},
    {"choices",      Regions,  add_choices},
    {"forms",        Regions,  add_forms},
    {"schedule",     Parallel, schedule_loops},
    {"races",        Parallel, mend_races},
    {"fusion",       Regions,  fuse_loops},
    {"addresses",    All,      flatten_addresses},
    {"kernels",      Regions,  [](Job &job) { form_kernels(*job.region); }},
    {"frame",        Regions,  [](Job &job) { connect_kernels(*job.region); }},
    {"finish",       Regions,  [](Job &job) { finish_kernels(*job.region, job.may_reshape()); }},
    {"finish",       Routines, [](Job &job) { finish_routine(*job.routine); }},
    {"tiles",        Regions,  add_tiles},
};
// clang-format on

void inspect(const Job &job, const char *pass, const Inspection &inspection) {
  if (inspection.dump)
    *inspection.dump += std::string(";; after ") + pass + "\n" +
                        (job.region ? dump(*job.region) : dump(*job.routine)) + "\n";
  if (!inspection.on_fault) return;
  bool is_structured = std::string(pass) != "read" && std::string(pass) != "inline";
  std::string fault =
      job.region ? verify(*job.region, is_structured) : verify(*job.routine, is_structured);
  if (!fault.empty())
    inspection.on_fault({job.region ? job.region->position : job.routine->position,
                         std::string("after the pass '") + pass + "': " + fault});
}

/* The record's writer lowers each function for each form; this shows and checks a GPU's. */
void inspect_lowered(const Job &job, const Inspection &inspection) {
  if (!inspection.dump && !inspection.on_fault) return;
  std::string text;
  for (size_t i = 0; i < (job.region ? job.region->kernels.size() : 1); i++) {
    Function function = job.region ? lower_kernel(job.region->kernels[i], Form::Gpu)
                                   : lower_routine(*job.routine, Form::Gpu);
    if (inspection.dump)
      text += job.region ? print_kernel(*job.region, i, function).text
                         : print_routine(*job.routine, function).text;
    std::string fault = inspection.on_fault ? verify(function) : "";
    if (inspection.on_fault && fault.empty() && job.region && !job.region->kernels[i].tiled.empty())
      fault = verify(lower_kernel(tiled_form(job.region->kernels[i]), Form::Gpu));
    if (!fault.empty())
      inspection.on_fault({job.region ? job.region->position : job.routine->position,
                           "after the pass 'lower': " + fault});
  }
  if (inspection.dump) *inspection.dump += ";; after lower\n" + text + "\n";
}

void run_passes(Job job, const Inspection &inspection) {
  Subjects subject = job.region            ? Regions
                     : job.routine->levels ? ParallelRoutines
                                           : SequentialRoutines;
  inspect(job, "read", inspection);
  for (const Pass &pass : passes) {
    if (!(pass.subjects & subject)) continue;
    pass.run(job);
    inspect(job, pass.name, inspection);
  }
  inspect_lowered(job, inspection);
}

void report_implicit_data(Unit &unit, const Region &region) {
  for (const Slot &slot : region.slots)
    if (!slot.implicit.empty() && slot.passing == Slot::Mapped && !slot.name.empty() &&
        slot.name.rfind("__", 0) != 0)
      unit.remarks.push_back({region.position, "implicit " + slot.implicit + "(" + slot.name +
                                                   "), unless it is present"});
}

} // namespace

void compile_unit(Unit &unit, const Inspection &inspection) {
  std::vector<std::string> wanted;
  auto want_callees = [&](const Body &body) {
    visit_statements(body, [&](const Stmt &stmt) {
      if (is_routine_call(stmt)) wanted.push_back(stmt.text);
    });
  };
  for (Region &region : unit.regions) {
    run_passes({unit, &region, nullptr, region.body}, inspection);
    report_implicit_data(unit, region);
    for (const Kernel &kernel : region.kernels) want_callees(kernel.body);
  }
  for (const auto &[name, routine] : unit.routines)
    if (routine.exported || !routine.signature.empty()) wanted.push_back(name);
  /* The unit keeps the bodies as they were read until the end, for inlining. */
  std::map<std::string, Routine> compiled;
  while (!wanted.empty()) {
    std::string name = wanted.back();
    wanted.pop_back();
    if (compiled.count(name) || !unit.routines.count(name)) continue;
    Routine &routine = compiled[name] = unit.routines[name];
    routine.body = copy_body(routine.body);
    run_passes({unit, nullptr, &routine, routine.body}, inspection);
    want_callees(routine.body);
  }
  unit.routines = std::move(compiled);
}

} // namespace oacc
