#!/bin/bash
# Builds the workload, and defines "workload [ARGUMENT]" to run it in the area's folder.
# shellcheck disable=SC2086
$CC -I"$BUILD/include" -I"$TOP/testsuite/include" "$AREA/support/workload.c" $SANITIZE_LIBS \
  -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -loacc -pthread -o workload
workload() { env -C "$AREA" "$PWD/workload" "$@"; }
