/* The calls of oacc/array.h that work on an array's contents: update, fill, wait and print. */
#include "array/array.h"
#include "array/sweep.h"
#include "core/delivery.h"
#include "core/transfer.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The host converts one chunk while another is copied.  They are counted in elements. */
enum { CHUNKS = 16, LEAST_CHUNK = 256 << 10, LARGEST_CHUNK = 2 << 20 };

/* A block of a storage. */
struct tile {
  const struct storage *storage;
  size_t first, rows, columns, pitch;
};

/* Rows that follow one another become one. */
static struct tile tile_of(oacc_array array, size_t first_row, size_t rows, size_t columns) {
  struct tile tile = {array->storage, array->first + first_row * array->pitch, rows, columns,
                      array->pitch};
  if (columns == array->pitch || !rows) {
    tile.pitch = tile.columns *= rows;
    tile.rows = 1;
  }
  return tile;
}

/* Cuts a chunk of about COUNT elements off the front.  An empty tile has no columns. */
static struct tile take_chunk(struct tile *rest, size_t count) {
  struct tile chunk = *rest;
  if (rest->rows == 1 && rest->columns > count) {
    chunk.columns = count;
    rest->first += count;
    rest->columns -= count;
  } else if (rest->columns && rest->rows > count / rest->columns + 1) {
    chunk.rows = count / rest->columns + 1;
    rest->first += chunk.rows * rest->pitch;
    rest->rows -= chunk.rows;
  } else {
    rest->columns = 0;
  }
  return chunk;
}

static size_t chunk_size(struct tile tile) {
  size_t count = tile.rows * tile.columns / CHUNKS;
  return count < LEAST_CHUNK ? LEAST_CHUNK : count > LARGEST_CHUNK ? LARGEST_CHUNK : count;
}

static char *host_of(struct tile tile) {
  return tile.storage->host + tile.first * tile.storage->kind.host.size;
}

static struct error *flush_host(struct tile tile) {
  return delivery_flush(host_of(tile), block_span(tile.rows, tile.columns, tile.pitch) *
                                           tile.storage->kind.host.size);
}

static char *device_of(struct tile tile) {
  return tile.storage->device + tile.first * tile.storage->kind.device_side.size;
}

/* Host memory with a tile's elements in the device's type. */
struct image {
  char *start;
  size_t pitch;
};

static struct error *transfer(struct queue *queue, struct tile tile, struct image image,
                              bool to_host) {
  size_t size = tile.storage->kind.device_side.size;
  size_t width = tile.columns * size;
  struct copy download = {COPY_TO_HOST, image.start,        device_of(tile),  width,
                          tile.rows,    image.pitch * size, tile.pitch * size};
  struct copy upload = {COPY_TO_DEVICE, device_of(tile),   image.start,       width,
                        tile.rows,      tile.pitch * size, image.pitch * size};
  return transfer_rows(queue, to_host ? &download : &upload);
}

static struct sweep conversion(struct tile tile, struct image image, bool to_host) {
  const struct storage_kind *kind = &tile.storage->kind;
  struct element to = to_host ? kind->host : kind->device_side;
  struct element from = to_host ? kind->device_side : kind->host;
  return (struct sweep){.loop = element_converter(to, from),
                        .to = to_host ? host_of(tile) : image.start,
                        .from = to_host ? image.start : host_of(tile),
                        .to_size = to.size,
                        .from_size = from.size,
                        .rows = tile.rows,
                        .columns = tile.columns,
                        .to_pitch = to_host ? tile.pitch : image.pitch,
                        .from_pitch = to_host ? image.pitch : tile.pitch};
}

/* Each chunk has a staging buffer of its own from the pool, so no update waits for another. */
static struct error *convert_chunk(struct queue *queue, struct tile chunk, bool to_host) {
  struct block *staging;
  size_t size = chunk.rows * chunk.columns * chunk.storage->kind.device_side.size;
  TRY(memory_allocate(queue->device, MEMORY_PINNED, size, to_host ? queue : NULL, &staging));
  struct image image = {staging->address, chunk.columns};
  struct sweep sweep = conversion(chunk, image, to_host);
  if (!to_host) sweep_now(&sweep);
  struct error *error = transfer(queue, chunk, image, to_host);
  if (to_host && !error) return sweep_on_delivery(queue, &sweep, staging);
  memory_release(queue->device, staging, queue_mark_now(queue));
  return error;
}

