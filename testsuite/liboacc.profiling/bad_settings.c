/* These are reported by the first call, by name. */
/* { dg-devices host } */
/* { dg-case "OACC_TRACE=/dev/null/trace.json" "OACC_TRACE: cannot write /dev/null/trace.json" } */
/* { dg-case "OACC_PROFILE_JSON=/dev/null/p.json" "OACC_PROFILE_JSON: cannot write /dev/null/p" } */
/* { dg-case "ACC_PROFLIB=libabsent.so" "ACC_PROFLIB: cannot load libabsent.so" } */
/* { dg-case "ACC_PROFLIB=libm.so.6" "libm.so.6 does not define acc_register_library" } */
/* { dg-case "OACC_PROFILE=often" "OACC_PROFILE=often is not valid" } */
#include <liboacc.h>

int main(void) {
  OACC_check_cur_dev();
  return 0;
}
