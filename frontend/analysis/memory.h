/* What a body's loads and stores may touch.  An address's root is the variable, or the fixed
   pointer, that it is computed from; null when that is not known. */
#ifndef OACC_ANALYSIS_MEMORY_H
#define OACC_ANALYSIS_MEMORY_H
#include "ir/statement.h"

namespace oacc {

struct Access {
  Value address;
  Type type; /* Bytes when the length is not known */
  bool writes, punned;
  bool plain;                      /* a Load, a Store or a reduction, and not a call */
  std::vector<const Loop *> loops; /* around it, outermost first */
  bool conditional = false;        /* the body may run to its end without it */
  bool combines = false;           /* a reduction's, which reads and writes */
};
std::vector<Access> accesses_in(const Body &);
/* With one for each pointer that a routine gets. */
std::vector<Access> accesses_and_arguments_in(const Body &);
std::vector<Access> loads_in(Value);
/* A call that may touch any memory, or null. */
const Stmt *find_opaque_call(const Body &);

class Roots {
public:
  explicit Roots(const Body &);
  Var *root(Value address) const;
  /* Whether an address with that root goes where this analysis cannot follow it. */
  bool escapes(Var *root) const { return escaped.count(root) != 0; }
  const VarSet &escaping() const { return escaped; }
  /* Those that the body, or a routine that it calls with them, may store to. */
  VarSet written_in(const Body &) const;
  bool may_overlap(const Access &, const Access &) const;
  /* Leaves out the accesses that may overlap the same ones of other roots as an earlier one. */
  std::vector<Access> one_of_each_kind(const std::vector<Access> &) const;

private:
  VarMap<Var *> root_of_register;
  VarSet escaped;
  void solve(Body &);
  void scan(Value, bool followed);
};

/* Whether ROOT is memory of one gang or one call, which no other gang can race for. */
bool is_gangs_own(const Var *root);

/* The variable or fixed pointer that ADDRESS is a constant distance from, or null. */
Var *direct_base(Value address, int64_t *bytes);

/* The scalars of one object, when they are all that is ever accessed. */
using Fields = std::map<int64_t, Type>;
/* Of each base whose every use is a plain access at a constant offset, no two of them overlapping
   in part. */
VarMap<Fields> separable_objects(const Body &);

} // namespace oacc
#endif
