// A missing depth is estimated from the 4×4 nearest pixels of the coarser map.
#include "photo/upsample.h"

#include <math.h>

#include "base/parallel.h"
#include "image/simd.h"

enum { TAPS = 4, BAND_ROWS = 64 };

// Neighbours lie on one surface if their inverse depths are this near a plane, relatively.
#define FLATNESS 0.04F
// The squared distance between 8-bit colours at which a neighbour's vote falls to a quarter.
#define COLOR_SPREAD 400.0F

// The coarse pixels along one axis around a fine one.
typedef struct Span {
    int index[TAPS];
    F32x4 offset;   // from the second of them
    F32x4 nearness; // their weights
    float fraction; // of the way from the second to the third
} Span;

typedef struct Estimate {
    const Image *map, *guide, *coarse_map, *coarse_guide;
    const Span *columns, *rows;
} Estimate;

static const Span *spans_for(int fine, int coarse, Arena *arena) {
    Span *spans = ARENA_NEW(arena, Span, fine);
    for (int i = 0; i < fine; i++) {
        double position = (i + 0.5) * coarse / fine - 0.5;
        double second = fmax(fmin(floor(position), coarse - 2), 0);
        spans[i].fraction = (float)fmin(fmax(position - second, 0), 1);
        for (int tap = 0; tap < TAPS; tap++) {
            double index = fmin(fmax(second + tap - 1, 0), coarse - 1);
            spans[i].index[tap] = (int)index;
            spans[i].offset[tap] = (float)(index - second);
            spans[i].nearness[tap] = expf((float)(-0.4 * (index - position) * (index - position)));
        }
    }
    return spans;
}

// Four pixels of four bytes each.
static ALWAYS_INLINE I32x4 gather(const Image *image, int y, const Span *column) {
    const int32_t *row = (const int32_t *)image->pixels + (size_t)y * (size_t)image->width;
    I32x4 pixels;
    if (column->index[TAPS - 1] - column->index[0] == TAPS - 1) {
        memcpy(&pixels, row + column->index[0], sizeof pixels);
        return pixels;
    }
    int32_t clamped[TAPS];
    for (int tap = 0; tap < TAPS; tap++) {
        memcpy(&clamped[tap], row + column->index[tap], sizeof *clamped);
    }
    memcpy(&pixels, clamped, sizeof pixels);
    return pixels;
}

static ALWAYS_INLINE float total(F32x4 v) {
    return (v[0] + v[2]) + (v[1] + v[3]);
}

static ALWAYS_INLINE F32x4 where(I32x4 mask, F32x4 v) {
    return (F32x4)(mask & (I32x4)v);
}

static ALWAYS_INLINE F32x4 likeness(I32x4 colors, int32_t color) {
    F32x4 distance = {0};
    for (int shift = 0; shift < 32; shift += 8) {
        F32x4 gap =
            __builtin_convertvector((colors >> shift & 255) - (color >> shift & 255), F32x4);
        distance += gap * gap;
    }
    F32x4 falloff = COLOR_SPREAD / (COLOR_SPREAD + distance);
    return falloff * falloff;
}

// At an edge the neighbours are split into a near and a far side, and vote by nearness and colour.
// The winning side alone gives the depth, so that no pixel floats between two surfaces.
static ALWAYS_INLINE float vote(const Estimate *estimate, const F32x4 *inverse, const Span *column,
                                const Span *row, int32_t color) {
    float middle = total(inverse[0] + inverse[1] + inverse[2] + inverse[3]) / (TAPS * TAPS);
    F32x4 weights[2] = {0};
    F32x4 sums[2] = {0};
    for (int tap = 0; tap < TAPS; tap++) {
        F32x4 weight = likeness(gather(estimate->coarse_guide, row->index[tap], column), color) *
                       column->nearness * row->nearness[tap];
        I32x4 near = inverse[tap] > middle;
        weights[0] += where(near, weight);
        weights[1] += where(~near, weight);
        sums[0] += where(near, weight * inverse[tap]);
        sums[1] += where(~near, weight * inverse[tap]);
    }
    int side = total(weights[1]) >= total(weights[0]);
    return total(weights[side]) / total(sums[side]);
}

