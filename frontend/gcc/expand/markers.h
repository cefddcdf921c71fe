/* Directives in a function's tree, once the front end has resolved their operands.

   Each is one node, with its operands and its body below it, so that whatever changes the code
   around a directive changes its operands too.  A combined construct is two nodes. */
#ifndef OACC_GCC_EXPAND_MARKERS_H
#define OACC_GCC_EXPAND_MARKERS_H
#include "gcc/expand/trees.h"

namespace oacc::expand {

/* An operand's tree.  SETUP is a BIND_EXPR that must run before it, or null. */
struct Resolved {
  tree value, setup;
};

class Marker {
public:
  explicit Marker(tree whole) : node(whole) {}
  static bool is_one(tree node) { return TREE_CODE(node) == OACC_DATA; }
  /* OPERANDS of the roles Object and Section are objects; for a section that is its descriptor, or
     its one element. */
  static tree make(const Directive &, location_t, const std::vector<Resolved> &operands, tree body);

  const Directive &directive() const;
  Construct construct() const;
  location_t location() const { return EXPR_LOCATION(node); }
  tree &body() const { return OMP_BODY(node); }
  /* The clause that holds on GPUs.  All devices run its schedule, which changes no result. */
  const Clause *find(ClauseKind kind) const { return directive().find(kind, "nvidia"); }
  /* Without its setup. */
  tree peek(int operand) const;
  /* Adds the operand's setup to CODE. */
  tree operand(Code &, int operand) const;
  /* 0, after an error, unless it is a constant from 1 to LARGEST. */
  int constant(int operand, const char *clause, int largest) const;

  tree node;
};

/* Turn the marks that take/ left in a function's BODY into markers. */
tree read_c_markers(tree body);
tree read_fortran_markers(tree body);
Directive directive_of_mark(tree call, Language);

/* The names of the calls that stand for directives and for parts of counted loops. */
/* Calls around the body of a plain C loop in a region, which tell its index's range: the first has
   the arguments of a counted loop.  */
constexpr char range_start[] = "__oacc_range_start", range_end[] = "__oacc_range_end";
constexpr char c_mark[] = "__oacc_directive", counted_mark[] = "__oacc_counted";
/* A call after a directive of C that has no body.  The two part if an `if` or a loop takes one. */
constexpr char c_end_mark[] = "__oacc_directive_end";

/* for (index = lower; index COMPARE bound; index += step) body, with a pointer's step in bytes. */
struct Counted {
  tree index, lower, bound, step;
  tree_code compare;
  tree body;
};
/* A tree that keeps the loop whole through a front end's own lowering. */
tree make_counted(const Counted &);
std::optional<Counted> counted_loop(tree);

/* Where in *CODE its first statement of the wanted kind is, looking into plain scopes; or null. */
tree *find_statement(tree *code, const std::function<bool(tree)> &is_wanted);
/* A jump or return that leaves CODE, or null. */
tree find_exit(tree code);
/* How many loops of the nest the directive is for. */
int nest_depth(const Directive &, const std::function<int(int)> &constant);

/* fortran_operands.cc: the operands that CALLS pass.  Any bad one is error_mark_node. */
std::vector<Resolved> read_fortran_operands(const Directive &, tree calls);

/* atomics.cc: makes sure that an atomic update, or each in BODY, works on its cell's old value. */
void tie_to_cell(tree operation);
void tie_atomics_to_cells(tree body);

/* fortran_atomics.cc: BODY, the statements of that `atomic`, as one operation. */
tree fortran_atomic(const Directive &, tree body);

/* fortran_loops.cc */
bool is_do_loop(tree statement);
/* Turns the first DEPTH do loops of the nest in *CODE into counted loops, as far as they can be. */
void count_do_loops(tree *code, int depth);
tree do_variable(tree loop);
/* The one at that PLACE, which stays as it is; nothing unless its step is a constant. */
std::optional<Counted> read_do_loop(const std::vector<tree> &statements, size_t place);

} // namespace oacc::expand
#endif
