#include "core/device.h"
#include "base/ranks.h"
#include "base/settings.h"
#include "core/inherited.h"
#include "core/present.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
  const char *name;
  const struct backend *backend;
  const char *header; /* without which the backend is left out */
} types[DEVICE_TYPE_COUNT] = {
#ifdef HAVE_CUDA
    [DEVICE_NVIDIA] = {"nvidia", &cuda_backend, NULL},
#else
    [DEVICE_NVIDIA] = {"nvidia", NULL, "cuda.h"},
#endif
#ifdef HAVE_OPENCL
    [DEVICE_OPENCL] = {"opencl", &opencl_backend, NULL},
#else
    [DEVICE_OPENCL] = {"opencl", NULL, "CL/cl.h"},
#endif
    [DEVICE_MULTICORE] = {"multicore", &multicore_backend, NULL},
    [DEVICE_EMULATOR] = {"emulator", &emulator_backend, NULL},
    [DEVICE_HOST] = {"host", &host_backend, NULL},
};

static struct device *_Atomic devices[MAX_DEVICES];
/* Recursive, since an observer of the opening may ask about devices. */
static pthread_mutex_t opening_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned inherited_count; /* the devices that a parent process opened */
/* How many devices each vendor's driver gave, to this process and to its parents. */
static atomic_int driver_counts[DEVICE_TYPE_COUNT];
static int inherited_driver_counts[DEVICE_TYPE_COUNT];
static unsigned (*_Atomic code_survey)(void);
static struct error *(*_Atomic first_use_hook)(void);

/* Zero is no choice. */
struct choice {
  atomic_int type_plus_one, numbers_plus_one[DEVICE_TYPE_COUNT];
};
static _Thread_local struct choice own_choice;
static _Thread_local struct device *current;
/* Codes choose a device for their rank and then start threads, which must not go back to 0. */
static struct choice main_threads_choice;

const char *device_type_name(enum device_type type) { return types[type].name; }
const struct backend *device_type_backend(enum device_type type) { return types[type].backend; }
void device_set_first_use_hook(struct error *(*hook)(void)) { first_use_hook = hook; }
void device_set_code_survey(unsigned (*survey)(void)) { code_survey = survey; }
struct device *device_at(unsigned index) {
  return index < MAX_DEVICES ? devices[index] : NULL;
}

/* Runs in a forked child.  The program may still hold arrays, programs and memory of the parent's
   devices, which lead to a backend without passing device_open. */
static void disown_devices(void) {
  opening_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  for (struct device *device = NULL; (device = device_at(inherited_count)); inherited_count++)
    if (!device->properties.synchronous) device->backend = &inherited_backend;
  for (int type = 0; type < DEVICE_TYPE_COUNT; type++)
    inherited_driver_counts[type] = driver_counts[type];
  current = NULL;
}

static void watch_for_forks(void) { pthread_atfork(NULL, NULL, disown_devices); }

static _Thread_local unsigned openings;
bool device_is_opening(void) { return openings; }

struct error *device_count(enum device_type type, int *count) {
  static pthread_once_t watch_once = PTHREAD_ONCE_INIT;
  pthread_once(&watch_once, watch_for_forks);
  *count = inherited_driver_counts[type];
  if (*count) return NULL;
  if (!types[type].backend)
    return error_new(OACC_ERROR_NO_DEVICE, "this liboacc was built without %s, so it lacks %s",
                     types[type].header, types[type].name);
  openings++; /* it may load a driver, whose constructors allocate */
  struct error *error = types[type].backend->count(count);
  openings--;
  TRY(error);
  if (type == DEVICE_NVIDIA || type == DEVICE_OPENCL) driver_counts[type] = *count;
  return NULL;
}

struct error *device_check_exists(enum device_type type, int number) {
  TRY(settings_check());
  int count = 0;
  struct error *error = device_count(type, &count);
  if (error)
    return error_append(error_prefix(error_as(acc_error_device_type_unavailable, error),
                                     "no %s device can be used", types[type].name),
                        "\n  ACC_DEVICE_TYPE chooses another type; oacc-info lists them");
  if (number >= 0 && number < count) return NULL;
  return error_new(OACC_ERROR_NO_DEVICE,
                   "device number %d is out of range: there %s %d %s device%s, numbered from 0\n"
                   "  ACC_DEVICE_NUM and ACC_DEVICE_TYPE choose the device; oacc-info lists them",
                   number, count == 1 ? "is" : "are", count, types[type].name,
                   count == 1 ? "" : "s");
}

struct error *device_describe(enum device_type type, int number,
                              struct device_properties *properties) {
  TRY(device_check_exists(type, number));
  *properties = (struct device_properties){0};
  return types[type].backend->describe(number, properties);
}

