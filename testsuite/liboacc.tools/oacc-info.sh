#!/bin/bash
# oacc-info shows the devices and every setting, and names a bad value.
# { dg-bundle yes }
info=$BUILD/bin/oacc-info

OACC_EMULATOR_DEVICES=3 OACC_MEMORY_LIMIT=' 4M ' "$info" >shown
grep '^  emulator 2: ' shown
grep -x '  OACC_MEMORY_LIMIT=4M' shown
grep -x '  OACC_CACHE=1 (default)' shown
grep -x '  ACC_DEVICE_NUM=(unset)' shown
for type in nvidia opencl multicore emulator host; do
  if "$info" --types | grep -x $type; then
    grep "^  $type 0: " shown
    [[ $(ACC_DEVICE_TYPE=${type^^} "$info" --default) == "$type" ]]
  else
    grep "^  $type: unusable: ." shown
  fi
done

if ACC_DEVICE_TYPE=abacus "$info" 2>complaint; then exit 1; fi
grep 'ACC_DEVICE_TYPE.*emulator' complaint
if "$info" --no-such-option 2>complaint; then exit 1; fi
grep '^Usage: ' complaint
