#!/bin/bash
# Host memory for each mapping, and its growth over a million regions.
if have nvidia; then
  export ACC_DEVICE_TYPE=nvidia
  table=gpu
else
  export ACC_DEVICE_TYPE=emulator
  table=emulator
fi
if [[ -x runtime/memory.plugin ]]; then
  measure $table plugin runtime/memory.plugin
else
  interposes runtime/memory.stock && measure $table stock env LD_PRELOAD=liboacc.so runtime/memory.stock
fi
