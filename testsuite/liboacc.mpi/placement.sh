#!/bin/bash
# Ranks on a node spread over its devices, and share its cores.
# shellcheck source=/dev/null
. "$AREA/support/mpich.sh"
"$CC" "$AREA/support/placement.c" "${WITH_LIBOACC[@]}" -o placement
expect() { [[ $1 == "$2" ]] || { echo "expected '$2', found '$1'" && exit 1; }; }
devices() { "$@" ./placement | cut -d' ' -f2 | sort | xargs; }
threads() { "$@" ./placement | awk '{ sum += $4 } END { print sum }'; }

export ACC_DEVICE_TYPE=emulator OACC_EMULATOR_DEVICES=3
expect "$(devices env)" 0
expect "$(devices run_ranks 4)" "0 0 1 2"
expect "$(ACC_DEVICE_NUM=1 devices run_ranks 2)" "1 1"
expect "$(devices env OMPI_COMM_WORLD_RANK=9 OMPI_COMM_WORLD_LOCAL_RANK=5)" 2
expect "$(devices env SLURM_PROCID=9 SLURM_LOCALID=1)" 1
# An MPI launcher inside a Slurm job knows better than the job does.
expect "$(SLURM_LOCALID=0 devices run_ranks 3)" "0 1 2"

export ACC_DEVICE_TYPE=multicore
alone=$(threads env)
half=$((alone > 1 ? alone / 2 : 1))
expect "$(threads run_ranks 2)" $((2 * half))
expect "$(threads env OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2)" $half
expect "$(threads env SLURM_LOCALID=0 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE='1(x2),2')" $half
expect "$(threads env SLURM_LOCALID=0 SLURM_NODEID=1 SLURM_STEP_TASKS_PER_NODE='1(x2),2')" "$alone"
expect "$(OACC_THREADS=3 threads run_ranks 2)" 6
