/* Makes an oacc_type from an MPI datatype.  All of it is in this header, because MPI libraries
   differ in their ABI: it is compiled against whichever one the program uses.

   It calls MPI, so MPI's rules for threads apply.  Only oacc_type_from_mpi is for programs. */
#ifndef OACC_MPI_H
#define OACC_MPI_H
#include <mpi.h>
#include <oacc/datatype.h>
#include <stdlib.h>

/* Sets *MADE to a type with the layout and the bounds that the MPI library gives DATATYPE, which
   need not be committed and may be freed afterwards.  Free the result with oacc_type_free. */
static inline oacc_status oacc_type_from_mpi(MPI_Datatype datatype, oacc_type *made);

/* Bounds the recursion, which dup and resized would otherwise leave open. */
enum { OACC_MPI_MAX_LEVELS = 16 * OACC_TYPE_MAX_DEPTH };

#if MPI_VERSION >= 4
typedef MPI_Count oacc_mpi_count;
#else
typedef int oacc_mpi_count;
#endif

/* A constructor's arguments.  The large-count constructors of MPI 4 keep their counts and addresses
   in an array of their own, in the same order, so each argument is read by its kind. */
struct oacc_mpi_contents {
  int combiner;
  oacc_mpi_count int_count, address_count, large_count, type_count;
  int *ints;
  MPI_Aint *addresses;
  MPI_Count *larges;
  MPI_Datatype *datatypes;
  oacc_type *types;
  size_t *sizes;      /* room for all the arguments */
  ptrdiff_t *offsets; /* likewise */
  size_t next_int, next_address, next_large, next_size;
};

static inline oacc_status oacc_mpi_check(int code) {
  if (code == MPI_SUCCESS) return OACC_SUCCESS;
  return oacc_type_refuse(OACC_ERROR_INVALID_ARGUMENT, "MPI refused to describe the datatype");
}

static inline oacc_status oacc_mpi_envelope(MPI_Datatype datatype, struct oacc_mpi_contents *c) {
#if MPI_VERSION >= 4
  return oacc_mpi_check(MPI_Type_get_envelope_c(datatype, &c->int_count, &c->address_count,
                                                &c->large_count, &c->type_count, &c->combiner));
#else
  return oacc_mpi_check(MPI_Type_get_envelope(datatype, &c->int_count, &c->address_count,
                                              &c->type_count, &c->combiner));
#endif
}

