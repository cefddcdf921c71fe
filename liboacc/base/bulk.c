#include "base/bulk.h"
#include "base/lock.h"
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void bulk_copy(void *to, const void *from, size_t size) {
  size_t done = 0;
#ifdef __SSE2__
  enum { STREAM_FROM = 256 << 10, PREFETCH_DISTANCE = 2048 };
  if (size >= STREAM_FROM) {
    done = -(uintptr_t)to % CACHE_LINE;
    memcpy(to, from, done);
    for (; size - done >= CACHE_LINE; done += CACHE_LINE) {
      const __m128i *source = (const __m128i *)((const char *)from + done);
      __m128i *line = (__m128i *)((char *)to + done);
      if (size - done > PREFETCH_DISTANCE)
        __builtin_prefetch((const char *)source + PREFETCH_DISTANCE, 0, 2);
#pragma GCC unroll 4
      for (unsigned i = 0; i < CACHE_LINE / sizeof *line; i++)
        _mm_stream_si128(line + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
  }
#endif
  memcpy((char *)to + done, (const char *)from + done, size - done);
}
