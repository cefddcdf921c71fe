#include "gcc/expand/scalars.h"
#include "gcc/expand/late_results.h"
#include "gcc/expand/strides.h"

namespace oacc::expand {

tree Scalars::host_value(tree object, tree *is_given) {
  tree guard = is_reachable(object), type = TREE_TYPE(object);
  Binding binding{!is_fortran() && is_data_pointer(type) ? Binding::Lookup : Binding::Value, 0,
                  name_of(object)};
  /* A c_ptr may be either side's. */
  if (is_fortran() && POINTER_TYPE_P(type) && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)))
    binding.kind = Binding::Lookup;
  if (guard) *is_given = compute.bind(guard, {Binding::Value, 0, binding.name});
  if (binding.name == "stride") {
    binding.is_stride = is_stride(object);
    binding.stride_rank = int(DECL_UID(root_of(object)));
    binding.is_first_stride = is_first_stride(object);
  }
  return compute.bind(either(guard, object, build_zero_cst(type)), binding);
}

void Scalars::replace(tree object, tree given, const Uses &uses, tree is_given) {
  Use use = uses.of(object);
  tree own = given;
  if (use.is_assigned || use.is_addressed) {
    made.insert(own = inside.variable(TREE_TYPE(object), name_of(object)));
    bool may_move = use.is_addressed && !use.is_atomic && !is_given &&
                    (!use.may_change || !compute.plan.sizes[0]);
    may_move ? void(movable.emplace_back(own, given)) : inside.assign(own, given);
  }
  tree pointer = use.is_addressed ? address(own) : size_one_node;
  substitution.add_with_pointer(object, own, either(is_given, pointer, null_pointer_node));
}

void Scalars::by_value(tree object, const Uses &uses) {
  tree is_given = NULL_TREE, given = host_value(object, &is_given);
  replace(object, given, uses, is_given);
}

void Scalars::temporary(tree variable, const Uses &uses) {
  Use use = uses.of(variable);
  if (is_scalar(TREE_TYPE(variable)) && !use.starts_with_assignment)
    return by_value(variable, uses);
  if (!use.may_change)
    return privatize(inside, substitution, &compute, whole_datum(variable, ""), use, true);
  substitution.add(variable, inside.variable(TREE_TYPE(variable)));
}

/* The region works on a copy of the scalar, so that the scalar itself can stay in a register. */
tree Scalars::hand_back(tree object, Binding::Kind kind) {
  Code &host = compute.host;
  bool is_local = is_plain_local(object);
  int slot = int(compute.slots.site->slots.size());
  tree is_reduced =
      kind == Binding::Address
          ? NULL_TREE
          : host.hold(is_set(later([&plan = compute.plan, slot](gimple_seq *, gbind *) {
              return build_int_cst(ptr_type_node, plan.reduced_slots.count(slot));
            })));
  tree copy = new_result_copy(compute, object), guard = is_reachable(object);
  host.assign(copy, either(guard, object, build_zero_cst(TREE_TYPE(object))));
  Binding binding{kind, slot, name_of(object)};
  binding.target.slot = slot;
  binding.target.size = constant_size(TREE_TYPE(object));
  binding.target.copied_in = binding.target.copied_out = true;
  binding.is_object = binding.target.never_present = binding.target.hidden = is_local;
  binding.stands_for = is_local ? keep(object) : NULL_TREE;
  binding.stand_in = keep(copy);
  tree pointer = compute.bind(
      is_local ? address(copy)
               : either(both(is_reduced, unshare_expr(guard)),
                        cast(build_pointer_type(TREE_TYPE(copy)), address(object)), address(copy)),
      binding);
  unsigned flags =
      SLOT_TO | SLOT_FROM | (is_data_pointer(TREE_TYPE(object)) ? SLOT_RETURNS_POINTER : 0);
  compute.slots.add({ROLE_DATA, flags, binding.name, 0, alignment_bits(copy), "copy"},
                    {pointer, size_of(copy)});
  tree is_given =
      guard ? compute.bind(unshare_expr(guard), {Binding::Value, 0, binding.name}) : NULL_TREE;
  substitution.add_with_pointer(object, target(pointer),
                                either(is_given, pointer, null_pointer_node));
  if (is_local) after.only_if(is_reduced, [&] { hand_on_result(compute, after, object, copy); });
  return target(pointer);
}

void Scalars::replace_and_hand_back(tree pointer, tree given) {
  inside.assign(hand_back(pointer, Binding::Address), given);
}

bool Scalars::implicit(tree object, const Uses &uses, bool is_reduced) {
  Use use = uses.of(object);
  bool is_copied = is_reduced || (compute.plan.construct == Region::Kernels &&
                                  (use.may_change || !POINTER_TYPE_P(TREE_TYPE(object))));
  if (is_copied && !is_plain_local(object)) return false;
  /* A scalar that only `atomic` changes is meant to be shared, as other compilers have it. */
  if (use.is_atomic && !use.is_assigned && !compute.parallel_bodies.empty() &&
      !compute.plan.sizes[0] && compute.plan.construct == Region::Parallel) {
    note_extension(input_location,
                   "sharing '" + name_of(object) + "' among gangs without a clause");
    return false;
  }
  bool may_be_sum = compute.plan.construct == Region::Parallel &&
                    !compute.parallel_bodies.empty() && !use.starts_with_assignment &&
                    use.is_read && !use.is_addressed && !POINTER_TYPE_P(TREE_TYPE(object));
  if (use.is_assigned && (is_copied || may_be_sum))
    hand_back(object, is_copied ? Binding::Address : Binding::Undecided);
  else
    by_value(object, uses);
  bool looks_like_result = use.is_assigned && !(use.starts_with_assignment && use.is_read);
  if (!is_copied && looks_like_result && is_plain_local(object))
    compute.plan.lost_results.emplace_back(
        keep(object), may_be_sum ? int(compute.slots.site->slots.size()) - 1 : 0);
  return true;
}

/* A scalar whose address is taken lives in memory.  Where only parallel loops use it, each
   iteration has its own, since the lanes of a gang would otherwise share it. */
void Scalars::move_into_loops(tree scope, tree copy, tree value, Code &start) {
  std::vector<tree> bodies;
  bool is_used_here = false;
  walk(scope, [&](tree node) {
    is_used_here |= node == copy;
    if (!compute.parallel_bodies.count(node)) return true;
    bodies.push_back(node);
    return false;
  });
  if (is_used_here) return start.assign(copy, value);
  for (tree body : bodies) {
    tree &content = BIND_EXPR_BODY(expr_last(BIND_EXPR_BODY(body)));
    Code code;
    tree own = code.variable(TREE_TYPE(copy), source_name(copy));
    bool is_used = false;
    content = rewrite(content,
                      [&](tree node) { return node == copy ? (is_used = true, own) : NULL_TREE; });
    if (!is_used) continue;
    move_into_loops(content, own, value, code);
    code.add(content);
    content = code.finish();
  }
}

tree Scalars::place(tree body) {
  for (auto [copy, value] : movable) move_into_loops(body, copy, value, inside);
  return body;
}

} // namespace oacc::expand
