# shellcheck shell=bash
# Builds ./overrun with the flags given, and names its kernel file in $kernel.
build_overrun() {
  $CC -g "$@" -I"$BUILD/include" -I"$TOP/testsuite/include" "$AREA/parts/overrun.c" \
    -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -loacc -o overrun
  export kernel=$AREA/kernels/faulty.cl
}

# Usage: shows PATTERN COMMAND...
shows() {
  "${@:2}" >log 2>&1 || true
  tr '\n' ' ' <log | grep -Eq "$1" || { cat log; echo "expected: $1"; exit 1; }
}
