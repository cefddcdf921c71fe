/* Makes, clones and destroys vectors. */
#include "nvector/internal.h"
#include <stdlib.h>
#include <sundials/sundials_version.h>

static int no_memory(SUNContext context, const char *function, const char *who) {
  return nvector_fail(context, function, OACC_ERROR_OUT_OF_MEMORY, "%s has no memory left", who);
}

/* The table of operations is laid out differently from one minor version to the next. */
static int check_version(const char *function) {
  int major = 0, minor = 0, patch = 0;
  char label[64];
  SUNDIALSGetVersionNumber(&major, &minor, &patch, label, sizeof label);
  if (major == SUNDIALS_VERSION_MAJOR && minor == SUNDIALS_VERSION_MINOR) return 0;
  return nvector_fail(NULL, function, OACC_ERROR_UNSUPPORTED,
                      "liboacc-nvector was built for SUNDIALS " SUNDIALS_VERSION
                      ", but the program has %d.%d.%d; build it again with SUNDIALS_HOME set",
                      major, minor, patch);
}

/* Takes CONTENT's vector, also on failure. */
static N_Vector enclose(struct content content, SUNContext context, const char *function) {
  N_Vector v = N_VNewEmpty(context);
  if (v && (v->content = malloc(sizeof content))) {
    *content_of(v) = content;
    return v;
  }
  if (v) N_VFreeEmpty(v);
  oacc_private_vector_destroy(content.vector);
  no_memory(context, function, "the host");
  return NULL;
}

static N_Vector create(sunindextype length, bool managed, struct supplier supplier,
                       SUNContext context, const char *function) {
  if (check_version(function)) return NULL;
  if (!context || length < 0) {
    nvector_fail(context, function, OACC_ERROR_INVALID_ARGUMENT, "%s",
                 context ? "the length is negative" : "the SUNContext is null");
    return NULL;
  }
  struct content content = {.length = length, .managed = managed, .supplier = supplier};
  oacc_status status =
      oacc_private_vector_create((size_t)length, sizeof(sunrealtype), managed, &content.vector);
  N_Vector v =
      nvector_check(context, function, status) ? NULL : enclose(content, context, function);
  if (v) nvector_fill_table(v);
  return v;
}

static N_Vector kept_unless(int failed, N_Vector v) {
  if (failed) N_VDestroy_Oacc(v);
  return failed ? NULL : v;
}

static int wrap(N_Vector v, void *host, void *device, const char *function) {
  return nvector_check(v->sunctx, function,
                       oacc_private_vector_wrap(content_of(v)->vector, host, device));
}

static int supply_from_helper(N_Vector v, size_t size, const char *function) {
  struct content *content = content_of(v);
  SUNMemoryType types[] = {content->managed ? SUNMEMTYPE_UVM : SUNMEMTYPE_HOST, SUNMEMTYPE_DEVICE};
  int count = content->managed ? 1 : 2;
  for (int i = 0; i < count; i++) {
    SUNMemory memory = NULL;
    if (SUNMemoryHelper_Alloc(content->supplier.helper, &memory, size, types[i], NULL) || !memory)
      return no_memory(v->sunctx, function, "the SUNMemoryHelper");
    content->from_helper[i] = memory;
  }
  return wrap(v, content->from_helper[0]->ptr, content->from_helper[count - 1]->ptr, function);
}

static int supply(N_Vector v, const char *function) {
  struct content *content = content_of(v);
  size_t size = (size_t)content->length * sizeof(sunrealtype);
  if (size == 0) return 0;
  if (content->supplier.helper) return supply_from_helper(v, size, function);
  if (!content->supplier.allocate)
    return nvector_check(v->sunctx, function, oacc_private_vector_allocate(content->vector));
  void *array = content->from_allocator = content->supplier.allocate(size);
  return array ? wrap(v, array, array, function)
               : no_memory(v->sunctx, function, "the user's allocator");
}

