/* Barriers.  The work-items of a group are fibers on one thread: each runs to its next barrier and
   hands over to the next.  Every thread keeps its own fibers until it exits. */
#include "backends/host/checkers.h"
#include "backends/host/internal.h"
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Kernels cannot recurse, so a stack needs only their variables, spills and calls to libc.  The
   odd size spreads the stacks' tops over the cache's sets. */
enum { STACK_MARGIN = (96 << 10) + 320, STACK_STEP = 4096, VARIABLE_COPIES = 4 };

struct oacc_fiber {
#ifdef __x86_64__
  void *context;
#else
  ucontext_t context;
#endif
  struct oacc_fiber *next;
  bool ended;             /* its work-item has finished the current group */
  unsigned valgrind_name; /* of its stack */
  const void *stack;
  size_t stack_size;
};

struct crew {
  struct oacc_fiber thread, *current;
  void (*body)(void *, struct oacc_fiber *, unsigned long);
  void *arguments;
  size_t count, running, capacity, stack_size;
  char *stacks;
  struct oacc_fiber fibers[];
};

static _Thread_local struct crew *crew;
static pthread_key_t crew_key;

#define OPTIONAL __attribute__((weak, visibility("default")))
OPTIONAL void asan_leave(void **, const void *, size_t) __asm__("__sanitizer_start_switch_fiber");
OPTIONAL void asan_arrive(void *, const void **,
                          size_t *) __asm__("__sanitizer_finish_switch_fiber");
OPTIONAL void asan_forget(const void *, size_t) __asm__("__asan_unpoison_memory_region");

static void fiber_main(void);

#ifdef __x86_64__
/* swapcontext makes a system call, which would be nearly all of a barrier's cost. */
void fiber_swap(void **from, void *const *to);
__asm__(".pushsection .text\n.p2align 4\n.globl fiber_swap\n.hidden fiber_swap\n"
        ".type fiber_swap, @function\nfiber_swap:\n"
        "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
        "mov %rsp, (%rdi)\nmov (%rsi), %rsp\n"
        "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\nret\n"
        ".size fiber_swap, . - fiber_swap\n.popsection");

static void fiber_reset(struct oacc_fiber *fiber) {
  enum { SAVED_REGISTERS = 6, FRAME = SAVED_REGISTERS + 2 };
  uintptr_t *frame = (uintptr_t *)((char *)fiber->stack + fiber->stack_size) - FRAME;
  (void)VALGRIND_MAKE_MEM_UNDEFINED(frame, FRAME * sizeof *frame);
  for (int i = 0; i < FRAME; i++) frame[i] = 0; /* a null return address ends a backtrace */
  frame[SAVED_REGISTERS] = (uintptr_t)fiber_main;
  fiber->context = frame;
}

/* Each stack is on a page of its own, so a switch would otherwise wait for the TLB and the cache.
 */
static void fiber_prefetch(const struct oacc_fiber *fiber) {
  __builtin_prefetch(fiber->context);
  __builtin_prefetch((const char *)fiber->context + 64);
}
#else
#define fiber_swap swapcontext
#define fiber_prefetch(fiber) (void)0

static void fiber_reset(struct oacc_fiber *fiber) {
  getcontext(&fiber->context);
  fiber->context.uc_stack = (stack_t){.ss_sp = (void *)fiber->stack, .ss_size = fiber->stack_size};
  makecontext(&fiber->context, fiber_main, 0);
}
#endif

__attribute__((noinline)) static void switch_under_asan(struct oacc_fiber *from,
                                                        struct oacc_fiber *to, bool for_good) {
  void *frames = NULL;
  asan_leave(for_good ? NULL : &frames, to->stack, to->stack_size);
  fiber_swap(&from->context, &to->context);
  asan_arrive(frames, NULL, NULL);
}

/* A fiber's last frames never return, which a sanitizer must not see. */
#define UNSEEN __attribute__((no_sanitize("address", "thread")))

UNSEEN static void switch_to(struct oacc_fiber *from, struct oacc_fiber *to, bool for_good) {
  crew->current = to;
  if (asan_leave && asan_arrive)
    switch_under_asan(from, to, for_good);
  else
    fiber_swap(&from->context, &to->context);
}