static inline int oacc_mpi_is_predefined(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

static inline oacc_status oacc_mpi_fetch(MPI_Datatype datatype, struct oacc_mpi_contents *c) {
  size_t all = (size_t)c->int_count + (size_t)c->address_count + (size_t)c->large_count + 1;
  c->ints = (int *)calloc((size_t)c->int_count + 1, sizeof(int));
  c->addresses = (MPI_Aint *)calloc((size_t)c->address_count + 1, sizeof(MPI_Aint));
  c->larges = (MPI_Count *)calloc((size_t)c->large_count + 1, sizeof(MPI_Count));
  c->datatypes = (MPI_Datatype *)calloc((size_t)c->type_count + 1, sizeof(MPI_Datatype));
  c->types = (oacc_type *)calloc((size_t)c->type_count + 1, sizeof(oacc_type));
  c->sizes = (size_t *)calloc(all, sizeof(size_t));
  c->offsets = (ptrdiff_t *)calloc(all, sizeof(ptrdiff_t));
  if (!c->ints || !c->addresses || !c->larges || !c->datatypes || !c->types || !c->sizes ||
      !c->offsets)
    return oacc_type_refuse(OACC_ERROR_OUT_OF_MEMORY, "out of host memory");
#if MPI_VERSION >= 4
  return oacc_mpi_check(MPI_Type_get_contents_c(datatype, c->int_count, c->address_count,
                                                c->large_count, c->type_count, c->ints,
                                                c->addresses, c->larges, c->datatypes));
#else
  return oacc_mpi_check(MPI_Type_get_contents(datatype, c->int_count, c->address_count,
                                              c->type_count, c->ints, c->addresses, c->datatypes));
#endif
}

static inline void oacc_mpi_release(struct oacc_mpi_contents *c, int fetched) {
  for (oacc_mpi_count i = 0; fetched && i < c->type_count; i++) {
    struct oacc_mpi_contents inner = *c;
    if (!oacc_mpi_envelope(c->datatypes[i], &inner) && !oacc_mpi_is_predefined(inner.combiner))
      MPI_Type_free(&c->datatypes[i]);
    oacc_type_free(c->types[i]);
  }
  free(c->ints);
  free(c->addresses);
  free(c->larges);
  free(c->datatypes);
  free(c->types);
  free(c->sizes);
  free(c->offsets);
}

static inline int oacc_mpi_int(struct oacc_mpi_contents *c) { return c->ints[c->next_int++]; }

static inline ptrdiff_t oacc_mpi_number(struct oacc_mpi_contents *c, int is_address) {
  if (c->large_count) return (ptrdiff_t)c->larges[c->next_large++];
  return is_address ? (ptrdiff_t)c->addresses[c->next_address++] : oacc_mpi_int(c);
}

static inline size_t oacc_mpi_size(struct oacc_mpi_contents *c) {
  return (size_t)oacc_mpi_number(c, 0);
}

static inline const size_t *oacc_mpi_sizes(struct oacc_mpi_contents *c, size_t count) {
  const size_t *sizes = c->sizes + c->next_size;
  for (size_t i = 0; i < count; i++) c->sizes[c->next_size++] = oacc_mpi_size(c);
  return sizes;
}

static inline oacc_status oacc_mpi_vector(struct oacc_mpi_contents *c, oacc_type *made) {
  int in_bytes = c->combiner == MPI_COMBINER_HVECTOR;
  const size_t *sizes = oacc_mpi_sizes(c, 2);
  return (in_bytes ? oacc_type_hvector : oacc_type_vector)(
      sizes[0], sizes[1], oacc_mpi_number(c, in_bytes), c->types[0], made);
}

static inline oacc_status oacc_mpi_blocks(struct oacc_mpi_contents *c, oacc_type *made) {
  int kind = c->combiner;
  int one_length = kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK;
  int in_bytes = kind != MPI_COMBINER_INDEXED && kind != MPI_COMBINER_INDEXED_BLOCK;
  size_t count = oacc_mpi_size(c);
  const size_t *lengths = oacc_mpi_sizes(c, one_length ? 1 : count);
  for (size_t i = 0; i < count; i++) c->offsets[i] = oacc_mpi_number(c, in_bytes);
  if (kind == MPI_COMBINER_STRUCT)
    return oacc_type_struct(count, lengths, c->offsets, c->types, made);
  if (one_length)
    return (in_bytes ? oacc_type_hindexed_block
                     : oacc_type_indexed_block)(count, lengths[0], c->offsets, c->types[0], made);
  return (in_bytes ? oacc_type_hindexed : oacc_type_indexed)(count, lengths, c->offsets,
                                                             c->types[0], made);
}

static inline oacc_status oacc_mpi_subarray(struct oacc_mpi_contents *c, oacc_type *made) {
  size_t n = (size_t)oacc_mpi_int(c);
  const size_t *sizes = oacc_mpi_sizes(c, 3 * n);
  oacc_order order = oacc_mpi_int(c) == MPI_ORDER_C ? OACC_ORDER_C : OACC_ORDER_FORTRAN;
  return oacc_type_subarray(n, sizes, sizes + n, sizes + 2 * n, order, c->types[0], made);
}

/* Of SIZE items of OLD, the blocks of LENGTH that start at FIRST and then every PERIOD. */
static inline oacc_status oacc_mpi_cyclic(ptrdiff_t size, ptrdiff_t first, ptrdiff_t length,
                                          ptrdiff_t period, oacc_type old, oacc_type *made) {
  ptrdiff_t whole = first + length <= size ? (size - first - length) / period + 1 : 0;
  ptrdiff_t rest = first + whole * period;
  oacc_type parts[2] = {OACC_TYPE_NULL, old};
  oacc_type both = OACC_TYPE_NULL;
  ptrdiff_t low = 0;
  ptrdiff_t extent = 0;
  oacc_status status = oacc_type_extent(old, &low, &extent);
  size_t lengths[2] = {1, rest < size ? (size_t)(size - rest) : 0};
  ptrdiff_t offsets[2] = {whole ? first * extent : 0, rest < size ? rest * extent : 0};
  if (!status) status = oacc_type_vector((size_t)whole, (size_t)length, period, old, &parts[0]);
  if (!status) status = oacc_type_struct(2, lengths, offsets, parts, &both);
  if (!status) status = oacc_type_resized(both, 0, size * extent, made);
  oacc_type_free(parts[0]);
  oacc_type_free(both);
  return status;
}

static inline oacc_status oacc_mpi_darray(struct oacc_mpi_contents *c, oacc_type *made) {
  int rank = c->ints[1];
  size_t n = (size_t)c->ints[2];
  c->next_int = 3;
  const size_t *sizes = oacc_mpi_sizes(c, n);
  const int *kinds = c->ints + c->next_int;
  const int *arguments = kinds + n;
  const int *processes = arguments + n;
  for (size_t i = n; i-- > 0; rank /= processes[i]) c->offsets[i] = rank % processes[i];
  oacc_type type = OACC_TYPE_NULL;
  oacc_status status = oacc_type_dup(c->types[0], &type);
  for (size_t k = 0; k < n && !status; k++) {
    size_t i = processes[n] == MPI_ORDER_C ? n - 1 - k : k;
    ptrdiff_t size = (ptrdiff_t)sizes[i];
    ptrdiff_t length = arguments[i];
    if (kinds[i] == MPI_DISTRIBUTE_NONE || length == MPI_DISTRIBUTE_DFLT_DARG)
      length = kinds[i] == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + processes[i] - 1) / processes[i];
    if (length < 1) length = 1;
    oacc_type inner = type;
    status =
        oacc_mpi_cyclic(size, c->offsets[i] * length, length, processes[i] * length, inner, &type);
    oacc_type_free(inner);
  }
  if (!status) *made = type;
  return status;
}

