#include "region/plugin/shape.h"
#include "base/settings.h"
#include "region/plugin/arguments.h"
#include "region/plugin/embedded/launch.h"
#include "region/plugin/reach.h"
#include "region/plugin/stacks.h"
#include "region/plugin/tiles.h"
#include <alloca.h>
#include <string.h>

enum {
  LEAST_GPU_LANES = 32,
  USUAL_LANES = 256,
  MOST_LANES = 1024,
  MOST_WIDE_WORKERS = 15,    /* each has a numbered barrier, beside the gang's */
  TRIPS_FOR_A_LANE = 8,      /* of a vector loop, where there are workers enough */
  LEAST_VECTOR = 4,          /* lanes that read a whole sector of memory */
  BLIND_VECTOR = 8,          /* for rows whose lengths are not known, as in a sparse matrix */
  MOST_GANGS_ACROSS = 65535, /* along the second and third axis */
  SPARSE_LANES = 64,         /* of a gang, where long iterations are too few to fill the device */
  WAVES = 4,                 /* of gangs, when their number is bounded */
  REDUCED_BY_A_LANE = 4,     /* iterations, before a reduction takes another gang */
  GATHERED_BY_A_LANE = 16,   /* likewise before atomic sums take another gang, and its table */
  WORTH_CONSTANTS = 16384,   /* iterations of the outer loops */
  GRID_WIDTH = 128,          /* lanes along the first axis */
  MANY_INPUTS = 12,          /* as for two arrays of assumed shape in three dimensions */
  REDUCED_ROWS = 16,         /* iterations along the second axis for a thread that reduces */
  BLIND_ACROSS = 4,       /* gangs along the first and third axis when the counts are not known */
  LONGEST_EXACT_ROW = 64, /* a longer one wastes few lanes at its end */
  BLIND_LAYERS = 32,
  REDUCING_WIDTH = 64,
  TILE_WIDTH = 16,
  ITERATIONS_FOR_A_CORE = 4096, /* of a light body: fewer do not repay waking a thread */
  STACK_ALIGNMENT = 64,
  CORE_STACK_ALIGNMENT = 4096, /* a core fetches ahead as far as the end of a page */
  STACK_SHARE = 16,            /* the stacks of all gangs take at most such a part of the memory */
  CORES_STACK_SHARE = 4,
  GANG_STACK_IN_LANES = 64 /* a gang's stack is so many times OACC_STACK_SIZE */
};

// NOLINTBEGIN(clang-analyzer-core.DivideZero): every size here is at least 1
static int64_t parts_of(int64_t total, int64_t size) { return (total + size - 1) / size; }
static int64_t power_of_2_above(int64_t value) {
  return value <= 1 ? 1 : INT64_C(2) << (63 - __builtin_clzll((uint64_t)value - 1));
}

/* What the choice weighs of a device. */
struct machine {
  bool is_gpu;
  int64_t units, threads_per_unit, gangs_per_unit, deepest;
};

static struct machine machine_of(const struct device *device, const struct target *target) {
  static const struct machine small_gpu = {true, 2, 1024, 16, 64};
  const struct device_properties *real = &device->properties;
  if (target->is_emulated) return small_gpu;
  return (struct machine){real->is_gpu, real->compute_units, real->threads_per_unit,
                          greatest(real->groups_per_unit, 1), (int64_t)real->max_group_shape[2]};
}

int64_t shape_machine_fact(const struct device *device, enum machine_fact fact) {
  const struct target *target = target_of(device);
  struct machine machine = machine_of(device, target);
  if (!machine.is_gpu) return fact == MACHINE_LANES ? 1 : machine.units;
  return fact == MACHINE_LANES ? USUAL_LANES : machine.units * machine.threads_per_unit;
}

struct request {
  const struct target *target;
  struct machine machine;
  unsigned flags, rows; /* the latter as in the record, if the grid covers its loops */
  bool covers;
  struct sizes sizes;
  int64_t counts[ESTIMATE_COUNT];
  int64_t most_lanes, most_gangs, input_count;
};

