#include "abi/plugin/directives.h"
#include "core/delivery.h"
#include "core/transfer.h"
#include "entry/openacc.h"
#include "entry/wait.h"
#include "region/apart.h"
#include "region/compute.h"
#include "region/data.h"
#include "region/directive.h"
#include "region/plugin/unit.h"
#include <alloca.h>
#include <openacc.h>
#include <stdlib.h>

static const enum construct constructs[SITE_KIND_COUNT] = {
    [SITE_COMPUTE] = CONSTRUCT_PARALLEL,      [SITE_DATA] = CONSTRUCT_DATA,
    [SITE_HOST_DATA] = CONSTRUCT_HOST_DATA,   [SITE_DECLARE] = CONSTRUCT_DECLARE,
    [SITE_ENTER_DATA] = CONSTRUCT_ENTER_DATA, [SITE_EXIT_DATA] = CONSTRUCT_EXIT_DATA,
    [SITE_UPDATE] = CONSTRUCT_UPDATE,         [SITE_WAIT] = CONSTRUCT_WAIT};

static struct device *begin(struct oacc_site *site, const struct directive **directive,
                            const void *caller) {
  boundary_check(directive_of(site, directive));
  activity_context = (struct activity_context){
      .construct = constructs[(*directive)->kind], .site = (*directive)->site, .caller = caller};
  return entry_device();
}

/* A region that the program is running itself, while something watches. */
struct watched_region {
  struct watched_region *outer;
  unsigned depth;
  struct activity activity;
  struct activity_context context;
};
static _Thread_local struct watched_region *watched;
static _Thread_local unsigned host_depth;

static int leave_to_program(const struct activity *activity) {
  host_depth++;
  if (activity->queue) {
    struct watched_region *region = malloc(sizeof *region);
    if (!region) boundary_fail(error_no_host_memory());
    *region = (struct watched_region){watched, host_depth, *activity, activity_context};
    watched = region;
  }
  entry_end();
  return 1;
}

void oacc_plugin_compute_end(void) {
  struct watched_region *region = watched;
  if (region && region->depth == host_depth) {
    watched = region->outer;
    activity_context = region->context;
    entry_finish(region->activity.queue, &region->activity, NULL);
    free(region);
  }
  host_depth--;
}

static struct error *declare_device_data(const struct directive *directive, struct device *device,
                                         const struct slot *slots, bool is_over) {
  for (size_t i = 0; directive->roles & 1U << ROLE_DEVICE_DATA && i < directive->count; i++) {
    if (directive->slots[i].role != ROLE_DEVICE_DATA) continue;
    if (is_over)
      memory_withdraw_foreign(device, slots[i].host);
    else
      TRY(memory_declare_foreign(device, slots[i].host));
  }
  return NULL;
}

/* Whether taking the region's inputs could read what a kernel can write. */
static bool reads_shared_memory(const struct directive *directive, const struct region_code *code,
                                const struct device *device, void *const *hosts,
                                const size_t *sizes) {
  for (size_t i = 0; i < directive->count; i++) {
    enum slot_role role = directive->slots[i].role;
    if (role == ROLE_ROWS) return true;
    bool is_used_in_place = role == ROLE_DATA && code->slots[i].passing == SLOT_MAPPED &&
                            sizes[i] < SIZE_DESCRIBED && device_shares(device, hosts[i]);
    if (hosts[i] && role != ROLE_DEVICE_DATA && !is_used_in_place &&
        memory_classify(hosts[i]).kind != MEMORY_PAGEABLE)
      return true;
  }
  return false;
}

static struct error *run(const struct directive *directive, struct region_code *code,
                         struct region_call *call, void **hosts, size_t *sizes) {
  struct device *device = call->queue->device;
  if (!device_has_own_memory(device)) {
    call->addresses = hosts;
    return code->launch(code, call);
  }
  if (stretch_may_write_shared_memory() &&
      reads_shared_memory(directive, code, device, hosts, sizes))
    TRY(stretch_catch_up());
  struct clauses clauses = {.queue = call->queue,
                            .count = directive->count,
                            .slots = alloca(directive->count * sizeof(struct slot)),
                            .addresses = alloca(directive->count * sizeof(void *))};
  TRY(directive_read(directive, &clauses, hosts, sizes, code->slots));
  TRY(declare_device_data(directive, device, clauses.slots, false));
  TRY(region_run_clauses(code, call, &clauses));
  directive_forget(&clauses);
  return declare_device_data(directive, device, clauses.slots, true);
}

/* The pointers in no clause count too. */
static struct error *check_apart(const struct directive *directive, const struct region_code *code,
                                 struct device *device, void *const *hosts, const size_t *sizes) {
  const struct record_region *record = ((const struct plugin_region *)code)->record;
  for (const struct record_input *input = record->inputs;
       input < record->inputs + record->input_count; input++)
    if (input->kind == INPUT_LOOKUP && input->dereferenced && hosts[input->slot])
      TRY(apart_check(device, *(void **)((char *)hosts[input->slot] + input->offset), input->name));
  return apart_check_slots(directive, device, hosts, sizes);
}

