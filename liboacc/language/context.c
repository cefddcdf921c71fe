/* Memory, names and faults of one translation. */
#include "language/context.h"
#include "base/hash.h"
#include <stdalign.h>
#include <stdlib.h>

/* The bounds turn a macro or an #include that runs away into an error. */
enum { BLOCK_SIZE = 64 << 10, MAX_MEMORY = 512 << 20, MAX_DEPTH = 400 };

struct block {
  struct block *next;
  size_t used, size;
  alignas(max_align_t) char bytes[];
};

void fail_with(struct context *context, struct error *error) {
  context->error = error;
  longjmp(context->escape, 1);
}

void fail(struct context *context, const struct token *token, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_free(&context->scratch);
  text_vprintf(&context->scratch, pattern, arguments);
  va_end(arguments);
  fail_with(context, error_new(OACC_ERROR_BUILD, "%s:%u: error: %s", token->file, token->line,
                               text_string(&context->scratch)));
}

void refuse(struct context *context, const struct token *token, const char *what) {
  fail(context, token, "%s is outside liboacc's subset of OpenCL C", what);
}

static void add_block(struct context *context, size_t size) {
  if (size > MAX_MEMORY - context->allocated)
    fail_with(context,
              error_new(OACC_ERROR_BUILD, "%s: error: the program is too large once expanded",
                        context->source->name));
  struct block *block = calloc(1, sizeof *block + size);
  if (!block) fail_with(context, error_no_host_memory());
  context->allocated += size;
  block->size = size;
  block->next = context->blocks;
  context->blocks = block;
}

void *allocate(struct context *context, size_t size) {
  size += -size % alignof(max_align_t);
  if (!context->blocks || size > context->blocks->size - context->blocks->used)
    add_block(context, size > BLOCK_SIZE ? size : BLOCK_SIZE);
  struct block *block = context->blocks;
  block->used += size;
  return block->bytes + block->used - size;
}

char *take_scratch(struct context *context) {
  struct text *scratch = &context->scratch;
  if (scratch->failed) fail_with(context, error_no_host_memory());
  char *copy = memcpy(allocate(context, scratch->size + 1), text_string(scratch), scratch->size);
  scratch->size = 0;
  return copy;
}

char *format(struct context *context, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_vprintf(&context->scratch, pattern, arguments);
  va_end(arguments);
  return take_scratch(context);
}

struct name *intern(struct context *context, const char *text, size_t size) {
  struct name **bucket = &context->names[hash_bytes(text, size) % NAME_BUCKETS];
  for (struct name *name = *bucket; name; name = name->next)
    if (!strncmp(name->text, text, size) && !name->text[size]) return name;
  struct name *name = NEW(context, struct name);
  name->text = memcpy(allocate(context, size + 1), text, size);
  name->next = *bucket;
  return *bucket = name;
}

struct name *name_of(struct context *context, const char *text) {
  return intern(context, text, strlen(text));
}

void descend(struct context *context, const struct token *token) {
  if (++context->depth > MAX_DEPTH) fail(context, token, "this is nested too deeply");
}

void ascend(struct context *context) { context->depth--; }

void context_free(struct context *context) {
  for (struct block *block = context->blocks, *next; block; block = next) {
    next = block->next;
    free(block);
  }
  text_free(&context->helpers);
  text_free(&context->entries);
  text_free(&context->scratch);
  free(context);
}
