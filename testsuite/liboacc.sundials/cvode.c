/* The example matches the serial vector. */
/* { dg-compiler plugin } */
/* { dg-libraries "-lsundials_cvode" } */
/* { dg-case "32" } */
#include "../../examples/reaction_diffusion.c" /* NOLINT(bugprone-suspicious-include) */
