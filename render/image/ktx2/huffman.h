// The bit streams and Huffman tables of BasisLZ.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// Read from each byte's lowest bit up. Failure is sticky, and reads give zeros after it.
typedef struct BitStream {
    Bytes bytes;
    size_t position; // in bits
    bool damaged;
} BitStream;

// Indexed by the next `longest` bits: a symbol above the low 8 bits, and its code's length in them.
typedef struct Huffman {
    const uint32_t *entries;
    unsigned longest;
} Huffman;

// At most 16 bits, which stay in the stream.
static inline uint32_t bits_peek(const BitStream *stream, unsigned count) {
    size_t at = stream->position / 8;
    uint32_t word = 0;
    if (at + sizeof word <= stream->bytes.size) {
        memcpy(&word, stream->bytes.data + at, sizeof word);
    } else if (at < stream->bytes.size) {
        memcpy(&word, stream->bytes.data + at, stream->bytes.size - at);
    }
    return word >> stream->position % 8 & ((1U << count) - 1);
}

static inline uint32_t bits_take(BitStream *stream, unsigned count) {
    uint32_t value = bits_peek(stream, count);
    stream->position += count;
    stream->damaged |= stream->position > 8 * stream->bytes.size;
    return value;
}

static inline uint32_t huffman_take(BitStream *stream, const Huffman *table) {
    uint32_t entry = table->entries[bits_peek(stream, table->longest)];
    stream->damaged |= !entry;
    bits_take(stream, entry & 0xff);
    return entry >> 8;
}

// Reads a table's description. The table lives in `arena`, and is safe to use even after damage.
Huffman huffman_read(BitStream *stream, Arena *arena);
