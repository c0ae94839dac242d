// A pixel is sky if it has the colour of the nearest sky, or is nearer to that than to what else is
// around. Looking at the colour also finds the gaps in a tree, which no region reaches.
#include "photo/sky.h"

#include <sys/param.h>

#include "photo/shrink.h"

enum {
    FAR = UINT16_MAX - 1,
    OUTLINE_CELLS = 2, // how far the outline lies from the cells that are surely sky
    GAP_REACH = 6      // gaps are looked for within the picture's width over this
};

// For each cell, the nearest sky.
typedef struct Nearest {
    size_t width, height;
    uint16_t *distance; // in cells, along rows and columns
    Rgba *color;
} Nearest;

static void take_if_nearer(const Nearest *nearest, size_t to, size_t from) {
    if (nearest->distance[from] + 1 < nearest->distance[to]) {
        nearest->distance[to] = nearest->distance[from] + 1;
        nearest->color[to] = nearest->color[from];
    }
}

static Nearest find_nearest(const Image *colors, const uint8_t *cells, Arena *arena) {
    size_t area = image_area(colors), width = (size_t)colors->width;
    Nearest nearest = {width, (size_t)colors->height, ARENA_NEW(arena, uint16_t, area),
                       arena_copy(arena, colors->pixels, area * sizeof(Rgba))};
    for (size_t i = 0; i < area; i++) {
        nearest.distance[i] = cells[i] == CELL_SKY ? 0 : FAR;
    }
    for (size_t row = 0; row < area; row += width) {
        for (size_t i = row + 1; i < row + width; i++) {
            take_if_nearer(&nearest, i, i - 1);
        }
        for (size_t i = row + width - 1; i > row; i--) {
            take_if_nearer(&nearest, i - 1, i);
        }
    }
    for (size_t i = width; i < area; i++) {
        take_if_nearer(&nearest, i, i - width);
    }
    for (size_t i = area - 1; i >= width; i--) {
        take_if_nearer(&nearest, i - width, i);
    }
    return nearest;
}

typedef struct Block {
    size_t left, right, top, bottom; // right and bottom are outside
} Block;

// The least and the greatest difference between a colour and the pixels of a block.
typedef struct Contrast {
    int least, most;
} Contrast;

static Contrast contrast_in(const Image *image, Block block, Rgba color) {
    Contrast contrast = {UINT8_MAX, 0};
    for (size_t y = block.top; y < block.bottom; y++) {
        const Rgba *row = image_row(image, y);
        for (size_t x = block.left; x < block.right; x++) {
            int difference = rgba_difference(row[x], color);
            contrast = (Contrast){MIN(contrast.least, difference), MAX(contrast.most, difference)};
        }
    }
    return contrast;
}

// How far from the sky's colour a pixel of this cell may be, and still be sky. Negative: none is.
static int tolerance_of(const SkySearch *search, const Nearest *nearest, const uint8_t *cells,
                        size_t column, size_t row, Block pixels) {
    size_t cell = row * nearest->width + column;
    bool outline = nearest->distance[cell] <= OUTLINE_CELLS;
    bool movable = search->trust == TRUST_TEXTURE && outline;
    if (cells[cell] == CELL_SKY) {
        return UINT8_MAX;
    }
    if ((cells[cell] == CELL_SOLID && !movable) ||
        nearest->distance[cell] > nearest->width / GAP_REACH) {
        return -1;
    }
    Rgba sky = nearest->color[cell];
    int brightness = rgba_brightest(sky), same = 2 + brightness / 12;
    if (cells[cell] == CELL_SMOOTH && !outline) {
        return -1;
    }
    int least = contrast_in(search->guide, pixels, sky).least;
    if (!outline && (least > 2 * same || brightness < 64)) {
        return -1;
    }
    Block around = {column - MIN(column, 2), MIN(column + 3, nearest->width), row - MIN(row, 2),
                    MIN(row + 3, nearest->height)};
    int most = contrast_in(search->cells, around, sky).most;
    // A gap has something dark around it. Without that it is a pale wall.
    if (!outline && 3 * most < brightness) {
        return -1;
    }
    return MAX(most * 0.4, outline ? same / 2 : same);
}

uint8_t *sky_trace(const SkySearch *search, const uint8_t *cells, Arena *arena) {
    Arena scratch = {0};
    size_t width = (size_t)search->guide->width, height = (size_t)search->guide->height;
    uint8_t *sky = ARENA_NEW(arena, uint8_t, width * height);
    Nearest nearest = find_nearest(search->cells, cells, &scratch);
    const Rgba *colors = search->guide->pixels;
    const size_t *columns = run_starts((int)width, (int)nearest.width, &scratch);
    const size_t *rows = run_starts((int)height, (int)nearest.height, &scratch);
    const uint8_t *firm = search->trust == TRUST_ALL ? search->evidence : NULL;
    for (size_t row = 0; row < nearest.height; row++) {
        for (size_t column = 0; column < nearest.width; column++) {
            Block block = {columns[column], columns[column + 1], rows[row], rows[row + 1]};
            int tolerance = tolerance_of(search, &nearest, cells, column, row, block);
            Rgba color = nearest.color[row * nearest.width + column];
            for (size_t y = block.top; y < block.bottom && tolerance >= 0; y++) {
                for (size_t i = y * width + block.left; i < y * width + block.right; i++) {
                    sky[i] = (tolerance == UINT8_MAX ||
                              rgba_difference(colors[i], color) <= tolerance) &&
                             !(firm && firm[i] == EVIDENCE_MEASURED);
                }
            }
        }
    }
    arena_free(&scratch);
    return sky;
}
