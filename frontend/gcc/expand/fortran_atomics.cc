/* `atomic` where gfortran refuses its own directive: in a pure procedure, or with several terms. */
#include "gcc/expand/markers.h"
#include "gcc/expand/uses.h"

namespace oacc::expand {
namespace {

bool sets_temporary(tree statement) {
  return TREE_CODE(statement) == MODIFY_EXPR && root_of(TREE_OPERAND(statement, 0)) &&
         is_temporary(TREE_OPERAND(statement, 0));
}

/* The statements of BODY in one list.  CODE gets their variables. */
void flatten(tree body, Code &code, std::vector<tree> &all) {
  for (tree statement : statements_of(body)) {
    if (TREE_CODE(statement) != BIND_EXPR) {
      all.push_back(statement);
      continue;
    }
    tree inside = std::exchange(BIND_EXPR_BODY(statement), NULL_TREE);
    code.take_in(statement);
    flatten(inside, code, all);
  }
}

tree without_casts(tree value) {
  while (UNARY_CLASS_P(value)) value = TREE_OPERAND(value, 0);
  return value;
}

/* If SUM adds CELL to other terms, the sum of those; else null. */
tree other_terms(tree sum, tree cell) {
  tree type = TREE_TYPE(sum);
  if (same_object(sum, cell)) return build_zero_cst(type);
  if (TREE_CODE(sum) == PAREN_EXPR) return other_terms(TREE_OPERAND(sum, 0), cell);
  if (TREE_CODE(sum) != PLUS_EXPR && TREE_CODE(sum) != MINUS_EXPR) return NULL_TREE;
  tree left = TREE_OPERAND(sum, 0), right = TREE_OPERAND(sum, 1);
  if (TREE_CODE(sum) == PLUS_EXPR && mentions(right, cell)) std::swap(left, right);
  tree rest = mentions(right, cell) ? NULL_TREE : other_terms(left, cell);
  return rest ? fold_build2(TREE_CODE(sum), type, rest, right) : NULL_TREE;
}

class AtomicBuilder {
public:
  explicit AtomicBuilder(tree body) {
    flatten(body, code, statements);
    for (tree statement : statements)
      if (TREE_CODE(statement) == MODIFY_EXPR && !sets_temporary(statement))
        assignments.push_back(statement);
  }

  /* Null if the statements are not of that kind. */
  tree build(const std::string &kind) {
    if (assignments.size() != (kind == "capture" ? 2 : 1)) return NULL_TREE;
    tree load = assignments[0], store = assignments.back();
    bool keeps_old = same_object(without_casts(TREE_OPERAND(load, 1)), TREE_OPERAND(store, 0));
    if (!keeps_old) std::swap(load, store);
    cell = kind == "read" ? without_casts(TREE_OPERAND(load, 1)) : TREE_OPERAND(store, 0);
    if (!root_of(cell) || !is_scalar(TREE_TYPE(cell))) return NULL_TREE;
    pointer = DECL_P(cell) ? address(cell) : save_expr(address(cell));
    if (kind == "read") return finish(load, build1(OMP_ATOMIC_READ, TREE_TYPE(cell), pointer));
    tree value = new_value(store);
    if (kind == "capture")
      return finish(load, build2(keeps_old ? OMP_ATOMIC_CAPTURE_OLD : OMP_ATOMIC_CAPTURE_NEW,
                                 TREE_TYPE(cell), pointer, value));
    if (kind == "update" && !is_updated) return NULL_TREE;
    return finish(NULL_TREE, build2(OMP_ATOMIC, void_type_node, pointer, value));
  }

private:
  Code code;
  std::vector<tree> statements, assignments;
  tree cell = NULL_TREE, pointer = NULL_TREE;
  bool is_updated = false;

  /* One expression of the cell's old value.  Its temporaries leave the statements. */
  tree new_value(tree store) {
    std::map<tree, tree> values;
    auto in_place = [&](tree value) {
      return rewrite(value, [&](tree node) {
        if (values.count(node)) return values[node];
        if (!same_object(node, cell)) return NULL_TREE;
        is_updated = true;
        return DECL_P(cell) ? cell : target(pointer);
      });
    };
    for (tree &statement : statements) {
      if (!sets_temporary(statement)) continue;
      tree value = in_place(TREE_OPERAND(statement, 1));
      if (value != TREE_OPERAND(statement, 1) || Uses(value).of(cell).is_any)
        values[TREE_OPERAND(std::exchange(statement, NULL_TREE), 0)] = value;
    }
    /* Devices have an instruction for one sum. */
    tree value = in_place(TREE_OPERAND(store, 1)), old = DECL_P(cell) ? cell : target(pointer);
    tree rest = other_terms(value, old);
    return rest ? build2(PLUS_EXPR, TREE_TYPE(value), old, rest) : value;
  }

  /* LOAD, if any, gets the result of the OPERATION in the cell's place. */
  tree finish(tree load, tree operation) {
    if (TREE_CODE(operation) != OMP_ATOMIC_READ) tie_to_cell(operation);
    TREE_SIDE_EFFECTS(operation) = 1;
    OMP_ATOMIC_MEMORY_ORDER(operation) = OMP_MEMORY_ORDER_RELAXED;
    for (tree statement : statements)
      if (std::find(assignments.begin(), assignments.end(), statement) == assignments.end())
        code.add(statement);
    if (!load) return code.add(operation), code.finish();
    if (!same_object(without_casts(TREE_OPERAND(load, 1)), cell)) return NULL_TREE;
    tree result = code.variable(TREE_TYPE(cell));
    code.add(build2(MODIFY_EXPR, void_type_node, result, operation));
    code.assign(TREE_OPERAND(load, 0), rewrite(TREE_OPERAND(load, 1), [&](tree node) {
                  return same_object(node, cell) ? result : NULL_TREE;
                }));
    return code.finish();
  }
};

} // namespace

tree fortran_atomic(const Directive &directive, tree body) {
  const Clause *clause = directive.find(ClauseKind::AtomicKind);
  std::string kind = clause ? clause->words[0] : "update";
  if (tree made = AtomicBuilder(body).build(kind)) return made;
  error_at(input_location, "what follows this directive is not an atomic %s of a scalar",
           kind.c_str());
  return alloc_stmt_list();
}

} // namespace oacc::expand
