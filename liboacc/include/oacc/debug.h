/* Aids to debugging, under the names that NVIDIA's compiler gives them.  Any thread may call. */
#ifndef OACC_DEBUG_H
#define OACC_DEBUG_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Lists the current device's mappings on stderr. */
void acc_present_dump(void);
/* Gives the driver back the current device's idle memory. */
void acc_clear_freelists(void);
/* ROUTINE gets the message of a fatal error.  If it returns, the program ends as usual. */
void acc_set_error_routine(void (*routine)(char *message));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
