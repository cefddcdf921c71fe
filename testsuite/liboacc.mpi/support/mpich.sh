# shellcheck shell=bash
# For the scripts of this folder: Debian's MPICH, on shared memory and loopback alone.
command -v mpicc.mpich >/dev/null || { echo "MPICH is not installed" && exit 77; }
export UCX_TLS=self,sm UCX_MEM_EVENTS=no
# MPICH keeps memory past MPI_Finalize, from libraries that it has unloaded by then.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
read -ra WITH_LIBOACC <<<"${SANITIZE_LIBS:-} -I$BUILD/include -I$TOP/testsuite/include -L$BUILD/lib -loacc -lm"

# build_with_mpich COMPILER ARGUMENT...
build_with_mpich() { mpicc.mpich -cc="$1" -O2 -Wall -Wextra -Werror "${@:2}" "${WITH_LIBOACC[@]}"; }

# run_ranks COUNT COMMAND...
run_ranks() { mpiexec.mpich -launcher fork -hosts 127.0.0.1 -iface lo -n "$@"; }
