/* The prelude for OpenCL, after gpu.h.

   OpenCL C 1.2 has no generic pointers.  Every pointer is kept as a global one; those to private
   and local memory carry a tag in their top bits, which LOAD and STORE test.  The plugin prints AT
   where it knows that there is none. */
#define OACC_KERNEL(name) __kernel void name(oacc_launch launch OACC_PARAMETERS)
#define OACC_ENTRY(name)
#define OACC_POINTER u64
#define OACC_RESTRICT u64
#define OACC_ROLLED _Pragma("unroll 1")
#define OACC_UNROLLED _Pragma("unroll 4")
#define OACC_WHOLLY_UNROLLED _Pragma("unroll")
#define OACC_SIMD(clauses)
#define OACC_SWAP_WORD(address, value) atomic_xchg(address, value)
#define OACC_FOLLOW(address) (address)
#define OACC_LANE_AT(axis) (u32) get_local_id(OACC_AXIS_##axis)
#define OACC_LANES_AT(axis) (u32) get_local_size(OACC_AXIS_##axis)
#define OACC_GANG_AT(axis) (u32) get_group_id(OACC_AXIS_##axis)
#define OACC_GANGS_AT(axis) (u32) get_num_groups(OACC_AXIS_##axis)

#define OACC_OWN_BYTES(name, size, alignment) char name[size] __attribute__((aligned(alignment)))
#define OACC_SHARED_BYTES(name, size, alignment) __local OACC_OWN_BYTES(name, size, alignment)
#define OACC_TAG_SHIFT 60
#define OACC_TAG(address) (OACC_HAS_TAGS ? (u64)(address) >> OACC_TAG_SHIFT : 0)
#define OACC_UNTAGGED(address) oacc_untagged((u64)(address))
#define OWN_ADDRESS(name) ((ptr)(OACC_UNTAGGED(name) | 1UL << OACC_TAG_SHIFT))
#define SHARED_ADDRESS(name) ((ptr)(OACC_UNTAGGED(name) | 2UL << OACC_TAG_SHIFT))
OACC_INLINE u64 oacc_untagged(u64 bits) {
#ifdef __NV_CL_C_VERSION /* that compiler fails when it sees one number used in two address spaces \
                          */
  asm("mov.b64 %0, %1;" : "=l"(bits) : "l"(bits));
#endif
  return bits & ((1UL << OACC_TAG_SHIFT) - 1);
}
#define AT(type, address) (*(type __global *)(address))
#define OWN(type, name, bytes) (*(type __private *)(name + (bytes)))
#define SHARED(type, name, bytes) (*(type __local *)(name + (bytes)))
#define LOAD(type, address) oacc_load_##type(address)
#define STORE(type, address, value) oacc_store_##type(address, value)
#define OACC_ACCESSORS(type)                                                                       \
  OACC_INLINE type oacc_load_##type(ptr at) {                                                      \
    if (OACC_TAG(at) == 1) return *(ANY(type) __private *)OACC_UNTAGGED(at);                       \
    return OACC_TAG(at) == 2 ? *(ANY(type) __local *)OACC_UNTAGGED(at) : AT(ANY(type), at);        \
  }                                                                                                \
  OACC_INLINE void oacc_store_##type(ptr at, type value) {                                         \
    if (OACC_TAG(at) == 1)                                                                         \
      *(ANY(type) __private *)OACC_UNTAGGED(at) = value;                                           \
    else if (OACC_TAG(at) == 2)                                                                    \
      *(ANY(type) __local *)OACC_UNTAGGED(at) = value;                                             \
    else                                                                                           \
      AT(ANY(type), at) = value;                                                                   \
  }
OACC_EACH_INTEGER(OACC_ACCESSORS)
OACC_ACCESSORS(f32)
OACC_ACCESSORS(c32)

#define OACC_EXCHANGE context->exchange
#define OACC_GANG_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if OACC_MOST_LANES == 1
#define OACC_DEVICE_BEGIN
#else
#define OACC_DEVICE_BEGIN                                                                          \
  OACC_SHARED_BYTES(exchange, OACC_EXCHANGE_SIZE, 16);                                             \
  state.exchange = exchange;
#endif
#if OACC_WARP == 1 /* a gang has one worker, and no shuffle is reached */
#define OACC_WORKER_BARRIER() OACC_GANG_BARRIER()
#define OACC_SHUFFLE(type, result, value, source, width) result = value;
#endif

/* OpenCL 1.2's fence orders nothing between work-groups.  A device that has neither of these is
   never given a kernel that finishes with several gangs. */
#ifdef __NV_CL_C_VERSION
#define OACC_FENCE() asm volatile("membar.gl;" ::: "memory")
#define OACC_COUNT_UP(counter) atomic_inc(counter)
#elif __OPENCL_C_VERSION__ >= 200 && OACC_ORDERS_GANGS
#define OACC_FENCE()
#define OACC_COUNT_UP(counter)                                                                     \
  atomic_fetch_add_explicit((volatile __global atomic_uint *)(counter), 1U, memory_order_acq_rel,  \
                            memory_scope_device)
#else
#define OACC_FENCE()
#define OACC_COUNT_UP(counter) 0
#endif

#ifdef __NV_CL_C_VERSION
#define OACC_TRAP() asm volatile("trap;")
#else
#define OACC_TRAP() (void)0 /* a second way out of a kernel upsets the barriers of PoCL */
#endif

/* One lane of each gang calls it.  The last sees what the others stored before, and resets it. */
OACC_INLINE i32 oacc_arrives_last(oacc_context *context) {
  volatile __global u32 *counter = (volatile __global u32 *)context->launch.counter;
  OACC_FENCE();
  i32 is_last = OACC_COUNT_UP(counter) == context->gangs - 1;
  if (is_last) *counter = 0;
  OACC_FENCE();
  return is_last;
}

