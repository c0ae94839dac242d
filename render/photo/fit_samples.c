#include "photo/fit_samples.h"

#include <stdlib.h>

#include "photo/complete.h"

enum { MARGIN = 3, FEWEST_MEASURED = 1000 };

static bool is_at_edge(const float *depth, ptrdiff_t width) {
    const ptrdiff_t around[] = {-MARGIN, MARGIN, -MARGIN * width, MARGIN * width};
    bool edge = !(*depth > 0);
    for (size_t i = 0; i < 4; i++) {
        edge |= depth[around[i]] > 1.25F * *depth || *depth > 1.25F * depth[around[i]];
    }
    return edge;
}

// The mean is taken as the fog was mixed, or fine texture would seem darker than it is.
static void mean_around(const Image *image, size_t pixel, FogSpace space, float *mean) {
    size_t width = (size_t)image->width;
    for (size_t channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (size_t i = 0; i < 9; i++) {
            size_t at = 4 * (pixel - width - 1 + i / 3 * width + i % 3) + channel;
            sum += to_space(space, image_sample(image, at) / sample_white(image->type));
        }
        mean[channel] = (float)encode(space, sum / 9);
    }
}

static int by_distance(const void *a, const void *b) {
    float first = ((const FitSample *)a)->distance, second = ((const FitSample *)b)->distance;
    return (first > second) - (first < second);
}

FitSamples fit_samples_gather(const Photo *foggy, const Image *clear, FogSpace space, size_t wanted,
                              Arena *arena) {
    size_t width = (size_t)foggy->color.width, height = (size_t)foggy->color.height;
    size_t area = width * height, measured = 0;
    for (size_t i = 0; foggy->sources && i < area; i++) {
        measured += foggy->sources[i] == DEPTH_SOURCE_MEASURED;
    }
    bool all = measured < FEWEST_MEASURED;
    // Odd steps do not keep to the same columns. The sky is sampled as thinly as in dense depth.
    size_t steps[] = {((all ? area : measured) / wanted) | 1, (area / wanted) | 1};
    size_t seen[] = {0, 0};
    const Intrinsics *lens = &foggy->intrinsics;
    FitSamples samples = {0};
    for (size_t y = MARGIN; y + MARGIN < height; y++) {
        for (size_t x = MARGIN, i = y * width + x; x + MARGIN < width; x++, i++) {
            bool sky = isinf(foggy->depth[i]);
            if (!(all || sky || foggy->sources[i] == DEPTH_SOURCE_MEASURED) ||
                seen[sky]++ % steps[sky] || is_at_edge(&foggy->depth[i], (ptrdiff_t)width)) {
                continue;
            }
            Vec3 ray = {((double)x - lens->cx) / lens->fx, ((double)y - lens->cy) / lens->fy, 1};
            FitSample *sample = LIST_PUSH(arena, &samples);
            *sample = (FitSample){.distance = (float)(foggy->depth[i] * vec3_length(ray))};
            mean_around(&foggy->color, i, space, sample->foggy);
            if (clear) {
                mean_around(clear, i, space, sample->clear);
            }
        }
    }
    if (samples.count) {
        qsort(samples.items, samples.count, sizeof *samples.items, by_distance);
    }
    return samples;
}
