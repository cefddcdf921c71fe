/* GCC maps every scalar and descriptor, and the region reloads them at each use.  Here they become
   kernel arguments or registers, which saves the transfers and frees the loops of the loads. */
#include "analysis/memory.h"
#include "passes/passes.h"

namespace oacc {
namespace {

Var *new_input(const std::string &name, Type type, Input input) {
  Var *var = new_register(name, type);
  var->fixed = true;
  var->input = input;
  return var;
}

VarSet written_bases(const std::vector<Access> &accesses) {
  VarSet written;
  for (const Access &access : accesses) {
    int64_t bytes;
    if (Var *base = access.writes ? direct_base(access.address, &bytes) : nullptr)
      written.insert(base);
  }
  return written;
}

/* What the region's own reductions load from, outside its body.  That must stay in memory. */
VarSet read_by_reductions(const Region &region) {
  VarSet bases;
  for (const Reduction &reduction : region.reductions)
    for (Value value : {reduction.address, reduction.count})
      if (value)
        each_part(value, [&](Value part) {
          int64_t bytes;
          if (Var *base = part->op == Op::Load ? direct_base(part->operands[0], &bytes) : nullptr)
            bases.insert(base);
        });
  return bases;
}

/* Each by its base and its place there. */
std::set<std::pair<Var *, int64_t>> loaded_strides(const Body &body) {
  std::set<std::pair<Var *, int64_t>> strides;
  each_expression(body, [&](Value part) {
    int64_t bytes;
    if (Var *base =
            part->describes == Expr::Stride ? direct_base(part->operands[0], &bytes) : nullptr)
      strides.emplace(base, bytes);
  });
  return strides;
}

void pass_descriptors(Region &region) {
  auto strides = loaded_strides(region.body);
  VarSet written = written_bases(accesses_in(region.body)), kept = read_by_reductions(region);
  VarMap<std::map<int64_t, Var *>> members;
  for (auto &[base, fields] : separable_objects(region.body)) {
    const Target &target = base->target;
    if (target.array_slot < 0 || written.count(base) || kept.count(base)) continue;
    for (auto [bytes, type] : fields) {
      Input input{bytes == 0 ? Input::Rebased : Input::Value, target.slot, target.array_slot,
                  bytes};
      if (target.fields_if_dense.count(bytes)) input.if_dense = target.fields_if_dense.at(bytes);
      std::string name = bytes == 0 ? base->name : base->name + "_shape";
      members[base][bytes] = new_input(name, type, input);
      members[base][bytes]->is_stride = strides.count({base, bytes});
    }
    for (int slot : target.descriptor_slots) region.slots[slot].passing = Slot::ByValue;
  }
  replace_fields(region.body, [&](Var *base, int64_t bytes) {
    return members.count(base) ? members[base][bytes] : nullptr;
  });
}

/* A fixed variable with the scalar's value at the start, from the device if it is there. */
Var *initial_value(Region &region, Var *base, Type type) {
  const Target &target = base->target;
  Input::Kind kind = type == Type::Pointer ? Input::Lookup : Input::Value;
  Var *given = new_input(base->name, type, {kind, target.slot});
  region.slots[target.slot].passing = target.never_present ? Slot::ByValue : Slot::MappedIfPresent;
  if (target.never_present) return given;
  Value cell = value_of(
      new_input(base->name + "_on_device", Type::Pointer, {Input::AddressIfPresent, target.slot}));
  Var *initial = new_register(base->name, type);
  given->name += "_on_host";
  initial->fixed = true;
  initial->estimate = given;
  region.entry.push_back(
      assign(initial, choose(is_true(cell), load_unchanging(type, cell), value_of(given))));
  return initial;
}

Stmt return_scalar(const Var *base, Var *value) {
  Input input{Input::Output, base->target.slot};
  input.size = type_size(value->type);
  return store(value_of(new_input(base->name + "_out", Type::Pointer, input)), value_of(value));
}

bool is_whole_scalar(const Var *base, const Fields &fields) {
  const Target &target = base->target;
  return target.copied_in && fields.size() == 1 && fields.begin()->first == 0 &&
         type_size(fields.begin()->second) == target.size;
}

class Survey {
public:
  explicit Survey(const Region &region)
      : roots(region.body), accesses(accesses_in(region.body)),
        has_opaque_call(find_opaque_call(region.body)) {
    for (const Reduction &reduction : region.reductions)
      if (reduction.count)
        accesses.push_back({reduction.address, Type::Bytes, true, true, false, {}});
      else
        accesses.push_back({reduction.address, reduction.partial->type, true, false, true, {}});
    kinds = roots.one_of_each_kind(accesses);
    for (const Access &access : accesses)
      if (access.writes) writes[roots.root(access.address)].push_back(access);
  }

