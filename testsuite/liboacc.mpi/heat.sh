#!/bin/bash
# The heat example gives one answer, bit for bit, however the grid is divided.  8 ranks also cut the
# axis whose faces are strided elements.
# { dg-devices all }
# shellcheck source=/dev/null
. "$AREA/support/mpich.sh"
if [[ -x $BUILD/bin/oacc-gcc && ${PLUGIN:-} != no ]]; then
  build_with_mpich "$BUILD/bin/oacc-gcc" "$TOP/examples/heat_mpi.c" -o heat
elif [[ $ACC_DEVICE_TYPE == emulator || $ACC_DEVICE_TYPE == host ]]; then
  build_with_mpich "$CC" -fopenacc -foffload=disable "$TOP/examples/heat_mpi.c" -o heat
else
  echo "without the plugin, its regions cannot run on this device" && exit 77
fi
export OACC_EMULATOR_DEVICES=2 OACC_EMULATOR_DELAY=200
counts=(1 2 4)
[[ $ACC_DEVICE_TYPE != emulator ]] || counts+=(8)
for ranks in "${counts[@]}"; do
  run_ranks "$ranks" ./heat 19 6 | tee "$ranks.log"
  grep -qx "ranks $ranks" "$ranks.log"
  grep ^checksum "$ranks.log" >>checksums
done
[[ $(sort -u checksums | wc -l) == 1 ]]
