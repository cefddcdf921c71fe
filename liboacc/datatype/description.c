#include "datatype/description.h"
#include "base/ranges.h"
#include "core/memory.h"
#include "core/transfer.h"
#include <stdlib.h>
#include <string.h>

/* A table costs one load where a tree costs a search, but it grows with the data.  So it is kept
   for layouts of short runs, where it is at most a few times the size of the tree. */
enum { LONGEST_MEAN_RUN = 32, MOST_TABLE_ENTRIES = 16 << 20 };

struct table {
  int32_t *next;
  ptrdiff_t granule;
  bool too_wide;
};

static void table_add_run(void *context, ptrdiff_t offset, size_t size) {
  struct table *table = context;
  ptrdiff_t first = offset / table->granule;
  ptrdiff_t end = first + (ptrdiff_t)size / table->granule;
  if (first < INT32_MIN || end > INT32_MAX) table->too_wide = true;
  for (ptrdiff_t i = first; i < end; i++) *table->next++ = (int32_t)i;
}

/* False if a table does not suit the layout. */
static bool write_table(struct layout *layout, struct text *bytes) {
  size_t entries = layout->size / layout->granule;
  if (entries > MOST_TABLE_ENTRIES || entries > LONGEST_MEAN_RUN * layout->segments) return false;
  struct table table = {(int32_t *)text_extend(bytes, entries * sizeof(int32_t)), layout->granule,
                        false};
  if (table.next) repeat_visit((struct repeat){layout, 1, 0}, 0, table_add_run, &table);
  if (table.next && !table.too_wide) return true;
  text_free(bytes);
  *bytes = (struct text){0};
  return false;
}

struct tree {
  struct text *words;
  struct ranges written; /* each layout's node plus 1, so that a shared one is written once */
};

static int64_t *tree_word(const struct tree *tree, size_t index) {
  return (int64_t *)tree->words->bytes + index;
}

static struct error *write_node(struct tree *, const struct layout *, size_t *node);

static struct error *write_repeat(struct tree *tree, struct repeat repeat, size_t at) {
  size_t child = 0;
  if (repeat.child && repeat.child->kind != LAYOUT_RUN) TRY(write_node(tree, repeat.child, &child));
  int64_t *words = tree_word(tree, at);
  words[0] = repeat.child ? (int64_t)repeat.child->size : 0;
  words[1] = repeat.stride;
  words[2] = (int64_t)child;
  return NULL;
}

static struct error *write_node(struct tree *tree, const struct layout *layout, size_t *node) {
  void *known = ranges_find(&tree->written, (uintptr_t)layout);
  *node = known ? (uintptr_t)known - 1 : tree->words->size / sizeof(int64_t);
  if (known) return NULL;
  bool is_list = layout->kind == LAYOUT_LIST;
  size_t count = is_list ? layout->list.count : 1;
  const struct repeat *repeats = is_list ? layout->list.repeats : &layout->loop;
  int64_t *words = (int64_t *)text_extend(tree->words, (2 + count * (repeats ? 5 : 2)) * 8);
  if (!words) return error_no_host_memory();
  words[0] = (int64_t)count;
  words[1] = repeats != NULL;
  for (size_t i = 0; i < count; i++) {
    words[2 + i] = is_list ? (int64_t)layout->list.starts[i] : 0;
    words[2 + count + i] = is_list ? layout->list.offsets[i] : 0;
  }
  for (size_t i = 0; repeats && i < count; i++)
    TRY(write_repeat(tree, repeats[i], *node + 2 + 2 * count + 3 * i));
  return ranges_insert(&tree->written, (uintptr_t)layout, (void *)(*node + 1));
}

static struct error *write_tree(const struct layout *layout, struct text *bytes) {
  struct tree tree = {.words = bytes};
  size_t root;
  struct error *error = write_node(&tree, layout, &root);
  ranges_clear(&tree.written);
  return error;
}

static struct error *upload(struct description *description, const struct text *bytes) {
  struct device *device = description->device;
  struct queue *queue;
  TRY(queue_get(device, ASYNC_SYNC, &queue));
  /* Memory "for the user" is reused only after every queue has passed its release. */
  TRY(memory_allocate_for_user(device, MEMORY_DEVICE, bytes->size, &description->address));
  TRY(transfer_to_device(queue, description->address, bytes->bytes, bytes->size));
  return queue_block(queue);
}

static void description_free(struct description *description) {
  if (description->address) error_free(memory_free_for_user(description->address));
  free(description);
}

static struct error *description_new(struct layout *layout, struct device *device,
                                     struct description **made) {
  struct description *description = calloc(1, sizeof *description);
  if (!description) return error_no_host_memory();
  struct text bytes = {0};
  description->device = device;
  description->form = write_table(layout, &bytes) ? DESCRIPTION_TABLE : DESCRIPTION_TREE;
  struct error *error = description->form == DESCRIPTION_TREE ? write_tree(layout, &bytes) : NULL;
  if (!error) error = upload(description, &bytes);
  text_free(&bytes);
  if (error)
    description_free(description);
  else
    *made = description;
  return error_prefix(error, "uploading a type's description");
}

static struct description *find(struct description *list, const struct device *device) {
  while (list && list->device != device) list = list->next;
  return list;
}

/* Threads that race each upload a copy and the first to finish wins, so no lock spans a copy. */
struct error *description_get(struct layout *layout, struct device *device,
                              const struct description **found) {
  struct description *head = atomic_load(&layout->descriptions);
  struct description *mine = NULL;
  while (!(*found = find(head, device))) {
    if (!mine) TRY(description_new(layout, device, &mine));
    mine->next = head;
    if (atomic_compare_exchange_strong(&layout->descriptions, &head, mine)) {
      *found = mine;
      return NULL;
    }
  }
  if (mine) description_free(mine);
  return NULL;
}

void descriptions_free(struct layout *layout) {
  struct description *next;
  for (struct description *each = layout->descriptions; each; each = next) {
    next = each->next;
    description_free(each);
  }
}
