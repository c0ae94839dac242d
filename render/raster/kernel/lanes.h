// Vectors of LANES numbers, in the compiler's portable vector extensions. The files in this folder
// are compiled once for each width that processors have: 4 (SSE2 and NEON), 8 (AVX2) and 16
// (AVX-512). Every width gives the same bytes, because no step depends on a lane's neighbours.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#ifndef LANES
#define LANES 4
#endif

// Keeps apart the symbols of the widths.
#define KERNEL(name) WITH_WIDTH(name, LANES)
#define WITH_WIDTH(name, width) JOINED(name, width)
#define JOINED(name, width) name##_x##width

#define INLINE static inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES))); // whose arithmetic wraps

#if LANES == 16
#define EACH_LANE(F)                                                                               \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), \
        F(15)
#elif LANES == 8
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#endif

#define LANE_ITSELF(lane) (lane)
#define LANE_NUMBERS ((Ints){EACH_LANE(LANE_ITSELF)})

enum { ALL_LANES = (1 << LANES) - 1 };

INLINE Ints ints(int32_t value) {
    return (Ints){0} + value;
}

INLINE Floats floats(float value) {
    return value - (Floats){0};
}

INLINE Ints load_ints(const void *from) {
    Ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

INLINE Floats load_floats(const float *from) {
    return (Floats)load_ints(from);
}

INLINE void store_ints(void *to, Ints values) {
    memcpy(to, &values, sizeof values);
}

INLINE void store_floats(float *to, Floats values) {
    store_ints(to, (Ints)values);
}

INLINE Floats to_floats(Ints values) {
    return __builtin_convertvector(values, Floats);
}

// Towards zero.
INLINE Ints to_ints(Floats values) {
    return __builtin_convertvector(values, Ints);
}

// A Mask holds a truth for each lane, and takes &, | and ~. Comparisons with NaN are false.
#if LANES == 16
typedef uint16_t Mask;

INLINE Mask less(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE Mask at_most(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE Mask ints_less(Ints a, Ints b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask ints_equal(Ints a, Ints b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Ints choose_ints(Mask mask, Ints if_true, Ints if_false) {
    return (Ints)_mm512_mask_blend_epi32(mask, (__m512i)if_false, (__m512i)if_true);
}

INLINE unsigned mask_bits(Mask mask) {
    return mask;
}
#else
typedef Ints Mask;

INLINE Mask less(Floats a, Floats b) {
    return a < b;
}

INLINE Mask at_most(Floats a, Floats b) {
    return a <= b;
}

INLINE Mask ints_less(Ints a, Ints b) {
    return a < b;
}

INLINE Mask ints_equal(Ints a, Ints b) {
    return a == b;
}

INLINE Ints choose_ints(Mask mask, Ints if_true, Ints if_false) {
#if LANES == 8
    return (Ints)_mm256_blendv_ps((Floats)if_false, (Floats)if_true, (Floats)mask);
#else
    return (mask & if_true) | (~mask & if_false);
#endif
}

INLINE unsigned mask_bits(Mask mask) {
#if LANES == 8
    return (unsigned)_mm256_movemask_ps((Floats)mask);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((Floats)mask);
#else
    Ints bits = mask & (Ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}
#endif

INLINE Mask no_lanes(void) {
    return ints_less(ints(0), ints(0));
}

INLINE Floats choose(Mask mask, Floats if_true, Floats if_false) {
    return (Floats)choose_ints(mask, (Ints)if_true, (Ints)if_false);
}

// Takes the lowest set bit out of `bits`, and gives its number.
INLINE int next_lane(unsigned *bits) {
    int lane = __builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

// Both give `b` where `a` is NaN.
INLINE Floats minimum(Floats a, Floats b) {
#if LANES == 16
    return _mm512_min_ps(a, b);
#elif LANES == 8
    return _mm256_min_ps(a, b);
#else
    return choose(less(a, b), a, b);
#endif
}

INLINE Floats maximum(Floats a, Floats b) {
#if LANES == 16
    return _mm512_max_ps(a, b);
#elif LANES == 8
    return _mm256_max_ps(a, b);
#else
    return choose(less(b, a), a, b);
#endif
}

// NaN becomes `low`.
INLINE Floats clamped(Floats value, float low, float high) {
    return minimum(maximum(value, floats(low)), floats(high));
}

INLINE Ints ints_minimum(Ints a, Ints b) {
#if LANES == 8
    return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return choose_ints(ints_less(a, b), a, b);
#endif
}

INLINE Ints ints_maximum(Ints a, Ints b) {
#if LANES == 8
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return choose_ints(ints_less(b, a), a, b);
#endif
}

INLINE Floats absolute(Floats value) {
    return (Floats)((Ints)value & INT32_MAX);
}

INLINE Floats square_root(Floats value) {
#if LANES == 16
    return _mm512_sqrt_ps(value);
#elif LANES == 8
    return _mm256_sqrt_ps(value);
#else
    return (Floats){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

// To the nearest whole number, for sizes up to 2²². Adding 1.5 · 2²³ leaves it in the low bits.
INLINE Ints rounded(Floats value) {
    return (Ints)((Words)(value + 0x1.8p23F) - (Words)floats(0x1.8p23F));
}

// For sizes up to 2³¹.
INLINE Floats floored(Floats value) {
    Floats whole = to_floats(to_ints(value));
    return choose(less(value, whole), whole - 1, whole);
}

// A vector in space for each lane.
typedef struct Vectors {
    Floats x, y, z;
} Vectors;

INLINE Vectors vectors_scale(Vectors v, Floats factor) {
    return (Vectors){v.x * factor, v.y * factor, v.z * factor};
}

INLINE Vectors vectors_add(Vectors a, Vectors b) {
    return (Vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vectors vectors_sub(Vectors a, Vectors b) {
    return (Vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Floats vectors_dot(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vectors vectors_cross(Vectors a, Vectors b) {
    return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The sum of the components' sizes, which is never zero and neither overflows nor underflows.
INLINE Floats vectors_taxicab_length(Vectors v) {
    return absolute(v.x) + absolute(v.y) + absolute(v.z) + 1e-37F;
}

// The zero vector stays zero.
INLINE Vectors vectors_unit(Vectors v) {
    return vectors_scale(v, 1 / square_root(vectors_dot(v, v) + 1e-36F));
}
