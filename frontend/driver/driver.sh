#!/bin/sh
# GCC with OpenACC on, liboacc's plugin loaded and liboacc linked.  It finds those beside itself.
self=$0
if [ -L "$self" ]; then self=$(readlink -f -- "$self"); fi
case $self in
/*/bin/oacc-*) root=${self%/bin/*} ;;
*) root=$(CDPATH='' cd -- "$(dirname -- "$self")/.." && pwd) || exit 1 ;;
esac
headers=$root/include
if [ -d "$headers/liboacc" ]; then headers=$headers/liboacc; fi

for argument; do
  case $argument in
  -fopt-info-oacc) argument=-fplugin-arg-oacc-report ;;
  -fdump-oacc-kernels) argument=-fplugin-arg-oacc-dump ;;
  -Wno-oacc-device) argument=-fplugin-arg-oacc-quiet ;;
  esac
  shift
  set -- "$@" "$argument"
done

# The specs read this, so that the link's options appear only when GCC links.
export LIBOACC_DRIVER_LIBRARIES="$root/lib"
exec @COMPILER@ -fopenacc -foffload=disable "-fplugin=$root/lib/liboacc/oacc.so" \
  "-specs=$root/lib/liboacc/oacc.specs" "-I$headers" "$@"
