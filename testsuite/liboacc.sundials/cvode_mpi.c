/* The example matches the serial vector on two ranks, inside MPIPlusX. */
/* { dg-compiler plugin } */
/* { dg-mpi 2 } */
/* { dg-libraries "-lsundials_cvode -lsundials_nvecmpiplusx" } */
/* { dg-case "25" } */
#define WITH_MPI
#include "../../examples/reaction_diffusion.c" /* NOLINT(bugprone-suspicious-include) */
