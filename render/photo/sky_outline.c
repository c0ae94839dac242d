// A pixel is sky if it has the colour of the nearest sky, or is nearer to that than to what else is
// around. Looking at the colour also finds the gaps in a tree, which no region reaches.
#include "photo/sky.h"

#include <sys/param.h>

#include "base/parallel.h"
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
    // The sky's last cells are mixed with what borders it, so they take the colour of the next.
    for (size_t i = width + 1; i + width + 1 < area; i++) {
        size_t around[] = {i - width, i - 1, i + 1, i + width};
        for (size_t k = 0; k < 4 && cells[i] == CELL_SKY; k++) {
            if (cells[around[k]] != CELL_SKY && cells[around[3 - k]] == CELL_SKY) {
                nearest.color[i] = ((const Rgba *)colors->pixels)[around[3 - k]];
            }
        }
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

static int least_difference(const Image *image, Block block, Rgba color) {
    int least = UINT8_MAX;
    for (size_t y = block.top; y < block.bottom; y++) {
        const Rgba *row = image_row(image, y);
        for (size_t x = block.left; x < block.right; x++) {
            least = MIN(least, rgba_difference(row[x], color));
        }
    }
    return least;
}

// What lies in the 5×5 cells around one.
typedef struct Surroundings {
    Rgba unlike;  // the colour that is farthest from the sky's
    int contrast; // how far
    int darkest;  // the least of the cells' brightest channels
    int sky_lead; // cells of sky, less other cells
} Surroundings;

static Surroundings look_around(const Image *colors, const uint8_t *cells, size_t column,
                                size_t row, Rgba sky) {
    Surroundings around = {.darkest = UINT8_MAX};
    size_t width = (size_t)colors->width;
    for (size_t y = row - MIN(row, 2); y < MIN(row + 3, (size_t)colors->height); y++) {
        for (size_t i = y * width + column - MIN(column, 2); i < y * width + MIN(column + 3, width);
             i++) {
            Rgba color = ((const Rgba *)colors->pixels)[i];
            int difference = rgba_difference(color, sky);
            around.unlike = difference > around.contrast ? color : around.unlike;
            around.contrast = MAX(around.contrast, difference);
            around.darkest = MIN(around.darkest, rgba_brightest(color));
            around.sky_lead += cells[i] == CELL_SKY ? 1 : -1;
        }
    }
    return around;
}

// Leaves and branches are dark and never blue, unlike the shadows on a white building.
static bool is_foliage(Rgba color, int sky_brightness) {
    int brightness = rgba_brightest(color);
    return 4 * brightness < sky_brightness ||
           (color.b < color.g - 2 - MAX(color.r - color.g, 0) / 2 &&
            4 * color.b < 3 * sky_brightness);
}

// How far from the sky's colour a pixel of this cell may be, and still be sky. Negative: none is.
static int tolerance_of(const SkySearch *search, const Nearest *nearest, const uint8_t *cells,
                        size_t column, size_t row, Block pixels) {
    size_t cell = row * nearest->width + column;
    bool outline = nearest->distance[cell] <= OUTLINE_CELLS;
    bool stereo = search->trust == TRUST_TEXTURE;
    if (cells[cell] == CELL_SKY) {
        return UINT8_MAX;
    }
    if ((cells[cell] >= CELL_SURFACE && !(stereo && outline)) ||
        nearest->distance[cell] > nearest->width / GAP_REACH) {
        return -1;
    }
    Rgba sky = nearest->color[cell];
    int brightness = rgba_brightest(sky), same = 2 + brightness / 12;
    bool swept = search->evidence && !stereo &&
                 search->evidence[pixels.top * (size_t)search->guide->width + pixels.left] >=
                     EVIDENCE_NEARBY;
    bool blue = is_sky_blue(sky); // little else has that colour
    if (!outline && (swept || brightness < SKY_NIGHT_LEVEL ||
                     least_difference(search->guide, pixels, sky) > 2 * same)) {
        return -1;
    }
    Surroundings around = look_around(search->cells, cells, column, row, sky);
    if (outline && around.sky_lead > (brightness < SKY_NIGHT_LEVEL ? -8 : -16) &&
        5 * around.darkest >= (around.sky_lead > 12 ? 3 : 4) * brightness && !swept) {
        return UINT8_MAX; // the sharp edge of a cloud
    }
    if (!outline && !is_foliage(around.unlike, brightness)) {
        return blue ? 3 * same / 2 : cells[cell] == CELL_SMOOTH ? same / 2 : -1;
    }
    return MAX(around.contrast * (blue ? 5 : 4) / 10, outline ? same / 2 : same);
}

typedef struct Tracing {
    const SkySearch *search;
    const uint8_t *cells;
    Nearest nearest;
    const size_t *columns, *rows; // the first pixel of each cell
    uint8_t *sky;
} Tracing;

static void trace_row(void *context, size_t row) {
    const Tracing *job = context;
    const SkySearch *search = job->search;
    const Rgba *colors = search->guide->pixels;
    const uint8_t *firm = search->trust == TRUST_ALL ? search->evidence : NULL;
    size_t width = (size_t)search->guide->width;
    for (size_t column = 0; column < job->nearest.width; column++) {
        Block block = {job->columns[column], job->columns[column + 1], job->rows[row],
                       job->rows[row + 1]};
        int tolerance = tolerance_of(search, &job->nearest, job->cells, column, row, block);
        Rgba color = job->nearest.color[row * job->nearest.width + column];
        for (size_t y = block.top; y < block.bottom && tolerance >= 0; y++) {
            for (size_t i = y * width + block.left; i < y * width + block.right; i++) {
                job->sky[i] =
                    (tolerance == UINT8_MAX || rgba_difference(colors[i], color) <= tolerance) &&
                    !(firm && firm[i] == EVIDENCE_MEASURED);
            }
        }
    }
}

// Some cameras leave their first row black, which would stay as a line over the sky.
static void cover_black_row(const SkySearch *search, uint8_t *sky) {
    const Rgba *colors = search->guide->pixels;
    size_t width = (size_t)search->guide->width;
    const uint8_t *firm = search->trust == TRUST_ALL ? search->evidence : NULL;
    for (size_t x = 0; x < width && search->guide->height > 1; x++) {
        sky[x] |= sky[width + x] && !(firm && firm[x] == EVIDENCE_MEASURED) &&
                  4 * rgba_brightest(colors[x]) < rgba_brightest(colors[width + x]);
    }
}

uint8_t *sky_trace(const SkySearch *search, const uint8_t *cells, Arena *arena) {
    uint8_t *sky = ARENA_NEW(arena, uint8_t, image_area(search->guide));
    const uint8_t *last = memrchr(cells, CELL_SKY, image_area(search->cells));
    if (!last) {
        return sky;
    }
    // Nothing under the last row that is not solid can be sky.
    Image upper = *search->cells;
    for (const uint8_t *cell = last; cell < cells + image_area(search->cells); cell++) {
        last = *cell == CELL_SOLID ? last : cell;
    }
    upper.height = MIN(upper.height, (int)((last - cells) / upper.width) + 1 + OUTLINE_CELLS);
    Arena scratch = {0};
    Tracing job = {search,
                   cells,
                   find_nearest(&upper, cells, &scratch),
                   run_starts(search->guide->width, search->cells->width, &scratch),
                   run_starts(search->guide->height, search->cells->height, &scratch),
                   sky};
    parallel_for((size_t)upper.height, trace_row, &job);
    cover_black_row(search, sky);
    arena_free(&scratch);
    return sky;
}