struct device *device_if_open(enum device_type type, int number) {
  struct device *device = NULL;
  for (unsigned index = 0; (device = device_at(index)); index++)
    if (device->type == type && device->number == number) break;
  return device;
}

static atomic_bool exit_has_begun;
static _Thread_local bool is_exiting_thread;
static void (*_Atomic exit_hook)(struct device *);
void device_set_exit_hook(void (*hook)(struct device *)) { exit_hook = hook; }

static void meet_exit(int status, void *opened) {
  (void)status;
  struct device *device = opened;
  is_exiting_thread = true;
  exit_has_begun = true;
  if (exit_hook && device->index >= inherited_count) exit_hook(device);
}

bool device_exit_has_begun(void) { return exit_has_begun; }
bool device_exit_is_another_threads(void) { return exit_has_begun && !is_exiting_thread; }

static struct error *start(struct device *device) {
  TRY(device_describe(device->type, device->number, &device->properties));
  TRY(queue_set_create(device));
  TRY(memory_create(device));
  TRY(present_table_create(device));
  while (device_at(device->index)) device->index++;
  if (device->index == MAX_DEVICES)
    return error_new(OACC_ERROR_OVERFLOW, "at most %d devices can be open", MAX_DEVICES);
  /* Last, since a backend's device cannot be closed again. */
  TRY(device->backend->open(device->number, &device->handle));
  /* Exit handlers run last to first, so this comes before those that the driver has just added. */
  (void)on_exit(meet_exit, device);
  devices[device->index] = device;
  return NULL;
}

static struct error *open_new(enum device_type type, int number, struct device **result) {
  TRY(device_check_exists(type, number));
  if (inherited_driver_counts[type])
    return error_new(OACC_ERROR_UNSUPPORTED,
                     "the %s driver was started before a fork, and does not work in the child: "
                     "fork before the first OpenACC call, or exec in the child",
                     types[type].name);
  struct device *device = malloc(sizeof *device);
  if (!device) return error_no_host_memory();
  *device = (struct device){.type = type, .number = number, .backend = types[type].backend};
  struct activity activity = {.kind = ACTIVITY_DEVICE_INIT, .device = device};
  activity_begin(&activity);
  struct error *error = error_as(acc_error_device_init, start(device));
  activity_end(&activity);
  if (!error) {
    *result = device;
    return NULL;
  }
  free(device->present);
  free(device->memory);
  free(device->queues);
  free(device);
  return error_append(error_prefix(error, "cannot open %s device %d", types[type].name, number),
                      "\n  ACC_DEVICE_TYPE and ACC_DEVICE_NUM choose another");
}

struct error *device_run_first_use_hook(void) {
  pthread_mutex_lock(&opening_lock);
  struct error *(*hook)(void) = atomic_exchange(&first_use_hook, NULL);
  struct error *error = hook ? hook() : NULL;
  pthread_mutex_unlock(&opening_lock);
  return error;
}

struct error *device_open(enum device_type type, int number, struct device **device) {
  *device = device_if_open(type, number);
  if (*device && (*device)->index < inherited_count && type != DEVICE_HOST)
    return error_prefix(inherited_refusal(), "%s device %d", types[type].name, number);
  if (*device) return NULL;
  pthread_mutex_lock(&opening_lock);
  openings++;
  struct error *error = device_run_first_use_hook();
  *device = device_if_open(type, number);
  if (!error && !*device) error = open_new(type, number, device);
  openings--;
  pthread_mutex_unlock(&opening_lock);
  return error;
}

/* The GPUs that can compute in double precision, which backends number first.  CUDA has no other
   kind of device, and a forked child cannot ask it. */
static int gpu_count(enum device_type type) {
  int count = 0;
  error_free(device_count(type, &count));
  for (int number = 0; type != DEVICE_NVIDIA && number < count; number++) {
    struct device_properties properties = {0};
    error_free(types[type].backend->describe(number, &properties));
    if (!properties.is_gpu || !properties.has_fp64) return number;
  }
  return count;
}

static enum device_type best_type(void) {
  unsigned (*survey)(void) = code_survey;
  unsigned usable = survey ? survey() : ~0U;
  if (usable & 1U << DEVICE_NVIDIA && gpu_count(DEVICE_NVIDIA)) return DEVICE_NVIDIA;
  if (usable & 1U << DEVICE_OPENCL && gpu_count(DEVICE_OPENCL)) return DEVICE_OPENCL;
  return usable & 1U << DEVICE_MULTICORE ? DEVICE_MULTICORE : DEVICE_HOST;
}

