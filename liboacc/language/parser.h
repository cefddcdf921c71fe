/* One pass over the preprocessed tokens that checks them and edits them in place.

   It builds no tree.  It follows declarations to know each expression's type, and changes only the
   tokens that C or CUDA C++ would read differently.  Built-in functions and operations on vectors
   are helpers: OpenCL C of our own, translated at first use by another parser of the same context.
 */
#ifndef LIBOACC_LANGUAGE_PARSER_H
#define LIBOACC_LANGUAGE_PARSER_H
#include "language/type.h"

/* Every function gets the work-item as a hidden first parameter. */
#define ITEM "__item"

/* What a function does, itself or through those it calls. */
enum effect {
  SEES_GROUPS = 1,
  HAS_BARRIER = 2,
  HAS_LOOP = 4,
  NARROWS = 8,      /* turns a 64-bit integer into a shorter one */
  KEEPS_MEMORY = 16 /* has variables that may not live in registers */
};

struct token_set {
  struct token *token;
  struct token_set *next;
};

/* How a function uses a parameter that is a struct or a union. */
struct usage {
  struct token_set *mentions;
  bool may_change;
};

struct function {
  const struct token *name;
  const char *spelling;
  const struct type *type;
  bool is_kernel, defined, visiting, summed;
  bool is_mentioned; /* apart from its definition */
  unsigned effects;
  size_t required_group[3], local_memory, private_memory;
  struct callee {
    struct function *function;
    const struct token *at;
    struct callee *next;
  } * callees;
  struct token_set *restricts; /* on pointers to what may change */
  struct function *next;
};

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPE, SYMBOL_ENUMERATOR };

struct symbol {
  enum symbol_kind kind;
  const struct type *type;
  const char *spelling; /* null for its own */
  struct function *function;
  struct usage *usage;
  bool is_constant;
  uint64_t bits;
  const struct parser *owner;
  unsigned scope;
  struct symbol **slot, *shadowed, *earlier;
};

struct parser {
  struct context *context;
  struct token *token, *previous;
  struct symbol *symbols; /* the latest first */
  unsigned scope;
  struct function *function, *functions, *last_function;
  struct token_set *restricts; /* since the current outermost declaration began */
  bool in_helper, in_condition, in_static_initializer;
  enum scalar generic; /* a built-in function's T */
};

/* An expression that has been read. */
struct value {
  const struct type *type;
  struct token *first, *last;
  bool is_lvalue, is_lane;
  bool is_constant; /* an integer, whose bits are extended by its sign */
  uint64_t bits;
  struct swizzle *swizzle; /* when it selects several lanes */
  struct usage *usage;     /* of the parameter that it is part of */
};

struct attributes {
  size_t alignment, required_group[3];
};

struct specifiers {
  const struct type *type;
  struct token *first;
  bool is_typedef, is_static, is_extern, is_kernel;
  struct attributes attributes;
};

struct declarator {
  const struct type *type;
  struct token *name; /* null if it has none */
  struct attributes attributes;
};

/* parser.c */
struct token *advance(struct parser *);
struct token *accept(struct parser *, const char *text);
struct token *expect(struct parser *, const char *text);
struct token *expect_name(struct parser *);
_Noreturn void unexpected(struct parser *, const char *wanted);
bool is_name(const struct token *);
void open_scope(struct parser *);
void close_scope(struct parser *);
/* SLOT is a name's symbol or its tag.  A parser sees only its own symbols. */
struct symbol *lookup(const struct parser *, struct symbol *slot);
struct symbol *declare(struct parser *, struct symbol **slot, enum symbol_kind,
                       const struct type *);
void add_to_set(struct parser *, struct token_set **, struct token *);
void note_effects(struct parser *, unsigned effects);
void wrap(struct parser *, const struct value *, const char *before, const char *after);
/* Parses the OpenCL C function in TOKENS, and adds it to the helpers under the name KEY. */
struct function *define_helper(struct parser *, struct name *key, struct token *tokens,
                               enum scalar generic);
