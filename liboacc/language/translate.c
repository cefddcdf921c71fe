/* The translation from start to end: preprocess, edit, print. */
#include "language/parser.h"
#include <stdlib.h>

static const unsigned char macros[] = {
#include "language/embedded/macros.clh.inc"
};
static const unsigned char builtins[] = {
#include "language/embedded/builtins.clh.inc"
};
static const unsigned char grid[] = {
#include "language/embedded/grid.h.inc"
};
static const unsigned char cuda_prelude[] = {
#include "language/embedded/cuda.cuh.inc"
};
static const unsigned char chunk[] = {
#include "language/embedded/chunk.h.inc"
};
static const unsigned char host_prelude[] = {
#include "language/embedded/host.h.inc"
};

static const char scalar_types[] =
    "typedef unsigned char uchar; typedef unsigned short ushort;\n"
    "typedef unsigned uint, cl_mem_fence_flags; typedef long ptrdiff_t, intptr_t;\n"
    "typedef unsigned long ulong, size_t, uintptr_t;\n";

/* Leaves only the predefined macros. */
static void reset_macros(struct context *context) {
  const char *target = context->target == TARGET_CUDA ? "__OACC_CUDA__ 1" : "__OACC_HOST__ 1";
  forget_macros(context);
  define_macro(context, scan(context, "<built-in>", target, strlen(target)));
  preprocess(context, "<built-in>", (const char *)macros, sizeof macros - 1);
}

static void print_program(struct context *context, const struct token *tokens) {
  struct text *code = &context->result->code;
  bool cuda = context->target == TARGET_CUDA;
  add_line_directive(code, "<built-in>", 1);
  /* In a namespace of their own, the user's names hide CUDA's. */
  text_printf(code, "%s%s%s%s%s", cuda ? "namespace oacc_program {\n" : "", scalar_types,
              (const char *)(cuda ? grid : chunk),
              (const char *)(cuda ? cuda_prelude : host_prelude), text_string(&context->helpers));
  print_tokens(tokens, code);
  text_printf(code, "%s%s", text_string(&context->entries), cuda ? "}\n" : "");
  if (code->failed || context->helpers.failed || context->entries.failed ||
      context->result->kernels.failed)
    fail_with(context, error_no_host_memory());
}

static void run(struct context *context) {
  if (setjmp(context->escape)) return;
  const struct source *source = context->source;
  reset_macros(context);
  apply_options(context);
  struct token *tokens = preprocess(context, source->name, source->bytes, source->size);
  reset_macros(context);
  index_builtins(context,
                 preprocess(context, "<built-in>", (const char *)builtins, sizeof builtins - 1));
  struct parser *parser = NEW(context, struct parser);
  *parser = (struct parser){.context = context, .token = tokens};
  while (parser->token->kind != TOKEN_END)
    if (!accept(parser, ";")) parse_declaration(parser);
  add_entries(parser);
  print_program(context, tokens);
}

struct error *translate(const struct source *source, enum target target,
                        struct translation *result) {
  *result = (struct translation){0};
  struct source named = *source;
  if (!named.name) named.name = "source";
  struct context *context = calloc(1, sizeof *context);
  if (!context) return error_no_host_memory();
  context->source = &named;
  context->target = target;
  context->result = result;
  run(context);
  struct error *error = context->error;
  context_free(context);
  if (error) translation_free(result);
  return error;
}

void translation_free(struct translation *translation) {
  text_free(&translation->code);
  text_free(&translation->kernels);
}

void translator_identify(struct text *identity) {
  static const char digest[] =
#include "language/digest.inc"
      ;
  text_printf(identity, " translator %s", digest);
}
