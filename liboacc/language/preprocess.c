/* Directives, included files and build options. */
#include "language/context.h"
#include <stdlib.h>

struct condition {
  const struct token *start;
  bool active, decided, had_else;
  struct condition *outer;
};

struct file {
  struct context *context;
  const char *path;
  struct token *rest;
  struct token_list *output;
  struct condition *condition;
};

static void read_file(struct context *, const char *path, struct token *, struct token_list *);

static struct token *expand_line(struct context *context, struct token *line) {
  struct token_list list = {0};
  expand_macros(context, line, &list);
  return finish(context, &list, line);
}

static char *words_of(struct context *context, const struct token *first, const char *until) {
  for (const struct token *token = first; token->kind != TOKEN_END && !is(token, until);
       token = token->next)
    text_printf(&context->scratch, "%s%s", token->spaced && token != first ? " " : "",
                spelling(token));
  return take_scratch(context);
}

static char *unquoted(struct context *context, const struct token *string) {
  return format(context, "%.*s", (int)strlen(spelling(string)) - 2, spelling(string) + 1);
}

/* The value of option INDEX, which is joined to its two letters or is the next word. */
static const char *option_value(struct context *context, size_t *index) {
  const struct source *source = context->source;
  const char *option = source->options[*index];
  if (option[2]) return option + 2;
  if (++*index < source->option_count) return source->options[*index];
  fail_with(context, error_new(OACC_ERROR_BUILD, "the build option %s needs a value", option));
}

static bool has_value(const char *option) {
  return option[0] == '-' && option[1] && strchr("DUI", option[1]);
}

static void define_option(struct context *context, const char *value) {
  size_t size = strcspn(value, "=");
  const char *line =
      format(context, "%.*s %s", (int)size, value, value[size] ? value + size + 1 : "1");
  define_macro(context, scan(context, format(context, "<option -D%s>", value), line, strlen(line)));
}

void apply_options(struct context *context) {
  /* These permit or ask for what changes no defined result. */
  static const char harmless[] =
      "-w -Werror -g -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0 "
      "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
      "-cl-denorms-are-zero -cl-strict-aliasing -cl-fp32-correctly-rounded-divide-sqrt "
      "-cl-kernel-arg-info -cl-uniform-work-group-size";
  for (size_t i = 0; i < context->source->option_count; i++) {
    const char *option = context->source->options[i];
    if (has_value(option)) {
      const char *value = option_value(context, &i);
      if (option[1] == 'D') define_option(context, value);
      if (option[1] == 'U') name_of(context, value)->macro = NULL;
    } else if (!strcmp(option, "-cl-single-precision-constant")) {
      context->single_precision_constants = true;
    } else if (!strcmp(option, "-cl-opt-disable")) {
      context->result->wants_no_optimisation = true;
    } else if (!strcmp(option, "-cl-fast-relaxed-math")) {
      define_option(context, "__FAST_RELAXED_MATH__");
    } else if (!is_among(option, harmless)) {
      fail_with(context, error_new(OACC_ERROR_BUILD, "unknown build option '%s'", option));
    }
  }
}

/* One name for a file, however it was reached. */
static struct name *identity_of(struct context *context, const char *path) {
  char *real = realpath(path, NULL);
  text_printf(&context->scratch, "<%s", real ? real : path);
  free(real);
  return name_of(context, take_scratch(context));
}

static bool try_include(struct file *file, const struct token *at, const char *path) {
  struct context *context = file->context;
  if (identity_of(context, path)->included_once) return true;
  struct error *error = text_add_file(&context->scratch, path);
  if (error && error->status != OACC_ERROR_NOT_FOUND) {
    error->status = OACC_ERROR_BUILD;
    fail_with(context, error_prefix(error, "%s:%u: error", at->file, at->line));
  }
  size_t size = context->scratch.size;
  bool found = !error;
  error_free(error);
  const char *text = take_scratch(context);
  if (!found) return false;
  descend(context, at);
  read_file(context, path, scan(context, path, text, size), file->output);
  ascend(context);
  return true;
}

