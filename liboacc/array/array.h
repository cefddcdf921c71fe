/* An array: a block of a storage, and a queue.  It owns one reference to the storage.  Any thread
   may use it, but none while it is resized or freed. */
#ifndef LIBOACC_ARRAY_ARRAY_H
#define LIBOACC_ARRAY_ARRAY_H
#include "array/storage.h"
#include <oacc/array.h>

struct oacc_array_object {
  struct storage *storage;
  size_t first, rows, columns, pitch; /* in elements */
  int async;
  bool is_view;
  _Atomic queue_mark staging_read; /* the latest upload from its part of the staging buffer */
};

/* The queue for a call's ASYNC argument.  A null array is an error. */
MUST_USE struct error *array_queue(oacc_array, int async, struct queue **);
/* Ends the entry point NAME. */
oacc_status array_status(const char *name, struct error *);

#endif
