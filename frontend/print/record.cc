#include "print/record.h"
#include "lower/lower.h"
#include "lower/needs.h"
#include "lower/stack_uses.h"
#include "print/function.h"
#include "print/plan.h"
#include "tiles/tiles.h"
#include <algorithm>

namespace oacc {
namespace {

using namespace record;

static_assert(int(Input::Scratch) == INPUT_SCRATCH && int(Global::Function) == GLOBAL_FUNCTION &&
              int(Slot::MappedIfPresent) == PASS_MAPPED_IF_PRESENT &&
              int(Region::Serial) == RECORD_SERIAL && int(HostCores) == LIMIT_HOST_CORES);

/* A grid that covers its loops may have more gangs than there is room for stacks, or than
   should each have a table of sums. */
bool may_be_covered(const Region &region, const Needs &needs) {
  bool has_grid = false;
  for (const Kernel &kernel : region.kernels) {
    if (!(kernel.flags & Kernel::Grid)) continue;
    if (kernel.estimates[GANG_STACK] || kernel.estimates[LANE_STACK]) return false;
    if (kernel.flags & Kernel::Gathers) return false;
    has_grid = true;
  }
  return has_grid && needs.routines.empty() && !(needs.flags & NEEDS_HEAP);
}

int first_line(const Region &region, const Kernel &kernel) {
  int of_loop = 0, of_statement = 0;
  visit_statements(kernel.body, [&](const Stmt &stmt) {
    if (!of_loop && stmt.loop) of_loop = stmt.loop->position.line;
    if (!of_statement) of_statement = stmt.position.line;
  });
  return of_loop ? of_loop : of_statement ? of_statement : region.position.line;
}

/* The formulas read the inputs of SOURCE. */
void add_stack_uses(code_fields &code, const Region &source, const std::vector<StackUse> &uses) {
  std::map<std::string, int> callees = {{"", -1}};
  for (size_t i = 0; i < code.callees.size(); i++) callees[code.callees[i].name] = int(i);
  for (const StackUse &use : uses) {
    code.stack_uses.push_back({int(use.scope), callees.at(use.callee), {}});
    for (Value value : use.values)
      code.stack_uses.back().values.push_back(record_estimate(source, value));
  }
}

class Writer {
public:
  Record record;
  unit_fields fields;

  Writer(Unit &whole, unsigned freedoms) : unit(whole), arithmetic(freedoms) {
    for (const auto &entry : unit.routines) fields.routines.push_back(of(entry.second));
    for (const Region &region : unit.regions) fields.regions.push_back(of(region));
    for (const auto &[name, global] : unit.globals)
      if (global.kind == Global::Table || (global.kind == Global::Declared && global.defined))
        global_number(name);
    /* The list grows by those that the initial values aim at. */
    for (size_t i = 0; i < record.globals.size(); i++)
      fields.globals.push_back(of(unit.globals.at(record.globals[i])));
  }

private:
  Unit &unit;
  unsigned arithmetic;
  std::map<std::string, size_t> global_numbers;

  size_t global_number(const std::string &name) {
    auto [place, is_new] = global_numbers.emplace(name, record.globals.size());
    if (is_new) record.globals.push_back(name);
    return place->second;
  }

  global_fields of(const Global &global) {
    global_fields made;
    made.symbol = global.var->name;
    made.name = global.source_name;
    made.kind = global_kind(global.kind);
    made.size = size_t(global.var->size);
    made.defined = global.defined;
    made.initialized = global.initialized;
    made.descriptor = global.descriptor;
    for (const auto &[offset, target] : global.pointers)
      made.pointers.push_back({size_t(offset), global_number(target)});
    return made;
  }

  code_fields of(const Needs &needs) {
    const char *const names[] = {"", "nvidia", "opencl", "nvidia or opencl"};
    code_fields code;
    code.needs = needs.flags;
    code.arithmetic = arithmetic;
    for (const std::string &name : needs.routines) {
      Dispatcher through = unit.dispatchers.count(name) ? unit.dispatchers[name] : Dispatcher();
      code.callees.push_back(
          {name, through.signature, size_t(through.table_offset), through.suits_host});
    }
    for (const std::string &name : needs.globals) code.uses.push_back({global_number(name)});
    for (const auto &[reason, limit] : needs.limits) {
      const Position &at = limit.position;
      code.limits.push_back(
          {limit.devices, reason + " at " + at.file + ":" + std::to_string(at.line)});
      std::string where = limit.devices & HostCores ? "any device but host" : names[limit.devices];
      unit.warnings.push_back({at, "this code cannot run on " + where + ": it uses " + reason});
    }
    return code;
  }

  static std::vector<Form> forms_for(const Needs &needs) {
    if (needs.excluded_devices() & HostCores) return {};
    if ((needs.excluded_devices() & Gpus) == Gpus) return {Form::Cores};
    return {Form::Cores, Form::Gpu};
  }

  void add_text(code_fields &code, Form form, const Function &function, const Printed &printed) {
    (form == Form::Cores ? code.core_text
     : form == Form::Gpu ? code.gpu_text
                         : code.covering_text) += printed.text;
    if (form != Form::Covering)
      (form == Form::Cores ? record.host_source : record.gpu_source) += printed.text + "\n";
    code.needs |= printed.needs;
    code.private_size = std::max(code.private_size, size_t(printed.private_size));
    std::set<unsigned> known;
    for (const stop_fields &stop : code.stops) known.insert(stop.key);
    for (const Stmt &stop : function.stops)
      if (known.insert(stop_key(stop)).second)
        code.stops.push_back({stop_key(stop), stop.values.empty(), stop.text});
  }

