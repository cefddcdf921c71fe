/* Types, variables and expressions of the loop representation.

   Memory has no types: a struct or an array is bytes, and each access names the scalar it moves.
   Expressions are immutable and shared: two that are written alike are one object, so == compares
   them.  Like variables, they live until the compiler exits. */
#ifndef OACC_IR_EXPRESSION_H
#define OACC_IR_EXPRESSION_H
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace oacc {

// clang-format off
enum class Type {
  Void, I8, U8, I16, U16, I32, U32, I64, U64, I128, U128,
  F32, F64, F80, F128, C32, C64, C80, Pointer, Bytes
};
// clang-format on
const char *type_name(Type);
int64_t type_size(Type);
inline bool is_integer(Type type) { return type >= Type::I8 && type <= Type::U128; }
inline bool is_real(Type type) { return type >= Type::F32 && type <= Type::F128; }
inline bool is_complex(Type type) { return type >= Type::C32 && type <= Type::C80; }
bool is_signed(Type);
/* Void if there is none of that size. */
Type integer_type(int64_t size, bool with_sign);
/* The type of a complex number's parts; any other type is its own. */
Type part_type(Type);
/* What C adds to the name of a function of double: "f", "" or "l". */
const char *real_suffix(Type);

/* How the runtime finds a kernel's argument.  The values are part of the record's format. */
struct Input {
  enum Kind {
    Address,          /* the slot's device address, or its host address if it was not mapped */
    AddressIfPresent, /* the same, but null if it was not mapped */
    Value,            /* the host's bytes at `offset` in the slot */
    Rebased,          /* a pointer read like a Value, and moved as `data_slot` was */
    Lookup,           /* a pointer read like a Value, and translated if its target is present */
    Output,           /* where to leave a scalar: its device address, else a cell of the result */
    Frame,            /* device memory that the region's kernels share */
    Copy,             /* the address of a copy of the slot, made at the launch */
    Member,           /* the host's bytes at `offset` from the pointer in the slot */
    Planned,          /* 0 at first, then what the region's plan last assigned it */
    Machine,          /* the device's machine_fact with the number `offset` */
    Scratch           /* device memory in cells of `size` bytes; see INPUT_SCRATCH */
  } kind;
  int slot = 0;
  int data_slot = 0;
  int64_t offset = 0;
  int64_t size = 0;          /* of an Output or a Scratch, and of a Copy if it is constant */
  bool dereferenced = false; /* the kernel may reach memory through it */
  int64_t if_dense = 0; /* of a stride: its value while the array's elements are neighbours; or 0 */
};

/* What a data clause tells about the object that a pointer input points at. */
struct Target {
  int slot = -1;
  int64_t size = 0;              /* bytes that may be read at any time; 0 if unknown */
  bool copied_in = false;        /* when absent, the host's value is its initial value */
  bool copied_out = false;       /* when absent, its final value goes back */
  bool never_present = false;    /* the program cannot have put it on the device */
  bool unused_after = false;     /* the host never reads its final value */
  bool is_local = false;         /* a function's own variable, which no global one overlaps */
  bool hidden = false;           /* no other name or routine reaches it */
  bool holds_restricted = false; /* it is a restrict pointer */
  bool has_aliases = false;      /* so `restrict` does not hold for the pointers in it */
  /* For a Fortran descriptor: the slots of its array, and those that only serve to map it. */
  int array_slot = -1;
  std::vector<int> descriptor_slots;
  std::map<int64_t, int64_t> fields_if_dense; /* by offset: see Input::if_dense */
};

struct Expr;
struct Var {
  enum Storage { Register, Memory, Global };
  int id = 0;
  std::string name;
  Type type = Type::Void; /* Bytes unless it is a register */
  Storage storage = Register;
  int64_t size = 0, alignment = 1;
  bool temporary = false;  /* the compiler's: it is assigned on every path before it is read */
  bool fixed = false;      /* has its one value from the start: an argument, or computed on entry */
  bool restricted = false; /* a pointer to data that no unrelated pointer reaches */
  bool object = false;     /* a pointer to a whole variable */
  bool per_gang = false;   /* memory of which a gang's lanes share one copy */
  bool read_only = false;  /* an argument's copy, or a pointer to one, that routines only read */
  bool holds_partials = false; /* the `partial` of an array's reduction */
  bool never_wraps = false;    /* a loop's index that is computed in 64 bits, and always fits */
  bool is_stride = false;      /* a fixed one of a Fortran array, in elements */
  int stride_rank = 0;         /* among the strides of Fortran's arrays, later ones are larger */
  std::optional<Input> input;
  Target target;
  Var *estimate = nullptr; /* an input that very likely has the same value */
};
struct ById {
  bool operator()(const Var *a, const Var *b) const { return a->id < b->id; }
};
using VarSet = std::set<Var *, ById>;
template <class T> using VarMap = std::map<Var *, T, ById>;

Var *new_register(const std::string &name, Type);
Var *new_temporary(Type);
Var *new_memory(const std::string &name, int64_t size, int64_t alignment);
Var *copy_variable(const Var &);

// clang-format off
enum class Op {
  Integer, Literal, Read, Address, Load, Convert, Negate, Complement,
  Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight, Min, Max,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
  Select, /* evaluates only the operand that it chooses */
  Offset, /* operands[1] bytes after the address operands[0] */
  Element, /* see element(); the pass `addresses` makes each an Offset */
  Complex, RealPart, ImaginaryPart,
  Function /* of its arguments alone */
};
// clang-format on
inline bool is_comparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }

enum class Intrinsic {
  None, /* a routine, or a library's function that the passes know nothing about */
#define FUNCTION(name, spelling, pinned) name,
#define PROCEDURE(name, spelling, effect) name,
#include "ir/intrinsics.def"
#undef FUNCTION
#undef PROCEDURE
};

struct Expr {
  Op op;
  Type type;
  std::vector<const Expr *> operands;
  int64_t value = 0;       /* Integer */
  Var *var = nullptr;      /* Read, Address */
  std::string text;        /* Literal, Function */
  bool punned = false;     /* Load: stores of any type may change it */
  bool restricted = false; /* Load: of a restrict pointer */
  bool unchanging = false; /* Load: nothing stores there while the kernel runs */
  bool pinned = false;     /* Function: it asks where it runs, so like a load it must not move */
  Intrinsic intrinsic = Intrinsic::None;               /* Function */
  enum Field { None, Shape, Stride } describes = None; /* Load: from a Fortran descriptor */

  /* Set by intern. */
  int id = 0;            /* in the order of creation */
  int size = 1;          /* its parts, a shared one counted each time; it saturates */
  bool loads = false;    /* see has_load */
  bool may_trap = false; /* it divides integers by what may be 0 or -1 */
};
using Value = const Expr *;
/* For the address of an element that is named with all its subscripts: the sum that they make. */
using ArrayIndices = std::map<Value, Value>;

/* These fold what they can. */
Value integer(Type, int64_t);
inline Value wide(int64_t value) { return integer(Type::I64, value); }
Value literal(Type, const std::string &text);
Value zero(Type);
Value value_of(Var *);
Value address_of(Var *);
Value load(Type, Value address, bool punned = true);
Value load_unchanging(Type, Value address);
Value convert(Type, Value);
Value unary(Op, Value);
Value binary(Op, Value, Value);
inline Value plus(Value a, Value b) { return binary(Op::Add, a, b); }
inline Value minus(Value a, Value b) { return binary(Op::Subtract, a, b); }
inline Value times(Value a, Value b) { return binary(Op::Multiply, a, b); }
Value choose(Value condition, Value if_true, Value if_false);
Value offset(Value pointer, Value bytes);
/* The address of element SUBSCRIPT, from 0, of those that lie STRIDE bytes apart from BASE on.  An
   array of several dimensions has one inside another.  Unless EXTENT is 0, for unknown, the
   language keeps the subscript below it. */
Value element(Value base, Value subscript, Value stride, Value extent);
inline bool is_displacement(Value value) {
  return value->op == Op::Offset || value->op == Op::Element;
}
Value make_complex(Type, Value real, Value imaginary);
Value apply(Type, const std::string &function, std::vector<Value> arguments);
Value apply(Type, Intrinsic, std::vector<Value> arguments);
/* These four give an I32 that is 0 or 1.  The last two are C's && and ||. */
Value is_true(Value);
Value is_false(Value);
Value and_then(Value, Value);
Value or_else(Value, Value);
/* The same bits as another scalar type of that size. */
Value reinterpret(Type, Value);
Value intern(Expr);

inline bool is_integer(Value value, int64_t wanted) {
  return value->op == Op::Integer && value->value == wanted;
}
/* Whether they are equal, but for what is known about their loads' aliases. */
bool same(Value, Value);
/* A total order that does not depend on addresses. */
inline int order(Value a, Value b) { return a->id - b->id; }
bool contains(Value, const std::function<bool(Value)> &);
void each_part(Value, const std::function<void(Value)> &);
/* Whether its value may change when no register does. */
inline bool has_load(Value value) { return value->loads; }
/* Whether it reads only fixed registers. */
bool is_uniform(Value);
/* The same wherever VALUE does not trap, and safe to evaluate where the program would not. */
Value without_traps(Value);
/* With the host's values of its scalars, which may be out of date but need no wait. */
Value with_estimates(Value);
/* Whether the two differ in any bit. */
Value differs(Value, Value);
bool reads(Value, const Var *);
bool reads_any(Value, const VarSet &);
/* Rebuilds VALUE from the leaves up; CHANGE gets each rebuilt part and returns it or another. */
Value rewrite(Value, const std::function<Value(Value)> &change);
/* ADDRESS without a constant offset, which goes to *BYTES. */
Value strip_offset(Value address, int64_t *bytes);

} // namespace oacc
#endif
