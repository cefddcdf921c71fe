/* Loaded programs and their kernels.  A binary is the descriptions of its translated kernels, if it
   has any, and then a shared object. */
#include "backends/host/internal.h"
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct module {
  struct object object;
  struct translated_kernel *translated;
  struct text functions; /* the names of host_kernel functions */
  struct loaded_kernel *kernels;
  size_t count;
};

static ffi_type *type_of(enum value_form form, unsigned size) {
  static ffi_type *const integers[2][4] = {
      {&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64},
      {&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32, &ffi_type_uint64}};
  if (form == FORM_POINTER || form == FORM_AGGREGATE) return &ffi_type_pointer;
  if (form == FORM_REAL) return size == sizeof(float) ? &ffi_type_float : &ffi_type_double;
  return integers[form == FORM_UNSIGNED][__builtin_ctz(size)];
}

static struct error *bind_entry(struct module *module, struct loaded_kernel *kernel,
                                const char *symbol) {
  kernel->info.handle = (struct backend_kernel *)kernel;
  kernel->info.max_group_size = HOST_MAX_GROUP;
  kernel->entry = (void (*)(void))dlsym(module->object.handle, symbol);
  return kernel->entry ? NULL : error_new(OACC_ERROR_BUILD, "the program lacks %s", symbol);
}

static struct error *bind_translated(struct module *module, size_t index) {
  struct loaded_kernel *kernel = &module->kernels[index];
  const struct translated_kernel *translated = kernel->translated = &module->translated[index];
  kernel_describe(translated, &kernel->info);
  kernel->types[0] = &ffi_type_pointer;
  for (unsigned i = 0; i < translated->parameter_count; i++)
    kernel->types[i + 1] = type_of(translated->forms[i], translated->parameters[i].size);
  if (ffi_prep_cif(&kernel->call, FFI_DEFAULT_ABI, translated->parameter_count + 1, &ffi_type_void,
                   kernel->types) != FFI_OK)
    return error_new(OACC_ERROR_BUILD, "libffi cannot call kernel %s", translated->name);
  char symbol[sizeof ENTRY_PREFIX + MAX_KERNEL_NAME];
  (void)snprintf(symbol, sizeof symbol, ENTRY_PREFIX "%s", translated->name);
  return bind_entry(module, kernel, symbol);
}

static struct error *fill_module(struct module *module, const void *binary, size_t size) {
  TRY(kernels_read(&binary, &size, &module->translated, &module->count));
  TRY(object_functions(binary, size, &module->functions));
  TRY(object_open(binary, size, &module->object));
  bool translated = module->count > 0;
  for (size_t i = 0; !translated && i < module->functions.size; i++)
    module->count += !module->functions.bytes[i];
  module->kernels = calloc(module->count + 1, sizeof *module->kernels);
  if (!module->kernels) return error_no_host_memory();
  const char *name = module->functions.bytes;
  for (size_t i = 0; i < module->count; i++) {
    if (translated) {
      TRY(bind_translated(module, i));
      continue;
    }
    module->kernels[i].info =
        (struct kernel_info){.name = name, .parameter_count = -1, .allows_ragged_groups = true};
    TRY(bind_entry(module, &module->kernels[i], name));
    name += strlen(name) + 1;
  }
  return NULL;
}

struct error *host_load(struct backend_device *device, const void *binary, size_t size,
                        struct backend_module **result) {
  (void)device;
  struct module *module = calloc(1, sizeof *module);
  if (!module) return error_no_host_memory();
  struct error *error = fill_module(module, binary, size);
  if (error)
    host_unload((struct backend_module *)module);
  else
    *result = (struct backend_module *)module;
  return error;
}

void host_unload(struct backend_module *handle) {
  struct module *module = (struct module *)handle;
  object_close(&module->object);
  text_free(&module->functions);
  free(module->translated);
  free(module->kernels);
  free(module);
}

struct error *host_find_kernel(struct backend_module *handle, const char *name,
                               const struct kernel_info **result) {
  struct module *module = (struct module *)handle;
  for (size_t i = 0; i < module->count; i++)
    if (!strcmp(module->kernels[i].info.name, name)) {
      *result = &module->kernels[i].info;
      return NULL;
    }
  return error_new(OACC_ERROR_NOT_FOUND, "there is no kernel named %s", name);
}

void host_list_kernels(struct backend_module *handle, struct text *names) {
  struct module *module = (struct module *)handle;
  for (size_t i = 0; i < module->count; i++)
    text_printf(names, "%s%s", i ? ", " : "", module->kernels[i].info.name);
}

struct error *host_find_variable(struct backend_module *handle, const char *name, void **address,
                                 size_t *size) {
  void *object = ((struct module *)handle)->object.handle, *own = NULL, *owner = NULL;
  const ElfW(Sym) *symbol = NULL;
  Dl_info place;
  *address = dlsym(object, name);
  /* dlsym also searches the libraries that the object needs. */
  if (!*address || dlinfo(object, RTLD_DI_LINKMAP, &own) ||
      !dladdr1(*address, &place, &owner, RTLD_DL_LINKMAP) || owner != own ||
      !dladdr1(*address, &place, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
      ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT)
    return error_new(OACC_ERROR_NOT_FOUND, "there is no variable named %s", name);
  *size = symbol->st_size;
  return NULL;
}
