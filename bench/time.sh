#!/bin/bash
# Usage: time.sh wall|processor NAME COMMAND...
# Prints "NAME value ms" for each of three runs of the command; the report takes their median.
set -eu -o pipefail
export LC_NUMERIC=C
name=$2
if [[ $1 == wall ]]; then TIMEFORMAT='%3R 0'; else TIMEFORMAT='%3U %3S'; fi
shift 2
for _ in 1 2 3; do
  { time "$@" >/dev/null 2>&3; } 3>&2 2>&1 | awk -v name="$name" '{ print name, 1000 * ($1 + $2), "ms" }'
done
