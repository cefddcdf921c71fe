#include "array/element.h"
#include "datatype/type.h"
#include <inttypes.h>
#include <string.h>

struct error *element_of(oacc_type type, struct element *element) {
  const struct oacc_type_object *object;
  TRY(type_resolve(type, &object));
  if (!object->name)
    return error_new(OACC_ERROR_INVALID_ARGUMENT, "an array's elements must have a built-in type");
  *element = (struct element){type, object->size, object->name};
  return NULL;
}

/* The types that convert, in the order of their handles: X(name, C type, least, most, ...). */
#define INTEGERS(X, ...)                                                                           \
  X(int8, int8_t, INT8_MIN, INT8_MAX, __VA_ARGS__)                                                 \
  X(uint8, uint8_t, 0, UINT8_MAX, __VA_ARGS__)                                                     \
  X(int16, int16_t, INT16_MIN, INT16_MAX, __VA_ARGS__)                                             \
  X(uint16, uint16_t, 0, UINT16_MAX, __VA_ARGS__)                                                  \
  X(int32, int32_t, INT32_MIN, INT32_MAX, __VA_ARGS__)                                             \
  X(uint32, uint32_t, 0, UINT32_MAX, __VA_ARGS__)                                                  \
  X(int64, int64_t, INT64_MIN, INT64_MAX, __VA_ARGS__)                                             \
  X(uint64, uint64_t, 0, UINT64_MAX, __VA_ARGS__)
#define REALS(X, ...) X(float, float, , , __VA_ARGS__) X(double, double, , , __VA_ARGS__)
/* The same again, since a macro cannot expand inside itself: X(name, C type, way to an integer). */
#define SOURCES(X)                                                                                 \
  X(int8, int8_t, CAST)                                                                            \
  X(uint8, uint8_t, CAST)                                                                          \
  X(int16, int16_t, CAST)                                                                          \
  X(uint16, uint16_t, CAST)                                                                        \
  X(int32, int32_t, CAST)                                                                          \
  X(uint32, uint32_t, CAST)                                                                        \
  X(int64, int64_t, CAST)                                                                          \
  X(uint64, uint64_t, CAST)                                                                        \
  X(float, float, SATURATE)                                                                        \
  X(double, double, SATURATE)
enum { CONVERTIBLE = 10 };

#define CAST(x, type, least, most) ((type)(x))
/* C leaves a real that is out of range undefined.  Here it goes to the nearer end, and NaN to 0. */
#define SATURATE(x, type, least, most)                                                             \
  ((x) >= (double)(most)    ? (type)(most)                                                         \
   : (x) > (double)(least)  ? (type)(x)                                                            \
   : (x) <= (double)(least) ? (type)(least)                                                        \
                            : (type)0)

/* At -O2, GCC vectorises only a loop whose count it knows. */
enum { STRIP = 16 };
#define FOR_EACH_INDEX(count, statement)                                                           \
  size_t strips_end = (count) - (count) % STRIP;                                                   \
  for (size_t strip = 0; strip < strips_end; strip += STRIP)                                       \
    for (size_t lane = 0; lane < STRIP; lane++) {                                                  \
      size_t i = strip + lane;                                                                     \
      statement;                                                                                   \
    }                                                                                              \
  for (size_t i = strips_end; i < (count); i++) statement

#define DEFINE_LOOP(name, type, least, most, from_name, from_type, convert)                        \
  static void name##_from_##from_name(void *restrict to, const void *restrict from, size_t n) {    \
    FOR_EACH_INDEX(n, ((type *)to)[i] = convert(((const from_type *)from)[i], type, least, most)); \
  }
#define DEFINE_LOOPS_FROM(name, type, convert)                                                     \
  INTEGERS(DEFINE_LOOP, name, type, convert) REALS(DEFINE_LOOP, name, type, CAST)
SOURCES(DEFINE_LOOPS_FROM)

#define LOOP(name, type, least, most, from_name) name##_from_##from_name,
#define LOOPS_FROM(name, type, convert) {INTEGERS(LOOP, name) REALS(LOOP, name)},
static element_loop *const converters[CONVERTIBLE][CONVERTIBLE] = {SOURCES(LOOPS_FROM)};

element_loop *element_converter(struct element to, struct element from) {
  uintptr_t row = (uintptr_t)from.type - (uintptr_t)OACC_TYPE_INT8;
  uintptr_t column = (uintptr_t)to.type - (uintptr_t)OACC_TYPE_INT8;
  return row < CONVERTIBLE && column < CONVERTIBLE ? converters[row][column] : NULL;
}

#define DEFINE_REPEATER(size)                                                                      \
  static void repeat_##size(void *restrict to, const void *restrict from, size_t n) {              \
    FOR_EACH_INDEX(n, memcpy((char *)to + i * (size), from, size));                                \
  }
DEFINE_REPEATER(1)
DEFINE_REPEATER(2)
DEFINE_REPEATER(4)
DEFINE_REPEATER(8)
DEFINE_REPEATER(16)

element_loop *element_repeater(struct element element) {
  static element_loop *const repeaters[] = {repeat_1, repeat_2, repeat_4, repeat_8, repeat_16};
  return repeaters[__builtin_ctzl(element.size)];
}

bool element_print(struct element element, const void *value, FILE *file) {
  oacc_type type = element.type;
  if (type == OACC_TYPE_BYTE) return fprintf(file, "%02x", *(const uint8_t *)value) > 0;
  if (type == OACC_TYPE_UINT64) return fprintf(file, "%" PRIu64, *(const uint64_t *)value) > 0;
  if (type == OACC_TYPE_FLOAT) return fprintf(file, "%.9g", *(const float *)value) > 0;
  if (type == OACC_TYPE_DOUBLE) return fprintf(file, "%.17g", *(const double *)value) > 0;
  if (type == OACC_TYPE_LONG_DOUBLE)
    return fprintf(file, "%.21Lg", *(const long double *)value) > 0;
  if (type == OACC_TYPE_FLOAT_COMPLEX)
    return fprintf(file, "%.9g%+.9gi", ((const float *)value)[0], ((const float *)value)[1]) > 0;
  if (type == OACC_TYPE_DOUBLE_COMPLEX)
    return fprintf(file, "%.17g%+.17gi", ((const double *)value)[0], ((const double *)value)[1]) >
           0;
  int64_t integer;
  element_converter((struct element){.type = OACC_TYPE_INT64}, element)(&integer, value, 1);
  return fprintf(file, "%" PRId64, integer) > 0;
}
