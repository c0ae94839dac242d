// UASTC, after the chapter of that name in the Khronos Data Format Specification.
#include "base/memory.h"
#include "base/parallel.h"
#include "image/ktx2/blocks.h"

enum { SOLID_MODE = 8, MOST_SUBSETS = 3, MOST_ENDPOINTS = 18 };

// For each texel, the first one leftmost, a hexadecimal digit gives its subset.
static const uint64_t TWO_SUBSETS[] = {
    0x0011001100110011, 0x0001000100010001, 0x1000100010001000, 0x0001001100110111,
    0x1111111011101100, 0x0011011101111111, 0x1110110010000000, 0x1111111011001000,
    0x0000000000010011, 0x1100100000000000, 0x0000000101111111, 0x1111111111101000,
    0x1110100000000000, 0x1111111100000000, 0x0000111111111111, 0x1111111111110000,
    0x1000111011111111, 0x1111111101110001, 0x0111001100010000, 0x0011000100000000,
    0x0000100011001110, 0x1111111101110011, 0x1000110011001110, 0x0011000100010000,
    0x1111011101110011, 0x0110011001100110, 0x1111000000001111, 0x1010101010101010,
    0x1111000011110000, 0x1001001101101100};
static const uint64_t THREE_SUBSETS[] = {0x0000000011221122, 0x1111111100002222, 0x1111000000002222,
                                         0x1111222200000000, 0x1120112011201120, 0x0112011201120112,
                                         0x0211021102110211, 0x2000200021112111, 0x2012201220122012,
                                         0x1111000022221111, 0x0022001100110022};
static const uint64_t MODE_7_SUBSETS[] = {
    0x0000111100000000, 0x0010001000100010, 0x1100110010000000, 0x0000000100110011,
    0x1111111100001111, 0x0100010001000100, 0x0001001111111111, 0x0111001100110011,
    0x1100000000111100, 0x0111011100000000, 0x0000000011101110, 0x1100000000001100,
    0x0111001100000000, 0x0000000111111111, 0x1111111111110110, 0x1100110011001000,
    0x1111111110001000, 0x0011011011001000, 0x1111011100000000};

typedef struct Mode {
    uint8_t code, code_bits;
    uint8_t hint_bits; // for transcoders to other block formats
    uint8_t channels;  // 2 is luminance and alpha
    uint8_t endpoint_bits;
    uint8_t radix; // of one more digit of each endpoint: 3, 5, or 1 for none
    uint8_t weight_bits, planes, subsets;
    uint8_t pattern_count;
    const uint64_t *patterns;
} Mode;

#define PATTERNS(subsets, table) subsets, COUNT_OF(table), table
#define UNDIVIDED 1, 0, NULL

static const Mode MODES[] = {{0x01, 4, 15, 3, 6, 3, 4, 1, UNDIVIDED},
                             {0x35, 6, 15, 3, 8, 1, 2, 1, UNDIVIDED},
                             {0x1d, 5, 15, 3, 4, 1, 3, 1, PATTERNS(2, TWO_SUBSETS)},
                             {0x03, 5, 15, 3, 2, 3, 2, 1, PATTERNS(3, THREE_SUBSETS)},
                             {0x13, 5, 15, 3, 3, 5, 2, 1, PATTERNS(2, TWO_SUBSETS)},
                             {0x0b, 5, 15, 3, 8, 1, 3, 1, UNDIVIDED},
                             {0x1b, 5, 15, 3, 5, 5, 2, 2, UNDIVIDED},
                             {0x07, 5, 15, 3, 3, 5, 2, 1, PATTERNS(2, MODE_7_SUBSETS)},
                             [SOLID_MODE] = {.code = 0x17, .code_bits = 5},
                             {0x0f, 5, 23, 4, 4, 1, 2, 1, PATTERNS(2, TWO_SUBSETS)},
                             {0x02, 3, 17, 4, 4, 3, 4, 1, UNDIVIDED},
                             {0x00, 2, 17, 4, 4, 3, 2, 2, UNDIVIDED},
                             {0x06, 3, 17, 4, 6, 3, 3, 1, UNDIVIDED},
                             {0x1f, 5, 23, 4, 8, 1, 1, 2, UNDIVIDED},
                             {0x0d, 5, 23, 4, 8, 1, 2, 1, UNDIVIDED},
                             {0x05, 7, 23, 2, 8, 1, 4, 1, UNDIVIDED},
                             {0x15, 6, 23, 2, 8, 1, 2, 1, PATTERNS(2, TWO_SUBSETS)},
                             {0x25, 6, 23, 2, 8, 1, 2, 2, UNDIVIDED},
                             {0x09, 4, 15, 3, 5, 1, 5, 1, UNDIVIDED}};

// What is left of a block, the next bit lowest.
typedef unsigned __int128 Bits;

static unsigned take(Bits *bits, unsigned count) {
    unsigned value = (unsigned)*bits & ((1U << count) - 1);
    *bits >>= count;
    return value;
}

// ASTC's endpoint unquantisation: the lowest bit mirrors the value, and the others are spread.
static unsigned unquantize(const Mode *mode, unsigned digit, unsigned low) {
    unsigned count = mode->endpoint_bits;
    if (mode->radix == 1) {
        return (low << (8 - count) | low >> (2 * count - 8)) & 0xff;
    }
    unsigned high = low >> 1;
    const unsigned spread[] = {[2] = 93 * digit + high * 0x116,
                               [3] = 26 * digit + (high << 7 | high << 1 | high >> 1),
                               [4] = 22 * digit + (high << 6 | high),
                               [5] = 6 * digit + (high << 5 | high >> 3),
                               [6] = 5 * digit + (high << 4 | high >> 4)};
    unsigned mirror = low & 1 ? 0x1ff : 0;
    return (mirror & 0x80) | (spread[count] ^ mirror) >> 2;
}

