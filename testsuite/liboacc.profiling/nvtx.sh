#!/bin/bash
# Regions have NVTX ranges once a tool listens.
# { dg-devices nvidia emulator }
# { dg-require cuda }
# shellcheck source=/dev/null
. "$AREA/support/build.sh"
$CC -shared -fPIC -I"${CUDA_HOME:-/usr/local/cuda}/include" "$AREA/tools/nvtx_listener.c" -o listener.so
NVTX_INJECTION64_PATH=$PWD/listener.so workload >output
test "$(grep -ac '^push port.c:20$' output)" = 100
test "$(grep -ac '^push' output)" = "$(grep -ac '^pop' output)"
