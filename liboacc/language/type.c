/* Making, comparing, measuring and naming types. */
#include "language/type.h"
#include <stdlib.h>

static const struct {
  const char *name;
  unsigned size;
  struct type type;
} scalars[SCALARS] = {
#define ROW(id, name, size) [id] = {name, size, {.kind = TYPE_SCALAR, .scalar = (id), .lanes = 1}}
    ROW(BOOL, "bool", 1),   ROW(CHAR, "char", 1),     ROW(UCHAR, "uchar", 1),
    ROW(SHORT, "short", 2), ROW(USHORT, "ushort", 2), ROW(INT, "int", 4),
    ROW(UINT, "uint", 4),   ROW(LONG, "long", 8),     ROW(ULONG, "ulong", 8),
    ROW(FLOAT, "float", 4), ROW(DOUBLE, "double", 8)
#undef ROW
};

const struct type void_type = {.kind = TYPE_VOID}, native_type = {.kind = TYPE_NATIVE};

const struct type *scalar_type(enum scalar scalar) { return &scalars[scalar].type; }
unsigned scalar_size(enum scalar scalar) { return scalars[scalar].size; }
const char *scalar_name(enum scalar scalar) { return scalars[scalar].name; }

const char *target_scalar_name(enum scalar scalar) {
  return scalar == CHAR ? "signed char" : scalar_name(scalar);
}

static const struct type *make(struct context *context, struct type type) {
  return memcpy(NEW(context, struct type), &type, sizeof type);
}

/* The host's vectors claim no alignment, because multicore's kernels work on the user's own arrays.
   As members of a record they are given it. */
static void define_vector(struct context *context, const struct type *type) {
  struct name *name = name_of(context, type_name(context, type));
  if (name->vector_defined) return;
  name->vector_defined = true;
  text_add_string(&context->helpers, "typedef struct ");
  if (context->target == TARGET_CUDA)
    text_printf(&context->helpers, "__attribute__((aligned(%zu))) ", size_of(type));
  text_printf(&context->helpers, "{ %s s[%zu]; } %s;\n", target_scalar_name(type->scalar),
              size_of(type) / scalar_size(type->scalar), name->text);
}

const struct type *vector_type(struct context *context, enum scalar scalar, unsigned lanes) {
  if (lanes == 1) return scalar_type(scalar);
  const struct type *type =
      make(context, (struct type){.kind = TYPE_VECTOR, .scalar = scalar, .lanes = lanes});
  define_vector(context, type);
  return type;
}

bool is_lane_count(unsigned lanes) {
  return lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == MAX_LANES;
}

const struct type *named_type(struct context *context, const char *name) {
  if (is_among(name, "size_t uintptr_t")) return scalar_type(ULONG);
  if (is_among(name, "ptrdiff_t intptr_t")) return scalar_type(LONG);
  if (!strcmp(name, "cl_mem_fence_flags")) return scalar_type(UINT);
  for (enum scalar scalar = BOOL; scalar < SCALARS; scalar++) {
    size_t size = strlen(scalar_name(scalar));
    if (strncmp(name, scalar_name(scalar), size) != 0) continue;
    if (!name[size]) return scalar_type(scalar);
    if (scalar != BOOL && is_among(name + size, "2 3 4 8 16"))
      return vector_type(context, scalar, (unsigned)strtoul(name + size, NULL, 10));
  }
  return NULL;
}

const struct type *pointer_to(struct context *context, const struct type *base) {
  return make(context, (struct type){.kind = TYPE_POINTER, .base = base});
}

const struct type *array_of(struct context *context, const struct type *base, size_t count) {
  return make(context, (struct type){TYPE_ARRAY, base->qualifiers, .base = base, .count = count});
}

const struct type *qualified(struct context *context, const struct type *type,
                             struct qualifiers more) {
  if (!more.space && !more.is_const && !more.is_volatile) return type;
  if (type->kind == TYPE_ARRAY)
    return array_of(context, qualified(context, type->base, more), type->count);
  struct type copy = *type;
  if (more.space) copy.qualifiers.space = more.space;
  copy.qualifiers.is_const |= more.is_const;
  copy.qualifiers.is_volatile |= more.is_volatile;
  return make(context, copy);
}

bool is_numeric(const struct type *type) {
  return type->kind == TYPE_SCALAR || type->kind == TYPE_VECTOR;
}

bool is_integral(const struct type *type) { return is_numeric(type) && !is_real(type->scalar); }

bool is_integer(const struct type *type) { return is_integral(type) && type->lanes == 1; }

bool same_type(const struct type *a, const struct type *b) {
  for (; a && b; a = a->base, b = b->base)
    if (a->kind != b->kind || a->scalar != b->scalar || a->lanes != b->lanes ||
        a->count != b->count || a->record != b->record)
      return false;
  return true;
}

enum scalar integer_of_size(unsigned size, bool without_sign) {
  return (enum scalar)(CHAR + 2 * __builtin_ctz(size) + without_sign);
}

enum scalar promoted(enum scalar scalar) { return scalar < INT ? INT : scalar; }

enum scalar common_scalar(enum scalar a, enum scalar b) { return promoted(a > b ? a : b); }

size_t size_of(const struct type *type) {
  switch (type->kind) {
  case TYPE_SCALAR:
  case TYPE_VECTOR:
    return (size_t)scalar_size(type->scalar) * (type->lanes == 3 ? 4 : type->lanes);
  case TYPE_POINTER:
    return sizeof(void *);
  case TYPE_ARRAY:
    return type->count * size_of(type->base);
  case TYPE_RECORD:
    return type->record->size;
  default:
    return 0;
  }
}

size_t alignment_of(const struct type *type) {
  while (type->kind == TYPE_ARRAY) type = type->base;
  return type->kind == TYPE_RECORD ? type->record->alignment : size_of(type);
}

const char *type_name(struct context *context, const struct type *type) {
  static const char *const kinds[] = {[TYPE_VOID] = "void",
                                      [TYPE_POINTER] = "a pointer",
                                      [TYPE_ARRAY] = "an array",
                                      [TYPE_FUNCTION] = "a function",
                                      [TYPE_RECORD] = "a struct or union",
                                      [TYPE_NATIVE] = "native"};
  if (type->kind == TYPE_VECTOR)
    return format(context, "%s%u", scalar_name(type->scalar), type->lanes);
  return type->kind == TYPE_SCALAR ? scalar_name(type->scalar) : kinds[type->kind];
}

const char *space_name(enum space space) {
  static const char *const names[] = {"__private", "__global", "__local", "__constant"};
  return names[space];
}
