/* The record of kernels that the plugin puts in an object file.  This header is all that the plugin
   and the runtime share: each makes its structs, and its writer or parser, from the lists below.

   A record is the line "liboacc-kernels VERSION", the source file's name, the number of bytes that
   follow, and a `unit`.  Every later version starts likewise, so that a runtime can name the file
   that it refuses.  A number is "-12 ", a string is "3:abc" and a NUL, and a list is its length and
   then its entries.  The runtime reads one version, so raise it with any change to these lists, or
   to what a name of the preludes means. */
#ifndef LIBOACC_RECORD_FORMAT_H
#define LIBOACC_RECORD_FORMAT_H
#include <limits.h>
#include <stdint.h>

#define RECORD_MAGIC "liboacc-kernels "
#define RECORD_VERSION 10
#define LARGEST_SIZE (INT64_C(1) << 48)
enum { LARGEST_SCALAR = 32, MOST_TERMS = 4096, SIZE_AT_RUN_TIME = -1 };
/* In a stop's message, each blank stands for a number that the kernel notes, with oacc_note. */
enum { STOP_BLANK = 0x1a, MOST_STOP_NOTES = 3 };

enum global_kind {
  GLOBAL_DECLARED, /* present from the start, on every device */
  GLOBAL_MAPPED,   /* the program makes it present */
  GLOBAL_PRIVATE,  /* copied once, and not in the present table */
  GLOBAL_TABLE,    /* of a polymorphic type; device code has the host's address of these two */
  GLOBAL_FUNCTION
};

enum record_construct { RECORD_PARALLEL, RECORD_KERNELS, RECORD_SERIAL };
enum record_passing { PASS_MAPPED, PASS_BY_VALUE, PASS_MAPPED_IF_PRESENT };
enum { LIMIT_NVIDIA = 1, LIMIT_OPENCL = 2, LIMIT_HOST_CORES = 4 };

enum code_need {
  NEEDS_GANG_STACK = 1 << 0, /* these three: of a size that only the run shows */
  NEEDS_WORKER_STACK = 1 << 1,
  NEEDS_LANE_STACK = 1 << 2,
  NEEDS_HEAP = 1 << 3,
  NEEDS_FORTRAN = 1 << 4, /* that part of the prelude */
  NEEDS_DOUBLE = 1 << 5,
  NEEDS_128_BITS = 1 << 6,
  NEEDS_PRIVATE_ADDRESSES = 1 << 7, /* a pointer may aim at a lane's or a gang's own memory */
  NEEDS_LOADED_POINTERS = 1 << 8,   /* it follows pointers that are not its arguments */
  NEEDS_PRINTF = 1 << 9,
  NEEDS_OUTPUT = 1 << 10,       /* of Fortran */
  NEEDS_SPARE_HEAP = 1 << 12,   /* only if its stack is full */
  NEEDS_OTHER_MEMORY = 1 << 13, /* a routine, whose pointers do not all come from its arguments */
  NEEDS_ALIGNMENT = 1 << 14,    /* it is faster if its arguments are known to be aligned */
  NEEDS_GLOBALS_WRITTEN = 1 << 11, /* it may change a global variable */
  NEEDS_DIRECTORY = 1 << 20,       /* of functions and tables: see region/plugin/dispatch.h */
  NEEDS_ANY_STACK = NEEDS_GANG_STACK | NEEDS_WORKER_STACK | NEEDS_LANE_STACK
};

/* What the options of the source file let a compiler do to real arithmetic. */
enum { MAY_CONTRACT = 1, MAY_APPROXIMATE = 2 };

enum input_kind {
  INPUT_ADDRESS,            /* the slot's device address, or its host address if it has none */
  INPUT_ADDRESS_IF_PRESENT, /* the same, but null if it has none */
  INPUT_VALUE,              /* the host's bytes at `offset` in the slot */
  INPUT_REBASED,            /* a pointer read like a value, and moved as `data_slot` was */
  INPUT_LOOKUP,  /* a pointer read like a value, and translated if its target is present */
  INPUT_OUTPUT,  /* where to leave a scalar of `size` bytes */
  INPUT_FRAME,   /* device memory that the region's kernels share */
  INPUT_COPY,    /* a copy of `size` bytes of the slot; if that is 0, of all */
  INPUT_MEMBER,  /* the host's bytes at `offset` from the pointer in the slot; for estimates */
  INPUT_PLANNED, /* 0 at first, then what the region's plan last assigned it */
  INPUT_MACHINE, /* the device's machine_fact with the number `offset` */
  INPUT_SCRATCH, /* cells of `size` bytes: MACHINE_THREADS of them, or LEAST_SCRATCH_CELLS if more
                  */
  INPUT_KINDS
};

