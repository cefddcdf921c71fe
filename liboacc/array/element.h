/* The element types of arrays: their sizes, and the loops that convert, repeat and print them.
   All of it is constant, and any thread may call. */
#ifndef LIBOACC_ARRAY_ELEMENT_H
#define LIBOACC_ARRAY_ELEMENT_H
#include "base/error.h"
#include <oacc/datatype.h>
#include <stdbool.h>
#include <stdio.h>

enum { LARGEST_ELEMENT = 16 };

struct element {
  oacc_type type;
  size_t size;
  const char *name;
};

/* TYPE must be built in. */
MUST_USE struct error *element_of(oacc_type type, struct element *);

/* Writes COUNT elements.  The two sides do not overlap. */
typedef void element_loop(void *restrict to, const void *restrict from, size_t count);
/* Null if there is no such conversion. */
element_loop *element_converter(struct element to, struct element from);
/* The loop that repeats the one element at FROM. */
element_loop *element_repeater(struct element);
/* With enough digits to read it back.  False if writing failed. */
bool element_print(struct element, const void *value, FILE *);

#endif
