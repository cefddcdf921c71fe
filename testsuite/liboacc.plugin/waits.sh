#!/bin/bash
# The host waits only where it could tell, and copies no scalar that a region only reads.
# { dg-require plugin fortran }
# { dg-devices emulator nvidia }
export OACC_NOTIFY=1 OACC_EMULATOR_DELAY=300 OACC_EMULATOR_LANES=0
# shellcheck disable=SC2086 # it is a list
build() { "$BUILD/bin/$1" $SANITIZE_LIBS -fchecking -I"$TOP/testsuite/include" "${@:2}"; }
check() { "$@" 2>notes || { cat notes && false; } && awk -f "$AREA/waits/count.awk" notes; }

build oacc-gcc -O2 -c "$AREA/waits/cases.c"
build oacc-gcc cases.o -o cases
build oacc-gcc -gpu=managed cases.o -o managed
build oacc-gfortran -O0 "$AREA/waits/kernels.f90" -o kernels
check ./cases
check ./managed managed
check ./kernels

# A stretch goes through the functions of other files, also in a shared library.
for level in -O0 -O2; do
  build oacc-g++ "$level" -fPIC -shared "$AREA/waits/callees.cpp" -o libcallees.so
  build oacc-g++ "$level" "$AREA/waits/callers.cpp" ./libcallees.so -o callers
  check ./callers
done
# It does not go into a function that takes the place of one of those.
build oacc-g++ -O2 "$AREA/waits/callers.cpp" "$AREA/waits/wrapper.cpp" ./libcallees.so -o wrapped
./wrapped 2>&1 | awk -f "$AREA/waits/count.awk" | grep -q 'by_name: 5 waits'

# With OACC_DEFER=0 each region waits, and with 1 the end of a data construct does not.
OACC_DEFER=0 ./cases 2>&1 | awk -f "$AREA/waits/count.awk" | grep -q 'in_a_loop: 7 waits'
OACC_DEFER=1 ./kernels 2>&1 | awk -f "$AREA/waits/count.awk" | grep -q 'halos: 0 waits'

# A static CUDA runtime could have given the program managed memory, so a pointer is a reason to wait.
echo '__attribute__((visibility("hidden"))) void __cudaRegisterFatBinary(void) {}' >runtime.c
build oacc-gcc cases.o runtime.c -o with_cuda
./with_cuda 2>&1 | awk -f "$AREA/waits/count.awk" | grep -q 'in_a_loop: 5 waits'
