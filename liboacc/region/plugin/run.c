#include "region/plugin/run.h"
#include "core/outside.h"
#include "core/present.h"
#include "core/transfer.h"
#include "region/plugin/embedded/launch.h"
#include "region/plugin/late.h"
#include "region/plugin/shape.h"
#include <alloca.h>
#include <string.h>

struct error *run_borrow(struct run *run, size_t size, char **address) {
  struct block **block = &run->blocks[run->block_count];
  TRY(memory_allocate(run->device, MEMORY_DEVICE, size ? size : 1, run->call->queue, block));
  run->block_count++;
  *address = (*block)->address;
  return NULL;
}

void run_give_back(struct run *run, size_t kept) {
  while (run->block_count > kept)
    memory_release(run->device, run->blocks[--run->block_count], queue_mark_now(run->call->queue));
}

static bool is_by_value(const struct run *run, size_t slot) {
  return run->record->slots[slot].passing == PASS_BY_VALUE;
}

/* The emulator could follow a host pointer, where a GPU would fault.  It marks the pointer instead,
   and runs a build of the region that tests each address. */
static char *unmapped(struct run *run, size_t index, char *host) {
  if (host && run->record->inputs[index].dereferenced && !outside_note_pointer(host))
    queue_note_work(run->call->queue); /* that the host could see */
  if (run->device->type != DEVICE_EMULATOR || !host || !run->record->inputs[index].dereferenced ||
      memory_classify(host).kind != MEMORY_PAGEABLE)
    return host;
  run->has_absent_pointer = true;
  return host + ((uintptr_t)(OACC_ABSENT_MARK + index) << OACC_ABSENT_SHIFT);
}

static char *moved_with(struct run *run, size_t index, char *host, size_t slot) {
  char *address = run->call->addresses[slot];
  if (address && host) return address + (host - (char *)run->call->host_addresses[slot]);
  return is_by_value(run, slot) ? host : unmapped(run, index, host);
}

char *run_find_in_clauses(const struct run *run, const char *host) {
  for (size_t slot = 0; slot < run->call->slot_count; slot++) {
    char *start = run->call->host_addresses[slot], *address = run->call->addresses[slot];
    size_t offset = (uintptr_t)host - (uintptr_t)start;
    if (address && address != start && !is_by_value(run, slot) && offset < run->call->sizes[slot])
      return address + offset;
  }
  return NULL;
}

static char *looked_up(struct run *run, size_t index, char *host) {
  if (!host || device_shares(run->device, host)) return host;
  char *address = present_device_address(run->device, host, 1);
  if (address || (address = run_find_in_clauses(run, host))) return address;
  /* The end of one array may be the start of an absent one, so it serves only to be compared. */
  if (!run->record->inputs[index].dereferenced)
    address = present_device_address(run->device, host - 1, 1);
  return address ? address + 1 : unmapped(run, index, host);
}

bool run_gives_back(const struct run *run, const struct record_input *input) {
  return input->kind == INPUT_OUTPUT &&
         (is_by_value(run, input->slot) || !run->call->addresses[input->slot]);
}

static bool comes_back(const struct run *run, const struct record_input *input) {
  return run_gives_back(run, input) && !late_is_result(run, input);
}

static struct error *copy_slot(struct run *run, const struct record_input *input, char **address) {
  const void *host = run->call->host_addresses[input->slot];
  size_t size = input->size ? input->size : run->call->sizes[input->slot];
  if (!host) return NULL;
  TRY(run_borrow(run, size, address));
  if (!device_works_beside_host(run->device) || run->call->queue->synchronous)
    return transfer_to_device(run->call->queue, *address, host, size);
  /* The value is taken at the call, and here a queued copy would read it later. */
  TRY(queue_mark_block(run->device, run->blocks[run->block_count - 1]->busy_until));
  memcpy(*address, host, size);
  return NULL;
}

/* The usual sizes need no call. */
static void read_scalar(union scalar *value, const char *from, size_t size) {
  if (size == sizeof(int64_t))
    memcpy(value, from, sizeof(int64_t));
  else if (size == sizeof(int32_t))
    memcpy(value, from, sizeof(int32_t));
  else
    memcpy(value, from, size);
}

