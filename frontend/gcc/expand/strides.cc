#include "gcc/expand/strides.h"
#include "gcc/fortran/builder.h"

namespace oacc::expand {
namespace {

/* A procedure starts with `stride = given != 0 ? given : 1` for each, and tests first whether an
   optional dummy is present. */
std::set<unsigned> first_strides_of(tree function) {
  std::set<unsigned> found;
  walk(DECL_SAVED_TREE(function), [&](tree node) {
    if (TREE_CODE(node) != MODIFY_EXPR) return TREE_CODE(node) != COND_EXPR;
    tree to = TREE_OPERAND(node, 0), from = TREE_OPERAND(node, 1);
    if (VAR_P(to) && is_stride(to) && TREE_CODE(from) == COND_EXPR &&
        integer_onep(TREE_OPERAND(from, 2)))
      found.insert(DECL_UID(to));
    return false;
  });
  return found;
}

bool is_in_axis(tree object) {
  tree name = TREE_CODE(object) == COMPONENT_REF
                  ? TYPE_IDENTIFIER(TREE_TYPE(TREE_OPERAND(object, 0)))
                  : NULL_TREE;
  return name && id_equal(name, "descriptor_dimension");
}

} // namespace

bool is_in_descriptor(tree object) {
  return is_fortran() && TREE_CODE(object) == COMPONENT_REF &&
         (is_in_axis(object) || is_descriptor(TREE_TYPE(TREE_OPERAND(object, 0))) ||
          POINTER_TYPE_P(TREE_TYPE(object)));
}

bool is_stride(tree object) {
  if (!is_fortran()) return false;
  if (VAR_P(object)) return DECL_ARTIFICIAL(object) && plain_name(object) == "stride";
  return is_in_axis(object) && source_name(TREE_OPERAND(object, 1)) == "stride";
}

bool is_first_stride(tree object) {
  static std::map<unsigned, std::set<unsigned>> known; /* by DECL_UID */
  tree function = VAR_P(object) ? decl_function_context(object) : NULL_TREE;
  if (!is_fortran() || !function) return false;
  auto [strides, is_new] = known.try_emplace(DECL_UID(function));
  if (is_new) strides->second = first_strides_of(function);
  return strides->second.count(DECL_UID(object));
}

/* A descriptor's type does not tell that of its elements, but a use of one does. */
tree element_type_of(tree object, const Uses &uses) {
  if (!is_descriptor(TREE_TYPE(object))) return strip_array_types(TREE_TYPE(object));
  for (const Uses::Mention &mention : uses.mentions_of(root_of(object)))
    for (tree part = mention.reference; step_inward(part); part = step_inward(part))
      if (same_object(step_inward(part), member(object, "data")))
        return strip_array_types(TREE_TYPE(part));
  return TREE_TYPE(object);
}

std::map<int64_t, int64_t> fields_if_dense(tree descriptor, const Uses &uses) {
  tree element = element_type_of(descriptor, uses);
  if (is_descriptor(element)) return {};
  return {{fortran::descriptor::dimensions, 1},
          {fortran::descriptor::span, std::max<int64_t>(constant_size(element), 0)}};
}

} // namespace oacc::expand