static inline oacc_status oacc_mpi_construct(struct oacc_mpi_contents *c, oacc_type *made) {
  int kind = c->combiner;
  if (kind == MPI_COMBINER_DUP || kind == MPI_COMBINER_RESIZED)
    return oacc_type_dup(c->types[0], made);
  if (kind == MPI_COMBINER_CONTIGUOUS)
    return oacc_type_contiguous(oacc_mpi_size(c), c->types[0], made);
  if (kind == MPI_COMBINER_VECTOR || kind == MPI_COMBINER_HVECTOR) return oacc_mpi_vector(c, made);
  if (kind == MPI_COMBINER_INDEXED || kind == MPI_COMBINER_HINDEXED ||
      kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK ||
      kind == MPI_COMBINER_STRUCT)
    return oacc_mpi_blocks(c, made);
  if (kind == MPI_COMBINER_SUBARRAY) return oacc_mpi_subarray(c, made);
  if (kind == MPI_COMBINER_DARRAY) return oacc_mpi_darray(c, made);
  return oacc_type_refuse(OACC_ERROR_UNSUPPORTED, "the MPI datatype has an unknown combiner");
}

/* Only an element's size matters to packing, so any built-in type of that size will do. */
static inline oacc_status oacc_mpi_element(MPI_Count size, oacc_type *made) {
  oacc_type builtin = size == 1    ? OACC_TYPE_BYTE
                      : size == 2  ? OACC_TYPE_INT16
                      : size == 4  ? OACC_TYPE_INT32
                      : size == 8  ? OACC_TYPE_INT64
                      : size == 16 ? OACC_TYPE_DOUBLE_COMPLEX
                                   : OACC_TYPE_NULL;
  return builtin ? oacc_type_dup(builtin, made)
                 : oacc_type_contiguous((size_t)size, OACC_TYPE_BYTE, made);
}

