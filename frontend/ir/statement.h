/* Statements and loops of the loop representation.

   A body is a list of statements, in which conditions and loops nest.  The reader leaves GCC's
   labels and jumps, and the pass `structure` keeps only those that stand for neither.  From then on
   a jump has no condition.  It may leave an If or a Repeat but never enters one, and it neither
   enters nor leaves a Nest, which is a counted loop. */
#ifndef OACC_IR_STATEMENT_H
#define OACC_IR_STATEMENT_H
#include "ir/expression.h"

namespace oacc {

struct Position {
  const char *file = "";
  int line = 0;
  uint64_t location = 0; /* GCC's */
};

/* Sets of levels of parallelism, and of devices; the latter are part of the record's format. */
enum : unsigned { Gang = 1, Worker = 2, Vector = 4, AllLevels = 7 };
enum : unsigned { Nvidia = 1, OpenCL = 2, HostCores = 4, Gpus = 3, AllDevices = 7 };

struct Loop;
struct Stmt;
using Body = std::vector<Stmt>;

struct Stmt {
  enum Kind {
    Assign,  /* var = values[0] */
    Store,   /* values[1] goes to the address values[0] */
    Call,    /* var, if any, = text(values) */
    Declare, /* var's lifetime starts */
    Label,
    Jump,   /* to label, if there is no values[0] or it is not 0 */
    Return, /* values[0], if any */
    Stop,   /* ends the program, saying text, with the status values[0]; with none it aborts.
               Any further values are I64s, for the places that STOP_BLANK marks in the text */
    Limit,  /* `devices` cannot run this code, because of text */
    Meet,   /* only in a loop for each lane: a barrier for the whole gang */
    Launch, /* only in a region's plan: of the kernel whose number is values[0] */
    If,     /* runs `body` if values[0] is not 0, else `otherwise` */
    Repeat, /* runs `body` again and again; text says why it is not a Nest */
    Break,  /* leaves the innermost Repeat, with no Nest between them */
    Nest
  } kind;
  /* What a call does. */
  enum Effect {
    Routine, /* anything; text is the name of one of the program's functions */
    Library, /* anything; text is a name in the prelude, or else values[0] a function of the host */
    Atomic,  /* updates one scalar of var's type at values[0] */
    Fill,    /* writes at values[0] */
    Copy,    /* writes at values[0] and reads at values[1] */
    Output,  /* only reads */
    Heap,    /* allocates or frees */
    Stack    /* changes the stack pointer, of which each lane has its own copy */
  } effect = Library;
  Position position;
  Var *var = nullptr;
  std::vector<Value> values;
  std::string text;
  int label = 0;
  unsigned levels = 0;         /* that a Routine may use */
  std::set<size_t> only_reads; /* the arguments of a Routine that it does not write through */
  unsigned devices = 0;        /* Limit */
  bool punned = true;          /* Store: it may change data of any type */
  bool once = false; /* Store: every gang gets here with the same value, and one stores it */
  bool may_allocate = false;             /* Library */
  Intrinsic intrinsic = Intrinsic::None; /* Call */
  Loop *loop = nullptr;
  Body body, otherwise;
};
inline bool is_routine_call(const Stmt &stmt) {
  return stmt.kind == Stmt::Call && stmt.effect == Stmt::Routine;
}
inline bool is_library_call(const Stmt &stmt) {
  return stmt.kind == Stmt::Call && stmt.effect == Stmt::Library;
}
inline bool only_sets_register(const Stmt &stmt) {
  return stmt.kind == Stmt::Assign ||
         (stmt.kind == Stmt::Declare && stmt.var->storage == Var::Register);
}
/* Whether it uses the stack or the heap. */
inline bool allocates(const Stmt &stmt) {
  return stmt.kind == Stmt::Call && (stmt.effect >= Stmt::Heap || stmt.may_allocate);
}

/* for (index = lower; index COMPARE bound; index += step), with all three evaluated on entry. */
struct Dimension {
  Var *index;
  Value lower, bound;
  Value step; /* I64 */
  Op compare;
};
/* Both I64, and never negative.  The estimate needs only + - * / min and max, and is wrong only for
   bounds that lie 2^63 or more apart. */
Value trip_count(const Dimension &);
Value estimated_trips(const Dimension &);
/* The index in iteration NUMBER, counted from 0. */
Value index_at(const Dimension &, Value number);

/* Each thread starts `partial` at the identity.  Afterwards they are all combined into `variable`,
   or else into the scalar at `address`.

   One with a `count` reduces that many elements at `address`, and its `partial` points at the
   thread's own copies of them. */
struct Reduction {
  // clang-format off
  enum Operator {
    Add, Multiply, Min, Max, And, Or, Xor, LogicalAnd, LogicalOr, Equivalent, NotEquivalent,
    Changed /* any value that differs from the variable's old one */
  } op;
  // clang-format on
  Var *partial;
  Var *variable;
  Value address;
  bool keeps_nan = false; /* Min, Max: as replace_if does */
  bool inferred = false;  /* no clause asks for it */
  Value count = nullptr;  /* I64 */
  Type element = Type::Void;
};
Reduction array_reduction(Reduction::Operator, const std::string &name, Type element, Value address,
                          Value count);
/* The same scalar reduction, into VARIABLE. */
Reduction aimed_at(Reduction, Var *variable);
/* CANDIDATE if it is above OLD for Op::Max, or below it for Op::Min; else OLD, even a NaN. */
Value replace_if(Op, Value candidate, Value old);
/* Op::Min or Op::Max, if VALUE is either that or from replace_if. */
std::optional<Op> extreme_of(Value);
Value identity(const Reduction &);
Value combine(const Reduction &, Value a, Value b);

struct Loop {
  enum Mode { Plain /* no directive */, Sequential, Auto, Independent } mode = Plain;
  Position position;
  std::vector<Dimension> dimensions; /* outermost first */
  std::vector<Reduction> reductions;
  Body body;
  unsigned requested = 0; /* levels */
  Value chunk = nullptr;  /* of gang(static:) */
  bool tiled = false;
  size_t cached = 0;       /* how many of its dimensions lie around a `cache` directive */
  bool is_wrapper = false; /* of one iteration, around code that one gang must run */

