/* Macros.  A replacement goes back in front of the input, closed by a TOKEN_MACRO_END, and its
   macro is not expanded again until that token has been read. */
#include "language/context.h"

enum { MAX_MACRO_PARAMETERS = 127 };

struct macro {
  bool takes_arguments, variadic, expanding;
  int parameter_count;
  struct name **parameters;
  struct token *body, *body_end;
};

struct macro_argument {
  struct token *written, *expanded; /* the second is made at first use */
};

static int parameter_index(const struct macro *macro, const struct token *token) {
  for (int i = 0; i < macro->parameter_count; i++)
    if (macro->parameters[i] == token->name) return i;
  return -1;
}

/* TOKEN follows the opening bracket.  Returns the body. */
static struct token *read_parameters(struct context *context, struct macro *macro,
                                     struct token *token) {
  macro->parameters = allocate(context, MAX_MACRO_PARAMETERS * sizeof(struct name *));
  if (is(token, ")")) return token->next;
  for (;; token = token->next->next) {
    macro->variadic = is(token, "...");
    if ((token->kind != TOKEN_WORD && !macro->variadic) || parameter_index(macro, token) >= 0 ||
        macro->parameter_count == MAX_MACRO_PARAMETERS)
      break;
    macro->parameters[macro->parameter_count++] =
        macro->variadic ? name_of(context, "__VA_ARGS__") : token->name;
    if (!macro->variadic && is(token->next, "...")) {
      macro->variadic = true;
      token = token->next;
    }
    if (is(token->next, ")")) return token->next->next;
    if (macro->variadic || !is(token->next, ",")) break;
  }
  fail(context, token, "the macro's list of parameters is malformed");
}

void define_macro(struct context *context, struct token *line) {
  if (line->kind != TOKEN_WORD || is(line, "defined")) fail(context, line, "a macro needs a name");
  struct macro *macro = NEW(context, struct macro);

  macro->takes_arguments = is(line->next, "(") && !line->next->spaced;
  macro->body =
      macro->takes_arguments ? read_parameters(context, macro, line->next->next) : line->next;
  struct token *token = macro->body;
  for (; token->kind != TOKEN_END; token = token->next) {
    if (is(token, "##") && (token == macro->body || token->next->kind == TOKEN_END))
      fail(context, token, "'##' needs a token on each side");
    if (is(token, "#") && macro->takes_arguments && parameter_index(macro, token->next) < 0)
      fail(context, token, "'#' must be followed by a parameter of the macro");
  }
  macro->body_end = token;
  line->name->macro = macro;
}

void forget_macros(struct context *context) {
  for (size_t i = 0; i < NAME_BUCKETS; i++)
    for (struct name *name = context->names[i]; name; name = name->next) name->macro = NULL;
}

static struct token *peek(struct token **input) {
  for (; (*input)->kind == TOKEN_MACRO_END; *input = (*input)->next)
    (*input)->name->macro->expanding = false;
  return *input;
}

static struct token *take(struct token **input) {
  struct token *token = peek(input);
  *input = token->next;
  if (token->name->macro && token->name->macro->expanding) token->never_expands = true;
  return token;
}

/* Reads one argument, and says whether another follows. */
static bool read_argument(struct context *context, const struct token *use, bool takes_commas,
                          struct token **input, struct macro_argument *argument) {
  struct token_list list = {0};
  for (int depth = 0;;) {
    struct token *token = take(input);
    if (token->kind == TOKEN_END)
      fail(context, use,
           "the arguments of macro '%s' do not end before the next directive or the "
           "end of the file",
           spelling(use));
    if (!depth && (is(token, ")") || (is(token, ",") && !takes_commas))) {
      argument->written = finish(context, &list, use);
      return is(token, ",");
    }
    depth += is(token, "(") - is(token, ")");
    append(context, &list, token);
  }
}

static struct macro_argument *read_arguments(struct context *context, const struct token *use,
                                             struct token **input) {
  const struct macro *macro = use->name->macro;
  int wanted = macro->parameter_count, count = 0;
  struct macro_argument *arguments = allocate(context, (size_t)(wanted + 1) * sizeof *arguments);
  take(input);
  for (bool more = true; more; count++)
    more = read_argument(context, use, macro->variadic && count + 1 == wanted, input,
                         &arguments[count < wanted ? count : wanted]);
  if (!wanted && count == 1 && arguments->written->kind == TOKEN_END) count = 0;
  if (macro->variadic && count + 1 == wanted)
    arguments[count++].written = finish(context, &(struct token_list){0}, use);
  if (count != wanted)
    fail(context, use, "macro '%s' takes %d arguments, not %d", spelling(use), wanted, count);
  return arguments;
}

static void add_escaped(struct text *text, const char *string) {
  for (; *string; string++) {
    if (*string == '"' || *string == '\\') text_add(text, "\\", 1);
    text_add(text, string, 1);
  }
}