/* The helper of that KEY, made from SOURCE if it is new.  SOURCE calls it "helper". */
struct function *helper_from(struct parser *, const char *key, const char *source);
/* "NAME(ITEM, ", which opens a call of it. */
const char *open_call(struct parser *, struct function *helper);

/* specifier.c */
bool starts_type(struct parser *, const struct token *);
struct specifiers parse_specifiers(struct parser *);
void parse_attributes(struct parser *, struct attributes *);
bool parse_qualifier(struct parser *, struct qualifiers *);

/* record.c */
const struct type *parse_record(struct parser *);
const struct type *parse_enum(struct parser *);
/* Null if there is none. */
const struct type *member_type(struct parser *, const struct type *record, const struct name *);

/* declarator.c */
struct declarator parse_declarator(struct parser *, const struct type *base);
const struct type *parse_type_name(struct parser *);

/* declaration.c */
void parse_declaration(struct parser *);

/* initializer.c.  It completes an array's type.  The value is a constant only for an integer. */
struct value parse_initializer(struct parser *, const struct type **);

/* statement.c.  The block's names join the current scope. */
void parse_block(struct parser *);

/* literal.c */
bool is_literal(const struct token *);
struct value parse_literal(struct parser *);
/* BITS cut to the scalar's width and extended again. */
uint64_t fit(enum scalar, uint64_t bits);
/* Prints a constant as its number. */
void spell_constant(struct parser *, const struct value *);

/* expression.c */
struct value parse_expression(struct parser *);
struct value parse_assignment(struct parser *);
/* An integer constant expression, which is printed as its number. */
struct value parse_constant(struct parser *);
/* Reads one or more expressions between commas, and returns how many. */
size_t parse_list(struct parser *, struct value *values, size_t most);

/* postfix.c */
struct value parse_primary(struct parser *);
struct value parse_postfix(struct parser *, struct value);

/* operator.c.  Each checks its operands, edits the tokens and returns the result. */
struct value decayed(struct parser *, struct value);
void require_condition(struct parser *, const struct value *);
/* As an assignment would. */
struct value convert(struct parser *, struct value, const struct type *);
struct value apply_cast(struct parser *, struct token *open, struct token *close,
                        const struct type *, struct value);
struct value apply_prefix(struct parser *, struct token *sign, struct value);
struct value apply_step(struct parser *, struct token *sign, struct value);
struct value apply_binary(struct parser *, struct value, struct token *sign, struct value);
struct value apply_assignment(struct parser *, struct value, struct token *sign, struct value);
struct value apply_choice(struct parser *, struct value condition, struct value yes,
                          struct value no);

/* vector.c: the same, where an operand is a vector. */
/* For each lane, PATTERN with '@' as the lane's index. */
const char *each_lane(struct context *, unsigned lanes, const char *pattern);
struct value splat(struct parser *, struct value, const struct type *);
/* The parser is at the opening bracket or brace.  FIRST starts the whole literal. */
struct value parse_vector_literal(struct parser *, struct token *first, const struct type *);
struct value apply_swizzle(struct parser *, struct value, struct token *dot);
struct value vector_prefix(struct parser *, struct token *sign, struct value);
struct value vector_step(struct parser *, struct token *sign, struct value);
struct value vector_binary(struct parser *, struct value, struct token *sign, struct value);
struct value vector_assignment(struct parser *, struct value, struct token *sign, struct value);
struct value vector_choice(struct parser *, struct value condition, struct value yes,
                           struct value no);

/* builtin.c */
void index_builtins(struct context *, struct token *);
/* The helper for a built-in function and these arguments; null if there is no such name. */
struct function *find_builtin(struct parser *, const struct token *name, struct value *arguments,
                              size_t count);

/* conversion.c: likewise for convert_*, as_*, vload* and vstore*. */
struct function *find_conversion(struct parser *, const struct token *name,
                                 const struct value *arguments, size_t count);
struct function *reinterpretation(struct parser *, const struct type *to, const struct type *from);

/* entry.c.  Describes the program's kernels, and adds their entry functions to the context. */
void add_entries(struct parser *);

#endif
