// After appendices A and B of KHR_meshopt_compression.
#include "model/gltf/meshopt.h"

#include <math.h>
#include <meshoptimizer.h>

enum { VERSION_1 = 0xa1, GROUP = 16, MOST_ELEMENTS = 256, BLOCK_BYTES = 8192, SHORTEST_TAIL = 24 };
enum { CONTROL_NARROW, CONTROL_WIDE, CONTROL_ZERO, CONTROL_LITERAL };
enum { CHANNEL_BYTES, CHANNEL_HALVES, CHANNEL_XOR };

// NULL if the stream ends first.
static const uint8_t *take(Bytes *stream, size_t size) {
    if (size > stream->size) {
        return NULL;
    }
    *stream = (Bytes){stream->data + size, stream->size - size};
    return stream->data - size;
}

static unsigned two_bits(const uint8_t *packed, size_t index) {
    return packed[index / 4] >> index % 4 * 2 & 3;
}

// A delta with all its bits set stands for a whole byte that follows the group.
static bool take_group(Bytes *stream, unsigned bits, uint8_t *deltas) {
    const uint8_t *packed = take(stream, (size_t)bits * GROUP / 8);
    unsigned full = (1U << bits) - 1;
    for (unsigned i = 0; packed && i < GROUP; i++) {
        unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = bits ? packed[i * bits / 8] >> shift & full : 0;
        if (bits % 8 && deltas[i] == full) {
            const uint8_t *whole = take(stream, 1);
            if (!whole) {
                return false;
            }
            deltas[i] = *whole;
        }
    }
    return packed != NULL;
}

// The deltas of one byte of a block's elements.
static bool take_deltas(Bytes *stream, unsigned control, size_t count, uint8_t *deltas) {
    static const unsigned widths[] = {0, 1, 2, 4, 8};
    if (control == CONTROL_ZERO) {
        memset(deltas, 0, count);
        return true;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *start = take(stream, control == CONTROL_LITERAL ? count : (groups + 3) / 4);
    if (start && control == CONTROL_LITERAL) {
        memcpy(deltas, start, count);
        return true;
    }
    for (size_t group = 0; start && group < groups; group++) {
        if (!take_group(stream, widths[control + two_bits(start, group)], deltas + group * GROUP)) {
            return false;
        }
    }
    return start != NULL;
}

// Adds zigzag deltas to each `width` bits of a word, without carries between them.
static uint32_t add_lanes(uint32_t word, uint32_t deltas, unsigned width) {
    uint32_t mask = (1U << width) - 1;
    uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        uint32_t delta = deltas >> shift & mask;
        sum |= (((word >> shift) + (delta >> 1 ^ -(delta & 1))) & mask) << shift;
    }
    return sum;
}

static uint32_t next_word(uint32_t before, uint32_t deltas, unsigned channel) {
    unsigned turn = channel >> 4;
    if ((channel & 0xf) == CHANNEL_XOR) {
        return before ^ (deltas >> turn | deltas << (32 - turn) % 32);
    }
    return channel == CHANNEL_BYTES ? add_lanes(before, deltas, 8) : add_lanes(before, deltas, 16);
}

// `before` is the element that the block's first one follows.
static bool take_block(Bytes *stream, const uint8_t *channels, const uint8_t *before, size_t count,
                       size_t stride, uint8_t *out) {
    const uint8_t *controls = take(stream, stride / 4);
    for (size_t at = 0; controls && at < stride; at += 4) {
        uint8_t deltas[4][MOST_ELEMENTS];
        unsigned channel = channels[at / 4];
        if (channel > CHANNEL_HALVES && (channel & 0xf) != CHANNEL_XOR) {
            return false;
        }
        for (size_t byte = 0; byte < 4; byte++) {
            if (!take_deltas(stream, two_bits(controls, at + byte), count, deltas[byte])) {
                return false;
            }
        }
        uint32_t word = 0;
        memcpy(&word, before + at, sizeof word);
        for (size_t i = 0; i < count; i++) {
            uint32_t joined = deltas[0][i] | deltas[1][i] << 8 | deltas[2][i] << 16 |
                              (uint32_t)deltas[3][i] << 24;
            word = next_word(word, joined, channel);
            memcpy(out + i * stride + at, &word, sizeof word);
        }
    }
    return controls != NULL;
}

int meshopt_attributes_decode(void *out, size_t count, size_t stride, const unsigned char *packed,
                              size_t size) {
    if (!size || packed[0] != VERSION_1) {
        return meshopt_decodeVertexBuffer(out, count, stride, packed, size);
    }
    size_t tail = stride + stride / 4;
    size_t padded_tail = tail > SHORTEST_TAIL ? tail : SHORTEST_TAIL;
    if (size <= padded_tail) {
        return -1;
    }
    Bytes stream = {packed + 1, size - 1 - padded_tail};
    const uint8_t *before = packed + size - tail;
    const uint8_t *channels = before + stride;
    size_t most = BLOCK_BYTES / stride / GROUP * GROUP;
    most = most < MOST_ELEMENTS ? most : MOST_ELEMENTS;
    for (size_t first = 0; first < count; first += most) {
        size_t elements = count - first < most ? count - first : most;
        uint8_t *block = (uint8_t *)out + first * stride;
        if (!take_block(&stream, channels, before, elements, stride, block)) {
            return -1;
        }
        before = block + (elements - 1) * stride;
    }
    return stream.size ? -1 : 0;
}

// YCoCg and alpha. The highest set bit of the alpha says how many bits they all use.
static void unfilter_color(const int stored[4], int white, int rgba[4]) {
    int y = stored[0];
    int co = stored[1] > white / 2 ? stored[1] - white - 1 : stored[1];
    int cg = stored[2] > white / 2 ? stored[2] - white - 1 : stored[2];
    int full = (int)(UINT32_MAX >> __builtin_clz((unsigned)stored[3] | 1));
    int alpha = stored[3] & full >> 1;
    const int values[] = {y + co - cg, y + cg, y - co - cg, alpha << 1 | (alpha & 1)};
    for (size_t c = 0; c < 4; c++) {
        rgba[c] = (int)lround(fmin(fmax((double)values[c] / full, 0), 1) * white);
    }
}

void meshopt_colors_unfilter(void *data, size_t count, size_t stride) {
    uint8_t *narrow = data;
    uint16_t *wide = data;
    for (size_t i = 0; i < 4 * count; i += 4) {
        int stored[4];
        int rgba[4];
        for (size_t c = 0; c < 4; c++) {
            stored[c] = stride == 4 ? narrow[i + c] : wide[i + c];
        }
        unfilter_color(stored, stride == 4 ? UINT8_MAX : UINT16_MAX, rgba);
        for (size_t c = 0; c < 4; c++) {
            if (stride == 4) {
                narrow[i + c] = (uint8_t)rgba[c];
            } else {
                wide[i + c] = (uint16_t)rgba[c];
            }
        }
    }
}
