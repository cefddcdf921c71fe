/* A tool for ACC_PROFLIB, which prints NAME for each launch. */
#include <acc_prof.h>
#include <stdio.h>

#ifndef NAME
#define NAME "the tool"
#endif

static void launched(acc_prof_info *info, acc_event_info *details, acc_api_info *api) {
  (void)details, (void)api;
  printf("%s saw line %d\n", NAME, info->line_no);
}

void acc_register_library(acc_prof_reg enter, acc_prof_reg withdraw, acc_prof_lookup_func look_up) {
  (void)withdraw, (void)look_up;
  enter(acc_ev_enqueue_launch_start, launched, acc_reg);
}
