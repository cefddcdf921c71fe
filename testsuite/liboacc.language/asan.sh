# shellcheck shell=bash disable=SC1091,SC2154
# ASan finds a kernel's overruns on the emulator, and nothing in a sound kernel.
# { dg-devices emulator }
# { dg-require no-sanitizer }
. "$AREA/parts/common.sh"
build_overrun -fsanitize=address
./overrun "$kernel"
shows 'heap-buffer-overflow.*faulty.cl:3' ./overrun "$kernel" local
shows 'heap-buffer-overflow.*faulty.cl:5' ./overrun "$kernel" global