int oacc_plugin_compute(struct oacc_site *site, void **hosts, size_t *sizes, int on_device,
                        int async, int gangs, int workers, int vector_length) {
  const struct directive *directive;
  struct device *device = begin(site, &directive, CALLER);
  bool is_host = device->type == DEVICE_HOST || !on_device;
  struct region_code *code =
      region_find((region_function *)site, is_host ? DEVICE_MULTICORE : device->type);
  if (!code)
    boundary_fail(error_new(OACC_ERROR_UNSUPPORTED,
                            "this region runs before the constructor that registers it"));
  activity_context.construct = code->construct;
  if (!on_device) {
    /* It runs here and now, but still in its queue's order. */
    boundary_check(wait_for_one(device, async, ASYNC_SYNC));
    boundary_check(device_open(DEVICE_HOST, 0, &device));
  } else {
    boundary_check(directive_check_capture(directive, device));
    if (device->has_copies_apart)
      boundary_check(check_apart(directive, code, device, hosts, sizes));
  }
  struct region_call call = {.queue = entry_queue(device, async),
                             .slot_count = directive->count,
                             .late_count = directive->late_count,
                             .host_addresses = hosts,
                             .sizes = sizes,
                             .leaves_to_host = &is_host,
                             .dimensions = {gangs, workers, vector_length}};
  boundary_check(stretch_use_queue(call.queue));
  struct activity activity;
  report_begin(&activity, ACTIVITY_COMPUTE, call.queue, false);
  if (!is_host) boundary_check(run(directive, code, &call, hosts, sizes));
  if (is_host) return leave_to_program(&activity);
  entry_finish(call.queue, &activity, NULL);
  return 0;
}

void oacc_plugin_await(void *result) { boundary_check(delivery_flush(result, 1)); }

void oacc_plugin_device_value(const void *pointer, const void *variable, void *copy, size_t size) {
  struct device *device = entry_device();
  if (!pointer || device_shares(device, pointer) || present_holds(device, pointer, 1) ||
      memory_classify(pointer).kind == MEMORY_DEVICE)
    return;
  const void *address = present_device_address(device, variable, size);
  if (!address) return;
  struct queue *queue = entry_queue(device, ASYNC_SYNC);
  boundary_check(stretch_catch_up());
  boundary_check(queue_wait_all(device));
  boundary_check(transfer_to_host(queue, copy, address, size));
  boundary_check(queue_wait(queue));
}

void oacc_plugin_stretch(int uses_memory) { stretch_continue(uses_memory); }

void oacc_plugin_stretch_end(void) { boundary_check(stretch_end()); }

void oacc_plugin_stretch_uses_memory(void) { boundary_check(stretch_use_memory()); }

void oacc_plugin_stretch_call(const void *callee) { boundary_check(stretch_call(callee)); }

int oacc_plugin_stretch_enter(const void *function) { return stretch_enter(function); }

void oacc_plugin_stretch_return(int was_entered_in_stretch) {
  if (!was_entered_in_stretch) boundary_check(stretch_end());
}

void oacc_plugin_data_start(struct oacc_site *site, void **hosts, size_t *sizes, int async) {
  const struct directive *directive;
  struct device *device = begin(site, &directive, CALLER);
  boundary_check(directive_check_capture(directive, device));
  if (device->has_copies_apart) boundary_check(apart_check_slots(directive, device, hosts, sizes));
  struct queue *queue = entry_queue(device, async);
  struct data_region *region = data_region_new(directive->count);
  region->clauses.queue = queue;
  boundary_check(directive_read(directive, &region->clauses, hosts, sizes, NULL));
  data_region_start(region, hosts);
}

void oacc_plugin_data_end(void) { data_region_end(); }

void oacc_plugin_data(struct oacc_site *site, void **hosts, size_t *sizes, int async) {
  const struct directive *directive;
  struct device *device = begin(site, &directive, CALLER);
  boundary_check(directive_check_capture(directive, device));
  if (device->has_copies_apart) boundary_check(apart_check_slots(directive, device, hosts, sizes));
  struct clauses clauses = {.queue = entry_queue(device, async),
                            .count = directive->count,
                            .slots = alloca((directive->count + 1) * sizeof(struct slot)),
                            .hold = HOLD_DYNAMIC};
  boundary_check(directive_read(directive, &clauses, hosts, sizes, NULL));
  data_directive_run(&clauses, constructs[directive->kind]);
  directive_forget(&clauses);
}

void oacc_plugin_allocated(void *data, size_t size) {
  if (data) acc_create_async(data, size, acc_async_sync);
}

void oacc_plugin_freeing(void *data) {
  if (!data) return;
  acc_delete_finalize(data, 1);
  struct device *device = entry_begin(CONSTRUCT_DECLARE, CALLER);
  if (!device_shares(device, data) && present_holds(device, data, 1))
    boundary_fail(
        error_as(acc_error_present,
                 error_new(OACC_ERROR_INVALID_ARGUMENT,
                           "a declared array is deallocated inside a construct that holds it")));
  entry_end();
}

void oacc_plugin_wait(struct oacc_site *site, int async, int number, int queue) {
  const struct directive *directive;
  struct device *device = begin(site, &directive, CALLER);
  /* No queue can follow another device's, so there the host waits. */
  bool is_current = number < 0 || number == device->number;
  boundary_check(wait_for_one(is_current ? device : entry_numbered_device(number), queue,
                              is_current ? async : ASYNC_SYNC));
  entry_end();
}

void oacc_plugin_wait_all(struct oacc_site *site, int async) {
  const struct directive *directive;
  boundary_check(wait_for_all(begin(site, &directive, CALLER), async));
  entry_end();
}

void oacc_plugin_device(enum device_action action, int type, int has_number, int number) {
  acc_device_t asked = type == acc_device_current ? acc_get_device_type() : (acc_device_t)type;
  if (action == DEVICE_ACTION_INIT)
    has_number ? acc_init_device(number, asked) : acc_init(asked);
  else if (action == DEVICE_ACTION_SHUTDOWN)
    has_number ? acc_shutdown_device(number, asked) : acc_shutdown(asked);
  else
    has_number ? acc_set_device_num(number, asked) : acc_set_device_type(asked);
}

void oacc_plugin_default_async(int async) { acc_set_default_async(async); }

int oacc_plugin_device_type(void) { return acc_get_device_type(); }
