#!/bin/bash
# Usage: [ROUNDS=N] [DEVICES="..."] [SKIP="COLUMN..."] ./run.sh [PART]...
# Runs the benchmarks of parts/, all by default, then prints their tables.  See docs/benchmarks.md.
set -u
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH=$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export OACC_CACHE_DIR=$PWD/cache RESULTS=$PWD/results.txt SKIP=${SKIP:-}
export DEVICES=${DEVICES:-$(bin/oacc-info --types | xargs)}

have() { [[ " $DEVICES " == *" $1 "* ]]; }

# measure TABLE COLUMN COMMAND...: files the command's "name value unit" lines under that column.
measure() {
  local table=$1 column=$2 output status=0
  shift 2
  [[ " $SKIP " != *" $column "* ]] || return 0
  echo "$table, $column: $*" >&2
  output=$(timeout "${LIMIT:-120}" "$@") || status=$?
  # A program checks each answer after it prints the time, so nothing of a failed run counts.
  if ((status)); then
    echo "$table $column ! exit status $status from $*"
    echo "$output" >&2
  else
    awk -v place="$table $column" 'NF == 3 { print place, $1, $2, $3 }' <<<"$output"
  fi >>"$RESULTS"
}

# Like measure, for a program that must find its kernels in the cache: WARM_UP is a quick argument.
measure_warm() {
  [[ " $SKIP " != *" $2 "* ]] || return 0
  timeout "${LIMIT:-120}" "${@:4}" "$3" >/dev/null 2>&1
  measure "$1" "$2" "${@:4}"
}

# LD_PRELOAD falls back to libgomp in silence, which would time the peer twice.
interposes() {
  LD_PRELOAD=liboacc.so LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_DEBUG=bindings "$1" 2>&1 |
    grep -q 'liboacc.*GOACC_parallel_keyed' && return
  echo "gpu stock ! liboacc does not replace libgomp in $1" >>"$RESULTS"
  return 1
}

# The GPU through OpenCL, where NVIDIA's driver has no vendor file.
gpu_opencl() {
  have nvidia && OCL_ICD_FILENAMES=libnvidia-opencl.so.1 OCL_ICD_VENDORS=/nonexistent \
    bin/oacc-info --types | grep -qx opencl
}
export ON_GPU_OPENCL="env ACC_DEVICE_TYPE=opencl OCL_ICD_FILENAMES=libnvidia-opencl.so.1 OCL_ICD_VENDORS=/nonexistent"

# Measures the floor of the workloads, unless another part of this round has.
measure_floor() {
  [[ -x workloads/floor && ! -e $RESULTS.floor ]] || return 0
  touch "$RESULTS.floor"
  measure gpu floor workloads/floor
}
export -f have measure measure_warm interposes gpu_opencl measure_floor

parts=("$@")
if ((${#parts[@]} == 0)); then
  for part in parts/*.sh; do parts+=("$(basename "$part" .sh)"); done
fi
for part in "${parts[@]}"; do
  [[ -e parts/$part.sh ]] || { echo "$part is not one of:" parts/*.sh >&2 && exit 2; }
done

: >"$RESULTS"
have nvidia || echo "There is no NVIDIA GPU, so only the CPU's devices are measured." >&2
for ((round = 0; round < ${ROUNDS:-1}; round++)); do
  for part in "${parts[@]}"; do
    bash -u "parts/$part.sh" || echo "$part script ! exit status $?" >>"$RESULTS"
  done
  rm -f "$RESULTS.floor"
done
awk -f results.awk -f report.awk targets.txt "$RESULTS"