/* The threads that a device runs at once, and the lanes of its usual gang: 1 on a CPU. */
enum machine_fact { MACHINE_THREADS, MACHINE_LANES };
enum { LEAST_SCRATCH_CELLS = 1 << 17, LEAST_BATCH = 4 };
enum { LONGEST_SHORT_ROW = 8 }; /* the host's cores take such rows whole */

enum input_form {
  INPUT_IS_NUMBER,
  INPUT_IS_WIDTH, /* an integer that decides the length of a nest's rows */
  INPUT_IS_SIZE,  /* an integer that decides how often an inner loop goes round, or a stride */
  INPUT_IS_POINTER,
  INPUT_IS_RESTRICTED_TO_A_GANG, /* whose lanes communicate through it */
  INPUT_IS_RESTRICTED
};

enum kernel_flag {
  KERNEL_MANY_GANGS = 1 << 0, /* it has a gang loop */
  KERNEL_MANY_LANES = 1 << 1, /* it has a worker or vector loop */
  KERNEL_ONE_GANG = 1 << 2,   /* whatever num_gangs says */
  KERNEL_GRID = 1 << 3,       /* one nest of several dimensions is spread over a grid */
  KERNEL_TILED = 1 << 4,      /* ... whose gangs should be squares */
  KERNEL_FINISHES = 1 << 5,   /* its last gang combines the partial results */
  KERNEL_LIGHT_BODY = 1 << 6, /* an iteration has no loop or call */
  KERNEL_WORKERS = 1 << 7,    /* it tells a gang's workers apart */
  KERNEL_GATHERS = 1 << 8,    /* each gang sets up and empties a table of atomic sums */
  KERNEL_SHUFFLES = 1 << 9,   /* its lanes may reduce, so a gang must be whole warps */
  KERNEL_BATCHES = 1 << 10,   /* a lane loads for LEAST_BATCH iterations of its gang loop at once */
  KERNEL_RAGGED = 1 << 11,    /* each gang chooses its vector length from the lengths of its rows */
  KERNEL_USES_SCRATCH = 1 << 12,
  KERNEL_SPLITS = 1 << 13 /* a gang of a given size may run as several smaller ones */
};

/* Of numbers of up to 8 bytes, as in C.  Real ones have only the four basic operations and the
   comparisons.  A select evaluates only the operand that it chooses. */
// clang-format off
enum term_kind {
  TERM_NUMBER, TERM_INPUT, /* `number` is the value, or the input's index */
  TERM_LOAD,               /* from the device's memory, once the kernels so far have ended */
  TERM_CONVERT, TERM_NEGATE, TERM_COMPLEMENT,
  TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY, TERM_DIVIDE, TERM_REMAINDER, TERM_AND, TERM_OR, TERM_XOR,
  TERM_SHIFT_LEFT, TERM_SHIFT_RIGHT, TERM_MIN, TERM_MAX,
  TERM_EQUAL, TERM_NOT_EQUAL, TERM_LESS, TERM_LESS_EQUAL, TERM_GREATER, TERM_GREATER_EQUAL,
  TERM_SELECT
};
// clang-format on

enum action_kind {
  ACTION_LAUNCH,     /* of the kernel `number`; one that ends the plan brings the results */
  ACTION_ASSIGN,     /* the value to the planned input `number` */
  ACTION_BORROW,     /* so many bytes for the planned input `number`, in place of those it had */
  ACTION_JUMP_UNLESS /* to the action `number`, unless the value has terms and is not 0 */
};

enum estimate_id {
  SPREAD_X, /* iterations that the lanes of all gangs share, along each axis */
  SPREAD_Y,
  SPREAD_Z,
  GANG_TRIPS,    /* of a loop over gangs alone */
  WORKER_SPREAD, /* of a loop over the workers of all gangs */
  WORKER_TRIPS,  /* of a loop over the workers of one gang */
  LANE_TRIPS,    /* of a loop over the lanes of one gang or worker */
  GANG_STACK,    /* bytes */
  WORKER_STACK,
  LANE_STACK,
  /* For a kernel with a tiled body: */
  TILE_GANGS,
  TILE_LANES,
  TILE_BYTES, /* of gang memory, where the launch decides that */
  TILE_WORTH, /* compute units that it would keep busy; 0 if the sizes do not suit it */
  ESTIMATE_COUNT
};
enum { MOST_TILED_KERNELS = 32, MOST_TILE_BYTES = 24 << 10 };

