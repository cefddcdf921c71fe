/* The calls of oacc/array.h that make, describe, resize and free arrays. */
#include "array/array.h"
#include "core/transfer.h"
#include <stdlib.h>
#include <string.h>

enum { HOST_MEMORY_FLAGS = 0x0f };

oacc_status array_status(const char *name, struct error *error) {
  return entry_end_status(error ? error_prefix(error, "%s", name) : NULL);
}

static struct error *read_kind(oacc_type host_type, oacc_type device_type, unsigned flags,
                               struct storage_kind *kind) {
  static const enum memory_kind memories[] = {[OACC_ARRAY_PINNED] = MEMORY_PINNED,
                                              [OACC_ARRAY_WRITE_COMBINED] = MEMORY_WRITE_COMBINED,
                                              [OACC_ARRAY_PAGEABLE] = MEMORY_PAGEABLE};
  unsigned memory = flags & HOST_MEMORY_FLAGS;
  kind->read_only = flags - memory == OACC_ARRAY_READ_ONLY;
  kind->write_only = flags - memory == OACC_ARRAY_WRITE_ONLY;
  if (memory > OACC_ARRAY_PAGEABLE || (flags != memory && !kind->read_only && !kind->write_only))
    return error_new(OACC_ERROR_INVALID_ARGUMENT,
                     "the flags %#x are not one kind of host memory and one kind of access", flags);
  kind->host_memory = memories[memory];
  TRY(element_of(host_type, &kind->host));
  TRY(element_of(device_type, &kind->device_side));
  if (storage_converts(kind) && !element_converter(kind->host, kind->device_side))
    return error_new(OACC_ERROR_INVALID_ARGUMENT, "there is no conversion between %s and %s",
                     kind->host.name, kind->device_side.name);
  return NULL;
}

static struct error *array_new(size_t rows, size_t columns, int async, const oacc_array *made,
                               oacc_array *array) {
  if (!made) return error_new(OACC_ERROR_INVALID_ARGUMENT, "the pointer for the result is null");
  *array = malloc(sizeof **array);
  if (!*array) return error_no_host_memory();
  **array = (struct oacc_array_object){
      .rows = rows, .columns = columns, .pitch = columns, .async = async};
  return NULL;
}

/* Hands ARRAY over, unless finding its storage failed. */
static struct error *array_publish(struct error *error, oacc_array array, oacc_array *made) {
  if (error)
    free(array);
  else
    *made = array;
  return error;
}

static struct error *create(const struct storage_kind *kind, size_t rows, size_t columns, int async,
                            oacc_array *made) {
  oacc_array array;
  TRY(array_new(rows, columns, async, made, &array));
  return array_publish(storage_create(kind, rows, columns, &array->storage), array, made);
}

oacc_status oacc_array_create(size_t rows, size_t columns, oacc_type host_type,
                              oacc_type device_type, unsigned flags, int async, oacc_array *made) {
  ENTRY_BEGIN();
  struct storage_kind kind;
  struct error *error = read_kind(host_type, device_type, flags, &kind);
  if (!error) error = device_current(&kind.device);
  return array_status(__func__, error ? error : create(&kind, rows, columns, async, made));
}

oacc_status oacc_array_create_like(oacc_array model, size_t rows, size_t columns,
                                   oacc_type host_type, oacc_type device_type, unsigned flags,
                                   oacc_array *made) {
  ENTRY_BEGIN();
  if (!model) return array_status(__func__, check_array(model));
  struct storage_kind kind = {.device = model->storage->kind.device};
  struct error *error = read_kind(host_type, device_type, flags, &kind);
  return array_status(__func__, error ? error : create(&kind, rows, columns, model->async, made));
}

static struct error *view(oacc_array whole, size_t first_row, size_t first_column, size_t rows,
                          size_t columns, oacc_array *made) {
  TRY(check_array(whole));
  if (first_row > whole->rows || rows > whole->rows - first_row || first_column > whole->columns ||
      columns > whole->columns - first_column)
    return error_new(OACC_ERROR_OUT_OF_RANGE,
                     "%zu x %zu elements from (%zu, %zu) run past the end of a %zu x %zu array",
                     rows, columns, first_row, first_column, whole->rows, whole->columns);
  oacc_array array;
  TRY(array_new(rows, columns, whole->async, made, &array));
  array->is_view = true;
  array->pitch = whole->pitch;
  array->first = whole->first + first_row * whole->pitch + first_column;
  array->storage = whole->storage;
  atomic_fetch_add(&whole->storage->references, 1);
  *made = array;
  return NULL;
}

