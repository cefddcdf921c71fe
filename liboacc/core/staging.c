#include "core/staging.h"
#include "base/bulk.h"
#include "base/team.h"
#include "core/delivery.h"
#include <stdlib.h>
#include <string.h>

enum {
  KIB = 1024,
  MIB = KIB * KIB,
  PAGE = 4 * KIB,
  PIPELINE_FROM = 512 * KIB, /* below this, waking the team costs more than it saves */
  LARGEST_BATCH = 8 * MIB,   /* of rows */
  LARGEST_DEFERRED = 64 * MIB,
  DEFERRED_LIMIT = 256 * MIB, /* of downloads that nobody has waited for */
  STORE_CHUNK = 256 * KIB,
  LARGEST_REMEMBERED = 256
};

void staging_store(char *to, const char *from, size_t size, enum store_mode mode) {
  for (size_t step = 0; mode == STORE_CHANGES && size; to += step, from += step, size -= step) {
    step = PAGE - (uintptr_t)to % PAGE;
    if (step > size) step = size;
    if (memcmp(to, from, step) != 0) break;
  }
  /* One variable is writable throughout or not at all, so the first difference settles it. */
  bulk_copy(to, from, size);
}

/* As many of COPY's rows, from FIRST on, as go through one block. */
static struct copy batch_at(const struct copy *copy, size_t first) {
  struct copy batch = *copy;
  size_t fitting = copy->width < LARGEST_BATCH ? LARGEST_BATCH / copy->width : 1;
  batch.to = (char *)copy->to + first * copy->to_pitch;
  batch.from = (const char *)copy->from + first * copy->from_pitch;
  batch.rows = copy->rows - first < fitting ? copy->rows - first : fitting;
  return batch;
}

static struct error *upload_batch(struct queue *queue, struct copy batch) {
  if (batch.rows == 1 && batch.width >= PIPELINE_FROM)
    return pipeline_copy(queue, &batch, STORE_ALL);
  struct block *block = NULL;
  TRY(memory_allocate(queue->device, MEMORY_PINNED, batch.rows * batch.width, NULL, &block));
  for (size_t row = 0; row < batch.rows; row++)
    memcpy(block->address + row * batch.width, (const char *)batch.from + row * batch.from_pitch,
           batch.width);
  batch.from = block->address;
  batch.from_pitch = batch.width;
  struct error *error = issue_copy(queue, &batch);
  memory_release(queue->device, block, queue_mark_now(queue));
  return error;
}

struct error *staging_upload(struct queue *queue, const struct copy *copy) {
  for (size_t row = 0; row < copy->rows;) {
    struct copy batch = batch_at(copy, row);
    TRY(upload_batch(queue, batch));
    row += batch.rows;
  }
  return NULL;
}

struct download {
  struct delivery delivery;
  struct block *block;
  size_t width, rows, pitch;
  enum store_mode mode;
  /* What a small variable held at the call.  If the device left it so, the host keeps whatever it
     has written since. */
  size_t remembered_size;
  char remembered[];
};

static atomic_size_t deferred_size;

static size_t weight_of(const struct download *download) {
  return download->block->size > PAGE ? download->block->size : PAGE;
}

static void store_chunk(void *context, unsigned index) {
  const struct download *download = context;
  size_t start = (size_t)index * STORE_CHUNK;
  size_t size = download->width - start < STORE_CHUNK ? download->width - start : STORE_CHUNK;
  staging_store(download->delivery.host + start, download->block->address + start, size,
                download->mode);
}

static void store_download(struct download *download) {
  const char *staged = download->block->address;
  if (download->remembered_size && !memcmp(download->remembered, staged, download->width)) return;
  if (download->rows == 1 && download->width >= PIPELINE_FROM) {
    team_run((unsigned)((download->width - 1) / STORE_CHUNK + 1), store_chunk, download);
    return;
  }
  for (size_t row = 0; row < download->rows; row++)
    staging_store(download->delivery.host + row * download->pitch, staged + row * download->width,
                  download->width, download->mode);
}

static void deliver_download(struct delivery *delivery) {
  struct download *download = (struct download *)delivery;
  if (!delivery->abandoned) store_download(download);
  deferred_size -= weight_of(download);
  memory_release(delivery->device, download->block, 0);
  free(download);
}

static struct error *deliver_everything(void) {
  struct device *device = NULL;
  struct queue *queue = NULL;
  for (unsigned d = 0; (device = device_at(d)); d++)
    for (unsigned q = 0; (queue = queue_at(device, q)); q++) TRY(delivery_drain_queue(queue));
  return NULL;
}

static struct error *download_later(struct queue *queue, struct copy batch, enum store_mode mode) {
  if (deferred_size > DEFERRED_LIMIT) TRY(deliver_everything());
  size_t size = batch.rows * batch.width;
  size_t remembered_size = mode == STORE_CHANGES && size <= LARGEST_REMEMBERED ? size : 0;
  struct download *download = malloc(sizeof *download + remembered_size);
  if (!download) return error_no_host_memory();
  *download =
      (struct download){.delivery = {.host = batch.to,
                                     .size = (batch.rows - 1) * batch.to_pitch + batch.width,
                                     .deliver = deliver_download},
                        .width = batch.width,
                        .rows = batch.rows,
                        .pitch = batch.to_pitch,
                        .mode = mode,
                        .remembered_size = remembered_size};
  memcpy(download->remembered, batch.to, remembered_size);
  struct error *error = memory_allocate(queue->device, MEMORY_PINNED, size, NULL, &download->block);
  if (!error) {
    batch.to = download->block->address;
    batch.to_pitch = batch.width;
    error = issue_copy(queue, &batch);
  }
  if (error) {
    memory_release(queue->device, download->block, 0);
    free(download);
    return error;
  }
  deferred_size += weight_of(download);
  return delivery_add(queue, &download->delivery);
}

struct error *staging_download(struct queue *queue, const struct copy *copy, enum store_mode mode) {
  for (size_t row = 0; row < copy->rows;) {
    struct copy batch = batch_at(copy, row);
    bool blocks_anyway = queue->synchronous || queue->exposed || batch.width > LARGEST_DEFERRED;
    if (batch.rows == 1 && batch.width >= PIPELINE_FROM && blocks_anyway)
      TRY(pipeline_copy(queue, &batch, mode));
    else
      TRY(download_later(queue, batch, mode));
    row += batch.rows;
  }
  return NULL;
}
