/* The entry points of the directives in our plugin's code.  record/site.h describes their
   arguments. Any thread may call, and an error ends the program. */
#ifndef LIBOACC_ABI_PLUGIN_DIRECTIVES_H
#define LIBOACC_ABI_PLUGIN_DIRECTIVES_H
#include "record/site.h"

#pragma GCC visibility push(default)
/* Nonzero if the program must run the region itself, and then call oacc_plugin_compute_end. */
int oacc_plugin_compute(struct oacc_site *, void **hosts, size_t *sizes, int on_device, int async,
                        int gangs, int workers, int vector_length);
void oacc_plugin_compute_end(void);
/* Blocks until the result for the address in a SLOT_LATE has arrived. */
void oacc_plugin_await(void *result);
/* For a VARIABLE that the extent of POINTER's target follows from.  If that extent counts, since
   the target is absent, and the variable is present, COPY gets the device's value. */
void oacc_plugin_device_value(const void *pointer, const void *variable, void *copy, size_t size);
/* Before each region of a stretch, and at its end; see core/stretch.h. */
void oacc_plugin_stretch(int uses_memory);
void oacc_plugin_stretch_end(void);
/* Where only a call or a return can lead to its next directive. */
void oacc_plugin_stretch_uses_memory(void);
/* Before a call in one, and at the start of a function that can take one over.  Such a function
   gives the result back as it returns. */
void oacc_plugin_stretch_call(const void *callee);
int oacc_plugin_stretch_enter(const void *function);
void oacc_plugin_stretch_return(int was_entered_in_stretch);

/* `data`, `host_data` and a function's `declare`. */
void oacc_plugin_data_start(struct oacc_site *, void **hosts, size_t *sizes, int async);
void oacc_plugin_data_end(void);
/* `enter data`, `exit data` and `update`. */
void oacc_plugin_data(struct oacc_site *, void **hosts, size_t *sizes, int async);
/* A Fortran array in `declare` has been allocated, or is about to be freed. */
void oacc_plugin_allocated(void *data, size_t size);
void oacc_plugin_freeing(void *data);

/* A negative DEVICE is the current one. */
void oacc_plugin_wait(struct oacc_site *, int async, int device, int queue);
void oacc_plugin_wait_all(struct oacc_site *, int async);

/* Types are values of acc_device_t. */
void oacc_plugin_device(enum device_action, int type, int has_number, int number);
void oacc_plugin_default_async(int async);
int oacc_plugin_device_type(void);
#pragma GCC visibility pop

#endif
