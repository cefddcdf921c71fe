#!/bin/bash
# The same six loops on the host's cores, beside OpenMP.
measure cpu openmp workloads/kernels.openmp 2048
[[ -x workloads/kernels.plugin ]] || exit 0
ACC_DEVICE_TYPE=multicore measure cpu multicore workloads/kernels.plugin 2048
if have opencl && ! have nvidia; then
  ACC_DEVICE_TYPE=opencl measure cpu opencl workloads/kernels.plugin 2048
fi