static N_Vector supplied(N_Vector v, const char *function) {
  return v ? kept_unless(supply(v, function), v) : NULL;
}

static const struct supplier pool;

N_Vector N_VNewEmpty_Oacc(SUNContext context) { return create(0, false, pool, context, __func__); }

N_Vector N_VNew_Oacc(sunindextype length, SUNContext context) {
  return supplied(create(length, false, pool, context, __func__), __func__);
}

N_Vector N_VNewManaged_Oacc(sunindextype length, SUNContext context) {
  return supplied(create(length, true, pool, context, __func__), __func__);
}

N_Vector N_VNewWithMemHelp_Oacc(sunindextype length, sunbooleantype managed, SUNMemoryHelper helper,
                                SUNContext context) {
  if (helper && SUNMemoryHelper_ImplementsRequiredOps(helper)) {
    struct supplier supplier = {.helper = helper};
    return supplied(create(length, managed, supplier, context, __func__), __func__);
  }
  nvector_fail(context, __func__, OACC_ERROR_INVALID_ARGUMENT,
               "the SUNMemoryHelper is null, or lacks a required operation");
  return NULL;
}

N_Vector N_VMakeWithManagedAllocator_Oacc(sunindextype length, void *(*allocate)(size_t),
                                          void (*release)(void *), SUNContext context) {
  if (allocate && release) {
    struct supplier supplier = {.allocate = allocate, .release = release};
    return supplied(create(length, true, supplier, context, __func__), __func__);
  }
  nvector_fail(context, __func__, OACC_ERROR_INVALID_ARGUMENT, "an allocator function is null");
  return NULL;
}

N_Vector N_VMake_Oacc(sunindextype length, sunrealtype *host, sunrealtype *device,
                      SUNContext context) {
  N_Vector v = create(length, false, pool, context, __func__);
  return v ? kept_unless(wrap(v, host, device, __func__), v) : NULL;
}

N_Vector N_VMakeManaged_Oacc(sunindextype length, sunrealtype *managed, SUNContext context) {
  N_Vector v = create(length, true, pool, context, __func__);
  return v ? kept_unless(wrap(v, managed, managed, __func__), v) : NULL;
}

N_Vector N_VMakePresent_Oacc(sunindextype length, sunrealtype *host, SUNContext context) {
  N_Vector v = create(length, false, pool, context, __func__);
  if (!v) return NULL;
  oacc_status status = oacc_private_vector_wrap_present(content_of(v)->vector, host);
  return kept_unless(nvector_check(context, __func__, status), v);
}

static N_Vector clone_empty(N_Vector model, const char *function) {
  if (nvector_require(model, function)) return NULL;
  const struct content *like = content_of(model);
  struct content content = {
      .length = like->length, .managed = like->managed, .supplier = like->supplier};
  if (nvector_check(model->sunctx, function,
                    oacc_private_vector_clone(like->vector, &content.vector)))
    return NULL;
  N_Vector v = enclose(content, model->sunctx, function);
  if (v) *v->ops = *model->ops;
  return v;
}

N_Vector N_VCloneEmpty_Oacc(N_Vector model) { return clone_empty(model, __func__); }

N_Vector N_VClone_Oacc(N_Vector model) { return supplied(clone_empty(model, __func__), __func__); }

void N_VDestroy_Oacc(N_Vector v) {
  if (!v || nvector_require(v, __func__)) return;
  struct content *content = content_of(v);
  /* Memory from a supplier goes back below, even if the vector has since been given other arrays.
   */
  if (content->from_helper[0] || content->from_allocator) N_VSynchronize_Oacc(v);
  nvector_check(v->sunctx, __func__, oacc_private_vector_destroy(content->vector));
  for (int i = 0; i < 2; i++)
    if (content->from_helper[i])
      SUNMemoryHelper_Dealloc(content->supplier.helper, content->from_helper[i], NULL);
  if (content->from_allocator) content->supplier.release(content->from_allocator);
  free(content);
  N_VFreeEmpty(v);
}