static struct request request_for(const struct device *device, const struct target *target,
                                  const struct shape_question *question, size_t kernel_index) {
  const struct record_kernel *kernel = &question->region->kernels[kernel_index];
  struct request request = {.target = target,
                            .machine = machine_of(device, target),
                            .flags = kernel->flags,
                            .sizes = question->sizes,
                            .most_lanes = target->most_lanes,
                            .most_gangs = INT32_MAX,
                            .input_count = (int64_t)question->region->input_count};
  for (int id = 0; id < ESTIMATE_COUNT; id++)
    request.counts[id] = estimate_count(&kernel->estimates[id], question->inputs);
  return request;
}

static bool has_workers(unsigned flags, const struct target *target) {
  return flags & KERNEL_WORKERS && flags & KERNEL_MANY_LANES && target->warp > 1 &&
         setting_number(SETTING_LANES) != 1;
}

static int64_t usual_lanes(const struct request *request) {
  int64_t lanes = (int64_t)setting_number(SETTING_LANES);
  /* NVIDIA's OpenCL does not say whether a kernel has registers for a larger gang. */
  if (!lanes && request->target->type == DEVICE_OPENCL) return USUAL_LANES;
  /* The fewer gangs have a table of sums and a copy of an array, the sooner those are combined. */
  bool has_copies = request->flags & KERNEL_GATHERS && request->counts[GANG_STACK];
  return lanes                                               ? lanes
         : request->flags & KERNEL_MANY_GANGS && !has_copies ? USUAL_LANES
                                                             : MOST_LANES;
}

static int64_t all_spread(const struct request *request) {
  const int64_t *counts = request->counts;
  if (!(request->flags & KERNEL_GRID)) return counts[SPREAD_X];
  double total = (double)counts[SPREAD_X] * (double)counts[SPREAD_Y] * (double)counts[SPREAD_Z];
  return total < (double)UNKNOWN_COUNT ? (int64_t)total : UNKNOWN_COUNT;
}

/* Few iterations that are long do better in small gangs on all compute units than in large ones on
 * some. */
static int64_t lanes_that_reach_all_units(const struct request *request, int64_t lanes) {
  int64_t spread = all_spread(request);
  if (!spread || request->sizes.gangs ||
      request->flags & (KERNEL_LIGHT_BODY | KERNEL_ONE_GANG | KERNEL_GATHERS | KERNEL_TILED))
    return lanes;
  while (lanes > SPARSE_LANES && spread / lanes < 2 * request->machine.units) lanes /= 2;
  return lanes;
}

/* For a gang that is one worker. */
static int64_t choose_lanes(const struct request *request) {
  const int64_t *counts = request->counts;
  int64_t lanes = usual_lanes(request), smallest = request->machine.is_gpu ? LEAST_GPU_LANES : 1;
  if (!(request->flags & KERNEL_MANY_LANES) || request->most_lanes == 1 || lanes == 1) return 1;
  bool is_set = setting_is_set(SETTING_LANES);
  bool is_exact = request->sizes.vector_length && !is_set;
  if (is_exact) lanes = request->sizes.vector_length * greatest(request->sizes.workers, 1);
  bool calls_routine = !counts[LANE_TRIPS] && !counts[SPREAD_X];
  if (calls_routine && !is_exact && !is_set) lanes = USUAL_LANES / 2;
  if (counts[LANE_TRIPS] && !counts[SPREAD_X] && !is_exact)
    lanes = least(lanes, request->flags & KERNEL_RAGGED ? 1 : counts[LANE_TRIPS]);
  if (!is_exact && !is_set) lanes = lanes_that_reach_all_units(request, lanes);
  int64_t warp = request->target->warp;
  if (is_exact && warp > 1 && !(request->flags & KERNEL_GRID))
    return least(parts_of(lanes, warp), request->most_lanes / warp) * warp;
  lanes = power_of_2_above(greatest(lanes, smallest));
  while (lanes > request->most_lanes) lanes /= 2;
  return lanes < smallest ? 1 : lanes;
}

/* A power of 2 within a warp, or whole warps.  Left open, a vector is as short as leaves each lane
   a few iterations, so that short rows share a warp, unless the device would then stand idle. */
