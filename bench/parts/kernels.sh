#!/bin/bash
# Six loop shapes on the GPU.
have nvidia || exit 0
measure_floor
export ACC_DEVICE_TYPE=nvidia
measure gpu libgomp workloads/kernels.stock
interposes workloads/kernels.stock && measure gpu stock env LD_PRELOAD=liboacc.so workloads/kernels.stock
[[ -x workloads/kernels.plugin ]] || exit 0
measure gpu plugin workloads/kernels.plugin
if gpu_opencl; then
  # shellcheck disable=SC2086
  measure gpu opencl $ON_GPU_OPENCL workloads/kernels.plugin
fi