/* The host cannot read such a slot, and the kernels need not have it do so. */
static bool lies_on_device(const struct run *run, size_t slot) {
  const void *host = run->call->host_addresses[slot];
  return run->call->addresses[slot] == host && device_has_own_memory(run->device) &&
         !is_by_value(run, slot) && memory_classify(host).kind == MEMORY_DEVICE;
}

static struct error *gather_input(struct run *run, size_t index) {
  const struct record_input *input = &run->record->inputs[index];
  union scalar *value = &run->inputs[index];
  *value = (union scalar){0};
  if (input->kind == INPUT_FRAME) return run_borrow(run, run->record->frame_size, &value->pointer);
  if (input->kind == INPUT_MACHINE) value->bits = shape_machine_fact(run->device, input->offset);
  if (input->kind >= INPUT_PLANNED) return NULL;
  char *host = run->call->host_addresses[input->slot];
  if (host && input->kind >= INPUT_VALUE && input->kind <= INPUT_LOOKUP &&
      !lies_on_device(run, input->slot))
    read_scalar(value, host + input->offset, input->size);
  switch (input->kind) {
  case INPUT_ADDRESS:
    value->pointer = moved_with(run, index, host, input->slot);
    break;
  case INPUT_REBASED:
    value->pointer = moved_with(run, index, value->pointer, input->data_slot);
    break;
  case INPUT_LOOKUP:
    value->pointer = looked_up(run, index, value->pointer);
    break;
  case INPUT_MEMBER:
    if (host && *(char **)host && memory_classify(*(char **)host).kind == MEMORY_PAGEABLE)
      memcpy(value, *(char **)host + input->offset, input->size);
    break;
  case INPUT_COPY:
    return copy_slot(run, input, &value->pointer);
  case INPUT_OUTPUT:
  case INPUT_ADDRESS_IF_PRESENT:
    if (late_is_result(run, input)) return run_borrow(run, LARGEST_SCALAR, &value->pointer);
    value->pointer = run->call->addresses[input->slot];
    if (comes_back(run, input)) run->result_size += LARGEST_SCALAR;
    break;
  default:
    break;
  }
  return NULL;
}

/* Where only a part of an array is present, the emulator tests that the region stays within it. */
static struct error *list_margins(struct run *run) {
  const struct region_call *call = run->call;
  oacc_margin *margins = alloca((2 * call->slot_count + 1) * sizeof *margins), *next = margins;
  for (size_t slot = 0; slot < call->slot_count; slot++) {
    struct present_part part;
    if (!call->addresses[slot] || call->addresses[slot] == call->host_addresses[slot] ||
        !present_find_part(run->device, call->host_addresses[slot], call->sizes[slot], &part) ||
        !part.margin)
      continue;
    *next++ = (oacc_margin){(uintptr_t)part.device - part.margin, part.margin, slot};
    *next++ = (oacc_margin){(uintptr_t)part.device + part.size, part.margin, slot};
  }
  if (next == margins) return NULL;
  *next++ = (oacc_margin){0};
  size_t size = (size_t)(next - margins) * sizeof *margins;
  TRY(run_borrow(run, size, &run->margins));
  return transfer_to_device(call->queue, run->margins, margins, size);
}

struct error *run_gather_inputs(struct run *run) {
  for (size_t i = 0; i < run->record->input_count; i++) TRY(gather_input(run, i));
  return run->device->type == DEVICE_EMULATOR ? list_margins(run) : NULL;
}

void run_aim_results(struct run *run, char *cell) {
  for (size_t i = 0; i < run->record->input_count; i++) {
    if (!comes_back(run, &run->record->inputs[i])) continue;
    run->inputs[i].pointer = cell;
    cell += LARGEST_SCALAR;
  }
}

void run_store_results(const struct run *run, const char *cell) {
  for (size_t i = 0; i < run->record->input_count; i++) {
    const struct record_input *input = &run->record->inputs[i];
    if (!comes_back(run, input)) continue;
    void *host = run->call->host_addresses[input->slot];
    /* An unchanged constant may be in read-only memory. */
    if (host && memcmp(host, cell, input->size) != 0) memcpy(host, cell, input->size);
    cell += LARGEST_SCALAR;
  }
}