// Trits come five to a number, and quints three.
static void take_digits(Bits *bits, const Mode *mode, unsigned count, unsigned *digits) {
    static const unsigned trit_bits[] = {0, 2, 4, 5, 7, 8};
    for (unsigned i = 0; mode->radix == 3 && i < count; i += 5) {
        unsigned size = count - i < 5 ? count - i : 5;
        for (unsigned k = 0, packed = take(bits, trit_bits[size]); k < size; k++, packed /= 3) {
            digits[i + k] = packed % 3;
        }
    }
    for (unsigned i = 0; mode->radix == 5 && i < count; i += 3) {
        for (unsigned k = 0, packed = take(bits, 7); k < 3; k++, packed /= 5) {
            digits[i + k] = packed % 5;
        }
    }
}

typedef uint32_t Rgba __attribute__((vector_size(16)));

// The low and the high colour of each subset, widened to 16 bits.
static void take_endpoints(Bits *bits, const Mode *mode, Rgba ends[MOST_SUBSETS][2]) {
    unsigned values[MOST_ENDPOINTS] = {0};
    unsigned count = 2U * mode->channels * mode->subsets;
    take_digits(bits, mode, count, values);
    for (unsigned i = 0; i < count; i++) {
        values[i] = unquantize(mode, values[i], take(bits, mode->endpoint_bits));
    }
    for (size_t subset = 0; subset < mode->subsets; subset++) {
        for (size_t end = 0; end < 2; end++) {
            const unsigned *v = values + 2 * subset * mode->channels + end;
            Rgba color = mode->channels == 2
                             ? (Rgba){v[0], v[0], v[0], v[2]}
                             : (Rgba){v[0], v[2], v[4], mode->channels == 4 ? v[6] : 255};
            ends[subset][end] = color * 0x101;
        }
    }
}

// From 0 to 64.
static unsigned take_weight(Bits *bits, const Mode *mode, bool is_anchor) {
    static const uint8_t repeats[] = {[1] = 0xfc, [2] = 0x54, [3] = 0x24, [4] = 0x11, [5] = 0};
    unsigned stored = take(bits, mode->weight_bits - is_anchor);
    unsigned weight = mode->weight_bits == 5 ? stored << 1 | stored >> 4
                                             : stored * repeats[mode->weight_bits] >> 2;
    return weight + (weight > 32);
}

static bool interpolate(Bits bits, const Mode *mode, Block *block) {
    bits >>= mode->hint_bits;
    uint64_t pattern = 0;
    if (mode->patterns) {
        unsigned index = take(&bits, mode->subsets == 3 ? 4 : 5);
        if (index >= mode->pattern_count) {
            return false;
        }
        pattern = mode->patterns[index];
    }
    Rgba second_plane = {0};
    if (mode->planes == 2) {
        second_plane[mode->channels == 2 ? 3 : take(&bits, 2)] = UINT32_MAX;
    }
    Rgba ends[MOST_SUBSETS][2] = {0};
    take_endpoints(&bits, mode, ends);
    unsigned begun = 0; // the first texel of each subset is its anchor, and saves a bit
    for (size_t i = 0; i < BLOCK_TEXELS; i++, pattern <<= 4) {
        unsigned subset = pattern >> 60;
        bool is_anchor = !(begun >> subset & 1);
        begun |= 1U << subset;
        Rgba weight = (Rgba){0} + take_weight(&bits, mode, is_anchor);
        if (mode->planes == 2) {
            weight =
                (weight & ~second_plane) | (take_weight(&bits, mode, is_anchor) & second_plane);
        }
        Rgba color = (ends[subset][0] * (64 - weight) + ends[subset][1] * weight + 32) >> 14;
        for (size_t c = 0; c < 4; c++) {
            block->texels[i][c] = (uint8_t)color[c];
        }
    }
    return true;
}

static void decode_block(const uint8_t *bytes, Block *block) {
    Bits bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    uint32_t solid = 0xffff00ff;
    for (const Mode *mode = MODES; mode < MODES + COUNT_OF(MODES); mode++) {
        if ((bytes[0] & ((1U << mode->code_bits) - 1)) != mode->code) {
            continue;
        }
        bits >>= mode->code_bits;
        if (mode == &MODES[SOLID_MODE]) {
            solid = (uint32_t)bits;
        } else if (interpolate(bits, mode, block)) {
            return;
        }
        break;
    }
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        memcpy(block->texels[i], &solid, sizeof solid);
    }
}

typedef struct Decoding {
    const uint8_t *blocks;
    const Image *image;
} Decoding;

static void decode_row(void *context, size_t row) {
    const Decoding *decoding = context;
    size_t columns = blocks_along(decoding->image->width);
    for (size_t column = 0; column < columns; column++) {
        Block block;
        decode_block(decoding->blocks + (row * columns + column) * UASTC_BLOCK_BYTES, &block);
        block_store(&block, decoding->image, column, row);
    }
}

void uastc_decode(const uint8_t *blocks, const Image *image) {
    parallel_for(blocks_along(image->height), decode_row, &(Decoding){blocks, image});
}
