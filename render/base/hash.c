#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

static unsigned char secret[XXH3_SECRET_SIZE_MIN + 56];

__attribute__((constructor)) static void choose_secret(void) {
    arc4random_buf(secret, sizeof secret);
}

Hash hash_bytes(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits_withSecret(data, size, secret, sizeof secret);
    return (Hash){hash.low64, hash.high64};
}

Hash hash_more(Hash before, const void *data, size_t size) {
    Hash pair[] = {before, hash_bytes(data, size)};
    return hash_bytes(pair, sizeof pair);
}

const char *hash_fingerprint(Bytes bytes, Arena *arena) {
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
