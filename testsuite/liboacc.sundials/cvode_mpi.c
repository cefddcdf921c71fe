/* The example matches the serial vector on two ranks, inside MPIPlusX. */
/* { dg-compiler stock plugin } */
/* { dg-mpi 2 } */
/* The ranks talk through shared memory, and to their launcher on the loopback interface. */
/* { dg-set-target-env-var OMPI_MCA_pml ob1 } */
/* { dg-set-target-env-var OMPI_MCA_btl self,vader } */
/* { dg-set-target-env-var OMPI_MCA_oob_tcp_if_include lo } */
/* { dg-libraries "-lsundials_cvode -lsundials_nvecmpiplusx" } */
/* { dg-case "25" } */
/* { dg-output-not {, [1-9][0-9.]* tolerances} } */
#define WITH_MPI
#include "../../examples/reaction_diffusion.c" /* NOLINT(bugprone-suspicious-include) */
