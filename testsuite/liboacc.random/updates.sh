#!/bin/bash
# Lanes that update the same elements again and again get what the host gets, also where their loads
# are made early.  UPDATES_COUNT tries more.
# { dg-require plugin command:python3 }
# { dg-devices nvidia emulator }
# { dg-slow sanitizer }
# { dg-timeout 3000 }
[[ -z $TEST_FULL ]] || : "${UPDATES_COUNT:=100}"
python3 -B "$AREA/generator/updates.py" 15 "${UPDATES_COUNT:-6}" >updates.c
# shellcheck disable=SC2086
"$BUILD/bin/oacc-gcc" -O1 -fverify-oacc-ir updates.c ${SANITIZE_LIBS:-} -o updates
OACC_EMULATOR_LANES=1 ./updates
