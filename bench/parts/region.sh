#!/bin/bash
# A whole OACC_* region on present data, beside the bare driver calls.
for device in $DEVICES; do
  [[ ! -x runtime/bare_$device ]] || measure abi bare "runtime/bare_$device" "$device"
  ACC_DEVICE_TYPE=$device measure abi liboacc runtime/region "$device"
done
# shellcheck disable=SC2086
if gpu_opencl; then
  measure abi bare $ON_GPU_OPENCL runtime/bare_opencl opencl_gpu
  measure abi liboacc $ON_GPU_OPENCL runtime/region opencl_gpu
fi
