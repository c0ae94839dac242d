// Each hole takes the depth that is nearest by geodesic distance, in which crossing an edge of the
// photo is a long way (Criminisi, Sharp and Blake, 2008). The farther it had to come, the less sure
// it is, so the more it is then smoothed, by a recursive filter that stops at the same edges
// (Gastal and Oliveira, 2011). That keeps one stray point from changing a whole tree between two
// frames.
#include "photo/propagate.h"

#include <sys/param.h>

#include "image/simd.h"
#include "photo/guide.h"

enum { SEARCH_ROUNDS = 2, SMOOTHING_ROUNDS = 3 };

// The lengths of steps. Most things stand upright, so their depth carries farther up than sideways.
#define STEP_UP 1.0F
#define STEP_SIDEWAYS 2.0F
#define STEP_IN_SKY 20.0F
#define STEP_PER_LEVEL 0.5F // of difference in colour

#define SMOOTHING 1.5F        // the filter's reach, as a share of a long geodesic distance
#define GROUND_SMOOTHING 0.3F // less, because the filter flattens a slope
#define SHORT_WAY 15.0F       // a geodesic distance at which the share is half of that
#define EDGE_FIRMNESS                                                                              \
    0.4F // the weight of the cube of a step, by which a strong edge stops the filter
#define TALL_METRES 9.0F // the usual height of a tree or a house
#define NEAR_METRES 9.0F // beyond it, parallax leaves less doubt of an outline
#define SKY_METRES 1e6F  // stands in for infinity, which has no logarithm

// By how much smoothing must differ from a measurement before it counts: in 1/m, and as a share.
#define INVERSE_SLACK 0.016F
#define RELATIVE_SLACK 0.05F

typedef struct Grid {
    size_t width, height;
    float *to_left, *to_above; // the length of the step from each pixel
    float *distance;
    float *reach;    // of the filter
    int32_t *source; // the pixel that the depth comes from
} Grid;

VECTORISED static void measure_steps(const Grid *grid, const Rgba *colors, const uint8_t *sky) {
    size_t width = grid->width, area = width * grid->height;
    for (size_t i = 1; i < area; i++) {
        grid->to_left[i] =
            STEP_SIDEWAYS + STEP_PER_LEVEL * (float)rgba_difference(colors[i], colors[i - 1]);
    }
    for (size_t i = width; i < area; i++) {
        grid->to_above[i] =
            STEP_UP + STEP_PER_LEVEL * (float)rgba_difference(colors[i], colors[i - width]);
    }
    for (size_t i = 0; sky && i < area; i++) {
        grid->to_left[i] += sky[i] ? STEP_IN_SKY : 0;
        grid->to_above[i] += sky[i] ? STEP_IN_SKY : 0;
    }
}

static ALWAYS_INLINE void relax(const Grid *grid, size_t to, size_t from, float step) {
    float distance = grid->distance[from] + step;
    int32_t theirs = grid->source[from], ours = grid->source[to];
    grid->source[to] = distance < grid->distance[to] ? theirs : ours;
    grid->distance[to] = distance < grid->distance[to] ? distance : grid->distance[to];
}

// Takes a row's distances from the neighbouring row, and then carries them along it both ways.
VECTORISED static void relax_row(Grid grid, size_t y, size_t from_y) {
    size_t row = y * grid.width, from = from_y * grid.width;
    const float *steps = grid.to_above + MAX(row, from);
    for (size_t x = 0; x < grid.width; x++) {
        relax(&grid, row + x, from + x, steps[x]);
    }
    for (size_t i = row + 1; i < row + grid.width; i++) {
        if (grid.distance[i - 1] + grid.to_left[i] < grid.distance[i]) {
            relax(&grid, i, i - 1, grid.to_left[i]);
        }
    }
    for (size_t i = row + grid.width - 1; i > row; i--) {
        if (grid.distance[i] + grid.to_left[i] < grid.distance[i - 1]) {
            relax(&grid, i - 1, i, grid.to_left[i]);
        }
    }
}

static void find_sources(const Grid *grid, const float *depths) {
    for (size_t i = 0; i < grid->width * grid->height; i++) {
        grid->distance[i] = isnan(depths[i]) ? INFINITY : 0;
        grid->source[i] = (int32_t)i;
    }
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        for (size_t y = grid->height; y-- > 0;) {
            relax_row(*grid, y, MIN(y + 1, grid->height - 1));
        }
        for (size_t y = 0; y < grid->height; y++) {
            relax_row(*grid, y, y ? y - 1 : 0);
        }
    }
}

// A sweep sees far things under a crown or a bridge. Carried up, their depth would make towers.
static float kept_low(const Ground *ground, float depth, float height, float source_height) {
    float tall = MAX(TALL_METRES, 1.2F * source_height) - ground->camera_height;
    float rise = height - ground->camera_height;
    return rise > tall && tall > 0 ? depth * sqrtf(tall / rise) : depth;
}

