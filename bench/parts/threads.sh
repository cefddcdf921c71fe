#!/bin/bash
# Lookups by one host thread and by four, also during another thread's copy or build.
export OACC_CACHE=0
if have nvidia; then
  export ACC_DEVICE_TYPE=nvidia
  measure threads libgomp openacc/threads.stock
else
  export ACC_DEVICE_TYPE=emulator
fi
measure threads liboacc openacc/threads
