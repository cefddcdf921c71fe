/* The OACC_* compiler ABI: the calls that a front end emits for a region, also written by hand.
   They share the present table and the queues with acc_* and with directives.  Any thread may call.
   An error prints one message and exits 1.  docs/compiler-abi.md has the rules. */
#ifndef LIBOACC_H
#define LIBOACC_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Handles.  None is an address. */
typedef void *oacc_kernel;
typedef void *oacc_buffer;
typedef void *oacc_event;

/* Makes the thread's current device ready.  Every other call does so too. */
void OACC_check_cur_dev(void);

/* PROGRAM is the path of an OpenCL C file, which is built once for each device. */
oacc_kernel OACC_get_kernel(const char *program, const char *kernel);
/* Bindings last across launches, and threads do not see each other's. */
void OACC_set_kernel_arg(oacc_kernel kernel, unsigned index, oacc_buffer buffer);
/* Runs global ids OFFSET to OFFSET + WORKSIZE - 1.  With GROUPSIZE <= 0 the runtime chooses. */
void OACC_start_kernel(oacc_kernel kernel, unsigned worksize, unsigned offset, int groupsize,
                       oacc_event event, unsigned slot);

/* Maps and copies.  With CHECK_PRESENT, data that is present is not copied again. */
oacc_buffer OACC_copyin(void *host, unsigned size, int check_present, oacc_event event,
                        unsigned slot);
/* The same without a copy. */
oacc_buffer OACC_create_on_device(void *host, unsigned size, int check_present, oacc_event event,
                                  unsigned slot);
/* The buffer at that address.  Absent data is an error. */
oacc_buffer OACC_check_present(void *host);
/* Copies back.  The mapping and its handles stay valid.  Unmapped data is left alone. */
void OACC_copyout(void *host, unsigned size, int check_present, oacc_event event, unsigned slot);

/* Opens a region, named by its source position.  A null event makes any call synchronous. */
oacc_event OACC_create_events(const char *file, int line);
/* Appends a stage.  Kinds: 1 data in, 2 execution, 3 data out. */
void OACC_enqueue_events(oacc_event event, unsigned slots, int kind);
/* Moves to the next stage, whose work follows all of the one before. */
void OACC_advance_events(oacc_event event);
/* Each of these three ends the region: by waiting for it, or by handing it to an async queue. */
void OACC_wait_events(oacc_event event);
void OACC_add_named_async(int name, oacc_event event);
void OACC_add_nameless_async(oacc_event event);

void OACC_wait_named_async(int name);
void OACC_wait_all_async(void);

/* From now on, times each region's copies and execution, and reports by file:line at exit. */
void OACC_start_profiling(void);

/* Lets a kernel's text compile on the host.  Calling it there is an error. */
int get_global_id(int dimension);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
