/* A fatal error reaches the standard's callback, then NVIDIA's routine, then stderr. */
/* { dg-shouldfail "callback saw it.*routine saw it.*liboacc: .*Required data not present" } */
#include "support/regions.h"
#include <acc_prof.h>

static void callback(acc_prof_info *info, acc_event_info *details, acc_api_info *api) {
  EXPECT(info->event_type == acc_ev_error && api->device_type == acc_get_device_type());
  EXPECT(details->error_event.error_code == acc_error_not_present);
  EXPECT(strstr(details->error_event.error_message, "not present"));
  puts("callback saw it");
}

static void routine(char *message) {
  EXPECT(strstr(message, "not present"));
  puts("routine saw it");
}

int main(void) {
  int absent = 0;
  acc_prof_register(acc_ev_error, callback, acc_reg);
  acc_set_error_routine(routine);
  OACC_check_present(&absent);
  return 0;
}
