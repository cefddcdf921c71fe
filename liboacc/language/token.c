/* Lists of tokens, the edits that translate them, and printing. */
#include "language/context.h"

enum { MAX_BLANK_LINES = 8, MAX_INDENT = 200 };

/* Ordinary names in OpenCL C that mean something to a C or CUDA C++ compiler. */
static const char taken_words[] =
    "alignas alignof and and_eq asm assert bitand bitor catch char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const_cast consteval constexpr constinit decltype "
    "delete dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "
    "offsetof operator or or_eq protected public reinterpret_cast requires static_assert "
    "static_cast template this thread_local throw try typeid typename typeof using virtual wchar_t "
    "xor xor_eq";

bool is_among(const char *word, const char *words) {
  size_t size = strlen(word);
  for (const char *at = words; size && (at = strstr(at, word)); at++)
    if ((at == words || at[-1] == ' ') && (!at[size] || at[size] == ' ')) return true;
  return false;
}

bool is_one_of(const struct token *token, const char *words) {
  return is_among(spelling(token), words);
}

struct token *append(struct context *context, struct token_list *list, const struct token *token) {
  struct token *copy = NEW(context, struct token);
  *copy = *token;
  copy->next = NULL;
  *(list->last ? &list->last->next : &list->first) = copy;
  return list->last = copy;
}

void append_all(struct context *context, struct token_list *list, const struct token *token) {
  for (; token->kind != TOKEN_END; token = token->next) append(context, list, token);
}

struct token *finish(struct context *context, struct token_list *list, const struct token *at) {
  struct token *end = append(context, list,
                             &(struct token){.kind = TOKEN_END,
                                             .starts_line = true,
                                             .file = at->file,
                                             .line = at->line,
                                             .name = name_of(context, "")});
  end->next = end;
  return list->first;
}

struct piece *add_before(struct context *context, struct token *token, const char *text) {
  struct piece *piece = NEW(context, struct piece);
  *piece = (struct piece){text, token->before};
  return token->before = piece;
}

void add_after(struct context *context, struct token *token, const char *text) {
  struct piece *piece = NEW(context, struct piece);
  piece->text = text;
  *(token->after ? &token->last_after->next : &token->after) = piece;
  token->last_after = piece;
}

void replace(struct token *first, const struct token *last, const char *text) {
  for (struct token *token = first;; token = token->next) {
    token->before = token->after = NULL;
    token->text = token == first ? text : "";
    if (token == last) return;
  }
}

static void print_token(const struct token *token, struct text *code) {
  size_t start = code->size;
  for (const struct piece *piece = token->before; piece; piece = piece->next)
    text_add_string(code, piece->text);
  if (!token->text && token->kind == TOKEN_WORD && is_one_of(token, taken_words))
    text_add_string(code, "__oacc_word_");
  text_add_string(code, token->text ? token->text : spelling(token));
  for (const struct piece *piece = token->after; piece; piece = piece->next)
    text_add_string(code, piece->text);
  if (code->size > start) text_add(code, " ", 1);
}

char *render(struct context *context, const struct token *first, const struct token *last) {
  for (; first != last; first = first->next) print_token(first, &context->scratch);
  print_token(last, &context->scratch);
  return take_scratch(context);
}

void print_tokens(const struct token *token, struct text *code) {
  const char *file = NULL;
  unsigned line = 0;
  for (; token->kind != TOKEN_END; token = token->next) {
    bool moves = token->file != file || token->line != line;
    if (token->file != file || token->line < line || token->line > line + MAX_BLANK_LINES) {
      text_add(code, "\n", 1);
      add_line_directive(code, file = token->file, line = token->line);
    }
    for (; line < token->line; line++) text_add(code, "\n", 1);
    if (moves && token->column < MAX_INDENT) text_printf(code, "%*s", (int)token->column, "");
    print_token(token, code);
  }
  text_add(code, "\n", 1);
}