static int64_t choose_vector_length(const struct request *request) {
  const int64_t *counts = request->counts;
  int64_t warp = request->target->warp, given = least(request->sizes.vector_length, MOST_LANES);
  if (given) return given < warp ? power_of_2_above(given) : parts_of(given, warp) * warp;
  int64_t rows = greatest(counts[WORKER_SPREAD], counts[WORKER_TRIPS]);
  int64_t trips = counts[LANE_TRIPS] ? counts[LANE_TRIPS] : UNKNOWN_COUNT;
  int64_t longest = least(power_of_2_above(trips), least(usual_lanes(request), USUAL_LANES));
  if (request->sizes.workers || !counts[WORKER_SPREAD]) longest = least(longest, warp);
  if (!rows) return warp;
  int64_t blind = request->flags & KERNEL_RAGGED ? warp : BLIND_VECTOR;
  int64_t length = trips == UNKNOWN_COUNT ? blind : power_of_2_above(trips / TRIPS_FOR_A_LANE);
  int64_t threads = WAVES * request->machine.units * request->machine.threads_per_unit;
  length = greatest(greatest(length, LEAST_VECTOR), parts_of(threads, rows));
  return power_of_2_above(least(length, longest));
}

/* They fill whole warps.  A numbered barrier would wait for ever for a lane that has stopped. */
static int64_t choose_workers(const struct request *request, int64_t length, bool has_stops) {
  int64_t warp = request->target->warp, most = request->most_lanes / length;
  int64_t workers = request->sizes.workers;
  if (length > warp) return has_stops ? 1 : clamp(workers, 1, least(most, MOST_WIDE_WORKERS));
  if (!workers) {
    int64_t rows = greatest(request->counts[WORKER_SPREAD], request->counts[WORKER_TRIPS]);
    workers = rows ? least(usual_lanes(request) / length, rows) : USUAL_LANES / 2 / length;
  }
  int64_t in_a_warp = warp / length;
  return clamp(parts_of(workers, in_a_warp), 1, most / in_a_warp) * in_a_warp;
}

static int64_t resident_gangs(const struct request *request, int64_t lanes) {
  const struct machine *machine = &request->machine;
  return machine->units * clamp(machine->threads_per_unit / lanes, 1, machine->gangs_per_unit);
}

/* A GPU takes a thread for each iteration, unless each gang has a result to combine. */
static int64_t useful_gangs(const struct request *request, int64_t lanes, bool is_known) {
  int64_t resident = resident_gangs(request, lanes);
  if (!request->machine.is_gpu) return least(resident, request->most_gangs);
  if (request->flags & KERNEL_GATHERS) return least(resident, request->most_gangs);
  bool is_bounded = !is_known || (request->flags & KERNEL_FINISHES);
  return least(is_bounded ? resident * WAVES : INT32_MAX, request->most_gangs);
}

/* How many iterations of SPREAD a thread could take, with gangs enough to fill the device. */
static int64_t spare_iterations(const struct request *request, int64_t spread, int64_t lanes) {
  return spread / lanes / resident_gangs(request, lanes) / WAVES;
}

static int64_t iterations_for_a_lane(const struct request *request, int64_t lanes) {
  if (request->flags & KERNEL_GATHERS && request->machine.is_gpu) return GATHERED_BY_A_LANE;
  if (request->flags & KERNEL_BATCHES && !(request->flags & KERNEL_FINISHES) &&
      request->machine.is_gpu)
    return clamp(spare_iterations(request, request->counts[SPREAD_X], lanes), 1, LEAST_BATCH);
  if (!(request->flags & KERNEL_LIGHT_BODY)) return 1;
  if (!request->machine.is_gpu) return ITERATIONS_FOR_A_CORE;
  return request->flags & KERNEL_FINISHES ? REDUCED_BY_A_LANE : 1;
}

/* A short vector is done with a row sooner than a thread starts. */
static int64_t rows_for_a_worker(const struct request *request, int64_t workers, int64_t lanes) {
  int64_t length = lanes / workers, trips = request->counts[LANE_TRIPS];
  if (length >= request->target->warp || !trips || trips > TRIPS_FOR_A_LANE * length) return 1;
  return clamp(spare_iterations(request, request->counts[WORKER_SPREAD] * length, lanes), 1,
               LEAST_BATCH);
}

