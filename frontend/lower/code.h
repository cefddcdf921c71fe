/* A kernel or a routine once it is lowered: what each lane does, step by step.

   Every lane runs all of it.  The steps say by themselves which iterations a lane takes, which lane
   makes a store, and where lanes wait for each other or exchange values.  They use the expressions
   and variables of the loop representation. */
#ifndef OACC_LOWER_CODE_H
#define OACC_LOWER_CODE_H
#include "ir/statement.h"

namespace oacc {

/* The lanes that run some code together, with the same values in their registers. */
enum class Scope { Gang, Worker, Lane };

/* What a lane knows of itself and of its launch.  X, Y and Z are the axes of a grid. */
// clang-format off
enum class Fact {
  Gang, Gangs, Lane, Lanes, Worker, Workers, VectorLane, VectorLength,
  GangX, GangY, GangZ, GangsX, GangsY, GangsZ, LaneX, LaneY, LaneZ, LanesX, LanesY, LanesZ,
  Rows, Warp, HasHeap, GangStack, WorkerStack, LaneStack, StackTop, StackLimit, Context, Count
};
// clang-format on
/* Only StackTop and StackLimit may be assigned. */
Var *variable_of(Fact);
inline Value ask(Fact fact) { return value_of(variable_of(fact)); }
/* For the variable of a fact: its name in the prelude, and the lanes that agree on it. */
struct FactRow {
  const char *spelling;
  Type type;
  Scope agreed_by;
};
const FactRow *find_fact(const Var *);

/* The size of gang memory that has as many bytes as the launch builds the kernel with. */
constexpr int64_t size_from_launch = -1;
constexpr char bytes_from_launch[] = "OACC_TILE_BYTES";

struct Step;
using Code = std::vector<Step>;

struct Step {
  enum Kind {
    Assign, /* var = values[0] */
    Store,  /* values[1] goes to values[0], which is a Load or a cell of the prelude */
    Call,   /* var, if any, = text(values), or values[0](the others) if there is no text */
    If,     /* values[0] ? body : otherwise */
    For,    /* for (var = values[0]; var COMPARE values[1]; var += values[2]) body */
    Repeat, /* body, until a Break */
    Break,  /* never with a For between it and its Repeat */
    Label,
    Jump,
    Return,  /* values[0], if any */
    Barrier, /* the lanes of `scope` wait for each other, and then see each other's stores */
    Shuffle, /* var = values[0] as lane values[1] of this warp has it; values[2] lanes take part */
    Comment
  } kind;
  enum Unrolling { AsUsual, Rolled, Unrolled, WhollyUnrolled, Vectorised } unrolling = AsUsual;
  Scope scope = Scope::Lane; /* all of whose lanes must come to a Barrier, Shuffle or Call */
  Var *var = nullptr;
  std::vector<Value> values;
  std::string text;
  int label = 0;
  Op compare = Op::Less;
  bool follows_first = false;        /* Call: it reaches the memory at its second value */
  std::vector<Reduction> reductions; /* of a For that is Vectorised */
  Code body, otherwise;
};

Step make_step(Step::Kind, Var * = nullptr, std::vector<Value> = {});
/* Whether it can be part of a straight run: some assignments and stores in a row. */
bool is_straight(const Step &);
/* Outer steps first. */
void each_step(const Code &, const std::function<void(const Step &)> &);

struct Function {
  enum Numbering { ByLane, ByWorker, ByGrid } numbering = ByLane; /* of a kernel's lanes */
  bool is_kernel = false;
  Scope scope = Scope::Lane; /* that enters it */
  Body source;               /* all that it was made from */
  Code code;
  VarSet private_pointers; /* registers that it may aim at a lane's own arrays */
  std::vector<Stmt> stops; /* all that it has */
};

/* verify.cc: the first barrier, shuffle or joint call that only some of its lanes may reach; or
   nothing. */
std::string verify(const Function &);

} // namespace oacc
#endif
