/* { dg-devices host }
   { dg-set-target-env-var OACC_CAHCE_DIR /nonexistent }
   { dg-set-target-env-var OACC_SOMETHING_OF_THE_USERS 1 }
   { dg-output "OACC_CAHCE_DIR is not a setting; did you mean OACC_CACHE_DIR" }
   { dg-output-not "SOMETHING" } */
#include <openacc.h>

int main(void) { return acc_get_device_type() != acc_device_host; }