static int64_t choose_gangs(const struct request *request, int64_t workers, int64_t lanes) {
  if (request->flags & KERNEL_ONE_GANG) return 1;
  if (request->sizes.gangs) return request->sizes.gangs;
  if (!(request->flags & KERNEL_MANY_GANGS)) return 1;
  int64_t spread = all_spread(request), whole = request->counts[GANG_TRIPS];
  int64_t rows = request->counts[WORKER_SPREAD];
  /* A gang that finds its rows short has a worker in every lane. */
  int64_t own_rows = request->flags & KERNEL_RAGGED && workers > 1
                         ? clamp(spare_iterations(request, rows * lanes, lanes), workers, lanes)
                         : workers * rows_for_a_worker(request, workers, lanes);
  int64_t wanted = greatest(greatest(whole, parts_of(rows, own_rows)),
                            parts_of(spread, lanes * iterations_for_a_lane(request, lanes)));
  bool is_known = greatest(spread, greatest(whole, rows)) < UNKNOWN_COUNT;
  return clamp(wanted, 1, useful_gangs(request, lanes, is_known));
}

/* The same threads, in gangs of fewer whole warps, until every compute unit has one. */
static void split_gangs(const struct request *request, struct shape *shape) {
  if (!request->machine.is_gpu || setting_is_set(SETTING_LANES)) return;
  int64_t most = least(2 * request->machine.units - 1, request->most_gangs);
  while (shape->lanes[0] % (2 * LEAST_GPU_LANES) == 0 && 2 * (int64_t)shape->gangs[0] <= most) {
    shape->lanes[0] /= 2;
    shape->gangs[0] *= 2;
  }
}

static int64_t gangs_for_tiles(const struct request *request, int64_t lanes) {
  if (request->sizes.gangs) return request->sizes.gangs;
  int64_t most = request->flags & KERNEL_FINISHES ? useful_gangs(request, lanes, true) : INT32_MAX;
  return clamp(request->counts[TILE_GANGS], 1, least(most, request->most_gangs));
}

/* The widest row of lanes that leaves few of them idle at the end of a row of iterations. */
static int64_t choose_width(int64_t count, int64_t widest) {
  int64_t width = least(power_of_2_above(count), widest);
  while (width > LEAST_GPU_LANES && 8 * (parts_of(count, width) * width - count) > count)
    width /= 2;
  return width;
}

/* The rows that a thread takes, where there are gangs to spare.  Each thread multiplies out the
   strides of Fortran's arrays for itself, which takes longer than one short batch does. */
static int64_t looped_rows(const struct request *request, int64_t lanes) {
  if (!(request->flags & (KERNEL_LIGHT_BODY | KERNEL_BATCHES))) return 1;
  int64_t spare = spare_iterations(request, all_spread(request), lanes);
  bool starts_slowly = request->flags & KERNEL_BATCHES && request->input_count >= MANY_INPUTS;
  return starts_slowly && spare >= 2 * LEAST_BATCH ? 2 * LEAST_BATCH : clamp(spare, 1, LEAST_BATCH);
}

static void choose_grid(const struct request *request, int64_t lanes, struct shape *shape) {
  const int64_t *counts = request->counts;
  bool is_tiled = request->flags & KERNEL_TILED, is_light = request->flags & KERNEL_LIGHT_BODY;
  int64_t widest = request->flags & KERNEL_FINISHES ? REDUCING_WIDTH : GRID_WIDTH;
  int64_t width = choose_width(counts[SPREAD_X], least(lanes, is_tiled ? TILE_WIDTH : widest));
  int64_t height = clamp(lanes / width, 1, power_of_2_above(counts[SPREAD_Y]));
  /* A nest of two has no third loop, so its depth must be 1. */
  int64_t deepest = least(request->machine.deepest, power_of_2_above(counts[SPREAD_Z]));
  int64_t depth = clamp(lanes / width / height, 1, deepest);
  height = lanes / width / depth;
  int64_t looped = looped_rows(request, lanes);
  if (counts[SPREAD_X] > 1 && counts[SPREAD_X] <= LONGEST_EXACT_ROW && !is_tiled && depth == 1 &&
      !(request->flags & KERNEL_SHUFFLES) && counts[SPREAD_X] <= lanes) {
    width = counts[SPREAD_X]; /* a warp then runs on into the next row, with no idle lane */
    int64_t tall = parts_of(greatest(counts[SPREAD_Y], 1), request->rows ? 1 : looped);
    height = parts_of(tall, parts_of(tall, lanes / width));
  }
  bool is_known = all_spread(request) < UNKNOWN_COUNT;
  int64_t limit = useful_gangs(request, lanes, is_known);
  int64_t across = greatest(parts_of(counts[SPREAD_X], width), 1);
  int64_t layers = greatest(parts_of(counts[SPREAD_Z], depth), 1);
  if (!request->covers) {
    across = least(across, least(limit, is_known ? limit : BLIND_ACROSS));
    layers = least(layers, least(limit / across, is_known ? MOST_GANGS_ACROSS : BLIND_LAYERS));
  }
  int64_t most_down = clamp(limit / across / layers, 1, MOST_GANGS_ACROSS);
  if (request->rows) most_down = MOST_GANGS_ACROSS;
  /* Each thread takes a few rows, once there are gangs enough to fill the device all the same. */
  int64_t each = request->rows;
  if (!each) {
    each = looped;
    /* A gang that finishes has much to do besides its rows, so one wave of them is enough. */
    if (is_light && request->flags & KERNEL_FINISHES)
      each = clamp(parts_of(all_spread(request) / lanes, resident_gangs(request, lanes)), 1,
                   REDUCED_ROWS);
    if (counts[SPREAD_Y] < UNKNOWN_COUNT)
      each = greatest(each, parts_of(counts[SPREAD_Y], height * most_down));
  }
  int64_t rows = least(each * height, INT32_MAX);
  *shape = (struct shape){
      .gangs = {across, clamp(parts_of(counts[SPREAD_Y], rows), 1, most_down), layers},
      .lanes = {width, height, depth},
      .rows = (unsigned)rows};
}