/* The fields of each struct, in their order: NUMBER(type, name, least, most), STRING(name),
   PART(struct, name) and LIST(struct, name, name of its length). */
// clang-format off

/* In a global's initial value, and the index of the global that it aims at. */
#define RECORD_POINTER(NUMBER, STRING, PART, LIST) \
  NUMBER(size_t, offset, 0, LARGEST_SIZE) \
  NUMBER(size_t, target, 0, INT_MAX)

#define RECORD_GLOBAL(NUMBER, STRING, PART, LIST) \
  STRING(symbol) \
  STRING(name) \
  NUMBER(enum global_kind, kind, 0, GLOBAL_FUNCTION) \
  NUMBER(size_t, size, 0, LARGEST_SIZE) \
  NUMBER(bool, defined, 0, 1)     /* by this object file */ \
  NUMBER(bool, initialized, 0, 1) /* likewise */ \
  NUMBER(bool, descriptor, 0, 1)  /* of a Fortran array, whose address is its first member */ \
  LIST(pointer, pointers, pointer_count)

#define RECORD_STOP(NUMBER, STRING, PART, LIST) \
  NUMBER(unsigned, key, 0, UINT_MAX) \
  NUMBER(bool, aborts, 0, 1) \
  STRING(message) /* a # that ends its first line stands for the exit status */

#define RECORD_LIMIT(NUMBER, STRING, PART, LIST) \
  NUMBER(unsigned, devices, 0, 2 * LIMIT_HOST_CORES - 1) /* that cannot run the code */ \
  STRING(reason)

/* One with a signature is a call through a pointer, which passes that and its line first. */
#define RECORD_CALLEE(NUMBER, STRING, PART, LIST) \
  STRING(name) \
  STRING(signature) /* the types of the result and the arguments, with blanks between them */ \
  NUMBER(size_t, table_offset, 0, LARGEST_SIZE) /* where a type's table has the function; or 0 */ \
  NUMBER(bool, suits_host, 0, 1) /* the host's functions take these arguments as routines do */

#define RECORD_USE(NUMBER, STRING, PART, LIST) NUMBER(size_t, global, 0, INT_MAX)

/* A call, or with the callee -1 an allocation, whose one value is its bytes.  The values are
   formulas of the region's inputs or the routine's arguments, and have no terms if unknown.  Scope 0
   is the stack in use at the start, 1 a worker's and 2 a lane's. */
#define RECORD_STACK_USE(NUMBER, STRING, PART, LIST) \
  NUMBER(int, scope, 0, 2) \
  NUMBER(int, callee, -1, INT_MAX) \
  LIST(formula, values, value_count)

/* Of a routine, or of all a region's kernels.  A text that nothing can run is empty. */
#define RECORD_CODE(NUMBER, STRING, PART, LIST) \
  STRING(core_text)     /* for gangs of one lane */ \
  STRING(gpu_text)      /* for gangs of many */ \
  STRING(covering_text) /* the same, for grids that have a thread for every iteration */ \
  NUMBER(unsigned, needs, 0, INT_MAX) \
  NUMBER(unsigned, arithmetic, 0, MAY_CONTRACT | MAY_APPROXIMATE) \
  NUMBER(size_t, private_size, 0, LARGEST_SIZE) /* of one lane's arrays */ \
  LIST(callee, callees, callee_count) \
  LIST(use, uses, use_count) \
  LIST(stack_use, stack_uses, stack_use_count) \
  LIST(stop, stops, stop_count) \
  LIST(limit, limits, limit_count)

#define RECORD_ROUTINE(NUMBER, STRING, PART, LIST) \
  STRING(name) \
  NUMBER(bool, exported, 0, 1) \
  STRING(prototype) \
  PART(code, code) \
  STRING(signature) /* as for a callee, if a pointer may aim at it */ \
  NUMBER(size_t, address, 0, INT_MAX) /* then, its global */

#define RECORD_SLOT(NUMBER, STRING, PART, LIST) \
  NUMBER(enum record_passing, passing, 0, PASS_MAPPED_IF_PRESENT) \
  STRING(name)

