/* What each kernel needs from a launch, and the entry function that a backend calls. */
#include "language/parser.h"
#include <stdio.h>

enum { MAX_STACK_VARIABLES = 2 << 20 };

/* Adds to FUNCTION what its callees do. */
static void sum_callees(struct context *context, struct function *function) {
  if (function->summed) return;
  descend(context, function->name);
  function->visiting = true;
  for (const struct callee *call = function->callees; call; call = call->next) {
    struct function *callee = call->function;
    if (callee->visiting) refuse(context, call->at, "recursion");
    if (!callee->defined) fail(context, call->at, "'%s' is never defined", spelling(call->at));
    sum_callees(context, callee);
    function->effects |= callee->effects;
    function->private_memory += callee->private_memory;
    if (callee->local_memory)
      refuse(context, call->at, "calling a kernel that declares __local variables");
  }
  if (function->private_memory > MAX_STACK_VARIABLES)
    function->private_memory = MAX_STACK_VARIABLES;
  /* A compiler may keep what a restrict pointer reaches in a register, across a barrier too. */
  if (function->effects & HAS_BARRIER)
    for (struct token_set *entry = function->restricts; entry; entry = entry->next)
      entry->token->text = "";
  function->visiting = false;
  function->summed = true;
  ascend(context);
}

static void describe_parameter(struct context *context, const struct field *field,
                               struct translated_kernel *kernel) {
  const struct type *type = field->type;
  struct parameter parameter = {PARAMETER_VALUE, (unsigned)size_of(type)};
  enum value_form form = FORM_AGGREGATE;
  if (type->kind == TYPE_POINTER) {
    enum space space = type->base->qualifiers.space;
    if (space == SPACE_PRIVATE)
      fail(context, field->name,
           "the kernel's parameter '%s' must point at __global, __local or "
           "__constant memory",
           spelling(field->name));
    form = FORM_POINTER;
    parameter = space == SPACE_LOCAL ? (struct parameter){PARAMETER_LOCAL, 0}
                                     : (struct parameter){PARAMETER_POINTER, sizeof(void *)};
    if (space == SPACE_LOCAL) kernel->allows_ragged_groups = false;
  } else if (type->kind == TYPE_SCALAR) {
    if (type->scalar == BOOL) fail(context, field->name, "a kernel's parameter cannot be a bool");
    form = is_real(type->scalar)       ? FORM_REAL
           : is_unsigned(type->scalar) ? FORM_UNSIGNED
                                       : FORM_SIGNED;
  }
  kernel->forms[kernel->parameter_count] = (unsigned char)form;
  kernel->parameters[kernel->parameter_count++] = parameter;
}

static void describe(struct context *context, const struct function *function,
                     struct translated_kernel *kernel) {
  const struct token *name = function->name;
  if (function->type->base->kind != TYPE_VOID) fail(context, name, "a kernel must return void");
  if (function->type->count > MAX_KERNEL_PARAMETERS)
    fail(context, name, "a kernel can have at most %d parameters", MAX_KERNEL_PARAMETERS);
  if (snprintf(kernel->name, sizeof kernel->name, "%s", spelling(name)) >= MAX_KERNEL_NAME)
    fail(context, name, "a kernel's name must be shorter than %d letters", MAX_KERNEL_NAME);
  memcpy(kernel->required_group, function->required_group, sizeof kernel->required_group);
  kernel->local_memory = function->local_memory;
  kernel->private_memory = function->private_memory;
  kernel->has_barriers = function->effects & HAS_BARRIER;
  kernel->allows_ragged_groups = !(function->effects & SEES_GROUPS) && !function->required_group[0];
  for (const struct field *field = function->type->parameters; field; field = field->next)
    describe_parameter(context, field, kernel);
}

/* The parameter as the user declared it, but named __pINDEX. */
static const char *redeclared(struct context *context, const struct field *field, unsigned index) {
  const char *text = field->name->text;
  field->name->text = format(context, "__p%u", index);
  const char *declaration = render(context, field->first, field->last);
  field->name->text = text;
  return declaration;
}

