/* Declarations of types, variables and functions. */
#include "language/parser.h"

enum { MAX_PRIVATE_MEMORY = 512 << 10 }; /* CUDA's bound for one thread */

/* The host's compiler may call a C library function of this name, and must not get the user's. */
static bool may_be_in_libc(struct context *context, const struct name *name) {
  const char *text = name->text;
  return name->builtin || !strncmp(text, "mem", 3) ||
         is_among(text, "puts putchar printf strlen") ||
         (text[strlen(text) - 1] == 'f' && intern(context, text, strlen(text) - 1)->builtin);
}

static struct symbol *declare_name(struct parser *parser, struct token *name, enum symbol_kind kind,
                                   const struct type *type) {
  const struct type *built_in = named_type(parser->context, spelling(name));
  if (built_in && (kind != SYMBOL_TYPE || !same_type(built_in, type)))
    fail(parser->context, name, "'%s' is the name of a built-in type", spelling(name));
  struct symbol *symbol = lookup(parser, name->name->symbol);
  if (!symbol || symbol->scope != parser->scope)
    symbol = declare(parser, &name->name->symbol, kind, type);
  else if (kind == SYMBOL_VARIABLE || symbol->kind != kind || !same_type(symbol->type, type))
    fail(parser->context, name, "'%s' is already declared", spelling(name));
  if (!parser->scope && kind != SYMBOL_TYPE && may_be_in_libc(parser->context, name->name))
    name->text = symbol->spelling = format(parser->context, "__oacc_word_%s", spelling(name));
  return symbol;
}

static void count_private(struct parser *parser, const struct token *name,
                          const struct type *type) {
  parser->function->private_memory += size_of(type);
  if (parser->function->private_memory > MAX_PRIVATE_MEMORY)
    fail(parser->context, name, "this function's variables take more than %d bytes",
         MAX_PRIVATE_MEMORY);
}

static void define_function(struct parser *parser, struct function *function,
                            const struct declarator *declarator) {
  if (function->defined)
    fail(parser->context, declarator->name, "'%s' is already defined", spelling(function->name));
  function->defined = true;
  function->type = declarator->type;
  function->name = declarator->name;
  parser->function = function;
  open_scope(parser);
  for (struct field *field = function->type->parameters; field; field = field->next) {
    if (!field->name) fail(parser->context, field->first, "this parameter needs a name");
    if (field->type->record) field->usage = NEW(parser->context, struct usage);
    declare_name(parser, field->name, SYMBOL_VARIABLE, field->type)->usage = field->usage;
    count_private(parser, field->name, field->type);
  }
  parse_block(parser);
  /* C lets a function end without a value that nobody uses; C++ takes that end as unreachable. */
  if (parser->context->target == TARGET_CUDA && !parser->in_helper &&
      function->type->base->kind != TYPE_VOID)
    add_before(parser->context, parser->previous, "return {};");
  close_scope(parser);
  for (const struct field *field = function->type->parameters; field; field = field->next)
    if (field->type->kind == TYPE_VECTOR || (field->usage && field->usage->may_change))
      note_effects(parser, KEEPS_MEMORY);
  function->restricts = parser->restricts;
  parser->function = NULL;
}

static void check_signature(struct parser *parser, const struct function *earlier,
                            const struct declarator *declarator) {
  const struct field *a = earlier->type->parameters, *b = declarator->type->parameters;
  for (; a && b; a = a->next, b = b->next)
    if (!same_type(a->type, b->type))
      fail(parser->context, declarator->name, "'%s' was declared with other parameters",
           spelling(declarator->name));
}

static struct function *declare_function(struct parser *parser, const struct specifiers *specifiers,
                                         const struct declarator *declarator) {
  struct context *context = parser->context;
  struct token *name = declarator->name;
  if (parser->scope) refuse(context, name, "declaring a function inside another");
  if (declarator->type->base->kind == TYPE_ARRAY || declarator->type->base->kind == TYPE_FUNCTION)
    fail(context, name, "a function cannot return %s", type_name(context, declarator->type->base));
  struct symbol *symbol = declare_name(parser, name, SYMBOL_FUNCTION, declarator->type);
  struct function *function = symbol->function;
  if (function) {
    function->is_mentioned = true;
  } else {
    function = symbol->function = NEW(context, struct function);
    *function = (struct function){name, render(context, name, name), .type = declarator->type};
    *(parser->functions ? &parser->last_function->next : &parser->functions) = function;
    parser->last_function = function;
  }
  check_signature(parser, function, declarator);
  function->is_kernel |= specifiers->is_kernel;
  const size_t *group = declarator->attributes.required_group[0]
                            ? declarator->attributes.required_group
                            : specifiers->attributes.required_group;
  if (group[0]) memcpy(function->required_group, group, sizeof function->required_group);
  return function;
}

static const char *function_storage(const struct parser *parser, bool is_kernel) {
  if (parser->context->target == TARGET_HOST) return "static inline ";
  return is_kernel || parser->in_helper ? "static __device__ __forceinline__ "
                                        : "static __device__ inline ";
}

