/* Records the kernels' signatures, which a driver reveals only for a program built from source. */
#include "backends/opencl/internal.h"
#include "language/translate.h"
#include <stdlib.h>
#include <string.h>

/* 0 for any type but a built-in scalar or vector: the driver gives only its name. */
static unsigned size_of_type(const char *name) {
  static const struct {
    const char *name;
    unsigned size;
  } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                 {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
  static const struct {
    const char *suffix;
    unsigned room;
  } widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
  size_t stem = strcspn(name, "0123456789");
  for (size_t s = 0; s < sizeof scalars / sizeof *scalars; s++)
    for (size_t w = 0; w < sizeof widths / sizeof *widths; w++)
      if (strlen(scalars[s].name) == stem && strncmp(name, scalars[s].name, stem) == 0 &&
          strcmp(name + stem, widths[w].suffix) == 0)
        return scalars[s].size * widths[w].room;
  return 0;
}

static struct error *add_parameter(cl_kernel kernel, cl_uint index, struct text *text) {
  cl_kernel_arg_address_qualifier space;
  TRY(OPENCL(GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
             NULL));
  struct parameter parameter = {PARAMETER_POINTER, sizeof(void *)};
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameter = (struct parameter){PARAMETER_LOCAL, 0};
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    char type[32] = ""; /* a name that does not fit is no built-in type's */
    cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    parameter = (struct parameter){PARAMETER_VALUE, size_of_type(type)};
  }
  text_add(text, &parameter, sizeof parameter);
  return NULL;
}

static bool allows_ragged_groups(const struct translation *translation, const char *name) {
  const struct translated_kernel *kernels = (const void *)translation->kernels.bytes;
  for (size_t i = 0; i < translation->kernels.size / sizeof *kernels; i++)
    if (strcmp(kernels[i].name, name) == 0) return kernels[i].allows_ragged_groups;
  return false;
}

/* Then the driver may compile other code than the translator sees. */
static bool asks_which_compiler(const struct source *source) {
  static const char *const marks[] = {"__OACC_", "__NV_",     "POCL_",          "cl_nv_",
                                      "cl_amd_", "cl_intel_", "cl_khr_subgroup"};
  for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
    if (strstr(source->bytes, marks[i])) return true;
  return false;
}

/* Only our own translator can tell whether a kernel sees its groups.  It knows a subset of the
   language; kernels beyond that are taken to see them. */
static struct translation study(const struct source *source) {
  struct translation translation = {0};
  if (asks_which_compiler(source)) return translation;
  struct error *error = translate(source, TARGET_HOST, &translation);
  if (error) translation = (struct translation){0};
  error_free(error);
  return translation;
}

static struct error *add_signature(cl_kernel kernel, const struct translation *translation,
                                   struct text *text) {
  size_t name_size;
  cl_uint count;
  TRY(OPENCL(GetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_size));
  TRY(OPENCL(GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
  struct opencl_kernel_record record = {(uint32_t)name_size, count, false};
  size_t start = text->size;
  text_add(text, &record, sizeof record);
  for (cl_uint i = 0; i < count; i++) TRY(add_parameter(kernel, i, text));
  char *name = text_extend(text, name_size);
  TRY(text_check(text));
  TRY(OPENCL(GetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, name_size, name, NULL));
  record.allows_ragged_groups = allows_ragged_groups(translation, name);
  memcpy(text->bytes + start, &record, sizeof record);
  return NULL;
}

struct error *opencl_add_signatures(cl_program program, const struct source *source,
                                    struct text *text, uint64_t *kernel_count) {
  size_t count;
  TRY(OPENCL(GetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
  *kernel_count = count;
  if (count == 0) return NULL;
  cl_kernel *kernels = calloc(count, sizeof(cl_kernel));
  if (!kernels) return error_no_host_memory();
  struct error *error = OPENCL(CreateKernelsInProgram, program, (cl_uint)count, kernels, NULL);
  if (error) count = 0;
  struct translation translation = study(source);
  for (size_t i = 0; i < count; i++) {
    if (!error) error = add_signature(kernels[i], &translation, text);
    cl.ReleaseKernel(kernels[i]);
  }
  translation_free(&translation);
  free(kernels);
  return error;
}
