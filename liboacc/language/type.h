/* OpenCL C's types, as far as translating needs them.  A type never changes once it is made, and
   lives as long as its context. */
#ifndef LIBOACC_LANGUAGE_TYPE_H
#define LIBOACC_LANGUAGE_TYPE_H
#include "language/context.h"

enum { MAX_LANES = 16 };
#define MAX_OBJECT_SIZE ((size_t)1 << 40)

/* In order of rank. */
enum scalar { BOOL, CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, SCALARS };
enum space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT };

enum type_kind {
  TYPE_VOID,
  TYPE_SCALAR,
  TYPE_VECTOR,
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_RECORD,
  TYPE_FUNCTION,
  TYPE_NATIVE /* of the target's own names, which only built-in functions use */
};

struct qualifiers {
  enum space space;
  bool is_const, is_volatile;
};

/* A member of a record, or a parameter of a function. */
struct field {
  const struct type *type;
  struct token *first, *name, *last; /* the name may be null */
  size_t alignment;                  /* from an attribute */
  struct usage *usage;               /* of a parameter that is a record */
  struct field *next;
};

struct record {
  bool is_union, opened;
  struct field *members;
  size_t size, alignment;
};

struct type {
  enum type_kind kind;
  struct qualifiers qualifiers; /* an array has those of its elements */
  enum scalar scalar;           /* also a vector's element */
  unsigned lanes;               /* 1 for a scalar */
  const struct type *base;      /* what is pointed at, held or returned */
  size_t count;                 /* of an array's elements, 0 if unknown; or of parameters */
  struct record *record;
  struct field *parameters;
};

extern const struct type void_type, native_type;

const struct type *scalar_type(enum scalar);
/* A scalar, if LANES is 1.  A vector's first use adds its definition to the helpers. */
const struct type *vector_type(struct context *, enum scalar, unsigned lanes);
/* For names such as uint, size_t and float4; else null. */
const struct type *named_type(struct context *, const char *name);
const struct type *pointer_to(struct context *, const struct type *);
const struct type *array_of(struct context *, const struct type *, size_t count);
/* TYPE with QUALIFIERS added to its own. */
const struct type *qualified(struct context *, const struct type *type, struct qualifiers);

static inline bool is_real(enum scalar scalar) { return scalar >= FLOAT; }
static inline bool is_unsigned(enum scalar scalar) { return !is_real(scalar) && scalar % 2 == 0; }
/* A scalar or a vector; then, one of integers. */
bool is_numeric(const struct type *);
bool is_integral(const struct type *);
bool is_integer(const struct type *);
bool is_lane_count(unsigned);
/* Qualifiers aside. */
bool same_type(const struct type *, const struct type *);
unsigned scalar_size(enum scalar);
enum scalar integer_of_size(unsigned size, bool without_sign);
enum scalar promoted(enum scalar);
enum scalar common_scalar(enum scalar, enum scalar);
/* 0 for an incomplete type. */
size_t size_of(const struct type *);
size_t alignment_of(const struct type *);
/* For numeric types, a name that OpenCL C and both targets know.  Others are described. */
const char *type_name(struct context *, const struct type *);
const char *scalar_name(enum scalar);
/* As the targets spell it. */
const char *target_scalar_name(enum scalar);
const char *space_name(enum space);

#endif
