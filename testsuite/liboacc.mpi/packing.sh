#!/bin/bash
# Random nests agree with MPICH, and oacc/mpi.h compiles as C99 and C++, also for another MPI.
# shellcheck source=/dev/null
. "$AREA/support/mpich.sh"
build_with_mpich "$CC" "$AREA/support/against_mpi.c" -o against_mpi
run_ranks 1 ./against_mpi 0 "${NESTS:-4000}" >log || { tail -n 3 log && exit 1; }
grep 'bytes agree' log

echo '#include <oacc/mpi.h>' >header.c
for wrapper in mpicc.mpich mpicc.openmpi; do
  command -v $wrapper >/dev/null || continue
  for language in "c -std=c99" "c++ -DMPICH_SKIP_MPICXX -DOMPI_SKIP_MPICXX"; do
    # shellcheck disable=SC2086
    $wrapper -x $language -fsyntax-only -Wall -Wextra -Wshadow -Werror -I"$BUILD/include" header.c
  done
done
