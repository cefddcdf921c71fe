#!/bin/bash
# Random loop nests agree with the same loops without directives.  NEST_SEEDS and NEST_COUNT ask for more.
# { dg-require plugin }
# { dg-devices nvidia opencl multicore emulator }
# { dg-timeout 3000 }
count=${NEST_COUNT:-12}
if [[ -z ${NEST_COUNT:-} && $ACC_DEVICE_TYPE == opencl ]]; then count=3; fi
$CC "$AREA/nests/generate.c" -o generate
for seed in ${NEST_SEEDS:-1}; do
  echo "seed $seed"
  ./generate "$seed" "$count" >nests.c
  # shellcheck disable=SC2086 # several words
  "$BUILD/bin/oacc-gcc" "-O$((seed % 4))" -w $SANITIZE_LIBS nests.c -o nests -lm
  # OpenCL on a CPU would otherwise run one lane to a gang, and so no barrier.
  OACC_LANES=$((seed % 2 ? 32 : 1)) ./nests
done
