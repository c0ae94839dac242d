#include "image/pyramid.h"

#include <sys/param.h>

#include "base/parallel.h"

// A texel with at least this share of known pixels takes nothing from the next level.
#define ENOUGH 0.125F

// Colours are multiplied by their weights, until the level is filled.
typedef struct Level {
    Image colors, weights;
} Level;

typedef struct Step {
    Level fine, coarse;
} Step;

// Sums four rows with the weights 1 3 3 1.
static inline void sum_column(Rgba *const colors[4], const Image *weights, const size_t rows[4],
                              size_t x, Rgba *color, float *weight) {
    float w[4];
    for (size_t i = 0; i < 4; i++) {
        w[i] = image_sample(weights, rows[i] * (size_t)weights->width + x);
    }
    *color = colors[0][x] + colors[3][x] + 3 * (colors[1][x] + colors[2][x]);
    *weight = w[0] + w[3] + 3 * (w[1] + w[2]);
}

// The binomial filter 1 3 3 1, whose repeats tend to a Gaussian; a box would show its squares.
static void halve_row(void *context, size_t y) {
    const Step step = *(const Step *)context;
    const Image *from = &step.fine.colors;
    size_t rows[4];
    Rgba *colors[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = (size_t)MIN(MAX(2 * (int)y + i - 1, 0), from->height - 1);
        colors[i] = image_row(from, rows[i]);
    }
    Rgba *out = image_row(&step.coarse.colors, y), c[4] = {0};
    float *out_weights = image_row(&step.coarse.weights, y), w[4] = {0};
    for (int x = -1; x < step.coarse.colors.width; x++) {
        for (int i = 0; i < 2; i++) {
            c[i] = c[i + 2], w[i] = w[i + 2];
            sum_column(colors, &step.fine.weights, rows,
                       (size_t)MIN(MAX(2 * x + i + 1, 0), from->width - 1), &c[i + 2], &w[i + 2]);
        }
        if (x >= 0) {
            out[x] = (c[0] + c[3] + 3 * (c[1] + c[2])) / 64;
            out_weights[x] = (w[0] + w[3] + 3 * (w[1] + w[2])) / 64;
        }
    }
}

static void clear_holes(void *context, size_t y) {
    const Level *level = context;
    Rgba *colors = image_row(&level->colors, y);
    const uint8_t *known = image_row(&level->weights, y);
    for (int x = 0, width = level->colors.width; x < width; x++) {
        if (!known[x]) {
            colors[x] = (Rgba){0};
        }
    }
}

// The coarse texels on either side of a fine one, of which the first is three times as near.
static inline int around(int fine, int side, int coarse_size) {
    return MIN(MAX(fine / 2 + side * (fine % 2 ? 1 : -1), 0), coarse_size - 1);
}

static void fill_row(void *context, size_t y) {
    const Step step = *(const Step *)context;
    const Image *coarse = &step.coarse.colors;
    const Rgba *near = image_row(coarse, (size_t)around((int)y, 0, coarse->height)),
               *far = image_row(coarse, (size_t)around((int)y, 1, coarse->height));
    Rgba *colors = image_row(&step.fine.colors, y);
    for (int x = 0, width = step.fine.colors.width; x < width; x++) {
        float weight = image_sample(&step.fine.weights, y * (size_t)width + (size_t)x);
        if (weight < ENOUGH) {
            int a = around(x, 0, coarse->width), b = around(x, 1, coarse->width);
            colors[x] = colors[x] / ENOUGH + (9 * near[a] + 3 * (near[b] + far[a]) + far[b]) *
                                                 ((1 - weight / ENOUGH) / 16);
        } else if (weight < 1) {
            colors[x] /= weight;
        }
    }
}

static void push_and_pull(Level level, Pyramid *pyramid, Arena *arena) {
    *LIST_PUSH(arena, pyramid) = level.colors;
    if (image_area(&level.colors) == 1) {
        float weight = image_sample(&level.weights, 0);
        *(Rgba *)level.colors.pixels /= weight > 0 ? weight : 1;
        return;
    }
    int width = MAX(level.colors.width / 2, 1), height = MAX(level.colors.height / 2, 1);
    Step step = {level,
                 {image_create(width, height, 4, SAMPLE_F32, arena),
                  image_create(width, height, 1, SAMPLE_F32, arena)}};
    parallel_for((size_t)height, halve_row, &step);
    push_and_pull(step.coarse, pyramid, arena);
    parallel_for((size_t)level.colors.height, fill_row, &step);
}

Pyramid pyramid_fill(const Image *picture, const Image *known, Arena *arena) {
    Level level = {*picture, *known};
    Pyramid pyramid = {0};
    parallel_for((size_t)picture->height, clear_holes, &level);
    push_and_pull(level, &pyramid, arena);
    return pyramid;
}