static bool search_folders(struct file *file, const struct token *at, const char *name) {
  struct context *context = file->context;
  const char *slash = strrchr(file->path, '/');
  if (*name == '/') return try_include(file, at, name);
  if (at->kind == TOKEN_STRING &&
      try_include(
          file, at,
          format(context, "%.*s%s", slash ? (int)(slash + 1 - file->path) : 0, file->path, name)))
    return true;
  for (size_t i = 0; i < context->source->option_count; i++) {
    const char *option = context->source->options[i];
    const char *value = has_value(option) ? option_value(context, &i) : NULL;
    if (value && option[1] == 'I' && try_include(file, at, format(context, "%s/%s", value, name)))
      return true;
  }
  return false;
}

static void include(struct file *file, struct token *line) {
  struct context *context = file->context;
  if (line->kind == TOKEN_WORD) line = expand_line(context, line);
  if (line->kind != TOKEN_STRING && !is(line, "<"))
    fail(context, line, "#include needs \"FILE\" or <FILE>");
  const char *name = is(line, "<") ? words_of(context, line->next, ">") : unquoted(context, line);
  if (!search_folders(file, line, name))
    fail(context, line, "cannot find the included file '%s'; name its folder with -I", name);
}

static void pragma(struct file *file, struct token *line) {
  struct context *context = file->context;
  if (is(line, "once")) identity_of(context, file->path)->included_once = true;
  if (is_one_of(line, "OPENCL STDC") && is(line->next, "FP_CONTRACT") &&
      is(line->next->next, "OFF"))
    context->result->forbids_contraction = true;
  if (!is_one_of(line, "unroll nounroll")) return;
  append_all(context, file->output,
             scan_at(context, line, is(line, "unroll") ? UNROLL_WORD "(" : UNROLL_WORD "(1"));
  expand_macros(context, line->next, file->output);
  append_all(context, file->output, scan_at(context, line, ")"));
}

static bool is_defined(const struct token *token) {
  return token->name->macro || is_one_of(token, "__LINE__ __FILE__");
}

static struct token *resolve_defined(struct context *context, struct token *token) {
  struct token_list list = {0};
  for (; token->kind != TOKEN_END; token = token->next) {
    if (!is(token, "defined")) {
      append(context, &list, token);
      continue;
    }
    bool bracketed = is(token->next, "(");
    struct token *name = bracketed ? token->next->next : token->next;
    if (name->kind != TOKEN_WORD || (bracketed && !is(name->next, ")")))
      fail(context, token, "'defined' needs the name of a macro");
    append(context, &list, scan_at(context, token, is_defined(name) ? "1" : "0"));
    token = bracketed ? name->next : name;
  }
  return finish(context, &list, token);
}

static bool holds(struct context *context, const struct token *directive) {
  struct token *line = directive->next;
  if (!is_one_of(directive, "if elif")) {
    if (line->kind != TOKEN_WORD) fail(context, directive, "#%s needs a name", spelling(directive));
    return is_defined(line) == is_one_of(directive, "ifdef elifdef");
  }
  line = expand_line(context, resolve_defined(context, line));
  for (struct token *token = line; token->kind != TOKEN_END; token = token->next) {
    if (is(token, "defined")) refuse(context, token, "a macro that expands to 'defined'");
    if (token->kind != TOKEN_WORD) continue;
    token->kind = TOKEN_NUMBER;
    token->name = name_of(context, is(token, "true") ? "1" : "0");
  }
  return evaluate_condition(context, line);
}

static bool is_active(const struct file *file) {
  return !file->condition || file->condition->active;
}

