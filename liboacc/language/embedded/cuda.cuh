/* What every program translated for CUDA starts with. */
typedef oacc_grid oacc_item;
template <class T> using oacc_same = T;

#define __OACC_INFINITY __builtin_bit_cast(float, 0x7f800000)
#define __OACC_NAN __builtin_bit_cast(float, 0x7fc00000)

/* The memory behind __local parameters. */
extern __shared__ __attribute__((aligned(128))) char oacc_local[];

/* A pointer that converts to any other, as C's do. */
struct oacc_pointer {
  const volatile void *address;
  __device__ constexpr oacc_pointer(const volatile void *from) : address(from) {}
  template <class T> __device__ constexpr operator T *() const { return (T *)address; }
};

/* CUDA's atomics know long long, not long. */
static __device__ inline int *oacc_word(volatile int *p) { return (int *)p; }
static __device__ inline uint *oacc_word(volatile uint *p) { return (uint *)p; }
static __device__ inline float *oacc_word(volatile float *p) { return (float *)p; }
static __device__ inline long long *oacc_word(volatile long *p) { return (long long *)p; }
static __device__ inline unsigned long long *oacc_word(volatile ulong *p) {
  return (unsigned long long *)p;
}

#define __OACC_INDEX(grid, d, axis)                                                                \
  ((grid).start[d] + (ulong)blockIdx.axis * blockDim.axis + threadIdx.axis)
static __device__ inline ulong oacc_index(const oacc_grid *grid, uint d) {
  return d == 0 ? __OACC_INDEX(*grid, 0, x) : d == 1 ? __OACC_INDEX(*grid, 1, y) : __OACC_INDEX(*grid, 2, z);
}

static __device__ inline bool oacc_in_range(const oacc_grid &grid) {
  return oacc_index(&grid, 0) < grid.size[0] &&
         (grid.dimensions == 1 ||
          (oacc_index(&grid, 1) < grid.size[1] && oacc_index(&grid, 2) < grid.size[2]));
}
