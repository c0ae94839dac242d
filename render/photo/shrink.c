#include "photo/shrink.h"

#include <math.h>

#include "image/simd.h"

const size_t *run_starts(int length, int parts, Arena *arena) {
    size_t *starts = ARENA_NEW(arena, size_t, (size_t)parts + 1);
    for (size_t i = 0; i <= (size_t)parts; i++) {
        starts[i] = i * (size_t)length / (size_t)parts;
    }
    return starts;
}

VECTORISED Image guide_shrink(const Image *guide, int width, int height, Arena *arena) {
    if (width == guide->width && height == guide->height) {
        return *guide;
    }
    Image small = image_create(width, height, 4, SAMPLE_U8, arena);
    const size_t *columns = run_starts(guide->width, width, arena);
    const size_t *rows = run_starts(guide->height, height, arena);
    size_t samples = 4 * (size_t)guide->width;
    F32x4 *sums = ARENA_NEW(arena, F32x4, guide->width);
    for (size_t y = 0; y < (size_t)height; y++) {
        memset(sums, 0, samples * sizeof(float));
        for (size_t row = rows[y]; row < rows[y + 1]; row++) {
            const uint8_t *in = image_row(guide, row);
            for (size_t i = 0; i < samples; i++) {
                ((float *)sums)[i] += (float)in[i];
            }
        }
        uint8_t *out = image_row(&small, y);
        int tall = (int)(rows[y + 1] - rows[y]);
        for (size_t x = 0; x < (size_t)width; x++) {
            F32x4 sum = {0};
            for (size_t column = columns[x]; column < columns[x + 1]; column++) {
                sum += sums[column];
            }
            sum = sum / (float)(tall * (int)(columns[x + 1] - columns[x])) + 0.5F;
            U8x4 mean = __builtin_convertvector(__builtin_convertvector(sum, I32x4), U8x4);
            memcpy(out + 4 * x, &mean, sizeof mean);
        }
    }
    return small;
}

Image guide_cells(const Image *guide, Arena *arena) {
    enum { MOST_CELLS = 150000 };
    int factor = (int)ceil(sqrt((double)image_area(guide) / MOST_CELLS));
    return guide_shrink(guide, (guide->width + factor - 1) / factor,
                        (guide->height + factor - 1) / factor, arena);
}

VECTORISED Image depth_shrink(const Image *map, int width, int height, Arena *arena) {
    Image small = image_create(width, height, 1, SAMPLE_F32, arena);
    const size_t *columns = run_starts(map->width, width, arena);
    const size_t *rows = run_starts(map->height, height, arena);
    size_t samples = (size_t)map->width;
    float *sums = ARENA_NEW(arena, float, 2 * samples);
    float *counts = sums + samples;
    for (size_t y = 0; y < (size_t)height; y++) {
        memset(sums, 0, 2 * samples * sizeof(float));
        for (size_t row = rows[y]; row < rows[y + 1]; row++) {
            const float *in = image_row(map, row);
            for (size_t i = 0; i < samples; i++) {
                float inverse = 1 / in[i];
                sums[i] += inverse >= 0 ? inverse : 0;
                counts[i] += inverse >= 0 ? 1.0F : 0.0F;
            }
        }
        float *out = image_row(&small, y);
        for (size_t x = 0; x < (size_t)width; x++) {
            float sum = 0;
            float count = 0;
            for (size_t column = columns[x]; column < columns[x + 1]; column++) {
                sum += sums[column];
                count += counts[column];
            }
            out[x] = count / sum; // NAN from holes alone, and infinite from sky alone
        }
    }
    return small;
}

Image map_resample(const Image *map, int width, int height, Arena *arena) {
    if (width == map->width && height == map->height) {
        return *map;
    }
    Image result = image_create(width, height, 1, map->type, arena);
    size_t size = sample_size(map->type);
    for (size_t y = 0; y < (size_t)height; y++) {
        const char *in = image_row(map, (2 * y + 1) * (size_t)map->height / (2 * (size_t)height));
        char *out = image_row(&result, y);
        for (size_t x = 0; x < (size_t)width; x++) {
            memcpy(out + x * size,
                   in + (2 * x + 1) * (size_t)map->width / (2 * (size_t)width) * size, size);
        }
    }
    return result;
}