// The ground goes on as a plane, and all else at its own depth until it meets the ground.
static float carried_depth(const Grid *grid, const float *depths, const Ground *ground, size_t x,
                           size_t y, float farthest) {
    uint32_t source = (uint32_t)grid->source[y * grid->width + x], width = (uint32_t)grid->width;
    float depth = MIN(depths[source], SKY_METRES);
    if (!ground->measured || source == y * width + x) {
        return depth;
    }
    uint32_t source_row = source / width;
    float from_x = (float)(source % width), from_y = (float)source_row;
    float here = ground_inverse_depth(ground, (float)x, (float)y);
    if (ground_holds(ground, from_x, from_y, depth)) {
        float inverse = 1 / depth + here - ground_inverse_depth(ground, from_x, from_y);
        return 1 / MAX(inverse, 1 / MIN(farthest, 2 * depth));
    }
    return here * depth > 1
               ? 1 / here
               : kept_low(ground, depth, ground_clearance(ground, (float)x, (float)y, depth),
                          ground_clearance(ground, from_x, from_y, depth));
}

static ALWAYS_INLINE void blend(const Grid *grid, float *values, size_t to, size_t from, float step,
                                float smoothing) {
    float reach = smoothing * grid->reach[to];
    float share = reach * reach / (reach * (reach + step) + EDGE_FIRMNESS * step * step * step);
    values[to] += share * (values[from] - values[to]);
}

// Along rows the filter takes several at a time, because each step waits for the one before.
VECTORISED static void smooth(Grid grid, float *restrict values, float smoothing) {
    enum { ROWS = 8 };
    size_t width = grid.width, area = width * grid.height;
    for (size_t band = 0; band < area; band += ROWS * width) {
        size_t end = MIN(area, band + ROWS * width);
        for (size_t x = 1; x < width; x++) {
            for (size_t i = band + x; i < end; i += width) {
                blend(&grid, values, i, i - 1, grid.to_left[i], smoothing);
            }
        }
        for (size_t x = width - 1; x > 0; x--) {
            for (size_t i = band + x; i < end; i += width) {
                blend(&grid, values, i - 1, i, grid.to_left[i], smoothing);
            }
        }
    }
    for (size_t row = width; row < area; row += width) {
        for (size_t i = row; i < row + width; i++) {
            blend(&grid, values, i, i - width, grid.to_above[i], smoothing);
        }
    }
    for (size_t row = area - width; row > 0; row -= width) {
        for (size_t i = row; i < row + width; i++) {
            blend(&grid, values, i - width, i, grid.to_above[i], smoothing);
        }
    }
}

// Only at the outlines of near things does smoothing move a measurement.
static float yielded(float measured, float smoothed) {
    float change = 1 / smoothed - 1 / measured, slack = INVERSE_SLACK + RELATIVE_SLACK / measured;
    return fabsf(change) > slack && measured < INFINITY
               ? 1 / (1 / smoothed - copysignf(slack, change))
               : measured;
}

void propagate_depth(const Image *map, const Image *guide, const uint8_t *sky, const Ground *ground,
                     float blur) {
    Arena arena = {0};
    size_t area = image_area(map);
    float *depths = map->pixels;
    Grid grid = {(size_t)map->width,
                 (size_t)map->height,
                 ARENA_NEW(&arena, float, area),
                 ARENA_NEW(&arena, float, area),
                 ARENA_NEW(&arena, float, area),
                 ARENA_NEW(&arena, float, area),
                 ARENA_NEW(&arena, int32_t, area)};
    measure_steps(&grid, guide->pixels, sky);
    find_sources(&grid, depths);
    float farthest = 0;
    for (size_t i = 0; i < area; i++) {
        farthest = depths[i] > farthest ? depths[i] : farthest;
    }
    // In logarithms, a little of a near thing does not outweigh a far one.
    float *logarithms = ARENA_NEW(&arena, float, area);
    for (size_t y = 0, i = 0; y < grid.height; y++) {
        for (size_t x = 0; x < grid.width; x++, i++) {
            float depth = carried_depth(&grid, depths, ground, x, y, farthest);
            float way = grid.distance[i];
            bool flat = ground_holds(ground, (float)x, (float)y, depth);
            logarithms[i] = logf(depth);
            grid.reach[i] = blur * MIN(1, NEAR_METRES / depth) +
                            (flat ? GROUND_SMOOTHING : SMOOTHING) * way * way / (way + SHORT_WAY);
        }
    }
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        smooth(grid, logarithms, 1 / (float)(1 << round));
    }
    for (size_t i = 0; i < area; i++) {
        if (isnan(depths[i])) {
            depths[i] = isinf(depths[grid.source[i]]) ? INFINITY : expf(logarithms[i]);
        } else if (blur > 0) {
            depths[i] = yielded(depths[i], expf(logarithms[i]));
        }
    }
    arena_free(&arena);
}