static void conditional(struct file *file, const struct token *directive) {
  struct context *context = file->context;
  struct condition *condition = file->condition;
  if (is_one_of(directive, "if ifdef ifndef")) {
    condition = NEW(context, struct condition);
    *condition =
        (struct condition){directive, .decided = !is_active(file), .outer = file->condition};
    file->condition = condition;
  }
  if (!condition) fail(context, directive, "#%s without #if", spelling(directive));
  if (is(directive, "endif")) {
    file->condition = condition->outer;
    return;
  }
  if (condition->had_else) fail(context, directive, "#%s after #else", spelling(directive));
  condition->had_else = is(directive, "else");
  condition->active = !condition->decided && (condition->had_else || holds(context, directive));
  condition->decided |= condition->active;
}

static void renumber(struct file *file, const struct token *directive, struct token *line) {
  line = expand_line(file->context, line);
  char *end;
  unsigned long number = strtoul(spelling(line), &end, 10);
  if (line->kind != TOKEN_NUMBER || *end || !number || number > INT32_MAX / 2)
    fail(file->context, directive, "#line needs a line number");
  const char *name =
      line->next->kind == TOKEN_STRING ? unquoted(file->context, line->next) : directive->file;
  for (struct token *token = file->rest; token->kind != TOKEN_END; token = token->next) {
    token->line += (unsigned)number - directive->line - 1;
    token->file = name;
  }
}

static void obey(struct file *file, struct token *directive) {
  struct context *context = file->context;
  struct token *line = directive->next;
  if (is_one_of(directive, "if ifdef ifndef elif elifdef elifndef else endif"))
    conditional(file, directive);
  else if (!is_active(file) || directive->kind == TOKEN_END || is(directive, "warning"))
    return;
  else if (is(directive, "define"))
    define_macro(context, line);
  else if (is(directive, "undef"))
    line->name->macro = NULL;
  else if (is(directive, "include"))
    include(file, line);
  else if (is(directive, "pragma"))
    pragma(file, line);
  else if (is(directive, "line") || directive->kind == TOKEN_NUMBER)
    renumber(file, directive, is(directive, "line") ? line : directive);
  else if (is(directive, "error"))
    fail(context, directive, "#error %s", words_of(context, line, ""));
  else
    fail(context, directive, "unknown directive #%s", spelling(directive));
}

static bool starts_directive(const struct token *token) {
  return token->starts_line && is(token, "#");
}

/* Ordinary lines, up to the next directive. */
static void read_text(struct file *file) {
  struct context *context = file->context;
  struct token_list text = {0};
  for (; file->rest->kind != TOKEN_END && !starts_directive(file->rest);
       file->rest = file->rest->next)
    if (is_active(file)) append(context, &text, file->rest);
  struct token *token = expand_line(context, finish(context, &text, file->rest));
  for (; token->kind != TOKEN_END; token = token->next) {
    if (!is(token, "_Pragma")) {
      append(context, file->output, token);
      continue;
    }
    struct token *string = token->next->next;
    if (!is(token->next, "(") || string->kind != TOKEN_STRING || !is(string->next, ")"))
      fail(context, token, "_Pragma needs a string in brackets");
    pragma(file, scan_at(context, token, unquoted(context, string)));
    token = string->next;
  }
}

static void read_file(struct context *context, const char *path, struct token *tokens,
                      struct token_list *output) {
  struct file file = {context, path, tokens, output, NULL};
  for (read_text(&file); file.rest->kind != TOKEN_END; read_text(&file)) {
    const struct token *hash = file.rest;
    struct token_list line = {0};
    for (file.rest = hash->next; !file.rest->starts_line; file.rest = file.rest->next)
      append(context, &line, file.rest);
    obey(&file, finish(context, &line, hash));
  }
  if (file.condition) fail(context, file.condition->start, "this #if has no #endif");
}

struct token *preprocess(struct context *context, const char *file, const char *text, size_t size) {
  struct token_list output = {0};
  struct token *tokens = scan(context, file, text, size);
  read_file(context, file, tokens, &output);
  return finish(context, &output, output.last ? output.last : tokens);
}
