/* What the plugin knows of one source file: its compute regions, routines and device variables.
   gcc/ fills a Unit, passes/ turns its regions into kernels, and print/ writes its record. */
#ifndef OACC_IR_UNIT_H
#define OACC_IR_UNIT_H
#include "ir/statement.h"
#include "record/format.h"
#include <deque>

namespace oacc {

/* The enumerations of this file are part of the record's format. */
struct Slot {
  enum Passing { Mapped, ByValue, MappedIfPresent } passing = Mapped;
  std::string name;
  std::string implicit; /* the clause that GCC added for it, if the program has none */
};

/* One launch.  Any shape computes the same thing: the estimates only choose a fast one.  They are
   I64 expressions, and those that the host cannot evaluate are recorded as unknown. */
struct Kernel {
  enum Flag : unsigned {
    ManyGangs = KERNEL_MANY_GANGS,
    ManyLanes = KERNEL_MANY_LANES,
    OneGang = KERNEL_ONE_GANG,
    Grid = KERNEL_GRID,
    Tiled = KERNEL_TILED,
    Finishes = KERNEL_FINISHES, /* and runs the epilogue */
    LightBody = KERNEL_LIGHT_BODY,
    Workers = KERNEL_WORKERS,
    Gathers = KERNEL_GATHERS,
    Batches = KERNEL_BATCHES,
    Ragged = KERNEL_RAGGED,
    UsesScratch = KERNEL_USES_SCRATCH,
    Shuffles = KERNEL_SHUFFLES,
    Splits = KERNEL_SPLITS
  };
  unsigned flags = 0;
  Body body, epilogue;
  Body tiled; /* if any, a second body for GPUs, which the launch may choose */
  std::vector<Reduction> reductions; /* across gangs */
  Value estimates[ESTIMATE_COUNT] = {};
};

struct Region {
  enum Construct { Parallel, Kernels, Serial } construct = Parallel;
  enum : int { SizeAtRunTime = -1 };
  Position position;
  std::string function;
  int sizes[3] = {}; /* num_gangs, num_workers and vector_length; 0 if not given */
  bool has_gang_for_each_iteration = false; /* of its outer loop, by num_gangs */
  bool may_split_gangs = false;
  std::vector<Slot> slots;
  Body entry; /* computes the fixed variables; every kernel starts with it */
  Body body;
  std::vector<Reduction> reductions;
  std::vector<Kernel> kernels;
  /* What the host does: Launch, If, Repeat, Break, Label, Jump, and Assign to Planned inputs.  Its
     values are integers and pointers of up to 8 bytes, made of inputs and of all operators up to
     Offset.  A Load reads the device's memory, once the kernels so far have ended. */
  Body plan;
  Var *frame = nullptr; /* device memory that its kernels share */
  int64_t frame_size = 0;
  std::vector<Var *> inputs;
  Value misfit =
      nullptr; /* an estimate: above 0 if it would have to allocate an array of the host */

  /* Room in the frame, for bytes or for a scalar. */
  Value reserve(int64_t size, int64_t alignment) {
    if (!frame) {
      frame = new_register("frame", Type::Pointer);
      frame->fixed = true;
      frame->input = Input{Input::Frame};
    }
    int64_t start = (frame_size + alignment - 1) / alignment * alignment;
    frame_size = start + size;
    return offset(value_of(frame), wide(start));
  }
  Value reserve(Type type) { return reserve(type_size(type), type_size(part_type(type))); }
};

struct Routine {
  std::string name;
  Position position;
  bool exported = false;
  unsigned levels = 0; /* if any, all lanes of a gang call it together */
  Type result = Type::Void;
  std::vector<Var *> parameters;
  Body body;
  std::string signature, address; /* if a pointer may aim at it; the latter names a global */
};

/* A routine that the runtime writes, for calls through pointers.  See RECORD_CALLEE. */
struct Dispatcher {
  std::string signature;
  int64_t table_offset = 0;
  bool suits_host = false;
};

struct Global {
  enum Kind {
    Declared, /* by `declare`: present for as long as the program runs */
    Mapped,   /* by the program, if at all: `declare link`, or no directive */
    Private,  /* a constant, or a static variable of device code: copied once */
    Table,    /* of a polymorphic type; its address is the host's */
    Function  /* of the host, which only its cores can call */
  } kind = Mapped;
  Var *var = nullptr;
  std::string source_name;
  bool defined = false; /* in this unit */
  bool initialized = false;
  bool descriptor = false; /* of a Fortran allocatable: it starts with the data's address */
  std::map<int64_t, std::string>
      pointers; /* in its initial value: by offset, the globals they aim at */
};

struct Remark {
  Position position;
  std::string text;
};

struct Unit {
  std::deque<Region> regions;
  std::map<std::string, Routine> routines;
  std::map<std::string, Dispatcher> dispatchers;
  std::map<std::string, Global> globals;
  std::vector<Remark> remarks, warnings;
  bool is_fortran = false;
  bool may_change_rounding = false; /* the file's options do not ask for the host's bits */
};

} // namespace oacc
#endif
