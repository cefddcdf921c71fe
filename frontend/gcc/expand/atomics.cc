/* GCC finds the cell of an `atomic` in its new value by the identity of a node, and where it finds
   none it reads the cell before the operation.  A substitution or a copy loses that identity. */
#include "gcc/expand/markers.h"
#include "gcc/expand/objects.h"

namespace oacc::expand {

void tie_to_cell(tree operation) {
  tree pointer = TREE_OPERAND(operation, 0), bare = tree_strip_nop_conversions(pointer);
  tree cell = TREE_CODE(bare) == ADDR_EXPR ? TREE_OPERAND(bare, 0) : target(pointer);
  if (DECL_P(cell) || TREE_CODE(bare) == SAVE_EXPR || TREE_CODE(bare) == TARGET_EXPR) return;
  /* save_expr would leave a constant address as it is. */
  tree saved = build1(SAVE_EXPR, TREE_TYPE(pointer), pointer);
  TREE_SIDE_EFFECTS(saved) = 1;
  TREE_OPERAND(operation, 0) = saved;
  TREE_OPERAND(operation, 1) = rewrite(TREE_OPERAND(operation, 1), [&](tree node) {
    return same_object(node, cell) ? target(saved) : NULL_TREE;
  });
}

void tie_atomics_to_cells(tree body) {
  walk(body, [](tree node) {
    tree_code code = TREE_CODE(node);
    if (code == OMP_ATOMIC || code == OMP_ATOMIC_CAPTURE_OLD || code == OMP_ATOMIC_CAPTURE_NEW)
      tie_to_cell(node);
    return true;
  });
}

} // namespace oacc::expand
