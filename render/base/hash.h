// 128-bit hashes for cache keys. They are seeded anew in each process, so that a client
// cannot craft a collision: never store one or send it to another process.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/bytes.h"

typedef struct Hash {
    uint64_t low, high;
} Hash;

Hash hash_bytes(const void *data, size_t size);

// The hash of `data` following whatever `before` stands for.
Hash hash_more(Hash before, const void *data, size_t size);

// The same for a struct's members from `first` to its end. Stray bytes in its padding can only make
// equal structs differ, which costs a cache a miss.
#define HASH_FROM(before, value, Type, first)                                                      \
    hash_more((before), &(value)->first, sizeof(Type) - offsetof(Type, first))

static inline bool hash_equal(Hash a, Hash b) {
    return a.low == b.low && a.high == b.high;
}

// Unlike those, this is the same in every process, so it may be stored or sent: 32 hexadecimal
// digits in `arena`.
const char *hash_fingerprint(Bytes bytes, Arena *arena);
