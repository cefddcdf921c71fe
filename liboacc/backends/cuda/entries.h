/* Reads kernels' names and parameter sizes from PTX, which older drivers cannot tell us. */
#ifndef LIBOACC_BACKENDS_CUDA_ENTRIES_H
#define LIBOACC_BACKENDS_CUDA_ENTRIES_H
#include "base/text.h"

/* Adds a line for each kernel that PTX defines: its name and its parameters' sizes. */
void ptx_add_entries(const char *ptx, struct text *entries);

#endif
