#!/bin/bash
# ACC_PROFLIB loads each of its libraries.
# { dg-devices host }
# shellcheck source=/dev/null
. "$AREA/support/build.sh"
for name in first second; do
  $CC -shared -fPIC -I"$BUILD/include" -DNAME="\"$name\"" "$AREA/tools/counter.c" -o "$name tool.so"
done
ACC_PROFLIB="$PWD/first tool.so ; $PWD/second tool.so;" workload >output
test "$(grep -c 'first saw line 20' output) $(grep -c 'second saw line 10' output)" = "100 8"