/* Whether the kernel sees the same value, and not the device's copy of it. */
static bool is_exact(const struct record_region *region, const struct region_call *call,
                     const struct record_formula *estimate) {
  for (size_t i = 0; i < estimate->term_count; i++) {
    if (estimate->terms[i].kind != TERM_INPUT) continue;
    const struct record_input *input = &region->inputs[estimate->terms[i].number];
    bool is_by_value = input->kind == INPUT_VALUE && !call->addresses[input->slot];
    if (!is_by_value && input->kind < INPUT_PLANNED) return false;
  }
  return true;
}

static bool can_cover(const struct shape_question *question, const struct record_kernel *kernel,
                      const struct region_call *call) {
  const int64_t longest[] = {OACC_LONGEST_AXIS / 2, MOST_GANGS_ACROSS, MOST_GANGS_ACROSS};
  int64_t all = 1;
  for (int axis = 0; axis < 3; axis++) {
    const struct record_formula *estimate = &kernel->estimates[SPREAD_X + axis];
    int64_t count = estimate_count(estimate, question->inputs);
    if (count > longest[axis] || !is_exact(question->region, call, estimate)) return false;
    all *= greatest(count, 1);
  }
  return all <= INT32_MAX;
}

static uint64_t small_sizes(const struct shape_question *question, const struct region_call *call,
                            const struct target *target) {
  uint64_t constants = 0;
  for (size_t i = 0, shift = 0; i < question->region->input_count && shift < 64; i++) {
    uint64_t largest = arguments_largest_constant(&question->region->inputs[i], target);
    if (!largest) continue;
    size_t slot = question->region->inputs[i].slot;
    bool is_on_device =
        question->region->slots[slot].passing == PASS_MAPPED_IF_PRESENT && call->addresses[slot];
    if (question->inputs[i].bits <= largest && !is_on_device)
      constants |= question->inputs[i].bits << shift;
    shift += CHAR_BIT;
  }
  return constants;
}

static bool is_large(const struct request *request) {
  const int64_t *counts = request->counts;
  int64_t outer =
      greatest(all_spread(request), greatest(counts[GANG_TRIPS], counts[WORKER_SPREAD]));
  return outer >= WORTH_CONSTANTS && outer < UNKNOWN_COUNT;
}

