/* NVIDIA's instructions for the lanes of a warp, for CUDA and for its OpenCL.  WIDTH neighbouring
   lanes take part: a power of 2, at most a warp. */
OACC_INLINE u32 oacc_members(oacc_context *context, i32 width) {
  return width == OACC_WARP ? ~0U : ((1U << width) - 1) << (context->lane & (OACC_WARP - width));
}

OACC_INLINE u32 oacc_shuffle_word(u32 word, i32 source, u32 members) {
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
               : "=r"(word)
               : "r"(word), "r"(source), "r"(members));
  return word;
}

/* Several sets of members in a warp are slow to tell apart, which is needless if all have come.
   Where a kernel has several lengths, asking costs more in registers than it saves. */
OACC_INLINE int oacc_short_vectors_have_all_come(void) {
  u32 active = 0;
  if (OACC_VECTOR_LENGTH && OACC_VECTOR_LENGTH < OACC_WARP)
    asm volatile("activemask.b32 %0;" : "=r"(active));
  return active == ~0U;
}

#define OACC_SHUFFLE_WORDS(words, source, members)                                                 \
  OACC_WHOLLY_UNROLLED for (u32 word = 0; word < sizeof words / 4; word++) words[word] =           \
      oacc_shuffle_word(words[word], source, members);
#define OACC_SHUFFLE(type, result, value, source, width)                                           \
  {                                                                                                \
    union {                                                                                        \
      type whole;                                                                                  \
      u32 words[(sizeof(type) + 3) / 4];                                                           \
    } both;                                                                                        \
    both.words[0] = 0;                                                                             \
    both.whole = value;                                                                            \
    if (oacc_short_vectors_have_all_come()) {                                                      \
      OACC_SHUFFLE_WORDS(both.words, source, ~0U)                                                  \
    } else {                                                                                       \
      OACC_SHUFFLE_WORDS(both.words, source, oacc_members(context, width))                         \
    }                                                                                              \
    result = both.whole;                                                                           \
  }

/* A worker of several warps has its gang to itself, unless the program asks for more.  Numbered
   barriers are scarce, so only then does a kernel name any. */
OACC_INLINE void oacc_worker_barrier(oacc_context *context) {
  if (context->vector_length <= OACC_WARP)
    asm volatile("bar.warp.sync %0;" ::"r"(oacc_members(context, context->vector_length))
                 : "memory");
  else if (OACC_WIDE_WORKERS)
    asm volatile("barrier.sync %0, %1;" ::"r"(1 + context->worker), "r"(context->vector_length)
                 : "memory");
  else
    OACC_GANG_BARRIER();
}
#define OACC_WORKER_BARRIER() oacc_worker_barrier(context)
