/* The prelude for NVRTC, after gpu.h.  A gang has one lane, or whole warps. */

/* Few kernels read much of the launch, so it comes last, and a small kernel's parameters share a
   line of the constant cache. */
#define OACC_BUT_FIRST(first, ...) __VA_ARGS__
#define OACC_AFTER_COMMA(...) OACC_BUT_FIRST(__VA_ARGS__)
#define OACC_KERNEL(name)                                                                          \
  extern "C" __global__ void name(OACC_AFTER_COMMA(OACC_PARAMETERS, oacc_launch launch))
#define OACC_ENTRY(name)
#define OACC_POINTER char *
#define OACC_RESTRICT char *__restrict__
#define OACC_DEVICE_BEGIN
#define OACC_LANE_AT(axis) threadIdx.axis
#define OACC_LANES_AT(axis) blockDim.axis
#define OACC_GANG_AT(axis) blockIdx.axis
#define OACC_GANGS_AT(axis) gridDim.axis
#define OACC_SWAP_WORD(address, value) atomicExch((u32 *)(address), value)
#define OACC_TRAP() __trap()
#define OACC_GANG_BARRIER() __syncthreads()
#define OACC_ROLLED _Pragma("unroll 1")
#define OACC_UNROLLED _Pragma("unroll 4")
#define OACC_WHOLLY_UNROLLED _Pragma("unroll")
#define OACC_FOLLOW(address) (address)

static __shared__ __align__(16) char oacc_exchange[OACC_EXCHANGE_SIZE];
#define OACC_EXCHANGE oacc_exchange

#define OACC_OWN_BYTES(name, size, alignment) __align__(alignment) char name[size]
#define OACC_SHARED_BYTES(name, size, alignment)                                                   \
  __shared__ __align__(alignment)                                                                  \
  char name[size]
#define OWN_ADDRESS(name) ((ptr)name)
#define SHARED_ADDRESS(name) ((ptr)name)
#define AT(type, address) (*(type *)(address))
#define OWN(type, name, bytes) AT(type, name + (bytes))
#define SHARED(type, name, bytes) AT(type, name + (bytes))
#define LOAD(type, address) AT(ANY(type), address)
#define STORE(type, address, value) (LOAD(type, address) = (value))

/* One lane of each gang calls it.  The last sees what the others stored before, and resets it. */
OACC_INLINE i32 oacc_arrives_last(oacc_context *context) {
  __threadfence();
  u32 arrived = atomicInc((u32 *)context->launch.counter, context->gangs - 1);
  __threadfence();
  return arrived == context->gangs - 1;
}

OACC_INLINE void oacc_finish(oacc_context *context) {
  if (!context->launch.flag) return;
  __threadfence_system();
  *(volatile u32 *)context->launch.flag = context->launch.ticket;
}

/* Key and number go in one store, so that they are those of one thread. */
OACC_INLINE void oacc_stop(oacc_context *context, u32 key, i32 number) {
  *(volatile u64 *)context->launch.status = (u64)(u32)number << 32 | key;
  asm volatile("exit;");
}

#define oacc_malloc(context, size) (ptr) malloc(oacc_max_i64(size, 1))
#define oacc_free(context, address) (oacc_is_on_stack(context, address) ? (void)0 : free(address))
#define OACC_RESIZE(address, size) (ptr)0 /* its old size is not known */

/* The instructions refuse a thread's own memory, where nobody else can look anyway. */
#define OACC_ATOMIC(name, type, native, instruction, result)                                       \
  OACC_INLINE type oacc_atomic_##name##_##type(oacc_context *, ptr at, type b) {                   \
    if (!__isLocal(at)) return instruction((native *)at, (native)b);                               \
    type a = AT(type, at);                                                                         \
    AT(type, at) = result;                                                                         \
    return a;                                                                                      \
  }
#define OACC_ATOMICS(type, native)                                                                 \
  OACC_ATOMIC(add, type, native, atomicAdd, a + b)                                                 \
  OACC_ATOMIC(and, type, native, atomicAnd, a &b)                                                  \
  OACC_ATOMIC(or, type, native, atomicOr, a | b)                                                   \
  OACC_ATOMIC(xor, type, native, atomicXor, a ^ b)                                                 \
  OACC_INLINE type oacc_atomic_load_##type(oacc_context *, ptr at) {                               \
    return *(volatile type *)at;                                                                   \
  }                                                                                                \
  OACC_INLINE type oacc_atomic_swap_if_##type(oacc_context *, ptr at, type expected, type b) {     \
    if (!__isLocal(at)) return atomicCAS((native *)at, (native)expected, (native)b);               \
    type a = AT(type, at);                                                                         \
    if (a == expected) AT(type, at) = b;                                                           \
    return a;                                                                                      \
  }
OACC_ATOMICS(u32, unsigned)
OACC_ATOMICS(u64, unsigned long long)
OACC_ATOMIC(add, f32, float, atomicAdd, a + b)
OACC_ATOMIC(add, f64, double, atomicAdd, a + b)
OACC_NARROW_ATOMICS(u8)
OACC_NARROW_ATOMICS(u16)