static struct token *stringize(struct context *context, const struct token *use,
                               const struct token *first) {
  text_add(&context->scratch, "\"", 1);
  for (const struct token *token = first; token->kind != TOKEN_END; token = token->next) {
    if (token != first && token->spaced) text_add(&context->scratch, " ", 1);
    add_escaped(&context->scratch, spelling(token));
  }
  text_add(&context->scratch, "\"", 1);
  return scan_at(context, use, take_scratch(context));
}

static void paste(struct context *context, struct token *left, const struct token *right) {
  struct token *joined =
      scan_at(context, left, format(context, "%s%s", spelling(left), spelling(right)));
  if (joined->kind == TOKEN_END || joined->next->kind != TOKEN_END)
    fail(context, left, "'%s' and '%s' do not paste into one token", spelling(left),
         spelling(right));
  left->kind = joined->kind;
  left->name = joined->name;
  left->never_expands = false;
}

static struct token *expanded(struct context *context, const struct token *use,
                              struct macro_argument *argument) {
  if (!argument->expanded) {
    struct token_list copy = {0}, result = {0};
    append_all(context, &copy, argument->written);
    descend(context, use);
    expand_macros(context, finish(context, &copy, use), &result);
    ascend(context);
    argument->expanded = finish(context, &result, use);
  }
  return argument->expanded;
}

/* What the body's token at *AT stands for.  Moves *AT to the last token used. */
static struct token *operand(struct context *context, const struct token *use,
                             struct macro_argument *arguments, struct token **at, bool pasted) {
  const struct macro *macro = use->name->macro;
  struct token *token = *at;
  if (arguments && is(token, "#")) {
    *at = token->next;
    return stringize(context, use, arguments[parameter_index(macro, *at)].written);
  }
  int index = arguments ? parameter_index(macro, token) : -1;
  if (index >= 0)
    return pasted || is(token->next, "##") ? arguments[index].written
                                           : expanded(context, use, &arguments[index]);
  struct token_list list = {0};
  struct token *copy = append(context, &list, token);
  copy->file = use->file;
  copy->line = use->line;
  copy->column = use->column;
  copy->next = macro->body_end;
  return copy;
}

/* Whether TOKEN starts ", ## __VA_ARGS__", whose comma goes when there are no such arguments. */
static bool is_optional_comma(const struct macro *macro, const struct token *token) {
  return macro->variadic && is(token, ",") && is(token->next, "##") &&
         parameter_index(macro, token->next->next) == macro->parameter_count - 1;
}

static struct token_list substitute(struct context *context, const struct token *use,
                                    struct macro_argument *arguments) {
  const struct macro *macro = use->name->macro;
  struct token_list result = {0};
  bool pasting = false, has_left = false;
  for (struct token *at = macro->body; at->kind != TOKEN_END; at = at->next) {
    if (is(at, "##")) {
      pasting = true;
      continue;
    }
    if (arguments && is_optional_comma(macro, at)) {
      if (arguments[macro->parameter_count - 1].written->kind != TOKEN_END)
        append_all(context, &result, scan_at(context, use, ","));
      at = at->next;
      continue;
    }
    bool spaced = at == macro->body ? use->spaced : at->spaced;
    struct token *tokens = operand(context, use, arguments, &at, pasting);
    if (tokens->kind != TOKEN_END) {
      if (pasting && has_left)
        paste(context, result.last, tokens);
      else
        append(context, &result, tokens)->spaced = spaced;
      append_all(context, &result, tokens->next);
    }
    has_left = tokens->kind != TOKEN_END || (pasting && has_left);
    pasting = false;
  }
  return result;
}

static struct token *position_macro(struct context *context, const struct token *use) {
  if (is(use, "__LINE__")) return scan_at(context, use, format(context, "%u", use->line));
  if (!is(use, "__FILE__")) return NULL;
  struct token_list file = {0};
  append(context, &file, &(struct token){.kind = TOKEN_WORD, .name = name_of(context, use->file)});
  return stringize(context, use, finish(context, &file, use));
}

void expand_macros(struct context *context, struct token *input, struct token_list *output) {
  for (struct token *token; (token = take(&input))->kind != TOKEN_END;) {
    struct macro *macro = token->never_expands ? NULL : token->name->macro;
    if (!macro || (macro->takes_arguments && !is(peek(&input), "("))) {
      struct token *position = position_macro(context, token);
      append(context, output, position ? position : token);
      continue;
    }
    struct token_list replacement = substitute(
        context, token, macro->takes_arguments ? read_arguments(context, token, &input) : NULL);
    struct token *end = append(context, &replacement, token);
    end->kind = TOKEN_MACRO_END;
    end->next = input;
    input = replacement.first;
    macro->expanding = true;
  }
}
