#!/bin/bash
# Every code sample of the manual compiles, and each whole program links.  See docs/testing.md.
# { dg-require plugin fortran mpi sundials cuda no-sanitizer }
shopt -s nullglob
awk -f "$AREA/tools/extract.awk" "$TOP"/*.md "$TOP"/docs/*.md
read -ra flags < <(pkg-config --cflags mpi-c)
read -ra libraries < <(pkg-config --libs mpi-c)
flags+=(-isystem "$CUDA_HOME/include" -Werror=implicit-function-declaration
  -Werror=incompatible-pointer-types -Werror=int-conversion)
"$BUILD/bin/oacc-gcc" "$AREA/tools/build-kernels.c" -o build-kernels

all_headers() {
  printf '#include <%s>\n' stdio.h stdlib.h string.h stdint.h math.h mpi.h
  (cd "$BUILD/include" && find . -name '*.h' -printf '#include <%P>\n')
}

check_c() {
  local driver=$BUILD/bin/$1 sample=$2 whole=whole.${2##*.}
  if grep -q '^int main' "$sample"; then
    "$driver" "${flags[@]}" "$sample" -loacc-nvector "${libraries[@]}" -lm -o program
    return
  fi
  # What is not a program is either definitions or statements.
  { all_headers && cat "$sample.given" "$sample"; } >"$whole"
  "$driver" "${flags[@]}" -Werror=implicit-int -c "$whole" 2>/dev/null && return
  {
    all_headers && grep '^#include' "$sample"
    echo 'int sample(void) {' && cat "$sample.given" && grep -v '^#include' "$sample" && echo '}'
  } >"$whole"
  "$driver" "${flags[@]}" -c "$whole"
}

check_fortran() {
  if grep -qiE '^(program|module|subroutine) ' "$1"; then
    "$BUILD/bin/oacc-gfortran" -c "$1"
  else
    { echo 'use openacc' && cat "$1.given" "$1" && echo end; } >whole.f90
    "$BUILD/bin/oacc-gfortran" -ffree-line-length-none -c whole.f90
  fi
}

checked=0 failed=''
for sample in *-[0-9]*.{c,cpp,f90,cl}; do
  touch "$sample.given"
  case $sample in
  *.c) check_c oacc-gcc "$sample" ;;
  *.cpp) check_c oacc-g++ "$sample" ;;
  *.f90) check_fortran "$sample" ;;
  *.cl) ACC_DEVICE_TYPE=emulator ./build-kernels "$sample" ;;
  esac || failed+=" $sample"
  checked=$((checked + 1))
done
echo "$checked samples; those that do not build, as PAGE-LINE:${failed:- none}"
[[ $checked -gt 0 && -z $failed ]]
