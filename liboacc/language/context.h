/* The state of one translation: its memory, its names and its tokens.

   All that it allocates lives until the translation ends, so a fault simply jumps out.
   It belongs to one thread. */
#ifndef LIBOACC_LANGUAGE_CONTEXT_H
#define LIBOACC_LANGUAGE_CONTEXT_H
#include "language/translate.h"
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

enum { NAME_BUCKETS = 4096 };

/* One for each spelling, with all that it currently stands for. */
struct name {
  const char *text;
  struct name *next;
  struct macro *macro;
  struct symbol *symbol, *tag;
  struct builtin *builtin;
  struct function *helper;
  bool included_once, vector_defined;
};

enum token_kind {
  TOKEN_END,
  TOKEN_WORD,
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_PUNCTUATOR,
  TOKEN_STRAY,
  TOKEN_MACRO_END /* only while macros expand: closes the replacement of the macro it names */
};

/* Text that is printed beside a token. */
struct piece {
  const char *text;
  struct piece *next;
};

/* A list of tokens ends with a TOKEN_END, whose successor is itself. */
struct token {
  enum token_kind kind;
  bool starts_line, spaced, never_expands;
  unsigned line, column;
  const char *file;
  struct name *name;
  struct token *next;
  const char *text; /* printed in its place; null for its own spelling */
  struct piece *before, *after, *last_after;
};

struct token_list {
  struct token *first, *last;
};

struct context {
  const struct source *source;
  enum target target;
  struct translation *result;
  jmp_buf escape;
  struct error *error;
  struct block *blocks;
  size_t allocated;
  unsigned depth;
  bool single_precision_constants;
  struct text helpers; /* code that goes before the user's */
  struct text entries; /* and after it */
  struct text scratch; /* for one function at a time */
  struct name *names[NAME_BUCKETS];
};

/* context.c */
_Noreturn void fail_with(struct context *, struct error *);
_Noreturn PRINTF_LIKE(3) void fail(struct context *, const struct token *, const char *format, ...);
/* For what OpenCL C may allow and the subset does not. */
_Noreturn void refuse(struct context *, const struct token *, const char *what);
/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(struct context *, size_t size);
#define NEW(context, type) ((type *)allocate(context, sizeof(type)))
__attribute__((returns_nonnull)) PRINTF_LIKE(2) char *format(struct context *, const char *, ...);
/* Empties the scratch text into lasting memory. */
char *take_scratch(struct context *);
struct name *intern(struct context *, const char *text, size_t size);
struct name *name_of(struct context *, const char *text);
/* These two go around each recursion, and bound it. */
void descend(struct context *, const struct token *);
void ascend(struct context *);
void context_free(struct context *);

/* token.c */
static inline const char *spelling(const struct token *token) { return token->name->text; }
static inline bool is(const struct token *token, const char *text) {
  const char *own = spelling(token);
  while (*own && *own == *text) own++, text++;
  return *own == *text;
}
/* WORDS has single blanks between them. */
bool is_among(const char *word, const char *words);
bool is_one_of(const struct token *, const char *words);
/* These add a copy of the token, or of all up to the list's end. */
struct token *append(struct context *, struct token_list *, const struct token *);
void append_all(struct context *, struct token_list *, const struct token *);
/* Ends the list, at the place of AT, and returns its first token. */
struct token *finish(struct context *, struct token_list *, const struct token *at);
/* Later additions go outside earlier ones. */
struct piece *add_before(struct context *, struct token *, const char *text);
void add_after(struct context *, struct token *, const char *text);
/* Prints TEXT for FIRST to LAST and all that was added to them. */
void replace(struct token *first, const struct token *last, const char *text);
/* FIRST to LAST as they would be printed, on one line. */
char *render(struct context *, const struct token *first, const struct token *last);
/* Prints a list, each token on its line of its file. */
void print_tokens(const struct token *, struct text *);

/* scanner.c */
struct token *scan(struct context *, const char *file, const char *text, size_t size);
/* Every token gets the place of AT. */
struct token *scan_at(struct context *, const struct token *at, const char *text);

/* macro.c */
void define_macro(struct context *, struct token *line);
/* Adds INPUT to OUTPUT with its macros expanded. */
void expand_macros(struct context *, struct token *input, struct token_list *output);
void forget_macros(struct context *);

/* preprocess.c */
struct token *preprocess(struct context *, const char *file, const char *text, size_t size);
void apply_options(struct context *);
/* What #pragma unroll becomes, with its count in brackets after it. */
#define UNROLL_WORD "__oacc_unroll"

/* expression.c: the value of an #if line that holds only numbers and operators. */
bool evaluate_condition(struct context *, struct token *);

#endif
