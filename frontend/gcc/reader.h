/* Translates GIMPLE into the loop representation.

   Regions and routines are read before GCC lowers them, while their scopes and the marks of their
   loops are whole.  Functions with no directive are read later, from their flow graphs, once it is
   known that device code calls them.  Whatever has no translation becomes a Limit at its line. */
#ifndef OACC_GCC_READER_H
#define OACC_GCC_READER_H
#include "gcc/gcc.h"
#include "gcc/restrict.h"

namespace oacc {

namespace expand {
struct Binding;
struct ReductionPlan;
struct RegionPlan;
} // namespace expand
namespace fortran {
class Library;
}

/* How the code at hand uses its variables. */
struct Usage {
  std::set<tree> addressed; /* must be in memory */
  void scan(gimple_seq);
};

/* Where a variable is: in a register or at an address. */
struct Place {
  Var *reg = nullptr;
  Value address = nullptr;
};

/* Of a Fortran procedure's argument, counted from 0.  Such a one is no pointer or target. */
bool is_intent_in(tree function, unsigned index);

class Reader {
public:
  explicit Reader(Symbols &table) : symbols(table) {}

  /* regions.cc */
  void read_region(gcall *mark, expand::RegionPlan &, Region &);
  /* statements.cc */
  void read_routine(tree function, Routine &);

private:
  Symbols &symbols;
  Body *out = nullptr;
  Position here;
  Usage usage;
  Promises promises;
  std::map<tree, Place> places;
  std::map<tree, Var *> referents; /* pointers that are only followed, to a register */
  std::set<tree> outer_variables;  /* that the region shares with the host */
  Region *current_region = nullptr;
  gcall *current_region_mark = nullptr;
  unsigned own_levels = 0; /* of a routine */
  bool loops_are_auto = false;

  /* variables.cc */
  void emit(Stmt);
  void limit(unsigned devices, const std::string &reason);
  Value unsupported(Type, const std::string &what);
  Value settled(Value);
  Place place_of(tree decl);
  Place new_place(tree decl, bool declared);
  Value new_bytes(const std::string &name, tree type, bool declared = true);
  void write_place(const Place &, Value);
  Value read_place(const Place &, Type);

  /* references.cc */
  struct Reference {
    Value address;
    int first_bit, bits; /* of a bit-field; else both 0 */
    bool punned, aligned;
  };
  Reference reference(tree);
  Value address(tree object) { return reference(object).address; }
  Value base_address(tree);
  Value subscripted_address(tree object, int64_t *bit);
  Value extent_of(tree array);
  Value spell_out(tree constant);
  Var *register_of(tree);
  Value read(tree object);
  void write(tree object, Value);
  Value read_bits(const Reference &, Type);
  void write_bits(const Reference &, Value);
  void copy(Value to, Value from, tree type, bool aligned = true);
  void assign_aggregate(tree to, tree from);

  /* expressions.cc */
  Value value(tree);
  Value constant(tree);
  Value operation(tree_code, tree type, const std::vector<tree> &operands);
  Value arithmetic(tree_code, tree type, const std::vector<Value> &operands);

  /* statements.cc */
  struct Cleanup {
    gimple_seq code;
    std::set<tree> labels_inside;
  };
  std::vector<Cleanup> cleanups;
  std::map<tree, int> labels;
  Value result_address = nullptr;
  Type result_type = Type::Void;
  Value condition_of(gcond *);
  int label_of(tree);
  void read_sequence(gimple_seq);
  void read_statement(gimple *);
  void read_assignment(gassign *);
  void read_search_end(gimple_stmt_iterator *);
  void read_asm(gasm *);
  void read_try(gtry *);
  void read_switch(gswitch *);
  void read_return(greturn *);
  void read_flow_graph(function *);
  void jump_to(tree target, Value condition);
  void run_cleanups(tree target);

  /* atomics.cc: reads from the load up to the store, and leaves the iterator there. */
  void read_atomic(gimple_stmt_iterator *);
  bool read_atomic_builtin(gcall *, const std::string &name);

  /* memory.cc */
  bool read_memory_call(gcall *, const std::string &name);
  void require_room(Value has_room);
  Value private_bytes(Value size, bool resizable);
  bool is_outer_array(tree descriptor) const;
  bool resizes_outer_array(gcall *);

  /* fortran/ */
  friend class fortran::Library;
  std::map<tree, Var *> open_output; /* by its block of parameters, a statement's latest cell */
  gimple *last_left_out = nullptr;   /* if any, reading goes on after it */
  void read_type_test(gcall *);
  bool read_fortran_call(gcall *, const std::string &symbol);

  /* pointers.cc */
  Value table_at(Value address);
  Value read_from_table(tree object); /* null if it has nothing to do with a type's table */
  std::string dispatcher_for(gcall *);

  /* calls.cc and builtins.cc */
  void read_call(gcall *);
  void read_internal_call(gcall *);
  bool read_checked_arithmetic(gcall *, Op);
  void call_routine(gcall *, tree callee); /* null for one through a pointer */
  void call_host(gcall *, Value function);
  bool read_builtin(gcall *, const std::string &name);
  bool read_math(gcall *, const std::string &name);
  bool read_division(gcall *, const std::string &name);
  bool read_output(gcall *, const std::string &name);
  void read_runtime_error(gcall *, unsigned format);
  bool read_stop(gcall *, const std::string &name);
  Value argument(gcall *call, unsigned index) { return value(gimple_call_arg(call, index)); }
  void set_result(gcall *, Value);

  /* loops.cc */
  void read_loop(gcall *mark);
  Reduction read_reduction(const expand::ReductionPlan &, gcall *mark, unsigned &next_argument);
  void read_region_reductions(std::vector<Reduction>, gbind *body);

  /* regions.cc */
  void bind(expand::RegionPlan &, Region &, tree variable, const expand::Binding &);
};

/* Whether NAME is one of WORDS, which have blanks between them. */
bool is_among(const std::string &name, const char *words);

} // namespace oacc
#endif