oacc_status oacc_array_view(oacc_array array, size_t first_row, size_t first_column, size_t rows,
                            size_t columns, oacc_array *made) {
  return array_status(__func__, view(array, first_row, first_column, rows, columns, made));
}

static struct error *wrap(void *host, size_t rows, size_t columns, oacc_type type, int async,
                          oacc_array *made) {
  struct storage_kind kind;
  struct queue *queue;
  oacc_array array;
  TRY(read_kind(type, type, OACC_ARRAY_PAGEABLE, &kind));
  TRY(queue_current(async, &queue));
  TRY(array_new(rows, columns, async, made, &array));
  kind.device = queue->device;
  array->is_view = true;
  return array_publish(storage_wrap(&kind, host, rows, columns, queue, &array->storage), array,
                       made);
}

oacc_status oacc_array_wrap(void *host, size_t rows, size_t columns, oacc_type type, int async,
                            oacc_array *made) {
  ENTRY_BEGIN();
  return array_status(__func__, wrap(host, rows, columns, type, async, made));
}

oacc_status oacc_array_free(oacc_array array) {
  if (!array) return OACC_SUCCESS;
  ENTRY_BEGIN();
  struct queue *queue;
  struct error *error = array_queue(array, ASYNC_NOVAL, &queue);
  if (!error) error = storage_release(array->storage, queue);
  if (!error) free(array);
  return array_status(__func__, error);
}

/* Copies what ARRAY shares with a shape of ROWS x COLUMNS into that shape's storage. */
static struct error *carry_over(oacc_array array, struct queue *queue, const struct storage *to,
                                size_t rows, size_t columns) {
  const struct storage *from = array->storage;
  size_t common_rows = rows < array->rows ? rows : array->rows;
  size_t common_columns = columns < array->columns ? columns : array->columns;
  if (!common_rows || !common_columns) return NULL;
  TRY(queue_wait_all(queue->device));
  size_t size = to->kind.device_side.size;
  if (to->device != to->host)
    TRY(transfer_rows(queue, &(struct copy){COPY_ON_DEVICE, to->device, from->device,
                                            common_columns * size, common_rows, columns * size,
                                            array->pitch * size}));
  size = to->kind.host.size;
  for (size_t row = 0; row < common_rows; row++)
    memcpy(to->host + row * columns * size, from->host + row * array->pitch * size,
           common_columns * size);
  return queue_wait(queue);
}

static struct error *resize(oacc_array array, size_t rows, size_t columns) {
  struct queue *queue;
  TRY(array_queue(array, ASYNC_NOVAL, &queue));
  if (rows == array->rows && columns == array->columns) return NULL;
  if (array->is_view) return error_new(OACC_ERROR_INVALID_ARGUMENT, "a view cannot be resized");
  struct storage *storage;
  TRY(storage_create(&array->storage->kind, rows, columns, &storage));
  struct error *error = carry_over(array, queue, storage, rows, columns);
  if (!error) error = storage_release(array->storage, queue);
  if (error) return error_first(error, storage_release(storage, queue));
  *array = (struct oacc_array_object){.storage = storage,
                                      .rows = rows,
                                      .columns = columns,
                                      .pitch = columns,
                                      .async = array->async};
  return NULL;
}

oacc_status oacc_array_resize(oacc_array array, size_t rows, size_t columns) {
  ENTRY_BEGIN();
  return array_status(__func__, resize(array, rows, columns));
}

oacc_status oacc_array_grow(oacc_array array, size_t rows, size_t columns) {
  ENTRY_BEGIN();
  if (rows < oacc_array_rows(array)) rows = array->rows;
  if (columns < oacc_array_columns(array)) columns = array->columns;
  return array_status(__func__, resize(array, rows, columns));
}

static bool is_empty(oacc_array array) { return !array || !array->rows || !array->columns; }

void *oacc_array_host(oacc_array array) {
  if (is_empty(array)) return NULL;
  return array->storage->host + array->first * array->storage->kind.host.size;
}

void *oacc_array_device(oacc_array array) {
  if (is_empty(array)) return NULL;
  return array->storage->device + array->first * array->storage->kind.device_side.size;
}

size_t oacc_array_rows(oacc_array array) { return array ? array->rows : 0; }
size_t oacc_array_columns(oacc_array array) { return array ? array->columns : 0; }
size_t oacc_array_pitch(oacc_array array) { return array ? array->pitch : 0; }
int oacc_array_async(oacc_array array) { return array ? array->async : ASYNC_SYNC; }
