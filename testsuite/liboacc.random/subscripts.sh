#!/bin/bash
# Nests that meet themselves in a Fortran array get what the host gets.  SUBSCRIPTS_COUNT tries more.
# { dg-require plugin fortran command:python3 }
# { dg-devices nvidia emulator }
# { dg-slow sanitizer }
# { dg-timeout 3000 }
[[ -z $TEST_FULL ]] || : "${SUBSCRIPTS_COUNT:=100}"
python3 -B "$AREA/generator/subscripts.py" 0 "${SUBSCRIPTS_COUNT:-10}" >subscripts.f90
# shellcheck disable=SC2086
"$BUILD/bin/oacc-gfortran" -O1 -fverify-oacc-ir subscripts.f90 ${SANITIZE_LIBS:-} -o subscripts
OACC_EMULATOR_LANES=1 ./subscripts