  /* From the dependence test. */
  bool parallel = false;
  Value guard = nullptr; /* if any, it is parallel only when this holds on entry */
  /* Why a sound program may well fail that test: pointers may be the same, or the loop a sweep. */
  enum Doubt { Sure, OfPointers, OfSubscripts } doubt = Sure;
  std::string obstacle; /* why it is not */

  /* For `kernels`: how many gangs it may have.  The last has a copy that runs in one. */
  enum Gangs { Many, One, ManyIfLarge } gangs = Many;
  bool is_copy = false; /* a second form of a loop, which the report leaves out */

  /* From the schedule.  Workers and vector lanes both become the lanes of a gang. */
  unsigned levels = 0;
  bool over_gangs = false, over_lanes = false;
  std::vector<size_t> axes; /* if it has a grid to itself: its dimensions, fastest first */

  /* From tiling. */
  bool is_for_each_lane = false; /* every lane of every gang runs its body, once */
  enum Unrolling { AsUsual, Rolled, Unrolled, WhollyUnrolled } unrolling = AsUsual;
};
Value iterations(const Loop &); /* the product of its estimated_trips */

int new_label();
Loop *new_loop(Loop);
Stmt assign(Var *, Value);
Stmt store(Value address, Value, bool punned = true);
Stmt call(Stmt::Effect, Var *result, const std::string &name, std::vector<Value> arguments);
Stmt call(Intrinsic, Var *result, std::vector<Value> arguments);
Stmt declare(Var *);
Stmt label(int);
Stmt jump(int label, Value condition = nullptr);
Stmt stop(const std::string &message, Value status);
Stmt leave(); /* a Return with no value */
Stmt when(Value condition, Body, Body otherwise = {});
Stmt repeat(Body);
Stmt break_out();
Stmt launch_of(size_t kernel);
Stmt nest(Loop *);
/* STMT, with that position. */
Stmt placed_at(const Position &, Stmt);
/* The statement that adds VALUE into the reduction's variable or address.  For an array it is
   only a stand-in, which shows the analyses what is read and written. */
Stmt accumulate(const Reduction &, Value);
/* Takes SIZE bytes from the stack for POINTER, or stops the program. */
Body allocate_on_stack(Var *pointer, Value size, const Position &);
void append(Body &, const Body &);

/* Whether the statement after it can be reached only by a jump. */
bool always_leaves(const Stmt &);

/* A statement's own expressions, and not those of its bodies. */
void each_operand(Stmt &, const std::function<void(Value &)> &);
void each_value(const Stmt &, const std::function<void(Value)> &);
/* The bodies directly inside an If, a Repeat or a Nest. */
template <class Statement, class Visitor> void each_body(Statement &stmt, const Visitor &visit) {
  if (stmt.kind == Stmt::If || stmt.kind == Stmt::Repeat) visit(stmt.body);
  if (stmt.kind == Stmt::If) visit(stmt.otherwise);
  if (stmt.loop) visit(stmt.loop->body);
}
/* The loops of BODY that lie in no other Nest of it. */
void each_outer_loop(Body &, const std::function<void(Loop &)> &);
/* These go into all bodies, outer statements first. */
void visit_statements(const Body &, const std::function<void(const Stmt &)> &);
void each_statement(Body &, const std::function<void(Stmt &)> &);
bool any_statement(const Body &, const std::function<bool(const Stmt &)> &);
void each_loop(Body &, const std::function<void(Loop &)> &);
void each_expression(const Body &, const std::function<void(Value)> &); /* every part of each */
void rewrite(Body &, const std::function<Value(Value)> &change);
/* Replaces each statement, inner ones first, by what EXPAND adds to its second argument. */
void expand_statements(Body &, const std::function<void(Stmt &, Body &)> &expand);
/* Reads, assignments and reductions of the variables go to their replacements. */
void rename(Body &, const std::function<Var *(Var *)> &replacement);
void rename(Body &, Var *from, Var *to);
/* A copy with labels and loops of its own. */
Body copy_body(const Body &);
/* And with its own variables in memory, since where they live depends on the schedule. */
Body copy_with_own_memory(const Body &);

/* How often each register is assigned; an index and a reduction's variables count twice. */
VarMap<int> count_assignments(const Body &);
VarSet assigned_in(const Body &);
VarSet mentioned_in(const Body &);

} // namespace oacc
#endif
