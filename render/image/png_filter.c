#include "image/png_filter.h"

#include <endian.h>
#include <stdlib.h>

#include "image/simd.h"

static ALWAYS_INLINE void difference_without_alpha(const uint8_t *row, const uint8_t *above,
                                                   size_t width, uint8_t *out) {
    size_t x = 0;
    for (; x + 4 <= width; x += 4) {
        U8x16 here;
        U8x16 there;
        memcpy(&here, row + 4 * x, sizeof here);
        memcpy(&there, above + 4 * x, sizeof there);
        here -= there;
        here = __builtin_shufflevector(here, here, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11,
                                       15);
        memcpy(out + 3 * x, &here, sizeof here);
    }
    for (; x < width; x++) {
        for (size_t c = 0; c < 3; c++) {
            out[3 * x + c] = row[4 * x + c] - above[4 * x + c];
        }
    }
}

VECTORISED void png_pack_difference(const Image *image, int channels, const uint8_t *restrict row,
                                    const uint8_t *restrict above, uint8_t *restrict out) {
    size_t size = image_row_bytes(image);
    if (channels != image->channels) {
        difference_without_alpha(row, above, (size_t)image->width, out);
    } else if (image->type == SAMPLE_U16 && BYTE_ORDER == LITTLE_ENDIAN) {
        for (size_t i = 0; i < size; i += 2) {
            out[i] = row[i + 1] - above[i + 1];
            out[i + 1] = row[i] - above[i];
        }
    } else {
        for (size_t i = 0; i < size; i++) {
            out[i] = row[i] - above[i];
        }
    }
}

static ALWAYS_INLINE I16x8 widen(const uint8_t *bytes) {
    U8x8 narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, I16x8);
}

static ALWAYS_INLINE void store_narrow(uint8_t *bytes, I16x8 wide) {
    U8x8 narrow = __builtin_convertvector(wide, U8x8);
    memcpy(bytes, &narrow, sizeof narrow);
}

static ALWAYS_INLINE void sort_lanes(I16x8 a, I16x8 b, I16x8 *low, I16x8 *high) {
    for (int lane = 0; lane < 8; lane++) {
        (*low)[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
        (*high)[lane] = a[lane] < b[lane] ? b[lane] : a[lane];
    }
}

static ALWAYS_INLINE I16x8 choose(I16x8 mask, I16x8 if_set, I16x8 otherwise) {
    return (mask & if_set) | (~mask & otherwise);
}

// What a filter expects eight bytes to be, from their neighbours.
static ALWAYS_INLINE I16x8 predict(Filter filter, I16x8 left, I16x8 up, I16x8 corner) {
    switch (filter) {
    case FILTER_SUB:
        return left;
    case FILTER_UP:
        return up;
    case FILTER_AVERAGE:
        return (left + up) >> 1;
    case FILTER_PAETH: {
        // The same choice as the specification's three distances, in fewer dependent steps.
        I16x8 low;
        I16x8 high;
        sort_lanes(left, up, &low, &high);
        I16x8 pivot = (3 * corner - up) - left;
        return choose(pivot > low, choose(high > pivot, corner, low), high);
    }
    default:
        return (I16x8){0};
    }
}

VECTORISED size_t png_filter_cost(const uint8_t *filtered, size_t size) {
    uint32_t cost = 0;
    for (size_t i = 0; i < size; i++) {
        cost += (uint32_t)abs((int8_t)filtered[i]);
    }
    return cost;
}

VECTORISED void png_filter_best(const uint8_t *row, const uint8_t *above, size_t size, size_t step,
                                uint8_t *trial, uint8_t *out) {
    size_t least = SIZE_MAX;
    for (Filter filter = FILTER_NONE; filter <= FILTER_PAETH; filter++) {
        for (size_t i = 0; i < size; i += 8) {
            I16x8 expected =
                predict(filter, widen(row + i - step), widen(above + i), widen(above + i - step));
            store_narrow(trial + i, widen(row + i) - expected);
        }
        size_t cost = png_filter_cost(trial, size);
        if (cost < least) {
            least = cost;
            out[0] = (uint8_t)filter;
            memcpy(out + 1, trial, size);
        }
    }
}

// A pixel depends on the one before, so a vector holds one pixel and its spare lanes hold junk,
// which the next pixel overwrites.
static ALWAYS_INLINE void unfilter_pixels(Filter filter, const uint8_t *in, const uint8_t *above,
                                          size_t size, size_t step, uint8_t *row) {
    I16x8 left = {0};
    I16x8 corner = {0};
    for (size_t i = 0; i < size; i += step) {
        I16x8 up = widen(above + i);
        left = (I16x8)((U8x16)widen(in + i) + (U8x16)predict(filter, left, up, corner));
        corner = up;
        store_narrow(row + i, left);
    }
}

VECTORISED bool png_unfilter(const uint8_t *filtered, const uint8_t *above, size_t size,
                             size_t step, uint8_t *row) {
    const uint8_t *in = filtered + 1;
    switch (filtered[0]) {
    case FILTER_NONE:
        memcpy(row, in, size);
        return true;
    case FILTER_SUB:
        unfilter_pixels(FILTER_SUB, in, above, size, step, row);
        return true;
    case FILTER_UP:
        for (size_t i = 0; i < size; i++) {
            row[i] = in[i] + above[i];
        }
        return true;
    case FILTER_AVERAGE:
        unfilter_pixels(FILTER_AVERAGE, in, above, size, step, row);
        return true;
    case FILTER_PAETH:
        unfilter_pixels(FILTER_PAETH, in, above, size, step, row);
        return true;
    default:
        return false;
    }
}
