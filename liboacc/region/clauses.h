/* The data clauses of one construct, as slots: an address, a size and what to do there.

   Clauses are read (directive.c for our plugin's code, kinds.c for stock GCC's), their data is
   entered (enter.c), their pointers are aimed at it (pointers.c), and in the end all that is undone
   (leave.c).  A struct clauses belongs to the thread that runs the construct. */
#ifndef LIBOACC_REGION_CLAUSES_H
#define LIBOACC_REGION_CLAUSES_H
#include "core/present.h"
#include "record/site.h"
#include "region/region.h"

struct slot {
  char *host;
  size_t size;
  size_t bias;             /* from a pointer's value to its data; a struct's count of members */
  struct mapping *mapping; /* held, or null */
  const char *name;
  unsigned parent;         /* a member's struct, or a pointer's descriptor */
  unsigned parcel_offset;  /* with SLOT_IN_PARCEL */
  struct section *section; /* owned; only if it has gaps that a copy must leave alone */
  char *before;            /* owned, or null: see estimates.h */
  unsigned flags;
  unsigned char role, alignment_bits;
};

struct clauses {
  struct queue *queue;
  size_t count;
  struct slot *slots;
  unsigned roles; /* that occur, each as 1 << role */
  enum hold hold;
  bool is_from_stock_gcc; /* whose slots need more interpreting */
  bool owns_memory, has_estimates, returns_pointers;
  struct rows *rows; /* owned, or null */
  /* Only for a compute construct */
  void **addresses;
  size_t parcel_size; /* so far */
  char *parcel_host, *parcel_device;
};

static inline bool clauses_have(const struct clauses *clauses, enum slot_role role) {
  return clauses->roles & 1U << role;
}
static inline bool slot_contains(const struct slot *slot, const void *host, size_t size) {
  uintptr_t offset = (uintptr_t)host - (uintptr_t)slot->host;
  return offset < slot->size && size <= slot->size - offset;
}

/* Fills the COUNT slots from stock GCC's arguments. */
MUST_USE struct error *clauses_read(struct clauses *, void *const *hosts, const size_t *sizes,
                                    const unsigned short *kinds);
/* Whether a slot is there only for the pointer that it starts with. */
bool slot_only_holds_pointer(const struct clauses *, const struct slot *);
/* Whether its address is the device's already, and so needs no mapping. */
bool slot_is_device_data(const struct clauses *, const struct slot *);

/* Tells messages and profiles which clause is at hand; null for none. */
static inline void slot_name_activity(const struct slot *slot) {
  activity_context.variable = slot ? slot->name : NULL;
  activity_context.is_implicit = slot && slot->flags & SLOT_IMPLICIT;
}
/* Copies the data of a slot that has its mapping. */
MUST_USE struct error *slot_copy(struct queue *, const struct slot *, enum copy_direction);
/* Takes a hold on a slot's data. */
MUST_USE struct error *slot_acquire(struct queue *, struct slot *, enum hold, enum if_absent);
/* Holds the data, creating what is absent, and lays out the parcel. */
MUST_USE struct error *clauses_enter(struct clauses *);
/* Once the parcel has its memory: fills it, and finds each slot's device address. */
MUST_USE struct error *clauses_locate(struct clauses *);
MUST_USE struct error *clauses_aim_pointers(struct clauses *);
/* Null if the slot has no device memory. */
char *slot_device_copy(const struct clauses *, const struct slot *);
/* returned_pointers.c, before and after the launch.  A pointer that starts as a device address
 * stays one. */
void clauses_note_pointers(struct clauses *);
MUST_USE struct error *clauses_return_pointers(struct clauses *);
/* Ends the structured holds and attachments. */
MUST_USE struct error *clauses_leave(struct clauses *);
/* All of the above and the launch, for a region whose data is present.  If it is not, nothing has
   happened and the result is false. */
bool warm_region_run(struct region_code *, struct region_call *, struct clauses *, struct error **);
/* What starts a data construct or `enter data`, and the exit data and update directives. */
MUST_USE struct error *clauses_start(struct clauses *);
MUST_USE struct error *clauses_exit(struct clauses *);
MUST_USE struct error *clauses_update(struct clauses *);

#endif
