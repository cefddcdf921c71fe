#!/bin/bash
# Larger and more varied programs than the six loops.  APPLICATIONS picks some.
for name in ${APPLICATIONS:-stencil nbody histogram transpose cg pipeline}; do
  program=applications/$name
  if have nvidia; then
    export ACC_DEVICE_TYPE=nvidia
    [[ ! -x $program.floor ]] || measure gpu floor "$program.floor"
    [[ ! -x $program.stock ]] || measure gpu libgomp "$program.stock"
    [[ ! -x $program.plugin ]] || measure gpu plugin "$program.plugin"
  else
    [[ ! -x $program.stock ]] || ACC_DEVICE_TYPE=host measure cpu libgomp "$program.stock" small
    [[ ! -x $program.plugin ]] || ACC_DEVICE_TYPE=multicore measure cpu multicore "$program.plugin" small
  fi
done