/* The host reads the results by a command that follows the kernel. */
OACC_INLINE void oacc_finish(oacc_context *context) {}

/* OpenCL cannot end a kernel, so the caller just gives up its own work.  The first stop counts. */
OACC_INLINE void oacc_stop(oacc_context *context, u32 key, i32 number) {
  volatile __global u32 *status = (volatile __global u32 *)context->launch.status;
  if (atomic_cmpxchg(status, 0, key) == 0) status[1] = number;
}

/* There is no heap.  Blocks come from the stack, after a word that says where they end. */
OACC_INLINE ptr oacc_malloc(oacc_context *context, i64 size) {
  ptr block = oacc_allocate(context, size + 16);
  if (block) AT(ptr, block) = context->top;
  return block ? block + 16 : block;
}
OACC_INLINE void oacc_free(oacc_context *context, ptr address) {
  if (oacc_is_on_stack(context, address) && AT(ptr, address - 16) == context->top)
    context->top = address - 16;
}
#define OACC_RESIZE(address, size) (ptr)0 /* it is not the region's own */

#define OACC_ATOMIC(name, type, instruction, result)                                               \
  OACC_INLINE type oacc_atomic_##name##_##type(oacc_context *context, ptr at, type b) {            \
    if (OACC_TAG(at) == 0) return instruction((volatile __global type *)at, b);                    \
    if (OACC_TAG(at) == 2) return instruction((volatile __local type *)OACC_UNTAGGED(at), b);      \
    type a = LOAD(type, at);                                                                       \
    STORE(type, at, result);                                                                       \
    return a;                                                                                      \
  }
#define OACC_ATOMIC_SWAP(type, instruction)                                                        \
  OACC_INLINE type oacc_atomic_load_##type(oacc_context *context, ptr at) {                        \
    if (OACC_TAG(at) == 0) return *(volatile __global type *)at;                                   \
    return OACC_TAG(at) == 2 ? *(volatile __local type *)OACC_UNTAGGED(at) : LOAD(type, at);       \
  }                                                                                                \
  OACC_INLINE type oacc_atomic_swap_if_##type(oacc_context *context, ptr at, type expected,        \
                                              type b) {                                            \
    if (OACC_TAG(at) == 0) return instruction((volatile __global type *)at, expected, b);          \
    if (OACC_TAG(at) == 2)                                                                         \
      return instruction((volatile __local type *)OACC_UNTAGGED(at), expected, b);                 \
    type a = LOAD(type, at);                                                                       \
    if (a == expected) STORE(type, at, b);                                                         \
    return a;                                                                                      \
  }
/* FROM and TO convert between the type and its bits. */
#define OACC_ATOMIC_BY_SWAP(name, type, bits, from, to, result)                                    \
  OACC_INLINE type oacc_atomic_##name##_##type(oacc_context *context, ptr at, type b) {            \
    for (bits old = oacc_atomic_load_##bits(context, at), seen;; old = seen) {                     \
      type a = to(old);                                                                            \
      seen = oacc_atomic_swap_if_##bits(context, at, old, from(result));                           \
      if (seen == old) return a;                                                                   \
    }                                                                                              \
  }
#ifdef __NV_CL_C_VERSION /* it has an instruction, where a loop crawls under contention */
#define OACC_REAL_SUM(type, bits, from, to, letter)                                                \
  OACC_ATOMIC_BY_SWAP(sum, type, bits, from, to, a + b)                                            \
  OACC_INLINE type oacc_atomic_add_##type(oacc_context *context, ptr at, type b) {                 \
    if (OACC_TAG(at)) return oacc_atomic_sum_##type(context, at, b);                               \
    asm volatile("atom.global.add." #type " %0, [%1], %2;"                                         \
                 : "=" letter(b)                                                                   \
                 : "l"((u64)at), letter(b)                                                         \
                 : "memory");                                                                      \
    return b;                                                                                      \
  }
#else
#define OACC_REAL_SUM(type, bits, from, to, letter)                                                \
  OACC_ATOMIC_BY_SWAP(add, type, bits, from, to, a + b)
#endif
#undef OACC_ADD_IN_GANG
#define OACC_ADD_IN_GANG(cell, addend) atomic_add((volatile __local u32 *)&(cell), addend)
OACC_ATOMIC_SWAP(u32, atomic_cmpxchg)
OACC_ATOMIC(add, u32, atomic_add, a + b)
OACC_ATOMIC(and, u32, atomic_and, a &b)
OACC_ATOMIC(or, u32, atomic_or, a | b)
OACC_ATOMIC(xor, u32, atomic_xor, a ^ b)
OACC_REAL_SUM(f32, u32, as_uint, as_float, "f")
OACC_NARROW_ATOMICS(u8)
OACC_NARROW_ATOMICS(u16)
#ifdef cl_khr_int64_base_atomics
OACC_ATOMIC_SWAP(u64, atom_cmpxchg)
OACC_ATOMIC(add, u64, atom_add, a + b)
OACC_ATOMIC_BY_SWAP(and, u64, u64, (u64), (u64), a &b)
OACC_ATOMIC_BY_SWAP(or, u64, u64, (u64), (u64), a | b)
OACC_ATOMIC_BY_SWAP(xor, u64, u64, (u64), (u64), a ^ b)
#endif
#if OACC_HAS_DOUBLE
OACC_ACCESSORS(f64)
OACC_ACCESSORS(c64)
#ifdef cl_khr_int64_base_atomics
OACC_REAL_SUM(f64, u64, as_ulong, as_double, "d")
#endif
#endif
