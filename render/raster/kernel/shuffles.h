// Moves numbers between the lanes of vectors and memory in which each lane's lie together.
#pragma once

#include "raster/kernel/lanes.h"

// Plain loads, which are quicker than the gather instructions of most processors.
INLINE Ints gather_ints(const uint32_t *table, Ints places) {
    uint32_t at[LANES];
    store_ints(at, places);
    __asm__("" : "+m"(at)); // or each place would be extracted from its register
#define FETCH(lane) (int32_t) table[at[lane]]
#if LANES == 8 // a broadcast from memory takes no shuffle, as an insertion would
#define JOIN(a, b, bits) _mm256_blend_epi32(a, b, bits)
#define PAIR(lane) JOIN((__m256i)ints(FETCH(lane)), (__m256i)ints(FETCH((lane) + 1)), 2 << (lane))
    return (Ints)JOIN(JOIN(PAIR(0), PAIR(2), 0x0c), JOIN(PAIR(4), PAIR(6), 0xc0), 0xf0);
#else
    return (Ints){EACH_LANE(FETCH)};
#endif
#undef FETCH
}

// The numbers at each place and at the one after it.
INLINE void gather_pairs(const uint32_t *table, Ints places, Ints pairs[2]) {
#if LANES == 8
    uint32_t at[LANES];
    store_ints(at, places);
    __asm__("" : "+m"(at));
#define BOTH(lane) _mm256_broadcastq_epi64(_mm_loadu_si64(table + at[lane]))
#define FOUR(lane)                                                                                 \
    (Floats) JOIN(JOIN(BOTH(lane), BOTH((lane) + 1), 0x0c),                                        \
                  JOIN(BOTH((lane) + 4), BOTH((lane) + 5), 0xc0), 0xf0)
    Floats a = FOUR(0), b = FOUR(2);
    pairs[0] = (Ints)__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14);
    pairs[1] = (Ints)__builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
#else
    pairs[0] = gather_ints(table, places);
    pairs[1] = gather_ints(table + 1, places);
#endif
}

#if LANES == 8
// For each set of lanes, their numbers in four bits each.
#define PLACED(bits, lane)                                                                         \
    (((bits) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((bits) & ((1U << (lane)) - 1)))
#define ORDER(b)                                                                                   \
    (PLACED(b, 1) | PLACED(b, 2) | PLACED(b, 3) | PLACED(b, 4) | PLACED(b, 5) | PLACED(b, 6) |     \
     PLACED(b, 7))
#define ORDERS_4(b) ORDER(b), ORDER((b) + 1), ORDER((b) + 2), ORDER((b) + 3)
#define ORDERS_16(b) ORDERS_4(b), ORDERS_4((b) + 4), ORDERS_4((b) + 8), ORDERS_4((b) + 12)
#define ORDERS_64(b) ORDERS_16(b), ORDERS_16((b) + 16), ORDERS_16((b) + 32), ORDERS_16((b) + 48)
static const uint32_t LANE_ORDERS[] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
#endif

// Stores the chosen lanes side by side. It may write LANES values.
INLINE void store_chosen(void *to, unsigned bits, Ints values) {
#if LANES == 16
    store_ints(to, (Ints)_mm512_maskz_compress_epi32((Mask)bits, (__m512i)values));
#elif LANES == 8
    Ints order = ints((int32_t)LANE_ORDERS[bits]) >> 4 * LANE_NUMBERS;
    store_ints(to, (Ints)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)order));
#else
    int32_t *next = to;
    store_ints(to, values);
    for (int lane = 0; bits != ALL_LANES && lane < LANES; lane++) {
        memcpy(next, &(int32_t){values[lane]}, sizeof *next);
        next += bits >> lane & 1;
    }
#endif
}

#define LOW_HALVES(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define HIGH_HALVES(lane) (LOW_HALVES(lane) + LANES / 2)

// Stores the two numbers of each lane side by side.
INLINE void store_pairs(void *to, Ints a, Ints b) {
    store_ints(to, __builtin_shufflevector(a, b, EACH_LANE(LOW_HALVES)));
    store_ints((int32_t *)to + LANES, __builtin_shufflevector(a, b, EACH_LANE(HIGH_HALVES)));
}