  /* Whether ACCESS may be changed, or if it writes be seen, other than through BASE itself. */
  bool is_shared(const Access &access, Var *base) const {
    bool out_of_reach = (base->target.hidden || base->restricted) && !roots.escapes(base);
    if (has_opaque_call && !out_of_reach) return true;
    for (const Access &other : kinds)
      if ((other.writes || access.writes) && roots.root(other.address) != base &&
          roots.may_overlap(access, other))
        return true;
    return false;
  }

  bool is_shared(Var *base) const {
    for (const Access &access : kinds)
      if (roots.root(access.address) == base && is_shared(access, base)) return true;
    return false;
  }

  bool is_unchanging(const Access &access, Var *base) {
    for (const Access &other : writes[base])
      if (roots.may_overlap(access, other)) return false;
    return !is_shared(access, base);
  }

  Roots roots;
  std::vector<Access> accesses, kinds;
  std::map<const Var *, std::vector<Access>> writes; /* by root */
  bool has_opaque_call;
};

void pass_scalars(Region &region) {
  Survey survey(region);
  VarSet stored = written_bases(survey.accesses), kept = read_by_reductions(region);
  VarMap<Var *> registers;
  Body first, last;
  for (auto &[base, fields] : separable_objects(region.body)) {
    if (!is_whole_scalar(base, fields) || survey.is_shared(base) || kept.count(base)) continue;
    bool written = stored.count(base);
    /* In a parallel region the gangs share what they write. */
    if (written && (region.construct == Region::Parallel || !base->target.copied_out)) continue;
    Type type = fields.begin()->second;
    Var *initial = registers[base] = initial_value(region, base, type);
    initial->restricted = base->target.holds_restricted;
    if (!written) continue;
    Var *var = registers[base] = new_register(base->name, type);
    first.push_back(assign(var, value_of(initial)));
    if (!base->target.unused_after) last.push_back(return_scalar(base, var));
  }
  replace_fields(region.body, [&](Var *base, int64_t) {
    return registers.count(base) ? registers[base] : nullptr;
  });
  region.body.insert(region.body.begin(), first.begin(), first.end());
  append(region.body, last);
}

void hoist_members(Region &region) {
  auto strides = loaded_strides(region.body);
  Survey survey(region);
  VarMap<std::map<int64_t, Var *>> members;
  for (const Access &access : survey.accesses) {
    int64_t bytes;
    Var *base = direct_base(access.address, &bytes);
    if (!base || access.writes || !access.plain || members[base].count(bytes)) continue;
    int64_t readable = base->storage == Var::Global ? base->size : base->target.size;
    if (bytes < 0 || bytes + type_size(access.type) > readable) continue;
    if (!survey.is_unchanging(access, base)) continue;
    Var *member = members[base][bytes] = new_register(base->name + "_member", access.type);
    member->fixed = true;
    member->is_stride = strides.count({base, bytes});
    if (base->target.slot >= 0 && (is_integer(access.type) || access.type == Type::Pointer))
      member->estimate = new_input(base->name + "_on_host", access.type,
                                   {Input::Value, base->target.slot, 0, bytes});
    else if (base->input && base->input->kind == Input::Lookup && is_integer(access.type))
      member->estimate = new_input(base->name + "_on_host", access.type,
                                   {Input::Member, base->input->slot, 0, bytes});
    Value loaded = load_unchanging(access.type, access.address);
    /* An optional argument may be absent, and the program then never comes to this load. */
    if (base->input) loaded = choose(is_true(value_of(base)), loaded, zero(access.type));
    region.entry.push_back(assign(member, loaded));
  }
  replace_fields(region.body, [&](Var *base, int64_t bytes) {
    return members[base].count(bytes) ? members[base][bytes] : nullptr;
  });
}

} // namespace

void pass_by_value(Region &region) {
  VarSet live;
  for (const Reduction &reduction : region.reductions) live.insert(reduction.partial);
  /* Each step makes addresses direct for the next, and tells more about what the stores reach. */
  for (auto step : {pass_descriptors, pass_scalars, hoist_members, pass_scalars}) {
    step(region);
    simplify(region.body, live);
  }
  move_compared_pointers(region);
  region.misfit = shape_misfit(region.body);
}

void return_reductions(Region &region, Kernel &kernel) {
  VarSet used = mentioned_in(kernel.body);
  VarMap<Var *> returned;
  for (Reduction &reduction : kernel.reductions) {
    int64_t bytes;
    Var *base =
        reduction.address && !reduction.count ? direct_base(reduction.address, &bytes) : nullptr;
    if (!base || used.count(base) || !base->target.copied_out) continue;
    Type type = reduction.partial->type;
    if (!is_whole_scalar(base, {{bytes, type}})) continue;
    Var *&result = returned[base];
    if (!result) {
      result = new_register(base->name, type);
      kernel.body.push_back(assign(result, value_of(initial_value(region, base, type))));
      kernel.epilogue.push_back(return_scalar(base, result));
    }
    reduction = aimed_at(reduction, result);
  }
}

} // namespace oacc