/* A caller that BLOCKS anyway converts each downloaded chunk while the next is copied. */
static struct error *convert_chunks(struct queue *queue, struct tile rest, bool to_host,
                                    bool blocks) {
  if (!to_host) TRY(flush_host(rest));
  for (size_t count = chunk_size(rest); rest.columns;) {
    TRY(convert_chunk(queue, take_chunk(&rest, count), to_host));
    if (!to_host || !blocks) continue;
    delivery_collect_queue(queue);
    TRY(queue_block(queue));
  }
  return NULL;
}

static struct error *update_tile(struct queue *queue, struct tile tile, bool to_host, bool blocks) {
  const struct storage *storage = tile.storage;
  if (!tile.columns || storage->host == storage->device) return NULL;
  if (!storage_converts(&storage->kind))
    return transfer(queue, tile, (struct image){host_of(tile), tile.pitch}, to_host);
  if (!storage_is_shared(&storage->kind)) return convert_chunks(queue, tile, to_host, blocks);
  struct sweep sweep = conversion(tile, (struct image){device_of(tile), tile.pitch}, to_host);
  return sweep_on_queue(queue, &sweep);
}

static struct error *finish(struct queue *queue, int async) {
  return async == ASYNC_SYNC ? queue_wait(queue) : queue_finish(queue);
}

static struct error *check_side(oacc_array_side side) {
  if (side == OACC_ARRAY_HOST || side == OACC_ARRAY_DEVICE) return NULL;
  return error_new(OACC_ERROR_INVALID_ARGUMENT,
                   "the side is %d, neither OACC_ARRAY_HOST nor OACC_ARRAY_DEVICE", side);
}

static struct error *check_direction(const struct storage_kind *kind, oacc_array_side to) {
  TRY(check_side(to));
  if (to == OACC_ARRAY_HOST && kind->read_only)
    return error_new(OACC_ERROR_INVALID_ARGUMENT,
                     "the device side is read-only, so it has nothing new for the host");
  if (to == OACC_ARRAY_DEVICE && kind->write_only)
    return error_new(OACC_ERROR_INVALID_ARGUMENT,
                     "the device side is write-only, so no kernel would read the update");
  return NULL;
}

/* ROWS x COLUMNS, and the first REST elements of the next row. */
static struct error *update(oacc_array array, oacc_array_side to, size_t rows, size_t columns,
                            size_t rest, int async) {
  struct queue *queue;
  TRY(array_queue(array, async, &queue));
  TRY(check_direction(&array->storage->kind, to));
  if (rows > array->rows || columns > array->columns)
    return error_new(OACC_ERROR_OUT_OF_RANGE,
                     "%zu x %zu elements run past the end of a %zu x %zu array", rows, columns,
                     array->rows, array->columns);
  bool to_host = to == OACC_ARRAY_HOST;
  bool blocks = async == ASYNC_SYNC || queue->synchronous;
  TRY(update_tile(queue, tile_of(array, 0, rows, columns), to_host, blocks));
  TRY(update_tile(queue, tile_of(array, rows, 1, rest), to_host, blocks));
  return finish(queue, async);
}

oacc_status oacc_array_update(oacc_array array, oacc_array_side to, int async) {
  ENTRY_BEGIN();
  return array_status(
      __func__, update(array, to, oacc_array_rows(array), oacc_array_columns(array), 0, async));
}

oacc_status oacc_array_update_first(oacc_array array, oacc_array_side to, size_t count, int async) {
  ENTRY_BEGIN();
  size_t columns = oacc_array_columns(array);
  size_t all = oacc_array_rows(array) * columns;
  if (array && count > all)
    return array_status(__func__,
                        error_new(OACC_ERROR_OUT_OF_RANGE,
                                  "%zu elements run past the end of an array of %zu", count, all));
  size_t rows = columns ? count / columns : 0;
  return array_status(__func__, update(array, to, rows, columns, count - rows * columns, async));
}

oacc_status oacc_array_update_block(oacc_array array, oacc_array_side to, size_t rows,
                                    size_t columns, int async) {
  ENTRY_BEGIN();
  return array_status(__func__, update(array, to, rows, columns, 0, async));
}