  routine_fields of(const Routine &routine) {
    Needs needs = needs_of(unit, routine);
    routine_fields made{routine.name,
                        routine.exported,
                        print_prototype(routine),
                        of(needs),
                        routine.signature,
                        routine.signature.empty() ? 0 : global_number(routine.address)};
    Region arguments;
    add_stack_uses(made.code, arguments, stack_uses(routine, &arguments.inputs));
    for (Form form : forms_for(needs)) {
      Function function = lower_routine(routine, form);
      add_text(made.code, form, function, print_routine(routine, function));
    }
    return made;
  }

  static input_fields of(const Var &var, const std::string &identifier) {
    const Input &input = *var.input;
    bool has_own_size =
        input.kind == Input::Output || input.kind == Input::Copy || input.kind == Input::Scratch;
    input_fields made;
    made.kind = input_kind(input.kind);
    made.slot = size_t(input.slot);
    made.data_slot = size_t(input.data_slot);
    made.offset = size_t(input.offset);
    made.size = size_t(has_own_size ? input.size : type_size(var.type));
    made.dereferenced = input.dereferenced;
    made.if_dense = uint64_t(input.if_dense);
    if (var.type == Type::Pointer)
      made.form = var.restricted ? INPUT_IS_RESTRICTED : INPUT_IS_POINTER;
    made.name = var.name;
    made.identifier = identifier;
    made.type = type_name(var.type);
    return made;
  }

  static kernel_fields of(const Region &region, size_t number) {
    const Kernel &kernel = region.kernels[number];
    kernel_fields made{kernel_name(region, number),  first_line(region, kernel),     kernel.flags,
                       size_t(partial_size(kernel)), unsigned(covered_rows(kernel)), {}};
    for (Value estimate : kernel.estimates)
      made.estimates.push_back(record_estimate(region, estimate));
    return made;
  }

  /* A build has one of the two bodies, by its bit in OACC_TILED. */
  static void add_tiled(const Region &region, size_t number, Printed &plain) {
    Function function = lower_kernel(tiled_form(region.kernels[number]), Form::Gpu);
    Printed tiled = print_kernel(region, number, function);
    plain.text = "#if OACC_TILED >> " + std::to_string(number) + " & 1\n" + tiled.text + "#else\n" +
                 plain.text + "#endif\n";
    plain.needs |= tiled.needs;
  }

  code_fields code_of(const Region &region) {
    Needs needs = needs_of(region);
    code_fields code = of(needs);
    for (const Kernel &kernel : region.kernels) add_stack_uses(code, region, stack_uses(kernel));
    std::vector<Form> forms = forms_for(needs);
    if (forms.size() > 1 && may_be_covered(region, needs)) forms.push_back(Form::Covering);
    for (Form form : forms)
      for (size_t i = 0; i < region.kernels.size(); i++) {
        Function function = lower_kernel(region.kernels[i], form);
        Printed printed = print_kernel(region, i, function);
        if (form != Form::Cores && !region.kernels[i].tiled.empty()) add_tiled(region, i, printed);
        add_text(code, form, function, printed);
      }
    return code;
  }

  region_fields of(const Region &region) {
    region_fields made;
    made.file = region.position.file;
    made.function = region.function;
    made.line = region.position.line;
    made.construct = record_construct(region.construct);
    made.num_gangs = region.sizes[0];
    made.num_workers = region.sizes[1];
    made.vector_length = region.sizes[2];
    made.frame_size = size_t(region.frame_size);
    for (const Slot &slot : region.slots)
      made.slots.push_back({record_passing(slot.passing), slot.name});
    std::vector<std::string> identifiers = input_names(region);
    VarSet sizes = inner_loop_sizes(region), widths = row_lengths(region),
           shared = shared_between_lanes(region);
    sizes.merge(batch_strides(region));
    for (size_t i = 0; i < region.inputs.size(); i++) {
      Var *input = region.inputs[i];
      made.inputs.push_back(of(*input, identifiers[i]));
      if (input->input->kind == Input::Value && is_integer(input->type) &&
          type_size(input->type) <= 8)
        made.inputs.back().form = sizes.count(input)    ? INPUT_IS_SIZE
                                  : widths.count(input) ? INPUT_IS_WIDTH
                                                        : INPUT_IS_NUMBER;
      if (input->restricted && shared.count(input))
        made.inputs.back().form = INPUT_IS_RESTRICTED_TO_A_GANG;
    }
    made.misfit = record_estimate(region, region.misfit);
    for (size_t i = 0; i < region.kernels.size(); i++) made.kernels.push_back(of(region, i));
    made.plan = record_plan(region);
    made.code = code_of(region);
    return made;
  }
};

} // namespace

Record write_record(Unit &unit, const std::string &source_file, unsigned arithmetic) {
  Writer writer(unit, arithmetic);
  std::string rest, &bytes = writer.record.bytes;
  write(rest, writer.fields);
  bytes = RECORD_MAGIC + std::to_string(RECORD_VERSION) + "\n";
  write_string(bytes, source_file);
  write_number(bytes, int64_t(rest.size()));
  bytes += rest;
  return writer.record;
}

} // namespace oacc
