#!/bin/bash
# Packing on the GPU beside gather kernels, and on one core of the host beside MPI and plain loops.
if have nvidia && [[ -x datatype/device ]]; then
  export ACC_DEVICE_TYPE=nvidia
  for column in floor memcpy2d hinted liboacc; do measure packing $column datatype/device $column; done
fi
# The folder may have been copied to a machine with another MPI library.
if [[ -x datatype/host ]] && ! ldd datatype/host | grep -q 'not found'; then
  export OACC_THREADS=1 UCX_TLS=self,sm
  for column in loop mpi liboacc; do measure host_packing $column datatype/host $column; done
fi
