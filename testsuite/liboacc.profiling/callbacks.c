/* A linked-in tool sees every event, with names, lines and threads. */
/* { dg-additional-options "-pthread" } */
/* { dg-output "the runtime shut down" } */
#include "support/regions.h"
#include <acc_prof.h>
#include <pthread.h>

enum { N = 1024 };
static int a[N], counts[acc_ev_last], depth, latest_thread;
static acc_event_t open_events[8];

static bool is_start(acc_event_t event) {
  if (event <= acc_ev_device_shutdown_end) return event % 2 == 1;
  return event >= acc_ev_enter_data_start && event % 2 == 0;
}

static void check_nesting(acc_event_t event, void **tool_info) {
  if (is_start(event)) {
    EXPECT(!*tool_info);
    open_events[depth] = event;
    *tool_info = &open_events[depth++];
  } else if (is_start(event - 1)) {
    EXPECT(depth > 0 && *tool_info == &open_events[--depth] && open_events[depth] == event - 1);
  }
}

static void observe(acc_prof_info *info, acc_event_info *details, acc_api_info *api) {
  acc_event_t event = info->event_type;
  EXPECT(details->event_type == event && info->valid_bytes == _ACC_PROF_INFO_VALID_BYTES);
  counts[event]++;
  latest_thread = info->thread_id;
  check_nesting(event, &details->other_event.tool_info);
  if (event == acc_ev_runtime_shutdown) puts("the runtime shut down");
  if (event == acc_ev_enqueue_launch_start) {
    const acc_launch_event_info *launch = &details->launch_event;
    EXPECT(strcmp(info->src_file, "port.c") == 0 && info->line_no == 10);
    EXPECT(strcmp(launch->kernel_name, "increment") == 0);
    EXPECT(launch->num_gangs * launch->num_workers * launch->vector_length == N);
    EXPECT(info->device_type == acc_get_device_type() && api->device_type == info->device_type);
    EXPECT((api->async_handle != NULL) ==
           (info->device_type == acc_device_nvidia || info->device_type == acc_device_opencl));
  }
  if (event == acc_ev_create || event == acc_ev_delete || event == acc_ev_enqueue_upload_start)
    EXPECT(details->data_event.host_ptr == a && details->data_event.bytes == sizeof a);
  if (event == acc_ev_update_start)
    EXPECT(info->async == 3 && details->other_event.parent_construct == acc_construct_runtime_api);
}

void acc_register_library(acc_prof_reg enter, acc_prof_reg withdraw, acc_prof_lookup_func look_up) {
  EXPECT(look_up("acc_prof_unregister") == (acc_query_fn)withdraw && !look_up("nothing"));
  for (int event = acc_ev_device_init_start; event <= acc_ev_wait_end; event++)
    enter(event, observe, acc_reg);
}

static void *second_thread(void *unused) {
  REGION(.line = 10, .data = a, .count = N);
  return unused;
}

int main(void) {
  REGION(.line = 10, .data = a, .count = N);
  EXPECT(latest_thread == 0);
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, second_thread, NULL) && !pthread_join(thread, NULL));
  EXPECT(latest_thread == 1);
  int moves = acc_deviceptr(a) != a;
  acc_update_self_async(a, sizeof a, 3);
  acc_wait(3);
  acc_delete(a, sizeof a);
  acc_shutdown(acc_get_device_type());

  EXPECT(depth == 0 && a[0] == 2);
  EXPECT(counts[acc_ev_device_init_end] == 1 && counts[acc_ev_device_shutdown_end] == 1);
  EXPECT(counts[acc_ev_create] == 1 && counts[acc_ev_delete] == 1);
  EXPECT(counts[acc_ev_alloc] == moves && counts[acc_ev_free] == moves);
  EXPECT(counts[acc_ev_enqueue_upload_end] == moves &&
         counts[acc_ev_enqueue_download_end] == moves);
  EXPECT(counts[acc_ev_compute_construct_end] == 2 && counts[acc_ev_enqueue_launch_end] == 2);
  EXPECT(counts[acc_ev_enter_data_end] == 2 && counts[acc_ev_exit_data_end] == 1);
  EXPECT(counts[acc_ev_update_end] == 1 && counts[acc_ev_wait_end] >= 3);
  return 0;
}
