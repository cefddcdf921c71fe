#!/bin/bash
# The trace is valid however the program ends, and each rank has its own.
# { dg-devices emulator }
# { dg-require command:python3 }
# shellcheck source=/dev/null
. "$AREA/support/build.sh"
verify() { python3 "$AREA/support/verify.py" "$@"; }
export OACC_TRACE=$PWD/trace.json

workload fail && exit 1
grep 'fatal error.*Required data not present' trace.json
verify partial-trace trace.json
workload crash && exit 1
verify partial-trace trace.json
ASAN_OPTIONS=detect_leaks=0 workload fork
verify trace trace.json
OACC_TRACE=/dev/stdout workload | cat >piped.json
verify trace piped.json

(trap '' XFSZ && ulimit -f 300 && workload long) 2>&1 | grep 'the trace in .* ends early'
verify partial-trace trace.json

for rank in 0 1; do
  OMPI_COMM_WORLD_RANK=$rank workload
  verify trace trace.$rank.json
  grep "workload, rank $rank" trace.$rank.json
done