struct variant shape_variant(const struct shape_question *question,
                             const struct region_call *call) {
  const struct device *device = call->queue->device;
  const struct record_region *region = question->region;
  const struct target *target = target_of(device);
  struct variant variant = {.covers = target->most_lanes > 1 && *region->code.covering_text,
                            .is_strided = !arguments_are_dense(region, question->inputs)};
  bool gains_by_constants = target->most_lanes > 1 || target->type == DEVICE_MULTICORE;
  uint64_t constants = gains_by_constants ? small_sizes(question, call, target) : 0;
  bool is_first = true;
  tiles_choose(region, question->inputs, target, machine_of(device, target).units, &variant);
  bool *is_reached = alloca(region->kernel_count + 1);
  reach_kernels(region, question->inputs, is_reached);
  for (size_t i = 0; i < region->kernel_count; i++) {
    const struct record_kernel *kernel = &region->kernels[i];
    if (!is_reached[i]) continue;
    if (variant.covers && kernel->flags & KERNEL_GRID)
      variant.covers = can_cover(question, kernel, call);
    if (!constants && !has_workers(kernel->flags, target)) continue;
    struct request request = request_for(device, target, question, i);
    if (is_large(&request)) variant.constants = constants;
    if (!has_workers(kernel->flags, target)) continue;
    int64_t length = choose_vector_length(&request);
    variant.wide_workers |= length > target->warp && question->sizes.workers > 1;
    /* A longer one may be more than the built kernel has registers for. */
    bool agrees = length <= USUAL_LANES && (is_first || length == variant.vector_length);
    variant.vector_length = agrees ? (int)length : 0;
    is_first = false;
  }
  return variant;
}

/* What the kernel is known to need, or else a setting's worth for so many LANES. */
static size_t stack_size(int64_t known, bool is_open, int64_t lanes) {
  int64_t allowance = (int64_t)setting_number(SETTING_STACK_SIZE) * lanes;
  int64_t size = known >= UNKNOWN_COUNT ? allowance : known + (is_open ? allowance : 0);
  return (size_t)parts_of(size, STACK_ALIGNMENT) * STACK_ALIGNMENT;
}

static struct stacks_of_a_gang choose_stacks(const struct linked *linked,
                                             const struct request *request, int64_t workers,
                                             int64_t lanes) {
  const struct target *target = linked->parts.target;
  unsigned needs = linked->parts.needs;
  if (needs & NEEDS_HEAP && !target->has_heap) needs |= NEEDS_ANY_STACK;
  if (!(request->flags & KERNEL_WORKERS)) needs &= ~NEEDS_WORKER_STACK;
  const int64_t *counts = request->counts;
  struct stacks_of_a_gang stacks = {
      .gang = stack_size(counts[GANG_STACK], needs & NEEDS_GANG_STACK, GANG_STACK_IN_LANES),
      .worker = stack_size(counts[WORKER_STACK], needs & NEEDS_WORKER_STACK,
                           parts_of(GANG_STACK_IN_LANES, workers)),
      .lane = stack_size(counts[LANE_STACK], needs & NEEDS_LANE_STACK,
                         lanes == 1 ? GANG_STACK_IN_LANES : 1)};
  if (target->most_lanes == 1) /* its text has one stack */
    stacks = (struct stacks_of_a_gang){
        .gang =
            parts_of((int64_t)(stacks.gang + stacks.worker + stacks.lane), CORE_STACK_ALIGNMENT) *
            CORE_STACK_ALIGNMENT};
  stacks.all = stacks.gang + (size_t)workers * stacks.worker + (size_t)lanes * stacks.lane;
  return stacks;
}

/* A size beyond the ROOM may belong to a call that is never made. */
static void add_stacks_of_routines(const struct linked *linked, const union scalar *inputs,
                                   int64_t room, int64_t *counts) {
  int64_t bytes[STACK_SCOPES];
  if (!linked->parts.sizes_stacks || !stacks_of_routines(&linked->parts, inputs, bytes)) return;
  for (int scope = 0; scope < STACK_SCOPES; scope++) {
    int64_t sharers = scope && linked->parts.target->most_lanes > 1 ? LEAST_GPU_LANES : 1;
    counts[GANG_STACK + scope] =
        (int64_t)stack_size(counts[GANG_STACK + scope], false, scope ? 1 : GANG_STACK_IN_LANES) +
        least(bytes[scope], room / sharers);
  }
}

/* Stacks for more gangs than can run at once would be wasted. */
static int64_t gangs_at_once(const struct linked *linked, size_t kernel_index,
                             const struct request *request, int64_t lanes) {
  const struct backend *backend = linked->device->backend;
  struct launch launch = {.dimensions = 1, .group = {(size_t)lanes, 1, 1}};
  int each = 0;
  if (linked->parts.sizes_stacks && backend->resident_groups)
    error_free(
        backend->resident_groups(linked->kernels[kernel_index]->info->handle, &launch, &each));
  return each ? each * request->machine.units : resident_gangs(request, lanes);
}