struct error *device_accelerator_type(enum device_type *type) {
  *type = best_type();
  /* To acc_on_device, multicore is the host. */
  if (*type == DEVICE_NVIDIA || *type == DEVICE_OPENCL) return NULL;
  return error_as(
      acc_error_device_type_unavailable,
      error_new(
          OACC_ERROR_NO_DEVICE,
          "no device found: there is no GPU with double precision that this program has code for\n"
          "  ACC_DEVICE_TYPE chooses another type; oacc-info lists them"));
}

/* The drivers define these in a program that is linked with -acc=multicore or -acc=host. */
extern const char oacc_built_for_multicore[] __attribute__((weak, visibility("default")));
extern const char oacc_built_for_host[] __attribute__((weak, visibility("default")));

static atomic_int default_plus_one;

bool device_default_is_known(enum device_type *type) {
  if (default_plus_one) *type = (enum device_type)(default_plus_one - 1);
  return default_plus_one;
}

struct error *device_default_type(enum device_type *type) {
  if (!default_plus_one) {
    TRY(settings_check());
    enum device_type found = (enum device_type)setting_number(SETTING_DEVICE_TYPE);
    if (!setting_is_set(SETTING_DEVICE_TYPE))
      found = oacc_built_for_multicore ? DEVICE_MULTICORE
              : oacc_built_for_host    ? DEVICE_HOST
                                       : best_type();
    else if (found == DEVICE_TYPE_COUNT) /* not_host */
      TRY(device_accelerator_type(&found));
    atomic_compare_exchange_strong(&default_plus_one, &(int){0}, (int)found + 1);
  }
  *type = (enum device_type)(default_plus_one - 1);
  return NULL;
}

struct error *device_current_type(enum device_type *type) {
  int chosen =
      own_choice.type_plus_one ? own_choice.type_plus_one : main_threads_choice.type_plus_one;
  if (!chosen) return device_default_type(type);
  *type = (enum device_type)(chosen - 1);
  return NULL;
}

int device_current_number(enum device_type type) {
  if (own_choice.numbers_plus_one[type]) return own_choice.numbers_plus_one[type] - 1;
  if (main_threads_choice.numbers_plus_one[type])
    return main_threads_choice.numbers_plus_one[type] - 1;
  return device_default_number(type);
}

int device_default_number(enum device_type type) {
  /* ACC_DEVICE_NUM counts devices of the default type, so the host can still be selected. */
  enum device_type usual = type;
  if (type == DEVICE_HOST || type == DEVICE_MULTICORE) error_free(device_default_type(&usual));
  if (setting_is_set(SETTING_DEVICE_NUM))
    return usual == type ? (int)setting_number(SETTING_DEVICE_NUM) : 0;
  int rank = rank_on_node();
  if (rank <= 0) return 0;
  int count = gpu_count(type);
  if (!count) error_free(device_count(type, &count));
  return count ? rank % count : 0;
}

atomic_bool device_was_chosen_apart;

static void choose(struct choice *choice, enum device_type type, int number) {
  if (type != DEVICE_HOST && type != DEVICE_MULTICORE) device_was_chosen_apart = true;
  choice->numbers_plus_one[type] = number + 1;
  choice->type_plus_one = (int)type + 1;
}

struct error *device_select(enum device_type type, int number) {
  if (number < 0) number = device_current_number(type);
  TRY(device_check_exists(type, number));
  current = NULL;
  choose(&own_choice, type, number);
  if (gettid() == getpid()) choose(&main_threads_choice, type, number);
  return NULL;
}

void device_select_number_for_all(int number) {
  for (int type = 0; type < DEVICE_TYPE_COUNT; type++) {
    if (type == DEVICE_HOST || type == DEVICE_MULTICORE) continue; /* there is only one */
    own_choice.numbers_plus_one[type] = number + 1;
    if (gettid() == getpid()) main_threads_choice.numbers_plus_one[type] = number + 1;
  }
}

struct error *device_current(struct device **device) {
  *device = current;
  if (*device) return NULL;
  enum device_type type = DEVICE_HOST;
  TRY(device_current_type(&type));
  TRY(device_open(type, device_current_number(type), device));
  choose(&own_choice, type, (*device)->number);
  current = *device;
  return NULL;
}

struct error *device_shut_down(struct device *device) {
  struct activity activity = {.kind = ACTIVITY_DEVICE_SHUTDOWN, .device = device};
  activity_begin(&activity);
  struct error *error = queue_wait_all(device);
  if (!error) {
    present_drop_undeclared(device);
    memory_trim(device);
  }
  activity_end(&activity);
  return error_as(acc_error_device_shutdown, error);
}