// Most pixels lie between four of nearly one depth, which is then simply interpolated. Gives 0 if
// not.
static ALWAYS_INLINE float depth_if_level(const Image *coarse, const Span *column,
                                          const Span *row) {
    const float *above =
        (const float *)coarse->pixels + (size_t)row->index[1] * (size_t)coarse->width;
    const float *below =
        (const float *)coarse->pixels + (size_t)row->index[2] * (size_t)coarse->width;
    F32x4 depths = {above[column->index[1]], above[column->index[2]], below[column->index[1]],
                    below[column->index[2]]};
    F32x4 ratios = depths[0] / depths, gaps = ratios - 1;
    float across = column->fraction, down = row->fraction;
    F32x4 weights =
        (F32x4){1 - across, across, 1 - across, across} * (F32x4){1 - down, 1 - down, down, down};
    return total(gaps * gaps) < 4 * FLATNESS * FLATNESS ? depths[0] / total(weights * ratios) : 0;
}

static ALWAYS_INLINE float estimate_pixel(const Estimate *estimate, const Span *column,
                                          const Span *row, int32_t color) {
    float level = depth_if_level(estimate->coarse_map, column, row);
    if (level > 0) {
        return level;
    }
    F32x4 inverse[TAPS];
    for (int tap = 0; tap < TAPS; tap++) {
        inverse[tap] = 1 / (F32x4)gather(estimate->coarse_map, row->index[tap], column);
    }
    // The bilinear patch through the middle four, carried on to all sixteen.
    float top = inverse[1][1];
    float top_slope = inverse[1][2] - top;
    float drop = inverse[2][1] - top;
    float drop_slope = inverse[2][2] - inverse[2][1] - top_slope;
    F32x4 misfit = {0};
    for (int tap = 0; tap < TAPS; tap++) {
        F32x4 gap = top + top_slope * column->offset +
                    (drop + drop_slope * column->offset) * row->offset[tap] - inverse[tap];
        misfit += gap * gap;
    }
    float smooth =
        top + top_slope * column->fraction + (drop + drop_slope * column->fraction) * row->fraction;
    if (total(misfit) <= TAPS * TAPS * FLATNESS * FLATNESS * smooth * smooth && smooth >= 0) {
        return 1 / smooth;
    }
    return vote(estimate, inverse, column, row, color);
}

VECTORISED static void estimate_band(void *context, size_t band) {
    const Estimate *estimate = context;
    const Image *map = estimate->map;
    for (size_t y = band * BAND_ROWS; y < (band + 1) * BAND_ROWS && y < (size_t)map->height; y++) {
        float *depths = image_row(map, y);
        const uint8_t *colors = image_row(estimate->guide, y);
        for (size_t x = 0, width = (size_t)map->width; x < width; x++) {
            if (isnan(depths[x])) {
                int32_t color = 0;
                memcpy(&color, colors + 4 * x, sizeof color);
                depths[x] =
                    estimate_pixel(estimate, &estimate->columns[x], &estimate->rows[y], color);
            }
        }
    }
}

void upsample_into_holes(const Image *map, const Image *guide, const Image *coarse_map,
                         const Image *coarse_guide, Arena *scratch) {
    Estimate estimate = {.map = map,
                         .guide = guide,
                         .coarse_map = coarse_map,
                         .coarse_guide = coarse_guide,
                         .columns = spans_for(map->width, coarse_map->width, scratch),
                         .rows = spans_for(map->height, coarse_map->height, scratch)};
    parallel_for(((size_t)map->height + BAND_ROWS - 1) / BAND_ROWS, estimate_band, &estimate);
}