#if LANES == 8
// AVX2 is slow to move numbers between the halves of a vector, so each half is loaded and stored by
// itself, and four vectors are transposed within their halves.
INLINE void transpose_halves(Ints v[4]) {
    Ints pairs[] = {__builtin_shufflevector(v[0], v[1], 0, 8, 1, 9, 4, 12, 5, 13),
                    __builtin_shufflevector(v[0], v[1], 2, 10, 3, 11, 6, 14, 7, 15),
                    __builtin_shufflevector(v[2], v[3], 0, 8, 1, 9, 4, 12, 5, 13),
                    __builtin_shufflevector(v[2], v[3], 2, 10, 3, 11, 6, 14, 7, 15)};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        v[2 * i] = __builtin_shufflevector(pairs[i], pairs[i + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        v[2 * i + 1] = __builtin_shufflevector(pairs[i], pairs[i + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

INLINE void load_fours(const void *from, Ints parts[4]) {
    const __m128i_u *groups = from;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        parts[i] = (Ints)_mm256_loadu2_m128i(groups + i + 4, groups + i);
    }
    transpose_halves(parts);
}

INLINE void store_fours(void *to, Ints parts[4]) {
    __m128i_u *groups = to;
    transpose_halves(parts);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        _mm256_storeu2_m128i(groups + i + 4, groups + i, (__m256i)parts[i]);
    }
}

INLINE void load_rows(const float *table, const uint32_t starts[LANES], int count,
                      Floats *columns) {
#pragma GCC unroll 4
    for (int first = 0; first < count; first += 4) {
        Ints parts[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            parts[i] =
                (Ints)_mm256_loadu2_m128(table + starts[i + 4] + first, table + starts[i] + first);
        }
        transpose_halves(parts);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            columns[first + i] = (Floats)parts[i];
        }
    }
}

INLINE void store_rows(float *table, const uint32_t starts[LANES], int count,
                       const Floats *columns) {
#pragma GCC unroll 4
    for (int first = 0; first < count; first += 4) {
        const Floats *four = columns + first;
        Ints parts[] = {(Ints)four[0], (Ints)four[1], (Ints)four[2], (Ints)four[3]};
        transpose_halves(parts);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            _mm256_storeu2_m128(table + starts[i + 4] + first, table + starts[i] + first,
                                (Floats)parts[i]);
        }
    }
}
#else
#define EVEN_LANES(lane) (2 * (lane))
#define ODD_LANES(lane) (2 * (lane) + 1)

// From `count` vectors, a power of two, to the same numbers with those of each lane side by side.
// With LANES vectors this is a transposition.
INLINE void interleave(Ints *vectors, int count) {
#pragma GCC unroll 4
    for (int round = 1; round < count; round *= 2) {
        Ints mixed[16];
#pragma GCC unroll 8
        for (int i = 0; i < count / 2; i++) {
            Ints a = vectors[i], b = vectors[i + count / 2];
            mixed[2 * i] = __builtin_shufflevector(a, b, EACH_LANE(LOW_HALVES));
            mixed[2 * i + 1] = __builtin_shufflevector(a, b, EACH_LANE(HIGH_HALVES));
        }
#pragma GCC unroll 16
        for (int i = 0; i < count; i++) {
            vectors[i] = mixed[i];
        }
    }
}

// Loads LANES groups of four numbers, and gives each group a lane of four vectors.
INLINE void load_fours(const void *from, Ints parts[4]) {
    Ints halves[4];
    for (int i = 0; i < 2; i++) {
        Ints a = load_ints((const int32_t *)from + 2 * i * LANES);
        Ints b = load_ints((const int32_t *)from + (2 * i + 1) * LANES);
        halves[i] = __builtin_shufflevector(a, b, EACH_LANE(EVEN_LANES));
        halves[i + 2] = __builtin_shufflevector(a, b, EACH_LANE(ODD_LANES));
    }
    for (int i = 0; i < 2; i++) {
        Ints a = halves[2 * i], b = halves[2 * i + 1];
        parts[i] = __builtin_shufflevector(a, b, EACH_LANE(EVEN_LANES));
        parts[i + 2] = __builtin_shufflevector(a, b, EACH_LANE(ODD_LANES));
    }
}

// The reverse. `parts` is overwritten.
INLINE void store_fours(void *to, Ints parts[4]) {
    interleave(parts, 4);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        store_ints((int32_t *)to + i * LANES, parts[i]);
    }
}

// Loads `count` numbers from each lane's own place in a table. It may load up to a multiple of
// LANES.
INLINE void load_rows(const float *table, const uint32_t starts[LANES], int count,
                      Floats *columns) {
#pragma GCC unroll 4
    for (int first = 0; first < count; first += LANES) {
        Ints rows[LANES];
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            rows[lane] = load_ints(table + starts[lane] + first);
        }
        interleave(rows, LANES);
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            columns[first + lane] = (Floats)rows[lane];
        }
    }
}

// The reverse, for a `count` that is a multiple of LANES.
INLINE void store_rows(float *table, const uint32_t starts[LANES], int count,
                       const Floats *columns) {
    for (int first = 0; first < count; first += LANES) {
        Ints rows[LANES];
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            rows[lane] = (Ints)columns[first + lane];
        }
        interleave(rows, LANES);
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            store_ints(table + starts[lane] + first, rows[lane]);
        }
    }
}
#endif
