/* The example matches the serial vector. */
/* { dg-compiler stock plugin } */
/* { dg-libraries "-lsundials_cvode" } */
/* { dg-case "32" } */
/* { dg-output-not {, [1-9][0-9.]* tolerances} } */
#include "../../examples/reaction_diffusion.c" /* NOLINT(bugprone-suspicious-include) */
