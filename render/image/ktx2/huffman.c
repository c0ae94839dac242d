#include "image/ktx2/huffman.h"

enum { LONGEST_CODE = 16, FIRST_RUN = 17, FIRST_REPEAT = 19, LENGTH_SYMBOLS = 21 };

static uint32_t reversed(uint32_t code, unsigned length) {
    uint32_t result = 0;
    for (unsigned bit = 0; bit < length; bit++) {
        result = result << 1 | (code >> bit & 1);
    }
    return result;
}

// Canonical codes, as in Deflate (RFC 1951, 3.2.2).
static Huffman build(BitStream *stream, const uint8_t *lengths, size_t count, Arena *arena) {
    unsigned longest = 0;
    for (size_t symbol = 0; symbol < count; symbol++) {
        longest = lengths[symbol] > longest ? lengths[symbol] : longest;
    }
    uint32_t *entries = ARENA_NEW(arena, uint32_t, (size_t)1 << longest);
    uint32_t code = 0;
    for (unsigned length = 1; length <= longest && !stream->damaged; length++, code <<= 1) {
        for (uint32_t symbol = 0; symbol < count && !stream->damaged; symbol++) {
            if (lengths[symbol] != length) {
                continue;
            }
            stream->damaged |= code >> length != 0;
            for (uint32_t i = reversed(code++, length); i >> longest == 0; i += 1U << length) {
                entries[i] = symbol << 8 | length;
            }
        }
    }
    return (Huffman){entries, longest};
}

// The small table in which the lengths of the real one's codes are written.
static Huffman read_length_table(BitStream *stream, Arena *arena) {
    static const uint8_t order[LENGTH_SYMBOLS] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                  11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    size_t count = bits_take(stream, 5);
    stream->damaged |= count > LENGTH_SYMBOLS;
    for (size_t i = 0; i < count && i < LENGTH_SYMBOLS; i++) {
        lengths[order[i]] = (uint8_t)bits_take(stream, 3);
    }
    return build(stream, lengths, LENGTH_SYMBOLS, arena);
}

Huffman huffman_read(BitStream *stream, Arena *arena) {
    // Two runs of zeros, then two of the length before.
    static const struct { unsigned bits, least; } runs[] = {{3, 3}, {7, 11}, {2, 3}, {7, 7}};
    size_t count = bits_take(stream, 14);
    uint8_t *lengths = ARENA_NEW(arena, uint8_t, count + 1);
    if (!count) {
        return build(stream, lengths, 0, arena);
    }
    Huffman length_table = read_length_table(stream, arena);
    for (size_t at = 0; at < count && !stream->damaged;) {
        uint32_t symbol = huffman_take(stream, &length_table);
        if (symbol <= LONGEST_CODE) {
            lengths[at++] = (uint8_t)symbol;
            continue;
        }
        size_t run =
            runs[symbol - FIRST_RUN].least + bits_take(stream, runs[symbol - FIRST_RUN].bits);
        bool repeats = symbol >= FIRST_REPEAT;
        stream->damaged |= run > count - at || (repeats && !at);
        if (!stream->damaged) {
            memset(lengths + at, repeats ? lengths[at - 1] : 0, run);
            at += run;
        }
    }
    return build(stream, lengths, count, arena);
}
