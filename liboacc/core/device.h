/* Devices, and which one each thread uses.

   A device is opened at first use and lives as long as the process, so pointers to it, to its
   queues and to its programs never go stale.  Any thread may call these. */
#ifndef LIBOACC_CORE_DEVICE_H
#define LIBOACC_CORE_DEVICE_H
#include "backends/backend.h"
#include "core/managed_pages.h"
#include <stdatomic.h>

/* In the order of ACC_DEVICE_TYPE's choices. */
enum device_type {
  DEVICE_NVIDIA,
  DEVICE_OPENCL,
  DEVICE_MULTICORE,
  DEVICE_EMULATOR,
  DEVICE_HOST,
  DEVICE_TYPE_COUNT
};
enum { MAX_DEVICES = 128 }; /* open at once, of all types */

/* Constant once open, but for the flag.  `queues`, `memory` and `present` belong to those modules.
 */
struct device {
  enum device_type type;
  int number;
  unsigned index; /* below MAX_DEVICES, for tables of state kept by device */
  const struct backend *backend;
  struct backend_device *handle;
  struct device_properties properties;
  struct queue_set *queues;
  struct memory *memory;
  struct present_table *present;
  /* It shares the host's memory, and yet some data has been given a device copy elsewhere. */
  atomic_bool has_copies_apart;
};

/* Whether HOST is in the managed heap, and the device can use that. */
bool device_reaches_managed(const struct device *);
static inline bool device_manages(const struct device *device, const void *host) {
  return managed_page_use(host) != PAGE_NOT_MANAGED && device_reaches_managed(device);
}
/* Whether data at this host address is its own device copy, so that clauses have nothing to do. */
static inline bool device_shares(const struct device *device, const void *host) {
  return device->properties.shares_host_memory || device_manages(device, host);
}
/* Whether its allocations lie apart from the host's memory, so that some data needs a mapping. */
static inline bool device_has_own_memory(const struct device *device) {
  return !device->properties.shares_host_memory;
}
/* Whether the host's code may use what queued work writes, with no transfer to put it in order.
   Work for the host can then go through the device's queues too. */
static inline bool device_works_beside_host(const struct device *device) {
  return device->properties.shares_host_memory;
}

/* "nvidia", as ACC_DEVICE_TYPE spells it. */
const char *device_type_name(enum device_type);
/* Null if the build left it out. */
const struct backend *device_type_backend(enum device_type);
/* These open nothing.  A type with no device is an error that says why. */
MUST_USE struct error *device_count(enum device_type, int *count);
MUST_USE struct error *device_check_exists(enum device_type, int number);
MUST_USE struct error *device_describe(enum device_type, int number, struct device_properties *);

MUST_USE struct error *device_open(enum device_type, int number, struct device **);
/* Whether this thread is inside that call. */
bool device_is_opening(void);
/* Gives the default type only if that takes no search for devices. */
bool device_default_is_known(enum device_type *);
/* Whether any thread has chosen a type of device that has its own memory. */
extern atomic_bool device_was_chosen_apart;
/* Null unless it is open. */
struct device *device_if_open(enum device_type, int number);
/* The open devices have the indices from 0 up; null past the last. */
struct device *device_at(unsigned index);

/* This thread's device, opened.  Cheap. */
MUST_USE struct error *device_current(struct device **);
/* The type that this thread would use, and the number that it would use of TYPE.  Opens nothing. */
MUST_USE struct error *device_current_type(enum device_type *);
int device_current_number(enum device_type);
/* ACC_DEVICE_NUM, else the number for this rank of an MPI job, else 0. */
int device_default_number(enum device_type);
/* Makes a device this thread's, without opening it.  A negative NUMBER keeps the thread's number
   for that type.  Threads that have yet to use a device start with the main thread's choice. */
MUST_USE struct error *device_select(enum device_type, int number);
/* The thread's number for every type that may have several devices.  It is checked at its use. */
void device_select_number_for_all(int number);
/* The type for threads that select none: ACC_DEVICE_TYPE, else the best one, chosen once. */
MUST_USE struct error *device_default_type(enum device_type *);
/* The best type but host, as "not_host" asks. */
MUST_USE struct error *device_accelerator_type(enum device_type *);

/* SURVEY tells which types, as 1 << type, the program has code for; the default is one of them. */
void device_set_code_survey(unsigned (*survey)(void));

/* HOOK runs once, before the first device is opened, and its error fails that opening. */
void device_set_first_use_hook(struct error *(*hook)(void));
/* Runs it now, unless it has run. */
MUST_USE struct error *device_run_first_use_hook(void);
/* HOOK runs at exit for each device that this process opened, while its driver still works. */
void device_set_exit_hook(void (*hook)(struct device *));

/* Waits for the device, drops every mapping but the declared ones, and gives idle memory back.
   The device stays usable. */
MUST_USE struct error *device_shut_down(struct device *);
/* Whether a process that has opened a device is in exit.  A destructor then need not withdraw its
   regions, which other threads and later destructors may still run. */
bool device_exit_has_begun(void);
bool device_exit_is_another_threads(void);

#endif
