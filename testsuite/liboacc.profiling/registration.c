/* Order, reference counts and toggles of callbacks. */
/* { dg-devices emulator } */
#include "support/regions.h"
#include <acc_callback.h>

static char calls[8];

#define CALLBACK(name)                                                                             \
  static void name(acc_callback_info *info, acc_event_info *details, acc_api_info *api) {          \
    (void)info, (void)details, (void)api;                                                          \
    calls[strlen(calls)] = #name[0];                                                               \
  }
CALLBACK(a)
CALLBACK(b)

static bool calls_are(const char *expected) {
  memset(calls, 0, sizeof calls);
  int absent = 0;
  acc_delete(&absent, sizeof absent);
  return strcmp(calls, expected) == 0;
}

int main(void) {
  const acc_event_t start = acc_ev_exit_data_start, end = acc_ev_exit_data_end;
  EXPECT(calls_are(""));
  acc_callback_register(start, a, acc_reg);
  acc_callback_register(start, b, acc_reg);
  acc_callback_register(start, a, acc_reg);
  acc_prof_register(end, a, acc_reg);
  acc_prof_register(end, b, acc_reg);
  acc_prof_register((acc_event_t)-1, a, acc_reg);
  acc_prof_register(acc_ev_last, a, acc_reg);
  EXPECT(calls_are("abba"));
  acc_prof_unregister(start, a, acc_reg);
  acc_prof_unregister(end, b, acc_toggle);
  EXPECT(calls_are("aba"));
  acc_callback_unregister(start, a, acc_reg);
  acc_prof_register(end, b, acc_toggle);
  EXPECT(calls_are("bba"));
  acc_prof_unregister(end, NULL, acc_toggle);
  EXPECT(calls_are("b"));
  for (acc_register_t how = acc_toggle; how <= acc_toggle_per_thread; how++) {
    acc_prof_unregister(acc_ev_none, NULL, how);
    EXPECT(calls_are(""));
    acc_prof_register(acc_ev_none, NULL, how);
    EXPECT(calls_are("b"));
  }
  return 0;
}