static struct error *fill_host(struct queue *queue, struct tile tile, const char *value) {
  const struct storage_kind *kind = &tile.storage->kind;
  struct sweep sweep = {.loop = element_repeater(kind->host),
                        .to = host_of(tile),
                        .to_size = kind->host.size,
                        .rows = tile.rows,
                        .columns = tile.columns,
                        .to_pitch = tile.pitch};
  memcpy(sweep.value, value, kind->host.size);
  if (storage_is_shared(kind)) return sweep_on_queue(queue, &sweep);
  TRY(queue_block(queue));
  TRY(flush_host(tile));
  sweep_now(&sweep);
  return NULL;
}

/* Fills one row and then doubles the filled rows, which needs no kernel to be built. */
static struct error *fill_device(struct queue *queue, struct tile tile, const char *value) {
  const struct storage_kind *kind = &tile.storage->kind;
  _Alignas(LARGEST_ELEMENT) char converted[LARGEST_ELEMENT];
  if (storage_converts(kind)) element_converter(kind->device_side, kind->host)(converted, value, 1);
  size_t size = kind->device_side.size;
  size_t pitch = tile.pitch * size;
  char *start = device_of(tile);
  TRY(transfer_fill(queue, start, tile.columns * size, storage_converts(kind) ? converted : value,
                    size));
  for (size_t done = 1; done < tile.rows; done *= 2) {
    size_t rows = tile.rows - done < done ? tile.rows - done : done;
    TRY(transfer_rows(queue, &(struct copy){COPY_ON_DEVICE, start + done * pitch, start,
                                            tile.columns * size, rows, pitch, pitch}));
  }
  return NULL;
}

static struct error *fill(oacc_array array, oacc_array_side sides, const void *value, int async) {
  struct queue *queue;
  TRY(array_queue(array, async, &queue));
  if (sides != OACC_ARRAY_BOTH) TRY(check_side(sides));
  struct tile tile = tile_of(array, 0, array->rows, array->columns);
  _Alignas(LARGEST_ELEMENT) char element[LARGEST_ELEMENT] = {0};
  if (value) memcpy(element, value, tile.storage->kind.host.size);
  if (tile.storage->host == tile.storage->device) sides = OACC_ARRAY_HOST;
  if (tile.columns && sides != OACC_ARRAY_DEVICE) TRY(fill_host(queue, tile, element));
  if (tile.columns && sides != OACC_ARRAY_HOST) TRY(fill_device(queue, tile, element));
  return finish(queue, async);
}

oacc_status oacc_array_fill(oacc_array array, oacc_array_side sides, const void *value, int async) {
  ENTRY_BEGIN();
  return array_status(__func__, fill(array, sides, value, async));
}

oacc_status oacc_array_wait(oacc_array array) {
  ENTRY_BEGIN();
  struct queue *queue;
  struct error *error = array_queue(array, ASYNC_NOVAL, &queue);
  return array_status(__func__, error ? error : queue_wait(queue));
}

static struct error *print_rows(oacc_array array, struct element element, const char *values,
                                FILE *file) {
  for (size_t i = 0; i < array->rows; i++)
    for (size_t j = 0; j < array->columns; j++)
      if (!element_print(element, values + (i * array->pitch + j) * element.size, file) ||
          fputc(j + 1 < array->columns ? ' ' : '\n', file) == EOF)
        return error_new(OACC_ERROR_SYSTEM, "cannot write to the file: %s", strerror(errno));
  return NULL;
}

static struct error *print(oacc_array array, oacc_array_side side, FILE *file) {
  struct queue *queue;
  TRY(array_queue(array, ASYNC_NOVAL, &queue));
  TRY(check_side(side));
  if (!file) return error_new(OACC_ERROR_INVALID_ARGUMENT, "the file is null");
  TRY(queue_wait(queue));
  const struct storage_kind *kind = &array->storage->kind;
  if (!array->rows || !array->columns) return NULL;
  if (side == OACC_ARRAY_HOST) return print_rows(array, kind->host, oacc_array_host(array), file);
  size_t size = block_span(array->rows, array->columns, array->pitch) * kind->device_side.size;
  char *values = malloc(size);
  if (!values) return error_no_host_memory();
  struct error *error = transfer_to_host(queue, values, oacc_array_device(array), size);
  error = error_first(error, queue_wait(queue));
  if (!error) error = print_rows(array, kind->device_side, values, file);
  free(values);
  return error;
}

oacc_status oacc_array_print(oacc_array array, oacc_array_side side, FILE *file) {
  ENTRY_BEGIN();
  return array_status(__func__, print(array, side, file));
}