static inline oacc_status oacc_mpi_predefined(MPI_Datatype datatype, oacc_type *made) {
  MPI_Count size = 0;
  MPI_Count low = 0;
  MPI_Count extent = 0;
  oacc_status status = oacc_mpi_check(MPI_Type_size_x(datatype, &size));
  if (!status) status = oacc_mpi_check(MPI_Type_get_true_extent_x(datatype, &low, &extent));
  if (status) return status;
  if (datatype != MPI_SHORT_INT && datatype != MPI_2INT && datatype != MPI_LONG_INT &&
      datatype != MPI_FLOAT_INT && datatype != MPI_DOUBLE_INT && datatype != MPI_LONG_DOUBLE_INT)
    return oacc_mpi_element(size, made);
  oacc_type pair[2] = {OACC_TYPE_NULL, OACC_TYPE_NULL};
  size_t lengths[2] = {1, 1};
  ptrdiff_t offsets[2] = {0, (ptrdiff_t)extent - (ptrdiff_t)sizeof(int)};
  status = oacc_mpi_element(size - (MPI_Count)sizeof(int), &pair[0]);
  if (!status) status = oacc_mpi_element((MPI_Count)sizeof(int), &pair[1]);
  if (!status) status = oacc_type_struct(2, lengths, offsets, pair, made);
  oacc_type_free(pair[0]);
  oacc_type_free(pair[1]);
  return status;
}

static inline oacc_status oacc_mpi_convert(MPI_Datatype datatype, int level, oacc_type *made);

static inline oacc_status oacc_mpi_derived(MPI_Datatype datatype, struct oacc_mpi_contents *c,
                                           int level, oacc_type *made) {
  oacc_status status = oacc_mpi_fetch(datatype, c);
  int fetched = !status;
  for (oacc_mpi_count i = 0; i < c->type_count && !status; i++)
    status = i > 0 && c->datatypes[i] == c->datatypes[i - 1]
                 ? oacc_type_dup(c->types[i - 1], &c->types[i])
                 : oacc_mpi_convert(c->datatypes[i], level + 1, &c->types[i]);
  if (!status) status = oacc_mpi_construct(c, made);
  oacc_mpi_release(c, fetched);
  return status;
}

/* MPI libraries pad structs and bound empty types in ways of their own, so every level takes its
   bounds from the library. */
static inline oacc_status oacc_mpi_convert(MPI_Datatype datatype, int level, oacc_type *made) {
  if (level > OACC_MPI_MAX_LEVELS)
    return oacc_type_refuse(OACC_ERROR_OVERFLOW,
                            "the MPI datatype's nesting passes the limit of 1024 levels");
  struct oacc_mpi_contents contents = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  oacc_type type = OACC_TYPE_NULL;
  MPI_Count low = 0;
  MPI_Count extent = 0;
  oacc_status status = oacc_mpi_envelope(datatype, &contents);
  if (!status) status = oacc_mpi_check(MPI_Type_get_extent_x(datatype, &low, &extent));
  if (!status)
    status = oacc_mpi_is_predefined(contents.combiner)
                 ? oacc_mpi_predefined(datatype, &type)
                 : oacc_mpi_derived(datatype, &contents, level, &type);
  if (!status) status = oacc_type_resized(type, (ptrdiff_t)low, (ptrdiff_t)extent, made);
  oacc_type_free(type);
  return status;
}

static inline oacc_status oacc_type_from_mpi(MPI_Datatype datatype, oacc_type *made) {
  if (datatype == MPI_DATATYPE_NULL)
    return oacc_type_refuse(OACC_ERROR_INVALID_ARGUMENT, "the datatype is MPI_DATATYPE_NULL");
  return oacc_mpi_convert(datatype, 0, made);
}

#endif
