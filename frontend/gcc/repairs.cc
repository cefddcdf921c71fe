/* Mends the clauses that GCC would pass to the runtime wrongly. */
#include "gcc/reader.h"

#include "gimple-expr.h"
#include "gimple-walk.h"

namespace oacc {
namespace {

/* For each pointer, a variable with its section's offset in bytes. */
using Offsets = std::map<tree, tree>;

tree section_base(tree clause) {
  tree base = OMP_CLAUSE_CHAIN(clause);
  bool is_section = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP && base &&
                    OMP_CLAUSE_CODE(base) == OMP_CLAUSE_MAP &&
                    OMP_CLAUSE_MAP_KIND(base) == GOMP_MAP_FIRSTPRIVATE_POINTER &&
                    TREE_CODE(TREE_TYPE(OMP_CLAUSE_DECL(base))) == POINTER_TYPE;
  return is_section ? base : NULL_TREE;
}

tree compute_before(gimple_stmt_iterator *at, tree type, tree_code code, tree a,
                    tree b = NULL_TREE) {
  tree result = create_tmp_var(type);
  gsi_insert_before_without_update(
      at, b ? gimple_build_assign(result, code, a, b) : gimple_build_assign(result, a),
      GSI_SAME_STMT);
  return result;
}

/* Inside `data copy(a[10:n])`, GCC looks up a[0] for a region that uses `a` with no clause, and
   finds nothing.  This makes it look up the start of the section. */
void look_up_sections(gimple_stmt_iterator *at, gomp_target *region, const Offsets &offsets) {
  for (tree clause = gimple_omp_target_clauses(region); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    tree base = section_base(clause);
    if (!base || !offsets.count(OMP_CLAUSE_DECL(base)) || !OMP_CLAUSE_SIZE(clause) ||
        !integer_zerop(OMP_CLAUSE_SIZE(clause)) || !integer_zerop(OMP_CLAUSE_SIZE(base)))
      continue;
    tree pointer = OMP_CLAUSE_DECL(base), bytes = build_pointer_type(char_type_node);
    tree offset = compute_before(at, sizetype, NOP_EXPR, offsets.at(pointer));
    tree start = compute_before(at, TREE_TYPE(pointer), NOP_EXPR, pointer);
    OMP_CLAUSE_DECL(clause) =
        build_simple_mem_ref(compute_before(at, bytes, POINTER_PLUS_EXPR, start, offset));
    OMP_CLAUSE_SIZE(base) = offset;
    bool is_kernels = gimple_omp_target_kind(region) == GF_OMP_TARGET_KIND_OACC_KERNELS;
    tree passing =
        build_omp_clause(UNKNOWN_LOCATION, is_kernels ? OMP_CLAUSE_MAP : OMP_CLAUSE_FIRSTPRIVATE);
    OMP_CLAUSE_DECL(passing) = offset;
    if (is_kernels) {
      OMP_CLAUSE_SET_MAP_KIND(passing, GOMP_MAP_TO);
      OMP_CLAUSE_SIZE(passing) = TYPE_SIZE_UNIT(sizetype);
    }
    OMP_CLAUSE_CHAIN(passing) = gimple_omp_target_clauses(region);
    gimple_omp_target_set_clauses(region, passing);
  }
}

/* GCC drops a clause that names a whole declared variable, even from `update`.  It keeps one that
   names the same bytes by their address. */
void keep_declared_variables(gomp_target *update) {
  for (tree clause = gimple_omp_target_clauses(update); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP ||
        OMP_CLAUSE_MAP_KIND(clause) == GOMP_MAP_TO_PSET ||
        OMP_CLAUSE_MAP_KIND(clause) == GOMP_MAP_POINTER ||
        OMP_CLAUSE_MAP_KIND(clause) >= GOMP_MAP_LAST)
      continue;
    tree decl = OMP_CLAUSE_DECL(clause);
    if (!is_declared(decl) || !DECL_SIZE_UNIT(decl)) continue;
    TREE_ADDRESSABLE(decl) = 1;
    OMP_CLAUSE_DECL(clause) =
        build2(MEM_REF, TREE_TYPE(decl), build_fold_addr_expr(decl), null_pointer_node);
    OMP_CLAUSE_SIZE(clause) = DECL_SIZE_UNIT(decl);
  }
}

void visit_sequence(gimple_seq *, Offsets);

tree visit(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  gomp_target *stmt = dyn_cast<gomp_target *>(gsi_stmt(*at));
  if (!stmt || !is_gimple_omp_oacc(stmt)) return NULL_TREE;
  *handled = true;
  Offsets offsets = *static_cast<Offsets *>(walk->info);
  if (is_gimple_omp_offloaded(stmt)) {
    look_up_sections(at, stmt, offsets);
    return NULL_TREE;
  }
  if (gimple_omp_target_kind(stmt) == GF_OMP_TARGET_KIND_OACC_UPDATE) keep_declared_variables(stmt);
  if (gimple_omp_target_kind(stmt) != GF_OMP_TARGET_KIND_OACC_DATA) return NULL_TREE;
  /* The clauses no longer name the pointer: it is what the section's address was computed from. */
  for (tree clause = gimple_omp_target_clauses(stmt); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_MAP || TREE_CODE(OMP_CLAUSE_DECL(clause)) != MEM_REF)
      continue;
    auto *sum = safe_dyn_cast<gassign *>(definition_of(TREE_OPERAND(OMP_CLAUSE_DECL(clause), 0)));
    if (!sum || gimple_assign_rhs_code(sum) != POINTER_PLUS_EXPR) continue;
    tree pointer = gimple_assign_rhs1(sum);
    if (gimple *loaded = definition_of(pointer); loaded && gimple_assign_single_p(loaded))
      pointer = gimple_assign_rhs1(loaded);
    offsets[pointer] = compute_before(at, sizetype, NOP_EXPR, gimple_assign_rhs2(sum));
  }
  visit_sequence(gimple_omp_body_ptr(stmt), offsets);
  return NULL_TREE;
}

tree note_and_visit(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  note_definition(gsi_stmt(*at));
  return visit(at, handled, walk);
}

void visit_sequence(gimple_seq *code, Offsets offsets) {
  walk_stmt_info walk = {};
  walk.info = &offsets;
  walk_gimple_seq_mod(code, note_and_visit, nullptr, &walk);
}

} // namespace

void repair_clauses(gimple_seq *code) { visit_sequence(code, {}); }

} // namespace oacc