static void choose_afresh(const struct linked *linked, size_t kernel_index,
                          const struct shape_question *question, struct shape *shape) {
  const struct target *target = linked->parts.target;
  struct request request = request_for(linked->device, target, question, kernel_index);
  request.covers = linked->variant.covers && target->most_lanes > 1;
  request.rows = request.covers ? question->region->kernels[kernel_index].rows : 0;
  request.most_lanes =
      least(request.most_lanes, (int64_t)linked->kernels[kernel_index]->info->max_group_size);
  /* Large private arrays leave room for fewer lanes. */
  int64_t room = (int64_t)linked->device->properties.memory /
                 (request.machine.is_gpu ? STACK_SHARE : CORES_STACK_SHARE);
  add_stacks_of_routines(linked, question->inputs, room, request.counts);
  int64_t each_lane = request.counts[LANE_STACK] < UNKNOWN_COUNT ? request.counts[LANE_STACK] : 0;
  while (request.most_lanes >= 2 * greatest(LEAST_GPU_LANES, linked->variant.vector_length) &&
         request.most_lanes * each_lane > room)
    request.most_lanes = power_of_2_above(request.most_lanes) / 2;
  int64_t workers = 1, length = 0;
  bool is_tiled = tiles_are_used(linked->variant, kernel_index);
  if (is_tiled) {
    length = clamp(request.counts[TILE_LANES], 1, request.most_lanes);
  } else if (has_workers(request.flags, target)) {
    length = least(choose_vector_length(&request), request.most_lanes);
    workers = choose_workers(&request, length, linked->parts.has_stops);
  } else {
    length = choose_lanes(&request);
  }
  int64_t lanes = workers * length;

  struct stacks_of_a_gang stacks = choose_stacks(linked, &request, workers, lanes);
  if (stacks.all)
    request.most_gangs =
        clamp(room / (int64_t)stacks.all, 1, gangs_at_once(linked, kernel_index, &request, lanes));
  if (request.flags & KERNEL_FINISHES && !linked->orders_gangs) request.most_gangs = 1;
  if (is_tiled)
    *shape =
        (struct shape){.gangs = {gangs_for_tiles(&request, lanes), 1, 1}, .lanes = {lanes, 1, 1}};
  else if (request.flags & KERNEL_GRID && target->most_lanes > 1)
    choose_grid(&request, lanes, shape);
  else
    *shape = (struct shape){.gangs = {choose_gangs(&request, workers, lanes), 1, 1},
                            .lanes = {length, workers, 1}};
  if (request.flags & KERNEL_SPLITS && !is_tiled && !stacks.all) split_gangs(&request, shape);
  shape->gang_count = shape->gangs[0] * shape->gangs[1] * shape->gangs[2];
  shape->stacks = stacks;
}
// NOLINTEND(clang-analyzer-core.DivideZero)

static void keep_first(struct first_shape *first, const struct record_kernel *kernel,
                       const struct shape_question *question, const struct shape *shape) {
  for (const struct record_formula *estimate = kernel->estimates;
       estimate < kernel->estimates + ESTIMATE_COUNT; estimate++)
    for (size_t i = 0; i < estimate->term_count; i++) {
      if (estimate->terms[i].kind != TERM_INPUT) continue;
      size_t index = (size_t)estimate->terms[i].number, at = 0;
      while (at < first->input_count && first->inputs[at].index != index) at++;
      if (at == MOST_DECIDING_INPUTS) return;
      first->inputs[at].index = index;
      first->inputs[at].bits = question->inputs[index].bits;
      first->input_count += at == first->input_count;
    }
  first->sizes = question->sizes;
  first->shape = *shape;
  first->ready = true;
}

const struct shape *shape_choose(const struct linked *linked, size_t kernel_index,
                                 const struct shape_question *question, struct shape *room) {
  struct first_shape *first = &linked->first_shapes[kernel_index];
  bool is_same = first->ready && memcmp(&first->sizes, &question->sizes, sizeof first->sizes) == 0;
  for (size_t i = 0; is_same && i < first->input_count; i++)
    is_same = question->inputs[first->inputs[i].index].bits == first->inputs[i].bits;
  if (is_same) return &first->shape;
  choose_afresh(linked, kernel_index, question, room);
  if (!first->claimed && !linked->parts.sizes_stacks && !atomic_exchange(&first->claimed, true))
    keep_first(first, &question->region->kernels[kernel_index], question, room);
  return room;
}