static const char *cuda_entry(struct context *context, const struct function *function,
                              const struct translated_kernel *kernel) {
  const char *parameters = "", *arguments = "", *bounds = "";
  unsigned i = 0;
  for (const struct field *field = function->type->parameters; field; field = field->next, i++) {
    bool local = kernel->parameters[i].kind == PARAMETER_LOCAL;
    parameters = local ? format(context, "%sunsigned __p%u, ", parameters, i)
                       : format(context, "%s%s, ", parameters, redeclared(context, field, i));
    arguments =
        format(context, local ? "%s, oacc_pointer(oacc_local + __p%u)" : "%s, __p%u", arguments, i);
  }
  const size_t *group = kernel->required_group;
  if (group[0]) bounds = format(context, "__launch_bounds__(%zu) ", group[0] * group[1] * group[2]);
  return format(context,
                "extern \"C\" __global__ void %s" ENTRY_PREFIX "%s(%sconst oacc_item __grid) { "
                "%s%s(&__grid%s); }\n",
                bounds, kernel->name, parameters,
                kernel->allows_ragged_groups ? "if (oacc_in_range(__grid)) " : "",
                function->spelling, arguments);
}

/* One of the loops of embedded/host.h. */
static const char *host_loop(struct context *context, const struct function *function,
                             const struct translated_kernel *kernel) {
  if (kernel->has_barriers) return "__OACC_AS_FIBER(";
  unsigned effects = function->effects;
  return format(context, "__OACC_EACH_%s(__OACC_%s_ROW, __OACC_%s, ",
                kernel->allows_ragged_groups ? "ITEM" : "GROUP",
                (effects & NARROWS) && !(effects & HAS_LOOP) ? "NARROW" : "WIDE",
                effects & KEEPS_MEMORY ? "IN_ORDER" : "INDEPENDENT");
}

/* C would copy a struct for each work-item.  If none changes it, this makes it a pointer. */
static bool share_parameter(struct context *context, const struct function *function,
                            const struct field *field) {
  if (!field->usage || field->usage->may_change || function->is_mentioned) return false;
  const char *text = field->name->text =
      format(context, "(*__oacc_word_%s)", spelling(field->name));
  for (struct token_set *entry = field->usage->mentions; entry; entry = entry->next)
    if (!entry->token->text) entry->token->text = text;
  return true;
}

static const char *host_entry(struct context *context, const struct function *function,
                              const struct translated_kernel *kernel) {
  const char *parameters = "", *addresses = "", *copies = "", *arguments = "";
  unsigned i = 0;
  for (const struct field *field = function->type->parameters; field; field = field->next, i++) {
    bool scalar = field->type->kind == TYPE_SCALAR, whole = kernel->forms[i] == FORM_AGGREGATE;
    const char *type = scalar ? target_scalar_name(field->type->scalar) : "void *";
    const char *copy = whole ? redeclared(context, field, i) : format(context, "%s __p%u", type, i);
    parameters = format(context, "%s, %s __p%u", parameters, type, i);
    addresses = format(context, "%s, %s__p%u", addresses, whole ? "" : "&", i);
    copies = format(context, "%s%s = __OACC_ARGUMENT(__p%u, %u); ", copies, copy, i, i + 1);
    arguments = format(context, "%s, %s__p%u", arguments,
                       share_parameter(context, function, field) ? "&" : "", i);
  }
  return format(context,
                "__OACC_RUN(%s) { %s%s%s(&" ITEM "%s)) } "
                "void " ENTRY_PREFIX "%s(const struct oacc_chunk *__chunk%s) { "
                "void *__all[] = {(void *)__chunk%s}; __OACC_START_%s(%s); }\n",
                kernel->name, copies, host_loop(context, function, kernel), function->spelling,
                arguments, kernel->name, parameters, addresses,
                kernel->has_barriers ? "FIBERS" : "LOOP", kernel->name);
}

void add_entries(struct parser *parser) {
  struct context *context = parser->context;
  struct translation *result = context->result;
  for (struct function *function = parser->functions; function; function = function->next)
    if (function->defined) sum_callees(context, function);
  for (struct function *function = parser->functions; function; function = function->next) {
    if (!function->is_kernel || !function->defined) continue;
    struct translated_kernel *kernel = NEW(context, struct translated_kernel);
    describe(context, function, kernel);
    text_add(&result->kernels, kernel, sizeof *kernel);
    add_line_directive(&context->entries, function->name->file, function->name->line);
    text_add_string(&context->entries, context->target == TARGET_CUDA
                                           ? cuda_entry(context, function, kernel)
                                           : host_entry(context, function, kernel));
  }
}
