#!/bin/bash
# What the profile and the trace add to a small region.
if have nvidia; then export ACC_DEVICE_TYPE=nvidia; else export ACC_DEVICE_TYPE=emulator; fi
measure profiling off profiling/cost
OACC_PROFILE_JSON=profiling/summary.json measure profiling summary profiling/cost
OACC_TRACE=profiling/trace.json measure profiling trace profiling/cost
rm -f profiling/*.json
