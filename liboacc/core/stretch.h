/* When a synchronous construct need not wait for its launches.

   A stretch is code of the program in which its compiler has found only directives and plain
   computation: no clock, nothing atomic or volatile, and no call but of a function that is marked
   in the same way.  It cannot tell whether a region has run, so the launches of a stretch may be
   held (held.h), and one wait at its end serves them all.  OACC_DEFER leaves out that wait too.
   Each thread has its own stretch. */
#ifndef LIBOACC_CORE_STRETCH_H
#define LIBOACC_CORE_STRETCH_H
#include "core/activity.h"
#include "core/queue.h"

/* The next region is in a stretch.  USES_MEMORY tells whether the program may follow a pointer, to
   managed memory say, before the region after it. */
void stretch_continue(bool uses_memory);
/* The same may now come at any time, up to the next region. */
MUST_USE struct error *stretch_use_memory(void);
/* The program is about to call CALLEE.  The stretch goes on, or begins, if that has been to
   stretch_enter before, and otherwise ends. */
MUST_USE struct error *stretch_call(const void *callee);
/* FUNCTION, which ends a stretch itself where it must, has been called.  Whether that was in one;
   if not, it must end any before it returns. */
bool stretch_enter(const void *function);
/* A library is going, so other functions may come to have the addresses of its own. */
void stretch_forget_functions(void);
/* A region is about to be issued to QUEUE.  Outside a stretch it does nothing. */
MUST_USE struct error *stretch_use_queue(struct queue *);
bool stretch_covers(const struct queue *);
/* Whether an unfinished region of the stretch may be writing memory that the host can read. */
bool stretch_may_write_shared_memory(void);
/* Does what was put off so far.  After an error, activity_context is that of the latest region. */
MUST_USE struct error *stretch_catch_up(void);
MUST_USE struct error *stretch_end(void);
/* The program will not come to the end of its stretch, as after an error. */
void stretch_abandon(void);
/* From now on the program's own callbacks may run at any time, so there are no more stretches. */
void stretch_forbid(void);

/* As queue_finish, for a construct: it does not wait for launches that nothing can see yet. */
MUST_USE struct error *queue_finish_construct(struct queue *);

#endif
