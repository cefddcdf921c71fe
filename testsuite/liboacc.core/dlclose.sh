#!/bin/bash
# A program that loads the runtime late, and closes it with work in flight and a thread still alive.
# { dg-devices opencl multicore emulator host }
# shellcheck disable=SC2086 # SANITIZE_LIBS is a list of words
$CC "$AREA/parts/dlclose.c" $SANITIZE_LIBS -pthread -ldl -o dlclose
./dlclose "$BUILD/lib/liboacc.so"
