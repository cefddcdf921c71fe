# shellcheck shell=bash disable=SC1091,SC2154
# gdb stops at a line of a kernel on the emulator, and shows its variables.
# { dg-devices emulator }
# { dg-require no-sanitizer command:gdb }
. "$AREA/parts/common.sh"
build_overrun
shows 'faulty.cl:5.*= 1 .*= \{0, 0, 0\}' env OACC_THREADS=1 KERNEL_OPTIONS=-cl-opt-disable \
  gdb -nx -batch -ex 'set breakpoint pending on' \
  -ex 'break faulty.cl:5' -ex run -ex 'print scratch[63]' -ex 'print __item->global' \
  --args ./overrun "$kernel"