/* An argument of all a region's kernels.  The runtime declares it for them. */
#define RECORD_INPUT(NUMBER, STRING, PART, LIST) \
  NUMBER(enum input_kind, kind, 0, INPUT_KINDS - 1) \
  NUMBER(size_t, slot, 0, INT_MAX) \
  NUMBER(size_t, data_slot, 0, INT_MAX) \
  NUMBER(size_t, offset, 0, LARGEST_SIZE) \
  NUMBER(size_t, size, 0, LARGEST_SIZE) \
  NUMBER(bool, dereferenced, 0, 1) \
  NUMBER(uint64_t, if_dense, 0, LARGEST_SIZE) /* a stride's value if elements are neighbours; or 0 */ \
  NUMBER(enum input_form, form, 0, INPUT_IS_RESTRICTED) \
  STRING(name)       /* in the program */ \
  STRING(identifier) /* in the kernels */ \
  STRING(type)

/* Its operands are the indices of earlier terms; those that it does not have are 0. */
#define RECORD_TERM(NUMBER, STRING, PART, LIST) \
  NUMBER(enum term_kind, kind, 0, TERM_SELECT) \
  NUMBER(unsigned char, size, 1, 8) \
  NUMBER(bool, is_signed, 0, 1) \
  NUMBER(bool, is_real, 0, 1) /* its value, and `number`, are then its bits */ \
  NUMBER(unsigned short, first, 0, MOST_TERMS) \
  NUMBER(unsigned short, second, 0, MOST_TERMS) \
  NUMBER(unsigned short, third, 0, MOST_TERMS) \
  NUMBER(int64_t, number, INT64_MIN, INT64_MAX)

/* What the host computes: the value of its last term.  An estimate with no terms has nothing to
   count, and one that is negative is not known. */
#define RECORD_FORMULA(NUMBER, STRING, PART, LIST) LIST(term, terms, term_count)

#define RECORD_ACTION(NUMBER, STRING, PART, LIST) \
  NUMBER(enum action_kind, kind, 0, ACTION_JUMP_UNLESS) \
  NUMBER(size_t, number, 0, INT_MAX) \
  PART(formula, value)

#define RECORD_KERNEL(NUMBER, STRING, PART, LIST) \
  STRING(name) \
  NUMBER(int, line, 0, INT_MAX) /* of its first loop, or else of its first statement */ \
  NUMBER(unsigned, flags, 0, INT_MAX) \
  NUMBER(size_t, partial_size, 0, INT_MAX) /* for each gang */ \
  NUMBER(unsigned, rows, 0, 64) /* for a thread of the covering text; 0 if the launch says */ \
  LIST(formula, estimates, estimate_count) /* one for each estimate_id */

#define RECORD_REGION(NUMBER, STRING, PART, LIST) \
  STRING(file) \
  STRING(function) \
  NUMBER(int, line, 0, INT_MAX) \
  NUMBER(enum record_construct, construct, 0, RECORD_SERIAL) \
  NUMBER(int, num_gangs, SIZE_AT_RUN_TIME, INT_MAX) /* these three are 0 if not given */ \
  NUMBER(int, num_workers, SIZE_AT_RUN_TIME, INT_MAX) \
  NUMBER(int, vector_length, SIZE_AT_RUN_TIME, INT_MAX) \
  NUMBER(size_t, frame_size, 0, LARGEST_SIZE) \
  LIST(slot, slots, slot_count) \
  LIST(input, inputs, input_count) \
  PART(formula, misfit) /* above 0 if it must allocate an array of the host */ \
  LIST(kernel, kernels, kernel_count) \
  LIST(action, plan, action_count) \
  PART(code, code)

/* The object file's table of addresses has one for each region, then one for each global. */
#define RECORD_UNIT(NUMBER, STRING, PART, LIST) \
  LIST(global, globals, global_count) \
  LIST(routine, routines, routine_count) \
  LIST(region, regions, region_count)

/* Each comes after those that it holds. */
#define RECORD_STRUCTS(X) \
  X(pointer, RECORD_POINTER) X(global, RECORD_GLOBAL) X(stop, RECORD_STOP) X(limit, RECORD_LIMIT) \
  X(callee, RECORD_CALLEE) X(use, RECORD_USE) X(term, RECORD_TERM) X(formula, RECORD_FORMULA) \
  X(stack_use, RECORD_STACK_USE) X(code, RECORD_CODE) X(routine, RECORD_ROUTINE) \
  X(slot, RECORD_SLOT) X(input, RECORD_INPUT) \
  X(action, RECORD_ACTION) X(kernel, RECORD_KERNEL) X(region, RECORD_REGION) X(unit, RECORD_UNIT)
// clang-format on

#endif
