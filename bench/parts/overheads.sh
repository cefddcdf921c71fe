#!/bin/bash
# What each construct costs, and how fast data moves.
if have nvidia; then
  measure_floor
  export ACC_DEVICE_TYPE=nvidia
  if [[ -x workloads/overheads.stock ]]; then
    measure_warm gpu libgomp 1 workloads/overheads.stock
    interposes workloads/overheads.stock &&
      measure_warm gpu stock 1 env LD_PRELOAD=liboacc.so workloads/overheads.stock
  fi
  # The same library calls serve both columns.
  for column in stock plugin; do
    [[ $column == stock || -x workloads/overheads.plugin ]] && measure gpu $column runtime/pinned
  done
  [[ ! -x workloads/overheads.plugin ]] || measure_warm gpu plugin 1 workloads/overheads.plugin
elif [[ -x workloads/overheads.plugin ]]; then
  for device in $DEVICES; do
    ACC_DEVICE_TYPE=$device measure_warm cpu_overheads "$device" 1 workloads/overheads.plugin
  done
else
  ACC_DEVICE_TYPE=emulator measure cpu_overheads emulator env LD_PRELOAD=liboacc.so workloads/overheads.stock
fi
