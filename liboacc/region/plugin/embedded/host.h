/* The prelude for the host's processor, after common.h.  host_cores.h or host_lanes.h follows. */
OACC_REAL(f80, c80, l)
#ifdef __SIZEOF_FLOAT128__
typedef __float128 f128;
OACC_ORDERED(f128)
OACC_ALIASING(f128)
#endif
#define fmin oacc_min_f64
#define fmax oacc_max_f64
#define fminf oacc_min_f32
#define fmaxf oacc_max_f32

#define OACC_POINTER char *
#define OACC_RESTRICT char *__restrict
#define OACC_ARGUMENT(type, index) (*(type *)arguments[index])
#define OACC_ROLLED
#define oacc_whole_sum_i32(sum) (sum)
#define oacc_whole_sum_i64(sum) (sum)
#define OACC_SWAP_WORD(address, value) __atomic_exchange_n(address, value, __ATOMIC_RELAXED)
#define OACC_UNROLLED
#define OACC_WHOLLY_UNROLLED

/* The runtime ends the program, on the thread that waits for the kernel.  The first stop counts. */
static void oacc_report(const oacc_launch *launch, u32 key, i32 number) {
  u64 none = 0;
  __atomic_compare_exchange_n((u64 *)launch->status, &none, (u64)(u32)number << 32 | key, 0,
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
/* The part that follows has these two. */
static __attribute__((noinline, noreturn)) void oacc_stop(oacc_context *, u32 key, i32 number);
static int oacc_is_gang_memory(oacc_context *, ptr);

static __attribute__((noinline, unused)) void oacc_check_margins(oacc_context *context,
                                                                 ptr address) {
  for (const oacc_margin *margin = (oacc_margin *)context->launch.margins; margin->size; margin++)
    if ((u64)address - margin->start < margin->size)
      oacc_stop(context, OACC_STOP_MARGIN, (i32)margin->slot);
}
OACC_INLINE ptr oacc_checked(oacc_context *context, ptr address) {
  u64 mark = ((u64)address >> OACC_ABSENT_SHIFT) - OACC_ABSENT_MARK;
  if (!OACC_CHECKS_POINTERS) return address;
  if (mark < OACC_ABSENT_MARK) oacc_stop(context, OACC_STOP_ABSENT, mark);
  if (context->launch.margins) oacc_check_margins(context, address);
  return address;
}

/* For a pointer that is not an argument.  It may aim at the device's memory or at the kernel's own
   variables, which lie between this function's frame and that of the kernel's caller. */
static __attribute__((noinline)) void oacc_check_page(oacc_context *context, ptr address) {
  oacc_checked(context, address);
  if (address > (ptr)__builtin_frame_address(0) && address < context->caller) return;
  if (oacc_is_gang_memory(context, address)) return;
  if (!((int (*)(const void *))context->launch.is_device_address)(address))
    oacc_stop(context, OACC_STOP_STRAY, 0);
  context->device_pages[((u64)address >> 12) % OACC_KNOWN_PAGES] = (u64)address >> 12;
}
OACC_INLINE ptr oacc_follow(oacc_context *context, ptr address) {
  if (OACC_FOLLOWS &&
      context->device_pages[((u64)address >> 12) % OACC_KNOWN_PAGES] != (u64)address >> 12)
    oacc_check_page(context, address);
  return address;
}
#define OACC_FOLLOW(address) oacc_follow(context, address)

#define OACC_OWN_BYTES(name, size, alignment) char name[size] __attribute__((aligned(alignment)))
#define OWN_ADDRESS(name) ((ptr)name)
#define SHARED_ADDRESS(name) ((ptr)name)
#define AT(type, address) (*(type *)oacc_checked(context, address))
#define OWN(type, name, bytes) (*(type *)(name + (bytes)))
#define SHARED OWN
#define LOAD(type, address) AT(type, address)
#define STORE(type, address, value) (AT(type, address) = (value))

/* One lane of each gang calls it.  The last sees what the others stored before, and resets it. */
OACC_INLINE i32 oacc_arrives_last(oacc_context *context) {
  u32 *counter = (u32 *)context->launch.counter;
  if (__atomic_add_fetch(counter, 1, __ATOMIC_ACQ_REL) != context->gangs) return 0;
  *counter = 0;
  return 1;
}

OACC_INLINE void oacc_finish(oacc_context *context) {
  if (context->launch.flag)
    __atomic_store_n((u32 *)context->launch.flag, context->launch.ticket, __ATOMIC_RELEASE);
}

#define oacc_malloc(context, size) (ptr) __builtin_malloc(oacc_max_i64(size, 1))
#define oacc_free(context, address)                                                                \
  (oacc_is_on_stack(context, address) ? (void)0 : __builtin_free(address))
#define OACC_RESIZE(address, size) (ptr) __builtin_realloc(address, oacc_max_i64(size, 1))

#define OACC_ATOMIC(name, type)                                                                    \
  OACC_INLINE type oacc_atomic_##name##_##type(oacc_context *context, ptr at, type operand) {      \
    return __atomic_fetch_##name(&AT(type, at), operand, __ATOMIC_RELAXED);                        \
  }
#define OACC_ATOMICS(type)                                                                         \
  OACC_ATOMIC(add, type)                                                                           \
  OACC_ATOMIC(and, type)                                                                           \
  OACC_ATOMIC(or, type)                                                                            \
  OACC_ATOMIC(xor, type) OACC_INLINE type oacc_atomic_load_##type(oacc_context *context, ptr at) { \
    return __atomic_load_n(&AT(type, at), __ATOMIC_RELAXED);                                       \
  }                                                                                                \
  OACC_INLINE type oacc_atomic_swap_if_##type(oacc_context *context, ptr at, type old,             \
                                              type next) {                                         \
    __atomic_compare_exchange_n(&AT(type, at), &old, next, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return old;                                                                                    \
  }
OACC_ATOMICS(u8)
OACC_ATOMICS(u16)
OACC_ATOMICS(u32)
OACC_ATOMICS(u64)
#define OACC_ATOMIC_SUM(type, bits)                                                                \
  OACC_INLINE type oacc_atomic_add_##type(oacc_context *context, ptr at, type operand) {           \
    for (bits old = oacc_atomic_load_##bits(context, at), seen;; old = seen) {                     \
      bits sum = oacc_bits_of_##type(oacc_bits_to_##type(old) + operand);                          \
      seen = oacc_atomic_swap_if_##bits(context, at, old, sum);                                    \
      if (seen == old) return oacc_bits_to_##type(old);                                            \
    }                                                                                              \
  }
OACC_ATOMIC_SUM(f32, u32)
OACC_ATOMIC_SUM(f64, u64)

/* For atomics wider than the processor's.  The lock is the runtime's, and all kernels share it. */
OACC_INLINE void oacc_lock(oacc_context *context, ptr at) {
  while (__atomic_test_and_set((char *)context->launch.lock, __ATOMIC_ACQUIRE)) continue;
}
OACC_INLINE void oacc_unlock(oacc_context *context, ptr at) {
  __atomic_clear((char *)context->launch.lock, __ATOMIC_RELEASE);
}
