/* What the host backends tell valgrind.  Without its headers at build time, nothing. */
#ifndef LIBOACC_BACKENDS_HOST_CHECKERS_H
#define LIBOACC_BACKENDS_HOST_CHECKERS_H

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MAKE_MEM_UNDEFINED(address, size) 0
#define VALGRIND_STACK_REGISTER(start, end) 0
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

#endif
