/* A quick hash of bytes, for tables and for noticing damage.  It does not resist an attacker. */
#ifndef LIBOACC_BASE_HASH_H
#define LIBOACC_BASE_HASH_H
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* One to one in each argument, so that a change to a single word always changes the result. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
  const unsigned char *at = bytes;
  uint64_t hash = hash_mix(0, size), word;
  for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash = hash_mix(hash, word);
  }
  for (word = 0; size; size--) word = word << 8 | *at++;
  return hash_mix(hash_mix(hash, word), 0);
}

#endif