static void check_variable(struct parser *parser, const struct specifiers *specifiers,
                           const struct declarator *declarator) {
  struct context *context = parser->context;
  const struct token *name = declarator->name;
  enum space space = declarator->type->qualifiers.space;
  bool initialized = is(parser->token, "=");
  if (specifiers->is_kernel) fail(context, name, "only a function can be a kernel");
  if (specifiers->is_extern) refuse(context, name, "an extern variable");
  if (space != SPACE_CONSTANT && (!parser->function || specifiers->is_static))
    refuse(context, name, "a static or program-scope variable that is not __constant");
  if (space == SPACE_GLOBAL) fail(context, name, "a variable in a function cannot be __global");
  if (space == SPACE_CONSTANT && !initialized)
    fail(context, name, "the __constant variable '%s' needs a value", spelling(name));
  if (space == SPACE_LOCAL && !parser->function->is_kernel)
    fail(context, name, "only a kernel can declare a __local variable");
  if (space == SPACE_LOCAL && initialized)
    fail(context, name, "the __local variable '%s' cannot be given a value here", spelling(name));
}

static const char *variable_storage(const struct parser *parser, const struct type *type) {
  bool cuda = parser->context->target == TARGET_CUDA;
  struct qualifiers qualifiers = type->qualifiers;
  /* A work-group runs on one of the host's threads from start to end. */
  if (qualifiers.space == SPACE_LOCAL) return cuda ? "__shared__ " : "static __thread ";
  if (qualifiers.space != SPACE_CONSTANT) return "";
  while (type->kind == TYPE_ARRAY) type = type->base;
  if (qualifiers.is_const || type->kind == TYPE_POINTER)
    return cuda ? "static __constant__ " : "static ";
  return cuda ? "static __constant__ const " : "static const ";
}

static void declare_variable(struct parser *parser, const struct specifiers *specifiers,
                             const struct declarator *declarator) {
  struct context *context = parser->context;
  struct token *name = declarator->name;
  struct qualifiers qualifiers = declarator->type->qualifiers;
  check_variable(parser, specifiers, declarator);
  size_t alignment = declarator->attributes.alignment ? declarator->attributes.alignment
                                                      : specifiers->attributes.alignment;
  if (alignment > alignment_of(declarator->type))
    add_after(context, parser->previous,
              format(context, " __attribute__((aligned(%zu)))", alignment));
  struct symbol *symbol = declare_name(parser, name, SYMBOL_VARIABLE, declarator->type);
  if (accept(parser, "=")) {
    parser->in_static_initializer = qualifiers.space == SPACE_CONSTANT;
    struct value value = parse_initializer(parser, &symbol->type);
    symbol->is_constant = value.is_constant && !qualifiers.is_volatile &&
                          (qualifiers.is_const || parser->in_static_initializer);
    symbol->bits = value.bits;
    parser->in_static_initializer = false;
  }
  const struct type *type = symbol->type;
  if (!size_of(type)) fail(context, name, "the size of '%s' is not known", spelling(name));
  if (qualifiers.space == SPACE_LOCAL) {
    parser->function->local_memory += size_of(type);
    note_effects(parser, SEES_GROUPS | KEEPS_MEMORY);
  } else if (qualifiers.space == SPACE_PRIVATE) {
    count_private(parser, name, type);
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_POINTER) note_effects(parser, KEEPS_MEMORY);
  }
}

static void declare_type(struct parser *parser, const struct specifiers *specifiers,
                         const struct declarator *declarator) {
  if (declarator->type->kind == TYPE_FUNCTION)
    refuse(parser->context, declarator->name, "a typedef of a function");
  if (specifiers->attributes.alignment || declarator->attributes.alignment)
    refuse(parser->context, declarator->name, "an aligned typedef (align the struct instead)");
  declare_name(parser, declarator->name, SYMBOL_TYPE, declarator->type);
}

/* Returns the storage that the target must give it, and sets *ENDED after a function's body. */
static const char *declare_one(struct parser *parser, const struct specifiers *specifiers,
                               bool *ended) {
  struct declarator declarator = parse_declarator(parser, specifiers->type);
  if (!declarator.name) unexpected(parser, "a name");
  if (specifiers->is_typedef) {
    declare_type(parser, specifiers, &declarator);
    return "";
  }
  if (declarator.type->kind != TYPE_FUNCTION) {
    declare_variable(parser, specifiers, &declarator);
    return variable_storage(parser, declarator.type);
  }
  struct function *function = declare_function(parser, specifiers, &declarator);
  *ended = is(parser->token, "{");
  if (*ended) define_function(parser, function, &declarator);
  return function_storage(parser, function->is_kernel);
}

void parse_declaration(struct parser *parser) {
  if (!parser->function) parser->restricts = NULL;
  struct specifiers specifiers = parse_specifiers(parser);
  if (accept(parser, ";")) return;
  bool ended = false;
  const char *storage = declare_one(parser, &specifiers, &ended);
  while (!ended && accept(parser, ","))
    if (strcmp(declare_one(parser, &specifiers, &ended), storage) != 0)
      refuse(parser->context, specifiers.first,
             "one declaration of things in different address spaces");
  if (!ended) expect(parser, ";");
  add_before(parser->context, specifiers.first, storage);
}