UNSEEN static void fiber_main(void) {
  struct oacc_fiber *fiber = crew->current;
  size_t index = (size_t)(fiber - crew->fibers);
  if (asan_arrive)
    asan_arrive(NULL, index ? NULL : &crew->thread.stack, index ? NULL : &crew->thread.stack_size);
  crew->body(crew->arguments, fiber, index);
  switch_to(fiber, index + 1 < crew->count ? fiber + 1 : &crew->thread, true);
}

/* As on a GPU, a barrier does not wait for work-items that have returned. */
static void barrier(struct oacc_fiber *fiber) {
  struct oacc_fiber *next = fiber->next;
  while (next->ended) next = next->next;
  fiber_prefetch(next->next->next->next);
  if (next != fiber) switch_to(fiber, next, false);
}

static void end_group(struct oacc_fiber *fiber) {
  fiber->ended = true;
  if (--crew->running) {
    barrier(fiber);
    return;
  }
  crew->running = crew->count;
  for (size_t i = 0; i < crew->count; i++) crew->fibers[i].ended = false;
  if (fiber != crew->fibers) switch_to(fiber, crew->fibers, false);
}

static size_t group_size(const struct oacc_chunk *chunk) {
  return chunk->range.group[0] * chunk->range.group[1] * chunk->range.group[2];
}

static void run_fibers(const struct oacc_chunk *chunk,
                       void (*body)(void *, struct oacc_fiber *, unsigned long), void *arguments) {
  crew->running = crew->count = group_size(chunk);
  crew->body = body;
  crew->arguments = arguments;
  for (size_t i = 0; i < crew->count; i++) {
    struct oacc_fiber *fiber = &crew->fibers[i];
    fiber->next = i + 1 < crew->count ? fiber + 1 : crew->fibers;
    /* The last frames of its previous run never returned. */
    if (asan_forget)
      asan_forget((const char *)fiber->stack + fiber->stack_size - STACK_STEP, STACK_STEP);
    fiber_reset(fiber);
  }
  switch_to(&crew->thread, crew->fibers, false);
}

static void disband(void *context) {
  struct crew *old = context;
  for (size_t i = 0; i < old->capacity; i++)
    VALGRIND_STACK_DEREGISTER(old->fibers[i].valgrind_name);
  if (asan_forget) asan_forget(old->stacks, old->capacity * old->stack_size);
  munmap(old->stacks, old->capacity * old->stack_size);
  free(old);
  crew = NULL;
}

static void make_key(void) { pthread_key_create(&crew_key, disband); }

static struct error *recruit(size_t capacity, size_t stack_size) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  struct crew *fresh = calloc(1, sizeof *fresh + capacity * sizeof *fresh->fibers);
  if (!fresh) return error_no_host_memory();
  fresh->stacks = mmap(NULL, capacity * stack_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (fresh->stacks == MAP_FAILED) {
    free(fresh);
    return error_new(OACC_ERROR_OUT_OF_MEMORY, "no memory for %zu work-items' stacks of %zu bytes",
                     capacity, stack_size);
  }
  madvise(fresh->stacks, capacity * stack_size, MADV_NOHUGEPAGE);
  fresh->capacity = capacity;
  fresh->stack_size = stack_size;
  for (size_t i = 0; i < capacity; i++) {
    char *stack = fresh->stacks + i * stack_size;
    fresh->fibers[i].stack = stack;
    fresh->fibers[i].stack_size = stack_size;
    fresh->fibers[i].valgrind_name = VALGRIND_STACK_REGISTER(stack, stack + stack_size - 1);
  }
  if (crew) disband(crew);
  crew = fresh;
  pthread_setspecific(crew_key, crew);
  return NULL;
}

struct error *fibers_prepare(struct oacc_chunk *chunk, size_t private_memory) {
  chunk->run_fibers = run_fibers;
  chunk->barrier = barrier;
  chunk->end_group = end_group;
  size_t count = group_size(chunk);
  size_t stack_size =
      STACK_MARGIN + (VARIABLE_COPIES * private_memory / STACK_STEP + 1) * STACK_STEP;
  if (!crew) return recruit(count, stack_size);
  if (count <= crew->capacity && stack_size <= crew->stack_size) return NULL;
  return recruit(count > crew->capacity ? count : crew->capacity,
                 stack_size > crew->stack_size ? stack_size : crew->stack_size);
}
